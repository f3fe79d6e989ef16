/* The program's buffered output, which must not be lost with it. */
#include <stdio.h>
#include <unistd.h>

#include "parts.h"

/* A thread that waits for the library may hold a stream, so never wait for one. */
static void flush(FILE *stream) {
    if (ftrylockfile(stream) == 0) {
        fflush(stream);
        funlockfile(stream);
    }
}

void gorcce_flush(void) {
    flush(stdout);
    flush(stderr);
}

/* The program's files too. If a thread holds one, rccerun ends the wait. */
void gorcce_flush_all(void *unused) {
    gorcce_flush();
    fflush(NULL);
}

/* Ends a process that cannot use the library. Safe in a signal handler. */
void gorcce_refuse(const char *why) {
    gorcce_flush();
    dprintf(STDERR_FILENO, "rcce: %s\n", why);
    _exit(USAGE_STATUS);
}
