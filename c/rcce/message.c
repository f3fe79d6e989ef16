/* RCCE's simplified interface: messages, communicators and collectives. */
#include "_cgo_export.h"

int RCCE_send(char *buffer, size_t size, int dest) { return gorcceSend(SITE, buffer, size, dest); }

int RCCE_recv(char *buffer, size_t size, int source) { return gorcceRecv(SITE, buffer, size, source); }

int RCCE_recv_test(char *buffer, size_t size, int source, int *received) {
    return gorcceRecvTest(SITE, buffer, size, source, received);
}

/* color is the program's code, so it runs between calls, where it may make its own. */
int RCCE_comm_split(int (*color)(int, void *), void *aux, RCCE_COMM *comm) {
    gorcce_colors colors;
    int error = gorcceSplit(SITE, color != NULL, comm);
    if (error != RCCE_SUCCESS)
        return error;
    for (int rank = 0; rank < RCCE_NP; rank++)
        colors.of[rank] = color(rank, aux);
    gorcceDescribeComm(SITE, comm, &colors);
    return RCCE_SUCCESS;
}

WEAK int RCCE_comm_free(RCCE_COMM *comm) { return gorcceCommFree(SITE, comm); }

int RCCE_comm_size(RCCE_COMM comm, int *size) { return gorcceCommSize(SITE, &comm, size); }

int RCCE_comm_rank(RCCE_COMM comm, int *rank) { return gorcceCommRank(SITE, &comm, rank); }

WEAK int RCCE_barrier(RCCE_COMM *comm) { return gorcceBarrier(SITE, comm); }

void RCCE_fence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

/* Intel's gory build lacks these three, so programs bring their own. */

WEAK int RCCE_bcast(char *buffer, size_t size, int root, RCCE_COMM comm) {
    return gorcceBcast(SITE, buffer, size, root, &comm);
}

WEAK int RCCE_reduce(char *in, char *out, int count, int type, int op, int root, RCCE_COMM comm) {
    return gorcceReduce(SITE, in, out, count, type, op, root, &comm);
}

WEAK int RCCE_allreduce(char *in, char *out, int count, int type, int op, RCCE_COMM comm) {
    return gorcceAllreduce(SITE, in, out, count, type, op, &comm);
}
