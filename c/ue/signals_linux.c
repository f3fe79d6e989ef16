/* A signal handler runs on the program's stack, even if its thread is in Go.
 *
 * A goroutine's stack has no room for one. So the kernel puts every signal on an
 * alternate stack of ours, from where relay moves to the stack that the handler would
 * have had in a plain C program. The program sees only its own settings: the
 * functions at the end of this file stand in front of the C library's.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "machine.h"
#include "parts.h"

enum {
    ALTSTACK_SIZE = 8 << 20, /* of two signals that come at once, one is handled there */
    ALTSTACKS = 4,           /* so many handlers may be under way, if each calls the library */
    RED_ZONE = 128,          /* below the stack pointer, which a function may use */
    CGO_FRAMES = 4 << 10,    /* below the entry, which holds cgo's frames */
    GO_SYSTEM = 256 << 10,   /* below the entry, where Go's scheduler and system calls run */
};

static _Thread_local struct {
    char *entry;     /* where the thread left its stack for Go, or NULL while it runs the program */
    int interrupted; /* handlers that have cut into Go, and not returned */
    int armed;       /* the kernel has our alternate stack, and not the program's own */
    char *altstacks; /* mapped on first use */
    unsigned next;   /* which of them is free */
    stack_t ours, own;
} thread __attribute__((tls_model("initial-exec")));

static int claimed;
static struct sigaction wanted[NSIG]; /* by the program */
static pthread_key_t thread_exit;

int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

static int kernel_sigaltstack(const stack_t *stack, stack_t *old) { return syscall(SYS_sigaltstack, stack, old); }

static void disarm(void) {
    if (thread.armed)
        kernel_sigaltstack(&thread.own, NULL);
    thread.armed = 0;
}

static void drop_altstacks(void *altstacks) {
    disarm();
    munmap(altstacks, ALTSTACKS * ALTSTACK_SIZE);
    thread.altstacks = NULL;
}

/* The kernel refuses while a handler runs on the program's own alternate stack. */
static void arm(void) {
    if (thread.altstacks == NULL) {
        int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
        if ((thread.altstacks = mmap(NULL, ALTSTACKS * ALTSTACK_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0)) == MAP_FAILED)
            gorcce_refuse("the process is out of memory");
        pthread_setspecific(thread_exit, thread.altstacks);
    }
    thread.ours = (stack_t){.ss_sp = thread.altstacks + thread.next % ALTSTACKS * ALTSTACK_SIZE, .ss_size = ALTSTACK_SIZE};
    thread.armed = kernel_sigaltstack(&thread.ours, &thread.own) == 0;
}

static int holds(const stack_t *stack, const char *sp) {
    return !(stack->ss_flags & SS_DISABLE) && (uintptr_t)(sp - (char *)stack->ss_sp) < stack->ss_size;
}

struct delivery {
    struct sigaction action;
    int number;
    siginfo_t *info;
    ucontext_t *context;
    sigset_t mask;
};

static void handle(struct delivery *d) {
    char *entry = thread.entry;
    thread.entry = NULL;
    thread.interrupted += entry != NULL;
    d->action.sa_sigaction(d->number, d->info, d->context); /* a plain handler ignores the last two */
    thread.interrupted -= entry != NULL;
    thread.entry = entry;
}

/* Further signals must not use this stack. They need none of ours until the thread
 * next calls the library, be that from the handler, or after it has jumped away. */
static void handle_elsewhere(void *delivery) {
    struct delivery *d = delivery;
    sigset_t all;
    disarm();
    thread.next++;
    pthread_sigmask(SIG_SETMASK, &d->mask, NULL);
    handle(d);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
}

/* Returns the top of the stack that a handler would have without Go. */
static char *handler_stack(const struct delivery *d) {
    char *sp = STACK_POINTER(d->context);
    if (thread.entry != NULL && (uintptr_t)(thread.entry - sp) > GO_SYSTEM)
        sp = thread.entry - CGO_FRAMES;
    if ((d->action.sa_flags & SA_ONSTACK) && !(thread.own.ss_flags & SS_DISABLE) && !holds(&thread.own, sp))
        return (char *)thread.own.ss_sp + thread.own.ss_size;
    return sp - RED_ZONE;
}

