/* What the C and Go halves of RCCE say to each other. Not installed. */
#ifndef GORCCE_RCCE_BRIDGE_H
#define GORCCE_RCCE_BRIDGE_H

#include "ue.h"
#include "RCCE.h"

/* NAME is that of the running call, for those that share their Go half. */
#define NAME ((char *)__func__)

/* The part of a UE's MPB that a program may use. */
typedef struct {
    int ue;
    unsigned char *start;
    int size;
} gorcce_mpb;

/* Set before main if the program links mpb.c, and so may use the MPB itself. */
extern void (*gorcce_show_mpb)(int ue, volatile unsigned char *start, int size);
void gorcce_show(void *mpb);

/* NULL unless some file of the program has included our RCCE.h. */
extern const void *gorcce_seen_headers;

/* What requests point to, by the rank of the flag's writer. */
extern RCCE_FLAG gorcce_sent_flags[RCCE_MAXNP], gorcce_ready_flags[RCCE_MAXNP];

/* Frees an entry of a wait list. */
void gorcce_free(void *entry);

#endif
