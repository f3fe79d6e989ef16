/* How a process holds many UEs. See tenant_linux.go for the idea.
 *
 * A seat is all that the host and one tenant share. They take turns on a thread, so
 * it needs no lock. */
#ifndef GORCCE_SEAT_H
#define GORCCE_SEAT_H

#include <link.h>
#include <stdint.h>
#include <stdio.h>

#include "parts.h"

/* Among the kernel's notes on a tenant's stack, this one is the address of its seat. */
#define AT_SEAT 0x73656174

/* Where a stack has stopped. Its registers lie on top of it. */
typedef struct {
    uintptr_t sp;
    uintptr_t thread; /* the thread pointer, which leads to errno and all thread-locals */
} gorcce_context;

/* Why a tenant has stopped. */
enum gorcce_wish {
    WISH_LOADED,  /* its libraries are in place, and no constructor has run */
    WISH_CALL,    /* make the call in function and argument */
    WISH_RETURN,  /* it has run the host's errand */
    WISH_EXIT,    /* with status */
    WISH_DIE,     /* of the signal in status */
    WISH_REFUSED, /* it has called what refused names */
};

enum { TRAIL = 32 };

typedef struct gorcce_seat {
    /* All that a call touches lies in one cache line. */
    _Alignas(64) gorcce_hatch hatch;
    gorcce_context tenant, host;
    void (*function)(void *); /* the tenant's call, or the host's errand */
    void *argument;
    int thread;      /* the id of the host's thread that runs it, or last did */
    uint8_t wish;    /* a gorcce_wish */
    uint8_t metered; /* it has asked for its CPU time, which since then is counted */
    uint8_t wrote;   /* it has called write or the like */

    FILE *out, *err; /* its stdout and stderr */
    int standard[3]; /* the descriptors that it knows as 0, 1 and 2 */
    int pid;
    int64_t cpu, cpu_since;

    int status;
    const char *refused;
    uintptr_t fault;        /* the address that killed it */
    uintptr_t trail[TRAIL]; /* the calls that led to its end, from the innermost */

    int (*stop)(struct gorcce_seat *, enum gorcce_wish); /* the host's gorcce_stop */
    void (*last_words)(void *seat);                      /* in its extra/tenant.c */
    void (*die)(void);                                   /* there too: last words, and WISH_DIE */
    char **preload;                                      /* the entry that loaded that */
    struct link_map *files;                              /* its program, and then its libraries */
} gorcce_seat;

/* tenant_linux.c */
int gorcce_stop(gorcce_seat *seat, enum gorcce_wish wish);
gorcce_seat *gorcce_running_seat(void);
void gorcce_arrange_seats(gorcce_seat *all, int count);
void gorcce_resume(uintptr_t seat, uintptr_t errand, uintptr_t argument);
void gorcce_first_frame(gorcce_seat *seat, uintptr_t sp, uintptr_t entry);

/* host_linux.c */
void gorcce_host(int argc, char **argv);
int gorcce_prepare_host(void);
int gorcce_show_stack(gorcce_seat *seat, int rank);
void gorcce_show_files(gorcce_seat *seat, const char *program);
const char *gorcce_unfit(void);
typedef struct {
    gorcce_span go_types, go_data, stand_ins;
    uintptr_t shift; /* of the program, from where it was linked */
} gorcce_image;
gorcce_image gorcce_describe_image(void);

#endif
