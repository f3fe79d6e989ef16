/* Waiting for another thread until some time. The program has worked that time out from
 * the virtual clock, but the wait is on the host's. If it runs out, it was a sleep. */
#include "clock_linux.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>

#include "_cgo_export.h"

/* Returns the host's time for a deadline, and sets how far off that is. Only the date
 * is ever as late as FIRST_DAY, which tells the clock. */
static const struct timespec *on_host(gorcce_site at, const struct timespec *t, struct timespec *room, int64_t *ahead) {
    if (!gorcce_simulated || !is_valid(t) || nanoseconds(t) > INT64_MAX / 2 || gorcce_interrupted())
        return t;
    clockid_t clock = t->tv_sec >= FIRST_DAY ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    if ((*ahead = nanoseconds(t) - gorcce_reading(at, clock)) <= 0)
        return t;
    *room = as_timespec(gorcce_host_reading(clock) + *ahead);
    return room;
}

/* rccecc has the linker put __wrap_NAME in place of each of these functions. */
#define LIST(...) __VA_ARGS__
#define TIMED(name, ran_out, parameters, ...) \
    int __real_##name(LIST parameters, const struct timespec *t); \
    int __wrap_##name(LIST parameters, const struct timespec *t) { \
        struct timespec room; \
        int64_t ahead = 0; \
        int result = __real_##name(__VA_ARGS__, on_host(SITE, t, &room, &ahead)); \
        if (ahead > 0 && (ran_out)) \
            gorcceSleep(SITE, ahead); \
        return result; \
    }

TIMED(pthread_cond_timedwait, result == ETIMEDOUT, (pthread_cond_t *c, pthread_mutex_t *m), c, m)
TIMED(pthread_cond_clockwait, result == ETIMEDOUT, (pthread_cond_t *c, pthread_mutex_t *m, clockid_t clock), c, m, clock)
TIMED(pthread_mutex_timedlock, result == ETIMEDOUT, (pthread_mutex_t *m), m)
TIMED(pthread_mutex_clocklock, result == ETIMEDOUT, (pthread_mutex_t *m, clockid_t clock), m, clock)
TIMED(sem_timedwait, result != 0 && errno == ETIMEDOUT, (sem_t *s), s)
TIMED(sem_clockwait, result != 0 && errno == ETIMEDOUT, (sem_t *s, clockid_t clock), s, clock)
