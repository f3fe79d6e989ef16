/* A tenant and its goroutine hand a thread back and forth.
 *
 * Two things make that quick. All tenants run the host's copy of this code, which so
 * stays in the CPU's caches. And each side ends in the switch, with nothing left to do
 * after it, since the CPU mispredicts every return that follows a change of stacks. */
#define _GNU_SOURCE
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "machine.h"
#include "parts.h"
#include "seat.h"

unsigned long gorcce_hwcap2;

static gorcce_seat *seats;
static int tenants;

void gorcce_arrange_seats(gorcce_seat *all, int count) {
    seats = all, tenants = count;
    gorcce_hwcap2 = getauxval(AT_HWCAP2);
}

/* A running tenant has stopped nowhere. A debugger sees this empty stack instead. */
static const uintptr_t nowhere[FRAME_WORDS] = {[FRAME_RETURN] = (uintptr_t)gorcce_launch};

/* Returns the seat of the tenant that this thread runs, or NULL. */
gorcce_seat *gorcce_running_seat(void) {
    int thread = gettid();
    for (gorcce_seat *seat = seats; seat < seats + tenants; seat++)
        if (__atomic_load_n(&seat->tenant.sp, __ATOMIC_ACQUIRE) == (uintptr_t)nowhere && seat->thread == thread)
            return seat;
    return NULL;
}

__attribute__((noinline)) static int64_t thread_cpu(void) {
    struct timespec t;
    syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &t);
    return t.tv_sec * 1000000000LL + t.tv_nsec;
}

/* The tenant's side. Returns 0 when its wish is met, or else with an errand. */
int gorcce_stop(gorcce_seat *seat, enum gorcce_wish wish) {
    seat->wish = wish;
    if (seat->metered)
        seat->cpu += thread_cpu() - seat->cpu_since;
    return gorcce_switch(&seat->tenant, seat->host.sp, seat->host.thread, 0);
}

/* A tenant has followed a pointer from a message into another's copy of the program. */
__attribute__((noinline)) static int turn_away_stranger(void) {
    gorcce_seat *stranger = gorcce_running_seat();
    stranger->refused = "a function through a pointer from another UE";
    stranger->last_words(NULL);
    return gorcce_stop(stranger, WISH_REFUSED);
}

static int ask(gorcce_hatch *hatch, void (*function)(void *), void *arguments) {
    gorcce_seat *seat = (gorcce_seat *)hatch;
    if (seat->tenant.thread != (uintptr_t)__builtin_thread_pointer())
        return turn_away_stranger();
    seat->function = function, seat->argument = arguments;
    return gorcce_stop(seat, WISH_CALL);
}

/* This alone runs in the tenant's copy, so that its unwinder can get past the frame. */
void gorcce_run_errands(gorcce_hatch *hatch) {
    gorcce_seat *seat = (gorcce_seat *)hatch;
    do
        seat->function(seat->argument);
    while (seat->stop(seat, WISH_RETURN));
}

/* The host's side: it returns when the tenant has a wish. */
void gorcce_resume(uintptr_t address, uintptr_t errand, uintptr_t argument) {
    static _Thread_local int thread __attribute__((tls_model("initial-exec")));
    gorcce_seat *seat = (gorcce_seat *)address;
    uintptr_t sp = seat->tenant.sp;
    if (thread == 0)
        thread = gettid();
    if (seat->metered)
        seat->cpu_since = thread_cpu();
    seat->function = (void (*)(void *))errand, seat->argument = (void *)argument;
    seat->thread = thread;
    __atomic_store_n(&seat->tenant.sp, (uintptr_t)nowhere, __ATOMIC_RELEASE);
    gorcce_switch(&seat->host, sp, seat->tenant.thread, errand != 0);
}

/* Makes a stack look as if it had stopped just before a jump to entry. */
void gorcce_first_frame(gorcce_seat *seat, uintptr_t sp, uintptr_t entry) {
    uintptr_t *frame = (uintptr_t *)sp - FRAME_WORDS;
    frame[FRAME_CONTROL] = FIRST_CONTROL;
    frame[FRAME_ENTRY] = entry;
    frame[FRAME_RETURN] = (uintptr_t)gorcce_launch;
    seat->hatch.ask = ask, seat->stop = gorcce_stop;
    seat->tenant.sp = (uintptr_t)frame;
    seat->tenant.thread = (uintptr_t)__builtin_thread_pointer(); /* until its loader makes one */
}
