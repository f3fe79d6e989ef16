/* On macOS Go starts by itself before main, and handles signals as its
 * documentation says: the program's handlers need SA_ONSTACK. */
#include "parts.h"

void gorcce_start_go(int hosting) {}

void gorcce_restore_limits(void) {}

int gorcce_has_threads(void) { return 1; } /* it may have */

int gorcce_has_handlers(void) { return 1; } /* likewise */

void gorcce_list_go_memory(gorcce_spans *list) {}

void gorcce_copy_stack(void *stack) {}

void gorcce_prepare_digest(void *frames) {}

void gorcce_claim_signals(void) {}

void *gorcce_enter_go(void *entry) { return NULL; }

void gorcce_leave_go(void *outer_entry) {}

int gorcce_interrupted(void) { return 0; }

void gorcce_leave_backtrace_in(char *text, size_t size) {}
