/* What the files of this folder say to each other. Each uses only those above it. */
#ifndef GORCCE_PARTS_H
#define GORCCE_PARTS_H

#include <pthread.h>

#include "site.h"

#define USAGE_STATUS 2

/* FROM_ARCHIVE marks a name that only ../archive.sh defines. */
#define FROM_ARCHIVE __attribute__((weak, visibility("hidden")))

/* identity.c */
extern int gorcce_joins; /* how many copies of the archive have begun to be this UE */
int gorcce_is_tenant(void);

/* streams.c */
void gorcce_flush_all(void *unused);
__attribute__((noreturn)) void gorcce_refuse(const char *why);

/* sanitize.c */
int gorcce_under_valgrind(void);
int gorcce_under_sanitizer(void);
void gorcce_check_beneath(void *const entry[2], uintptr_t site, void *start, size_t size, int written);
void gorcce_add_suppressions(void);

/* freed.c */
typedef struct {
    uintptr_t start, end;
} gorcce_span;
enum { MOST_SPANS = 1024 };
typedef struct {
    unsigned count; /* more than MOST_SPANS if some are missing */
    gorcce_span spans[MOST_SPANS];
} gorcce_spans;
extern gorcce_spans gorcce_lately_freed;
extern __thread char gorcce_notes_frees; /* only the thread that joined does, so there is no lock */
void gorcce_start_noting_frees(void *unused);
void gorcce_note_free(void *start, size_t size);

/* spare_linux.c */
enum { SPARE_THREADS = 16 }; /* more than Go needs for a UE, with GOMAXPROCS at 2 */
typedef int gorcce_thread_maker(pthread_t *thread, const pthread_attr_t *attributes, void *(*body)(void *), void *argument);
int gorcce_has_own_allocator(void);
void gorcce_make_spare_threads(gorcce_thread_maker *make);
int gorcce_take_spare_thread(pthread_t *thread, void *(*body)(void *), void *argument); /* 0 if none is left */

/* runtime_linux.c */
int gorcce_is_crash(int number);
int gorcce_is_failed_write(int number);
void gorcce_start_go(int hosting);
void gorcce_restore_limits(void);
int gorcce_has_threads(void);
int gorcce_is_go_thread(int id); /* on Linux */
void gorcce_hold_go_mappings(void);
void gorcce_release_go_mappings(void);
void gorcce_note_go_memory(uintptr_t start, size_t size);
void gorcce_list_go_memory(gorcce_spans *list);

/* locals_linux.c */
typedef struct {
    size_t size;
    unsigned char bytes[8 << 20];
    int pid; /* given by Go, since a tenant that asks for its own cannot be reloaded */
} gorcce_stack;
void gorcce_copy_stack(void *stack);
void gorcce_prepare_digest(void *frames);

/* extra/backtrace.c */
enum { BACKTRACE = 40 }; /* frames */
FROM_ARCHIVE void gorcce_write_backtrace(char *text, size_t size, void *fault, void *stack_pointer);

/* signals_linux.c */
extern const volatile int *gorcce_uncharged; /* or NULL: see ahead.go in package sim */
extern void (*gorcce_at_crash)(void); /* may be NULL */
void gorcce_leave_backtrace_in(char *text, size_t size);
int gorcce_is_fatal(int number); /* whether a program that dies of it does so in a handler of ours */
void gorcce_claim_signals(void);
int gorcce_has_handlers(void); /* for a signal that a timer or another process may send */
void *gorcce_enter_go(void *entry);
void gorcce_leave_go(void *outer_entry);

/* call.c */
extern uint32_t gorcce_callers; /* how many threads have called the library */
void gorcce_start_hosting(void);
void *gorcce_program_frames(void); /* where they start, with its saved registers, during a call */
void *gorcce_mark_program_frames(void *start); /* returns where they did */
void gorcce_check_buffer(uintptr_t site, void *start, size_t size, int written);
typedef struct {
    void (*function)(void *), *argument;
} gorcce_callback;
void gorcce_run(void (*function)(void *), void *argument);

/* life.c */
void gorcce_joined(void *unused);
void gorcce_end_abruptly(void);

/* module.c */
typedef struct {
    uintptr_t pc;
    const char *path; /* of the file that holds pc; empty for the program itself */
    uintptr_t shift;  /* from that file's addresses to the process's */
} gorcce_module;
void gorcce_find_module(void *module);

#endif
