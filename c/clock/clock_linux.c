/* Reading the time. */
#include "clock_linux.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

#include "_cgo_export.h"

void gorcce_link_sleeps(void);
void gorcce_link_clocks(void) { gorcce_link_sleeps(); }

HOST(clock_gettime) HOST(times) HOST(getrusage)

__thread char gorcce_simulated;

static void stop_simulating(void) { gorcce_simulated = 0; }

__attribute__((constructor(102))) static void choose_clock(void) {
    if (getenv("RCCE_SIM") != NULL)
        gorcce_simulated = pthread_atfork(NULL, NULL, stop_simulating) == 0;
}

/* A signal handler cannot call Go, and gets the last reading. */
static int64_t now(gorcce_site at) {
    static int64_t last;
    return gorcce_interrupted() ? last : (last = gorcceReadClock(at));
}

/* Clocks. A core runs one program, which spins when it waits, so its CPU time is all of its time. */

static int64_t origin(clockid_t clock) {
    int dated = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_REALTIME_ALARM || clock == CLOCK_TAI;
    return dated ? FIRST_DAY * SECOND : 0;
}

static int read_host(clockid_t clock, struct timespec *t) {
    return host_clock_gettime ? host_clock_gettime(clock, t) : syscall(SYS_clock_gettime, clock, t);
}

int64_t gorcce_host_reading(clockid_t clock) {
    struct timespec t = {0};
    read_host(clock, &t);
    return nanoseconds(&t);
}

static int read_clock(gorcce_site at, clockid_t clock, struct timespec *t) {
    if (!gorcce_simulated || clock > CLOCK_TAI)
        return read_host(clock, t);
    *t = as_timespec(origin(clock) + now(at));
    return 0;
}

int64_t gorcce_reading(gorcce_site at, clockid_t clock) {
    struct timespec t = {0};
    read_clock(at, clock, &t);
    return nanoseconds(&t);
}

static struct timeval in_microseconds(int64_t t) { return (struct timeval){t / SECOND, t % SECOND / 1000}; }

WEAK int clock_gettime(clockid_t clock, struct timespec *t) { return read_clock(SITE, clock, t); }

WEAK int timespec_get(struct timespec *t, int base) { return base == TIME_UTC && read_clock(SITE, CLOCK_REALTIME, t) == 0 ? base : 0; }

WEAK int gorcce_gettimeofday(struct timeval *t, struct timezone *zone) __asm__("gettimeofday");
int gorcce_gettimeofday(struct timeval *t, struct timezone *zone) {
    if (t != NULL)
        *t = in_microseconds(gorcce_reading(SITE, CLOCK_REALTIME));
    if (zone != NULL)
        *zone = (struct timezone){0};
    return 0;
}

WEAK time_t time(time_t *result) {
    time_t t = gorcce_reading(SITE, CLOCK_REALTIME) / SECOND;
    if (result != NULL)
        *result = t;
    return t;
}

WEAK int gorcce_ftime(struct timeb *t) __asm__("ftime");
int gorcce_ftime(struct timeb *t) {
    int64_t date = gorcce_reading(SITE, CLOCK_REALTIME);
    *t = (struct timeb){date / SECOND, date % SECOND / 1000000};
    return 0;
}

WEAK clock_t clock(void) { return gorcce_reading(SITE, CLOCK_PROCESS_CPUTIME_ID) / (SECOND / CLOCKS_PER_SEC); }

WEAK clock_t times(struct tms *used) {
    if (!gorcce_simulated)
        return host_times ? host_times(used) : syscall(SYS_times, used);
    clock_t ticks = now(SITE) / (SECOND / sysconf(_SC_CLK_TCK));
    if (used != NULL)
        *used = (struct tms){.tms_utime = ticks};
    return ticks;
}

WEAK int getrusage(__rusage_who_t who, struct rusage *used) {
    int result = host_getrusage ? host_getrusage(who, used) : syscall(SYS_getrusage, who, used);
    if (result == 0 && gorcce_simulated && who != RUSAGE_CHILDREN)
        used->ru_utime = in_microseconds(now(SITE)), used->ru_stime = in_microseconds(0);
    return result;
}
