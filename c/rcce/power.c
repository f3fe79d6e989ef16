/* Voltage and frequency. */
#include "_cgo_export.h"

int RCCE_power_domain(void) { return gorccePowerDomain(SITE); }

int RCCE_power_domain_master(void) {
    RCCE_ue(); /* starts the UE */
    return RCCE_P_COMM.member[0];
}

int RCCE_power_domain_size(void) {
    RCCE_ue();
    return RCCE_P_COMM.size;
}

int RCCE_iset_power(int divider, RCCE_REQUEST *request, int *new_divider, int *new_level) {
    return gorcceIsetPower(SITE, divider, request, new_divider, new_level);
}

int RCCE_wait_power(RCCE_REQUEST *request) { return gorcceWaitPower(SITE, request); }

int RCCE_set_frequency_divider(int divider, int *new_divider) { return gorcceSetDivider(SITE, divider, new_divider); }

WEAK void print_dividers(void) {
    for (int tile = 0, divider; (divider = gorcceTileDivider(SITE, tile)) > 0; tile++)
        printf("Clock divider for tile %d is %d\n", tile, divider);
}