/* As this returns, the kernel goes back to the alternate stack that it had. */
static void relay(int number, siginfo_t *info, void *context) {
    struct delivery d = {wanted[number], number, info, context};
    unsigned next = thread.next;
    sigset_t all;
    if (!thread.armed) {
        handle(&d);
        disarm();
    } else if (holds(&thread.ours, STACK_POINTER(d.context)) || gorcce_under_valgrind()) {
        handle(&d);
    } else {
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &d.mask);
        gorcce_call_on(handler_stack(&d), handle_elsewhere, &d);
        disarm();
        thread.next = next;
        arm();
    }
}

void (*gorcce_at_crash)(void);
const volatile int *gorcce_uncharged;

static struct {
    char *text;
    size_t size;
    pid_t owner; /* a child of fork is not a UE */
} backtrace;

void gorcce_leave_backtrace_in(char *text, size_t size) { backtrace.text = text, backtrace.size = size, backtrace.owner = getpid(); }

static _Thread_local sigjmp_buf *unwinding __attribute__((tls_model("initial-exec")));

static void stop_unwinding(int number) {
    while (unwinding == NULL) /* another thread has crashed too, and the first will end the process */
        syscall(SYS_nanosleep, &(struct timespec){.tv_sec = 1}, NULL);
    siglongjmp(*unwinding, 1);
}

/* The stack may be overwritten, and then the unwinder crashes too. What it has found by then is kept. */
static void leave_backtrace(siginfo_t *info, ucontext_t *context) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGABRT};
    enum { FAULTS = sizeof faults / sizeof *faults };
    struct sigaction before[FAULTS], stop = {.sa_handler = stop_unwinding, .sa_flags = SA_ONSTACK};
    sigjmp_buf stopped;
    sigset_t held, open;
    unwinding = &stopped;
    sigemptyset(&open);
    for (int i = 0; i < FAULTS; i++)
        __sigaction(faults[i], &stop, &before[i]), sigaddset(&open, faults[i]);
    pthread_sigmask(SIG_UNBLOCK, &open, &held);
    ucontext_t crashed = *context;
    if (info->si_signo == SIGSEGV && PROGRAM_COUNTER(context) == (uintptr_t)info->si_addr) /* it has called a bad pointer: from where? */
        PROGRAM_COUNTER(context) = POP_RETURN_ADDRESS(context) - 1;
    int is_programs_fault = info->si_signo == SIGSEGV && info->si_code == SEGV_MAPERR && thread.entry == NULL;
    if (sigsetjmp(stopped, 0) == 0)
        gorcce_write_backtrace(backtrace.text, backtrace.size, is_programs_fault ? info->si_addr : NULL, STACK_POINTER(&crashed));
    context->uc_mcontext = crashed.uc_mcontext; /* for a core dump */
    pthread_sigmask(SIG_SETMASK, &held, NULL);
    for (int i = 0; i < FAULTS; i++)
        __sigaction(faults[i], &before[i], NULL);
}

/* Dies of the signal, for rccerun to report, but not with half a line unwritten, and not before its time. */
static void flush_and_die(int number, siginfo_t *info, void *context) {
    static int has_died;
    int is_own = info->si_code > 0 ? gorcce_is_crash(number) : info->si_pid == getpid();
    while (gorcce_uncharged != NULL && *gorcce_uncharged > 0 && number != SIGTERM && number != SIGINT && number != SIGHUP)
        syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = 1000000}, NULL);
    if (is_own && backtrace.owner == getpid() && gorcce_write_backtrace != NULL && !__atomic_exchange_n(&has_died, 1, __ATOMIC_RELAXED))
        leave_backtrace(info, context);
    gorcce_flush();
    if (is_own && gorcce_at_crash != NULL && thread.entry == NULL)
        gorcce_at_crash();
    raise(number);
}

int gorcce_is_fatal(int number) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTERM, SIGINT, SIGHUP};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (number == fatal[i])
            return 1;
    return 0;
}

static int install(int number, const struct sigaction *action) {
    struct sigaction ours = *action;
    if (action->sa_handler == SIG_DFL && gorcce_is_fatal(number)) {
        ours = (struct sigaction){.sa_sigaction = flush_and_die, .sa_flags = SA_SIGINFO | SA_RESETHAND | SA_ONSTACK};
    } else if (action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN) {
        wanted[number] = *action;
        ours.sa_sigaction = relay;
        ours.sa_flags |= SA_SIGINFO | SA_ONSTACK;
    }
    return __sigaction(number, &ours, NULL);
}

