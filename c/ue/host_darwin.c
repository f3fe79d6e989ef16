/* On macOS Go starts by itself before main, and handles signals as its
 * documentation says: the program's handlers need SA_ONSTACK. */
#include "parts.h"

void gorcce_start_go(int hosting) {}

int gorcce_has_threads(void) { return 1; } /* it may have */

void gorcce_claim_signals(void) {}

void *gorcce_enter_go(void *door) { return NULL; }

void gorcce_leave_go(void *outer_door) {}

int gorcce_is_tenant(void) { return 0; }

void gorcce_ask_host(void (*function)(void *), void *arguments) {}

int gorcce_interrupted(void) { return 0; }
