/* The log's life: when it starts, and when Go is called to read it. */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "_cgo_export.h"
#include "parts.h"

_Static_assert(offsetof(gorcce_log, end) == LOG_END && offsetof(gorcce_log, near) == LOG_NEAR &&
                   offsetof(gorcce_log, spans) == LOG_SPANS && offsetof(gorcce_log, ahead) == LOG_AHEAD &&
                   offsetof(gorcce_log, strayed) == LOG_STRAYED && offsetof(gorcce_log, trusted) == LOG_TRUSTED,
               "the assembly must find the log's fields");

static gorcce_log the_log;
__thread gorcce_log *gorcce_noting;

/* Until this is set, a note must not look at gorcce_noting: a static program runs the
 * resolvers of its indirect functions before it has thread-local variables. */
HIDDEN char gorcce_has_started;

static void stop_noting(void) {
    gorcce_noting = NULL;
    __asm__ volatile("" : : : "memory"); /* before any call that the compiler adds */
}

/* How deep the stack is by now depends on the mode. So the callback starts on a page, as main does, and says where. */
static void call_back(void *callback) {
    char *top = __builtin_alloca((uintptr_t)__builtin_frame_address(0) % 4096 + 16);
    *top = 0; /* or gcc fears that the note reads it unset */
    gorcce_note_kind(CALLBACK, top, NULL, 0);
    ((gorcce_callback *)callback)->function(((gorcce_callback *)callback)->argument);
    gorcce_note_kind(CALLBACK, NULL, NULL, 0);
}

/* The linker takes each of these from the archive only for a program that uses its file, and so may change a clock. */
static void sets_power(void) __attribute__((weakref("RCCE_iset_power")));
static void sets_registers(void) __attribute__((weakref("SetConfigReg")));

/* Only instrumented code refers to this file, so no other program has this constructor. */
static void start_noting(void) {
    struct rlimit stack;
    if (getenv("RCCE_INSTRUMENT") == NULL || getrlimit(RLIMIT_STACK, &stack) != 0)
        return;
    the_log.keeps_turn = sets_power != NULL || sets_registers != NULL;
    pthread_atfork(NULL, NULL, stop_noting);
    if (gorcceStartNoting(SITE, &the_log, stack.rlim_cur, call_back))
        gorcce_noting = &the_log, gorcce_has_started = 1, gorcce_uncharged = the_log.uncharged;
}
START_FIRST_COPY(102, start_noting)

/* The caller has stopped noting, and this starts it again. The program may have an instrumented
 * memcpy or malloc of its own, which we would call, and which would call us. */
static void read_log(gorcce_urgent *note) {
    int error = errno;
    int answer = gorcce_interrupted() ? GO_ON : gorcceReadLog(SITE, note); /* a signal handler cannot call Go, so its work is lost */
    if (answer == ENDLESS && !gorcce_may_be_disturbed(&the_log))
        gorcceLoopForEver(SITE);
    if (answer != STOP_NOTING)
        gorcce_noting = &the_log;
    errno = error;
}

/* The stack, as note_linux_amd64.S has left it. */
struct frame {
    uint64_t general[12], link, rsi, rdx, rcx;
    uintptr_t pc, words[]; /* the number, the values, and %rax */
};

HIDDEN void gorcce_attend(struct frame *f, int values, const uint64_t *floating) {
    stop_noting();
    gorcce_urgent note = {f->pc, .registers = {f->words[1 + values], f->rdx, {[12] = f->rsi, f->rcx}, .stack = (uintptr_t)f}};
    memcpy(note.words, f->words, (1 + values) * sizeof *f->words);
    memcpy(note.registers.general, f->general, sizeof f->general);
    memcpy(note.registers.floating, floating, sizeof note.registers.floating);
    read_log(&note);
    f->pc = note.pc, f->words[1 + values] = note.registers.rax, f->rdx = note.registers.rdx;
}

static int is_shared(const gorcce_log *log, uintptr_t address) {
    for (int i = 0; log->near[(uint16_t)(address >> 16)] && log->spans[i].size != 0; i++)
        if (address - log->spans[i].start < log->spans[i].size)
            return 1;
    return 0;
}

void gorcce_note_kind(int kind, const void *to, const void *from, size_t size) {
    gorcce_log *log = gorcce_noting;
    uintptr_t words[] = {~(uintptr_t)kind, (uintptr_t)to, (uintptr_t)from, size};
    if (log == NULL)
        return;
    uintptr_t next = log->next;
    if (next < log->end && !is_shared(log, words[1]) && !is_shared(log, words[2])) {
        memcpy((void *)next, words, sizeof words);
        log->next = next + sizeof words;
    } else {
        stop_noting();
        read_log(&(gorcce_urgent){.words = {words[0], words[1], words[2], words[3]}});
    }
}

void gorcce_empty_log(void) {
    if (gorcce_noting != NULL)
        stop_noting(), read_log(&(gorcce_urgent){.words = {~(uintptr_t)WORK}});
}
