/* RCCE_debug.h: the switches RCCE_debug_synch and its kin, which RCCE_debug_set turns on. */
#include "RCCE_lib.h"
