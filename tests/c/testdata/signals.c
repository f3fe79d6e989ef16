/* Signals as a plain C program has them. With -DPLAIN it is one, and must pass too. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef PLAIN
#define RCCE_SUCCESS 0
#define RCCE_init(argc, argv) 0
#define RCCE_ue() 0
#define RCCE_num_ues() 1
#define meet() usleep(100)
#else
#include "RCCE.h"
#define meet() OK(RCCE_barrier(&RCCE_COMM_WORLD))
#endif
#include "check.h"

static volatile sig_atomic_t count, wrong;

static void tally(int number) { count++, wrong |= gettid() != getpid(); }

static sigset_t only(int number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

static void on(int number, void (*handler)(int), int flags) {
    CHECK(!sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL));
}

static void every(int microseconds) { setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL); }

/* Go's runtime has uses of its own for most of these. */
static void masks(void) {
    int numbers[] = {SIGALRM, SIGCHLD, SIGURG, SIGPROF, SIGPIPE, SIGTERM, SIGRTMIN};
    for (int i = 0; i < 7; i++) {
        sigset_t set = only(numbers[i]), before;
        struct signalfd_siginfo news;
        int got;
        on(numbers[i], tally, 0);
        sigprocmask(SIG_BLOCK, &set, &before);
        kill(getpid(), numbers[i]);
        usleep(2000);
        meet();
        CHECK(count == i);
        CHECK(sigsuspend(&before) == -1 && count == i + 1 && !wrong);
        kill(getpid(), numbers[i]);
        CHECK(!sigwait(&set, &got) && got == numbers[i]);
        kill(getpid(), numbers[i]);
        CHECK(read(signalfd(-1, &set, 0), &news, sizeof news) > 0 && (int)news.ssi_signo == numbers[i]);
    }
}

/* main has blocked these, and sent them, before its first call of the library. */
static void early(void) {
    sigset_t now;
    meet();
    sigpending(&now);
    CHECK(sigismember(&now, SIGCHLD) && sigismember(&now, SIGURG));
}

static char *stack_start;
static size_t stack_size;

static void hungry(int number) {
    volatile char frame[1 << 20];
    for (size_t i = 0; i < sizeof frame; i += 512)
        frame[i] = 1;
    wrong |= (size_t)((char *)frame - stack_start) >= stack_size;
    if (++count % 10 == 0)
        usleep(3000); /* so that the next is pending on return */
}

static void tick_until(int ticks) {
    every(1000);
    for (int go = 1; go;) {
        go = count < ticks;
#ifndef PLAIN
        OK(RCCE_bcast((char *)&go, sizeof go, 0, RCCE_COMM_WORLD));
#endif
    }
    every(0);
    CHECK(!wrong);
}

/* A handler has its thread's stack, even if the thread is in the library. */
static void stacks(void) {
    pthread_attr_t attributes;
    stack_t other;
    CHECK(!sigaltstack(NULL, &other) && (other.ss_flags & SS_DISABLE));
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstack(&attributes, (void **)&stack_start, &stack_size);
    CHECK(!sigaltstack(&(stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16}, NULL)); /* not for this handler */
    on(SIGALRM, hungry, 0);
    tick_until(50);
}

static void alternate(void) {
    stack_t other;
    stack_start = malloc(stack_size = 2 << 20);
    CHECK(!sigaltstack(&(stack_t){.ss_sp = stack_start, .ss_size = stack_size}, NULL));
    on(SIGALRM, hungry, SA_ONSTACK);
    tick_until(50);
    CHECK(!sigaltstack(NULL, &other) && other.ss_sp == stack_start && other.ss_flags == 0);
}

static sigjmp_buf landing;

static void jump(int number) { siglongjmp(landing, 1); }

static int descend(volatile int depth) { return depth >= 0 ? descend(depth + 1) + depth : 0; }

static void jumps(void) {
    CHECK(!sigaltstack(&(stack_t){.ss_sp = malloc(1 << 16), .ss_size = 1 << 16}, NULL));
    on(SIGUSR1, jump, 0);
    on(SIGSEGV, jump, SA_ONSTACK);
    for (volatile int i = 0; i < 6; i++) {
        if (sigsetjmp(landing, 1) == 0) {
            i % 2 ? raise(SIGUSR1) : descend(0);
            CHECK(0);
        }
        meet();
    }
}

static void inner(int number, siginfo_t *info, void *context) { count += info->si_value.sival_int; }

static void outer(int number) {
    sigset_t now;
    sigprocmask(SIG_BLOCK, NULL, &now);
    wrong |= !sigismember(&now, number) || sigismember(&now, SIGUSR2);
    sigqueue(getpid(), SIGUSR2, (union sigval){.sival_int = 7});
    wrong |= count != 7;
}

static void nested(void) {
    struct sigaction seen;
    CHECK(!sigaction(SIGTERM, NULL, &seen) && seen.sa_handler == SIG_DFL);
    sigaction(SIGUSR2, &(struct sigaction){.sa_sigaction = inner, .sa_flags = SA_SIGINFO}, NULL);
    on(SIGUSR1, outer, SA_RESETHAND);
    raise(SIGUSR1);
    CHECK(count == 7 && !wrong && signal(SIGUSR1, SIG_IGN) == SIG_DFL);
}

static int ends[2];

static void feed(int number) { wrong |= ++count == 3 && write(ends[1], "x", 1) != 1; }

static void interrupted(void) {
    char got;
    CHECK(!pipe(ends));
    on(SIGALRM, tally, 0);
    every(5000);
    CHECK(read(ends[0], &got, 1) == -1 && errno == EINTR);
    every(0);
    count = 0;
    signal(SIGALRM, feed);
    every(5000);
    CHECK(read(ends[0], &got, 1) == 1 && !wrong);
    every(0);
}

int main(int argc, char **argv) {
    if (strcmp(argv[1], "early") == 0) {
        sigset_t set = only(SIGCHLD);
        sigaddset(&set, SIGURG);
        sigprocmask(SIG_BLOCK, &set, NULL);
        kill(getpid(), SIGCHLD), kill(getpid(), SIGURG);
    }
    begin(&argc, &argv);
    SCENE(masks) SCENE(early) SCENE(stacks) SCENE(alternate) SCENE(jumps) SCENE(nested) SCENE(interrupted)
    return 8;
}