int gorcce_has_handlers(void) {
    int some = 0;
    for (int n = 1; n < NSIG; n++)
        if (n == SIGALRM || n == SIGVTALRM || n == SIGUSR1 || n == SIGUSR2 || n == SIGIO || n == SIGCHLD || n >= SIGRTMIN)
            some |= wanted[n].sa_handler != SIG_DFL;
    return some;
}

/* Returns the action as the program has set it. */
static int installed(int number, struct sigaction *action) {
    enum { OURS = SA_SIGINFO | SA_ONSTACK };
    if (__sigaction(number, NULL, action) != 0)
        return -1;
    if (action->sa_sigaction == flush_and_die) {
        *action = (struct sigaction){.sa_handler = SIG_DFL};
    } else if (action->sa_sigaction == relay) {
        action->sa_sigaction = wanted[number].sa_sigaction;
        action->sa_flags = (action->sa_flags & ~OURS) | (wanted[number].sa_flags & OURS);
    }
    return 0;
}

void gorcce_claim_signals(void) {
    struct sigaction action;
    pthread_key_create(&thread_exit, drop_altstacks);
    claimed = 1;
    /* To install SIG_DFL or SIG_IGN anew would discard a signal that is pending. */
    for (int number = 1; number < NSIG; number++)
        if (installed(number, &action) == 0 && action.sa_handler != SIG_IGN && (action.sa_handler != SIG_DFL || gorcce_is_fatal(number)))
            install(number, &action);
}

void *gorcce_enter_go(void *entry) {
    void *outer = thread.entry;
    if (!thread.armed && claimed)
        arm();
    thread.entry = entry;
    return outer;
}

void gorcce_leave_go(void *outer_entry) { thread.entry = outer_entry; }

int gorcce_interrupted(void) { return thread.interrupted > 0; }

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
    struct sigaction before;
    if (!claimed)
        return __sigaction(number, action, old);
    if (installed(number, &before) != 0 || (action != NULL && install(number, action) != 0))
        return -1;
    if (old != NULL)
        *old = before;
    return 0;
}

int sigaltstack(const stack_t *stack, stack_t *old) {
    int rearm = thread.armed;
    if (gorcce_is_tenant()) /* it has no handler to run there, and the thread is the host's */
        return kernel_sigaltstack(NULL, old);
    if (rearm && holds(&thread.ours, __builtin_frame_address(0)))
        return kernel_sigaltstack(stack, old);
    disarm();
    int result = kernel_sigaltstack(stack, old);
    if (rearm)
        arm();
    return result;
}

static sighandler_t set_handler(int number, sighandler_t handler, int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = flags}, old;
    if (handler == SIG_ERR)
        return errno = EINVAL, SIG_ERR;
    return sigaction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

static sigset_t interrupting; /* the signals after which signal's handlers restart no call */

WEAK sighandler_t signal(int number, sighandler_t handler) {
    return set_handler(number, handler, sigismember(&interrupting, number) == 1 ? 0 : SA_RESTART);
}

WEAK int siginterrupt(int number, int interrupts) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0)
        return -1;
    (interrupts ? sigaddset : sigdelset)(&interrupting, number);
    action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
    return sigaction(number, &action, NULL);
}

/* What signal means under -std=c99 and the like. */
WEAK sighandler_t __sysv_signal(int number, sighandler_t handler) {
    return set_handler(number, handler, SA_RESETHAND | SA_NODEFER);
}

WEAK sighandler_t sysv_signal(int number, sighandler_t handler) { return __sysv_signal(number, handler); }

WEAK sighandler_t bsd_signal(int number, sighandler_t handler) { return signal(number, handler); }

WEAK sighandler_t sigset(int number, sighandler_t handler) {
    struct sigaction old;
    sigset_t one, blocked;
    if (sigaction(number, NULL, &old) != 0 || (handler != SIG_HOLD && set_handler(number, handler, 0) == SIG_ERR))
        return SIG_ERR;
    sigemptyset(&one);
    sigaddset(&one, number);
    pthread_sigmask(handler == SIG_HOLD ? SIG_BLOCK : SIG_UNBLOCK, &one, &blocked);
    return sigismember(&blocked, number) ? SIG_HOLD : old.sa_handler;
}
