/* What the C and Go halves of RCCE say to each other. Not installed. */
#ifndef GORCCE_RCCE_BRIDGE_H
#define GORCCE_RCCE_BRIDGE_H

#include "ue.h"

/* The part of a UE's MPB that a program may use. */
typedef struct {
    int ue;
    unsigned char *start;
    int size;
} gorcce_mpb;

/* Set before main if the program links mpb.c, and so may use the MPB itself. */
extern void (*gorcce_show_mpb)(int ue, volatile unsigned char *start, int size);
void gorcce_show(void *mpb);

/* Frees an entry of a wait list. */
void gorcce_free(void *entry);

#endif
