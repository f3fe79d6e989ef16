/* Every way to read the time and to let it pass. Each prints the seconds that it has measured. */
#define _GNU_SOURCE
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/times.h>
#include <threads.h>
#include <time.h>
#include <unistd.h>

#include "scenes.h"

#define SLEEP(name, call) (begin(), call, end(name, HZ * 100))

static struct timespec in(clockid_t clock, int nanoseconds, int seconds) {
    struct timespec t;
    clock_gettime(clock, &t);
    t.tv_nsec += nanoseconds, t.tv_sec += seconds + t.tv_nsec / 1000000000, t.tv_nsec %= 1000000000;
    return t;
}

/* Each is 100 s, longer than a test may really take. */
static void sleeps(void) {
    struct timespec t = {100};
    SLEEP("sleep", sleep(100));
    SLEEP("usleep", usleep(100000000));
    SLEEP("nanosleep", nanosleep(&t, NULL));
    SLEEP("thrd_sleep", thrd_sleep(&t, NULL));
    SLEEP("clock_nanosleep", clock_nanosleep(CLOCK_MONOTONIC, 0, &t, NULL));
    SLEEP("select", select(0, NULL, NULL, NULL, &(struct timeval){100}));
    SLEEP("pselect", pselect(0, NULL, NULL, NULL, &t, NULL));
    SLEEP("poll", poll(NULL, 0, 100000));
    SLEEP("ppoll", ppoll(NULL, 0, &t, NULL));
    t = in(CLOCK_REALTIME, 0, 100);
    SLEEP("until", clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &t, NULL));
}

static double of_clock(clockid_t clock) {
    struct timespec t = in(clock, 0, 0);
    return t.tv_sec + t.tv_nsec * 1e-9;
}

#define READ(name, reading) \
    do { \
        double before = (reading); \
        sleep(100); \
        if (RCCE_ue() == 0) \
            printf("%s %.4f\n", name, ((reading) - before) / 100); \
    } while (0)

static void readings(void) {
    struct timeval day;
    struct timespec spec;
    struct rusage usage;
    struct tms ticks;
    READ("monotonic", of_clock(CLOCK_MONOTONIC));
    READ("realtime", of_clock(CLOCK_REALTIME));
    READ("cputime", of_clock(CLOCK_THREAD_CPUTIME_ID));
    READ("time", time(NULL));
    READ("clock", (double)clock() / CLOCKS_PER_SEC);
    READ("gettimeofday", (gettimeofday(&day, NULL), day.tv_sec));
    READ("timespec_get", (timespec_get(&spec, TIME_UTC), spec.tv_sec));
    READ("getrusage", (getrusage(RUSAGE_SELF, &usage), usage.ru_utime.tv_sec));
    READ("times", (double)times(&ticks) / sysconf(_SC_CLK_TCK));
}

static void loops(void) {
    volatile int *flag = (volatile int *)RCCE_shmalloc(32);
    begin();
    for (double limit = of_clock(CLOCK_MONOTONIC) + 0.01; of_clock(CLOCK_MONOTONIC) < limit;)
        ;
    end("busy", HZ * 0.01);
    begin();
    if (RCCE_ue() == 1)
        sleep(100), *flag = 1;
    while (*flag == 0)
        usleep(10000);
    end("dozing", HZ * 100);
}

static sem_t posted;

static void *post(void *unused) { return usleep(20000), sem_post(&posted), NULL; }

static void deadlines(void) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    pthread_t thread;
    struct timespec t = in(CLOCK_REALTIME, 10000000, 0);
    pthread_mutex_lock(&mutex);
    begin();
    CHECK(pthread_cond_timedwait(&never, &mutex, &t) != 0);
    end("timedwait", HZ * 0.01);

    sem_init(&posted, 0, 0);
    pthread_create(&thread, NULL, post, NULL);
    t = in(CLOCK_MONOTONIC, 0, 100);
    CHECK(sem_clockwait(&posted, CLOCK_MONOTONIC, &t) == 0);
}

static void date(void) { printf("date %ld\n", (long)time(NULL)); }

MAIN(SCENE(sleeps), SCENE(readings), SCENE(loops), SCENE(deadlines), SCENE(date))
