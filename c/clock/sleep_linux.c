/* Sleeping. */
#include "clock_linux.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "_cgo_export.h"

void gorcce_link_sleeps(void) {}

HOST(clock_nanosleep) HOST(select) HOST(pselect) HOST(ppoll)

/* Whether the program has threads or children, which live on the host's clock. */
static int has_company(void) {
    siginfo_t child;
    int error = errno;
    int found = !gorcce_is_tenant() && (gorcce_has_threads() || waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0);
    errno = error;
    return found;
}

/* Returns 0 if the host has yet to sleep. */
static int slept(gorcce_site at, const struct timespec *t) {
    if (!gorcce_simulated || !is_valid(t) || gorcce_interrupted())
        return 0;
    gorcceSleep(at, nanoseconds(t));
    return !has_company();
}

static int sleep_on(gorcce_site at, clockid_t clock, int flags, const struct timespec *t, struct timespec *left) {
    struct timespec rest;
    if (gorcce_simulated && (flags & TIMER_ABSTIME) && is_valid(t)) {
        int64_t ahead = nanoseconds(t) - gorcce_reading(at, clock);
        if (ahead <= 0)
            return 0;
        rest = as_timespec(ahead);
        t = &rest, flags = 0;
    }
    if (slept(at, t))
        return 0;
    if (host_clock_nanosleep)
        return host_clock_nanosleep(clock, flags, t, left);
    return syscall(SYS_clock_nanosleep, clock, flags, t, left) == 0 ? 0 : errno;
}

static int sleep_for(gorcce_site at, const struct timespec *t, struct timespec *left) {
    int error = sleep_on(at, CLOCK_REALTIME, 0, t, left);
    return error == 0 ? 0 : (errno = error, -1);
}

WEAK int clock_nanosleep(clockid_t clock, int flags, const struct timespec *t, struct timespec *left) {
    return sleep_on(SITE, clock, flags, t, left);
}

WEAK int nanosleep(const struct timespec *t, struct timespec *left) { return sleep_for(SITE, t, left); }

WEAK int thrd_sleep(const struct timespec *t, struct timespec *left) {
    return sleep_for(SITE, t, left) == 0 ? 0 : errno == EINTR ? -1 : -2;
}

WEAK int usleep(useconds_t us) { return sleep_for(SITE, &(struct timespec){us / 1000000, us % 1000000 * 1000}, NULL); }

WEAK unsigned sleep(unsigned seconds) {
    struct timespec left = {seconds};
    return sleep_for(SITE, &left, &left) == 0 ? 0 : left.tv_sec;
}

/* To wait for no file is an old way to sleep. */

static int host_pselect_or_call(int count, fd_set *in, fd_set *out, fd_set *odd, struct timespec *t, const sigset_t *mask) {
    if (host_pselect)
        return host_pselect(count, in, out, odd, t, mask);
    return syscall(SYS_pselect6, count, in, out, odd, t, (uintptr_t[]){(uintptr_t)mask, _NSIG / 8});
}

static int no_files(int count, fd_set *in, fd_set *out, fd_set *odd) { return count == 0 || (!in && !out && !odd); }

WEAK int pselect(int count, fd_set *in, fd_set *out, fd_set *odd, const struct timespec *t, const sigset_t *mask) {
    if (no_files(count, in, out, odd) && slept(SITE, t))
        return 0;
    return host_pselect_or_call(count, in, out, odd, t ? &(struct timespec){t->tv_sec, t->tv_nsec} : NULL, mask);
}

WEAK int select(int count, fd_set *in, fd_set *out, fd_set *odd, struct timeval *t) {
    struct timespec *limit = t ? &(struct timespec){t->tv_sec + t->tv_usec / 1000000, t->tv_usec % 1000000 * 1000} : NULL;
    if (no_files(count, in, out, odd) && slept(SITE, limit)) {
        *t = (struct timeval){0};
        return 0;
    }
    return host_select ? host_select(count, in, out, odd, t) : host_pselect_or_call(count, in, out, odd, limit, NULL);
}

static int wait_for_files(gorcce_site at, struct pollfd *files, nfds_t count, const struct timespec *t, const sigset_t *mask) {
    if (count == 0 && slept(at, t))
        return 0;
    if (host_ppoll)
        return host_ppoll(files, count, t, mask);
    return syscall(SYS_ppoll, files, count, t ? &(struct timespec){t->tv_sec, t->tv_nsec} : NULL, mask, _NSIG / 8);
}

WEAK int ppoll(struct pollfd *files, nfds_t count, const struct timespec *t, const sigset_t *mask) {
    return wait_for_files(SITE, files, count, t, mask);
}

WEAK int poll(struct pollfd *files, nfds_t count, int ms) {
    return wait_for_files(SITE, files, count, ms < 0 ? NULL : &(struct timespec){ms / 1000, ms % 1000 * 1000000}, NULL);
}
