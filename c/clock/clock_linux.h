/* The C library's clocks and sleeps, defined anew. A program's own definitions win
 * over these, and these over libc's, also for the shared libraries that it uses. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <time.h>

#include "parts.h"

#define SECOND INT64_C(1000000000)
#define FIRST_DAY INT64_C(1262304000) /* a simulated run starts on 1 January 2010 */

#pragma GCC visibility push(hidden)

/* Only a UE's first thread has the virtual clock. The others, and Go's, have the host's. */
extern __thread char gorcce_simulated __attribute__((tls_model("initial-exec")));

/* A clock's nanoseconds, as the program sees them and as the host has them. */
int64_t gorcce_reading(gorcce_site at, clockid_t clock);
int64_t gorcce_host_reading(clockid_t clock);

#pragma GCC visibility pop

/* HOST declares host_NAME, the C library's own function. A static program has none. */
#define HOST(name) \
    static __typeof__(name) *host_##name; \
    __attribute__((constructor(102))) static void find_##name(void) { \
        if ((host_##name = dlsym(RTLD_NEXT, #name)) == NULL) \
            dlerror(); \
    }

static inline int64_t nanoseconds(const struct timespec *t) {
    return t->tv_sec >= INT64_MAX / SECOND ? INT64_MAX : t->tv_sec * SECOND + t->tv_nsec;
}

static inline struct timespec as_timespec(int64_t t) { return (struct timespec){t / SECOND, t % SECOND}; }

static inline int is_valid(const struct timespec *t) { return t != NULL && t->tv_sec >= 0 && t->tv_nsec >= 0 && t->tv_nsec < SECOND; }
