/* A tenant and its goroutine hand a thread back and forth. */
#define _GNU_SOURCE
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"
#include "parts.h"
#include "seat.h"

gorcce_seat *gorcce_own_seat;

int gorcce_is_tenant(void) { return gorcce_own_seat != NULL; }

/* The tenant's side: it waits until its wish is met, and meanwhile runs errands. */
void gorcce_stop(gorcce_seat *seat, enum gorcce_wish wish) {
    for (;; wish = WISH_RETURN) {
        seat->wish = wish;
        gorcce_switch(&seat->tenant, &seat->host);
        if (seat->function == NULL)
            return;
        seat->function(seat->argument);
    }
}

void gorcce_ask_host(void (*function)(void *), void *arguments) {
    gorcce_seat *seat = gorcce_own_seat;
    seat->function = function, seat->argument = arguments;
    gorcce_stop(seat, WISH_CALL);
}

static int64_t thread_cpu(void) {
    struct timespec t;
    syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &t);
    return t.tv_sec * 1000000000LL + t.tv_nsec;
}

/* The host's side: it returns when the tenant has a wish. */
void gorcce_resume(uintptr_t address, uintptr_t errand, uintptr_t argument) {
    static const uintptr_t no_stack[FRAME_WORDS] = {[FRAME_RETURN] = (uintptr_t)gorcce_launch};
    static _Thread_local int thread __attribute__((tls_model("initial-exec")));
    gorcce_seat *seat = (gorcce_seat *)address;
    if (thread == 0)
        thread = gettid();
    seat->function = (void (*)(void *))errand, seat->argument = (void *)argument;
    seat->thread = thread, seat->shown = (uintptr_t)no_stack;
    if (seat->metered)
        seat->cpu_since = thread_cpu();
    gorcce_switch(&seat->host, &seat->tenant);
    if (seat->metered)
        seat->cpu += thread_cpu() - seat->cpu_since;
    seat->thread = 0, seat->shown = seat->tenant.sp;
}

/* Makes a stack look as if it had stopped just before a jump to entry. */
void gorcce_first_frame(gorcce_seat *seat, uintptr_t sp, uintptr_t entry) {
    uintptr_t *frame = (uintptr_t *)sp - FRAME_WORDS;
    frame[FRAME_CONTROL] = FIRST_CONTROL;
    frame[FRAME_ENTRY] = entry;
    frame[FRAME_RETURN] = (uintptr_t)gorcce_launch;
    seat->shown = seat->tenant.sp = (uintptr_t)frame;
    seat->host.hwcap2 = seat->tenant.hwcap2 = getauxval(AT_HWCAP2);
    seat->tenant.thread = (uintptr_t)__builtin_thread_pointer(); /* until its loader makes one */
}
