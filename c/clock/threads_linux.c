/* Timed waits for other threads. */
#include "clock_linux.h"

#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

void gorcce_link_threads(void) {}

/* No system call could stand in for these functions. A static program reaches them by the
 * second names that glibc gives them, once rccecc or rcce.pc has had the linker include them. */
static void *find(const char *name, void *in_static_program) {
    return in_static_program != NULL ? in_static_program : gorcce_host_function(name);
}

static void *required(void *function) {
    if (function == NULL)
        gorcce_refuse("this static program has a timed wait for a lock, a semaphore or a thread; link it with "
                      "rccecc or pkg-config's flags and glibc 2.34 or later, or without -static");
    return function;
}

/* TIMED defines wait_NAME, which calls the C library's NAME. A library's constructor may do so before ours has run.
 * A tenant has no signal handlers, and starts anew for each run of a search, so it does not look for them early. */
#define LIST(...) __VA_ARGS__
#define TIMED(name, second_name, clock, parameters, ...) \
    WEAK __typeof__(name) second_name; \
    static __typeof__(name) *host_##name; \
    __attribute__((constructor(102))) static void find_##name(void) { host_##name = gorcce_is_tenant() ? NULL : find(#name, second_name); } \
    static int wait_##name(gorcce_site at, LIST parameters, const struct timespec *t) { \
        __typeof__(name) *host = required(host_##name ? (void *)host_##name : find(#name, second_name)); \
        gorcce_timeout timeout; \
        int result = host(__VA_ARGS__, gorcce_wait_until(&timeout, at, clock, t)); \
        gorcce_end_wait(&timeout, (result == -1 ? errno : result) == ETIMEDOUT); \
        return result; \
    } \
    WEAK int name(LIST parameters, const struct timespec *t) { return wait_##name(SITE, __VA_ARGS__, t); }

/* A condition keeps the clock of its attributes in this bit, which no function returns. */
static clockid_t clock_of(pthread_cond_t *c) {
    enum { IS_MONOTONIC = 2 };
    return __atomic_load_n(&c->__data.__wrefs, __ATOMIC_RELAXED) & IS_MONOTONIC ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

TIMED(pthread_cond_timedwait, __pthread_cond_timedwait, clock_of(c), (pthread_cond_t *c, pthread_mutex_t *m), c, m)
TIMED(pthread_cond_clockwait, __pthread_cond_clockwait, clock, (pthread_cond_t *c, pthread_mutex_t *m, clockid_t clock), c, m, clock)
TIMED(pthread_mutex_timedlock, ___pthread_mutex_timedlock, CLOCK_REALTIME, (pthread_mutex_t *m), m)
TIMED(pthread_mutex_clocklock, ___pthread_mutex_clocklock, clock, (pthread_mutex_t *m, clockid_t clock), m, clock)
TIMED(pthread_rwlock_timedrdlock, ___pthread_rwlock_timedrdlock, CLOCK_REALTIME, (pthread_rwlock_t *l), l)
TIMED(pthread_rwlock_timedwrlock, ___pthread_rwlock_timedwrlock, CLOCK_REALTIME, (pthread_rwlock_t *l), l)
TIMED(pthread_rwlock_clockrdlock, ___pthread_rwlock_clockrdlock, clock, (pthread_rwlock_t *l, clockid_t clock), l, clock)
TIMED(pthread_rwlock_clockwrlock, ___pthread_rwlock_clockwrlock, clock, (pthread_rwlock_t *l, clockid_t clock), l, clock)
TIMED(pthread_timedjoin_np, ___pthread_timedjoin_np, CLOCK_REALTIME, (pthread_t thread, void **value), thread, value)
TIMED(pthread_clockjoin_np, ___pthread_clockjoin_np, clock, (pthread_t thread, void **value, clockid_t clock), thread, value, clock)
TIMED(sem_timedwait, ___sem_timedwait, CLOCK_REALTIME, (sem_t *s), s)
TIMED(sem_clockwait, ___sem_clockwait, clock, (sem_t *s, clockid_t clock), s, clock)

/* In glibc, C11's conditions and mutexes are POSIX's. */

static int as_c11(int error) { return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error; }

WEAK int cnd_timedwait(cnd_t *c, mtx_t *m, const struct timespec *t) {
    return as_c11(wait_pthread_cond_timedwait(SITE, (pthread_cond_t *)c, (pthread_mutex_t *)m, t));
}

WEAK int mtx_timedlock(mtx_t *m, const struct timespec *t) { return as_c11(wait_pthread_mutex_timedlock(SITE, (pthread_mutex_t *)m, t)); }
