/* RCCE's small internal functions, which programs borrow, or define for themselves. */
#include "_cgo_export.h"

WEAK int RCCE_qsort(char *base, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    qsort(base, count, size, compare);
    return RCCE_SUCCESS;
}

WEAK int id_compare(const void *a, const void *b) {
    int left = *(const int *)a, right = *(const int *)b;
    return (left > right) - (left < right);
}

WEAK int RCCE_global_color(int rank, void *aux) { return 1; }

WEAK long long RC_global_clock(void) {
    double seconds = RCCE_wtime();
    return seconds * RC_REFCLOCKGHZ * 1e9;
}

WEAK int RCCE_error_return(int print, int code) {
    char text[RCCE_MAX_ERROR_STRING];
    if (print && code != RCCE_SUCCESS && RCCE_error_string(code, text, NULL) == RCCE_SUCCESS)
        fprintf(stderr, "UE %d: %s\n", RCCE_IAM, text);
    return code;
}

WEAK RCCE_FLAG_STATUS RCCE_bit_value(t_vcharp byte, int bit) { return *byte >> bit & 1; }

WEAK RCCE_FLAG_STATUS RCCE_flip_bit_value(t_vcharp byte, int bit) { return (*byte ^= 1 << bit) >> bit & 1; }

WEAK int RCCE_write_bit_value(t_vcharp byte, int bit, RCCE_FLAG_STATUS value) {
    *byte = (*byte & ~(1 << bit)) | (value == RCCE_FLAG_SET) << bit;
    return RCCE_SUCCESS;
}
