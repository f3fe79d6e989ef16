/* AddressSanitizer does not see what Go reads and writes, so it is told. */
#include "parts.h"

#ifdef __linux__
WEAK void __asan_loadN(void *start, size_t size);
WEAK void __asan_storeN(void *start, size_t size);
WEAK void __sanitizer_set_report_path(const char *path); /* all sanitizers have it */

int gorcce_under_sanitizer(void) { return __sanitizer_set_report_path != NULL; }

void gorcce_check_buffer(void *start, size_t size, int written) {
    if (__asan_loadN != NULL)
        (written ? __asan_storeN : __asan_loadN)(start, size);
}
#else
int gorcce_under_sanitizer(void) { return 0; }

void gorcce_check_buffer(void *start, size_t size, int written) {}
#endif

int gorcce_under_valgrind(void) { return 0; }
