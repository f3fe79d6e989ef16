/* RCCE_lib_pwr.h: those of the power calls' internals that programs have come to use. */
#ifndef RCCE_LIB_PWR_H
#define RCCE_LIB_PWR_H

#include "RCCE_lib.h"

/* The SCC's figures. A tile runs at the global clock over its divider. */
#define RC_GLOBAL_CLOCK_MHZ 1600
#define RC_MIN_FREQUENCY_DIVIDER 2
#define RC_DEFAULT_FREQUENCY_DIVIDER 3
#define RC_MAX_FREQUENCY_DIVIDER 16
#define RC_NUM_FREQUENCY_DIVIDERS (RC_MAX_FREQUENCY_DIVIDER + 1)
#define RC_MIN_VOLTAGE_LEVEL 0
#define RC_DEFAULT_VOLTAGE_LEVEL 4
#define RC_MAX_VOLTAGE_LEVEL 6
#define RC_NUM_VOLTAGE_LEVELS 7
#define RC_NUM_VOLTAGE_DOMAINS 6
#define RPC_ROOT 0

#ifdef __cplusplus
extern "C" {
#endif

extern RCCE_COMM RCCE_V_COMM; /* the UEs that share this one's voltage: a copy of RCCE_P_COMM */
extern RCCE_COMM RCCE_F_COMM; /* those that share its clock, and so its tile */

/* The domain's state, which only its master keeps up to date. */
extern int RC_current_voltage_level, RC_current_frequency_divider;
extern int RCCE_set_power_active; /* 1 at a master, from RCCE_iset_power to RCCE_wait_power */

#ifdef __cplusplus
}
#endif

#endif
