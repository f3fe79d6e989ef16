/* What the C and Go halves of GASPI say to each other. Not installed. */
#ifndef GORCCE_GASPI_BRIDGE_H
#define GORCCE_GASPI_BRIDGE_H

#include "GASPI_types.h"
#include "ue.h"

/* The call that the program has made, and where. */
typedef struct {
    const char *name;
    gorcce_site site;
} gorcce_origin;

#define HERE ((gorcce_origin){__func__, SITE})

/* What a posting call does. */
enum { READS = 0, WRITES = 1, NOTIFIES = 2 };

enum { COUNT_WRITES, COUNT_BYTES_WRITTEN, COUNT_READS, COUNT_BYTES_READ, COUNT_NOTIFICATIONS, COUNTERS };

/* One call of the program's reduction, which Go cannot make itself. */
typedef struct {
    gaspi_reduce_operation_t function;
    void *a, *b, *result, *state;
    gaspi_number_t num;
    gaspi_size_t size;
    gaspi_timeout_t timeout;
    gaspi_return_t code;
} gorcce_reduction;
void gorcce_reduce(void *reduction);

#endif
