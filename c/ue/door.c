/* The door between a program and the Go in its own process. */
#include <errno.h>
#include <pthread.h>

#include "machine.h"
#include "parts.h"

#undef crosscall2
#undef _cgo_wait_runtime_init_done
void crosscall2(void (*function)(void *), void *arguments, int size, size_t context);
size_t _cgo_wait_runtime_init_done(void);

int gorcce_ue;
gorcce_hatch *gorcce_own_hatch;

int gorcce_is_tenant(void) { return gorcce_own_hatch != NULL; }

static enum { UNOPENED, OPEN, HOSTING, FORKED } state;

/* A child of fork has none of Go's threads, and is no UE. */
static void shut_door(void) { state = FORKED; }

static void open_door(void) {
    gorcce_claim_signals();
    gorcce_start_go(0);
    _cgo_wait_runtime_init_done();
    pthread_atfork(NULL, NULL, shut_door);
    __atomic_store_n(&state, OPEN, __ATOMIC_RELEASE);
}

/* A host keeps the signals as they are: see host_linux.c. */
void gorcce_open_to_host(void) {
    gorcce_start_go(1);
    state = HOSTING;
}

/* Go's chain of frames needs to end in one that holds nothing else: see extra/unwind.S. */
__attribute__((noinline)) static void step_into_go(void (*function)(void *), void *arguments, int size) {
    crosscall2(function, arguments, size, 0);
    __asm__ volatile(""); /* no tail call */
}

__attribute__((noinline)) static void enter_go(void (*function)(void *), void *arguments, int size) {
    void *outer = gorcce_enter_go(__builtin_frame_address(0));
    step_into_go(function, arguments, size);
    gorcce_leave_go(outer);
}

void gorcce_call_go(void (*function)(void *), void *arguments, int size) {
    static pthread_once_t opening = PTHREAD_ONCE_INIT;
    int error = errno;
    if (gorcce_interrupted())
        gorcce_refuse("a signal handler has interrupted a call of the library, which cannot make another until the "
                      "handler returns; let the handler set a variable, and call the library afterwards");
    if (state == FORKED)
        gorcce_refuse("a child of fork has called the library, but only its parent is a UE");
    if (__atomic_load_n(&state, __ATOMIC_ACQUIRE) == UNOPENED)
        pthread_once(&opening, open_door);
    SAVE_REGISTERS; /* for a debugger, which cannot tell where Go has put them */
    enter_go(function, arguments, size);
    errno = error;
}

void gorcce_check_buffer(uintptr_t site, void *start, size_t size, int written) {
    void *door = gorcce_enter_go(NULL);
    gorcce_check_beneath(door, site, start, size, written);
    gorcce_leave_go(door);
}

/* Go calls the program's own code through this. */
void gorcce_run(void (*function)(void *), void *argument) {
    void *door = gorcce_enter_go(NULL);
    function(argument);
    gorcce_leave_go(door);
}
