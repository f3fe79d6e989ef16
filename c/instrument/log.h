/* The log in which an instrumented program notes what it does, for Go to read. */
#ifndef GORCCE_LOG_H
#define GORCCE_LOG_H

#define LOG_WORDS 2048 /* few enough to stay in the host's L1 */
#define MAX_VALUES 6
#define CALL_WORDS 4 /* the note of a call always finds room, so that Go reads it after the call has been made */
#define SPANS 1024
#define RED_ZONE 128 /* bytes below %rsp that a function may use */

/* For note_linux_amd64.S: where the fields of a gorcce_log are. */
#define LOG_NEXT 0
#define LOG_END 8
#define LOG_NEAR 16
#define LOG_SPANS (LOG_NEAR + 65536)
#define LOG_AHEAD (LOG_SPANS + 16 * (SPANS + 1))
#define LOG_STRAYED (LOG_AHEAD + 1)
#define LOG_TRUSTED (LOG_AHEAD + 16)

/* For wrap_linux_amd64.S: a function's place in the table of wrappers is these bits of its address. */
#define WRAPPER_BITS 0xff0
#define TRUSTED_BITS 0xfff0 /* and these in the log's table */

/* As in package step. */
#define MAIN 3
#define LEAVES 5
#define CALL_KIND 6

/* A wrapper with a value below MOST_FORMATTED is no function. It says how to read a format: see stdio_linux_amd64.c. */
#define PLACE_OF_FORMAT 7
#define TAKES_LIST 8
#define SCANS 16
#define FORMATTED 32
#define MOST_FORMATTED 64

#ifndef __ASSEMBLER__
#include <stdbool.h>

#include "ue.h"

/* The kinds of package step. */
enum { COPY, FILL, SCAN, ALLOCATE, FREE, WORK, CALL, CALLBACK };

typedef struct {
    uintptr_t next, end;

    /* Shared memory. Most addresses can be ruled out by their bits 16 to 31 alone. */
    uint8_t near[65536];
    struct {
        uintptr_t start, size;
    } spans[SPANS + 1]; /* up to an empty one */

    /* See ahead.go. */
    bool ahead;
    uint8_t strayed, keeps_turn;
    const int *uncharged;
    uintptr_t trusted[TRUSTED_BITS / 16 + 1];

    uintptr_t words[LOG_WORDS + MAX_VALUES + CALL_WORDS];
    int maps_shared; /* the program has mapped memory that another process may change */
    int disturbable; /* see gorcce_note_disturbers */
} gorcce_log;

/* A note that cannot wait in the log, and what is saved of the program meanwhile. */
typedef struct {
    uintptr_t pc; /* that it returns to */
    uintptr_t words[1 + MAX_VALUES];
    struct {
        uint64_t rax, rdx;
        uint64_t general[14]; /* with the flags */
        uint64_t floating[48];
        uintptr_t stack; /* how deep it is */
    } registers;
} gorcce_urgent;

/* What Go answers to one. */
enum { GO_ON, STOP_NOTING, ENDLESS };

typedef void (*gorcce_function)(void *);

#define HIDDEN __attribute__((visibility("hidden")))

/* The log, if this thread's work is noted. Only a UE's first thread's is. */
extern __thread gorcce_log *gorcce_noting __attribute__((tls_model("initial-exec")));

/* Says in a log whether anything but another UE could change the program's memory or its course. */
int gorcce_may_be_disturbed(const gorcce_log *log);
void gorcce_note_disturbers(void *log);

/* Notes something that the C library does for the program. */
void gorcce_note_kind(int kind, const void *to, const void *from, size_t size);

/* Has Go read the log now. It looks at the code that has been called, so that must not be unmapped first. */
HIDDEN void gorcce_empty_log(void);
#endif

#endif
