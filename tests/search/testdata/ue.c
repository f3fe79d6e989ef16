// The program that the argument names, for rccerun to search.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "RCCE.h"
#include "iRCCE.h"

static int me, n;

// gather returns the senders as decimal digits, in the order of their messages.
static int gather(void) {
    int order = 0, from = me;
    if (me > 0) RCCE_send((char *)&from, sizeof from, 0);
    for (int i = 1; me == 0 && i < n; i++) {
        iRCCE_irecv((char *)&from, sizeof from, iRCCE_ANY_SOURCE, NULL);
        order = 10 * order + from;
    }
    return order;
}

// collect is the same with a request for each sender, on a wait list.
static int collect(int tests) {
    int order = 0, from[9];
    if (me > 0) return RCCE_send((char *)&me, sizeof me, 0);
    iRCCE_RECV_REQUEST requests[9], *over;
    iRCCE_SEND_REQUEST *none;
    iRCCE_WAIT_LIST list;
    iRCCE_init_wait_list(&list);
    for (int i = 1; i < n; i++) {
        iRCCE_irecv((char *)&from[i], sizeof me, i, &requests[i]);
        iRCCE_add_recv_to_wait_list(&list, &requests[i]);
    }
    for (int i = 1; i < n; i++) {
        if (tests)
            while (iRCCE_test_any(&list, &none, &over) != iRCCE_SUCCESS) continue;
        else
            iRCCE_wait_any(&list, &none, &over);
        order = 10 * order + over->source;
    }
    return order;
}

static int fail_on(int order, int rare) {
    if (me == 0) printf("%d\n", order);
    return order == rare ? 7 : 0;
}

static int ring(void) {
    int in = -1, done = 0;
    iRCCE_SEND_REQUEST send;
    iRCCE_RECV_REQUEST receive;
    iRCCE_isend((char *)&me, sizeof me, (me + 1) % n, &send);
    iRCCE_irecv((char *)&in, sizeof in, (me + n - 1) % n, &receive);
    while (!done) iRCCE_irecv_test(&receive, &done);
    iRCCE_isend_wait(&send);
    return in != (me + n - 1) % n;
}

// count has each UE add 1 to shared memory, under a lock of the chip's, a spin lock or none.
static int count(const char *guard) {
    volatile int *shared = (volatile int *)RCCE_shmalloc(64), *lock = shared + 8;
    if (strcmp(guard, "lock") == 0) RCCE_acquire_lock(0);
    if (strcmp(guard, "spin") == 0)
        while (__sync_lock_test_and_set(lock, 1)) continue;
    int seen = *shared;
    *shared = seen + 1;
    if (strcmp(guard, "spin") == 0) __sync_lock_release(lock);
    if (strcmp(guard, "lock") == 0) RCCE_release_lock(0);
    RCCE_barrier(&RCCE_COMM_WORLD);
    return *shared == n ? 0 : 7;
}

// relay passes a turn along through shared memory, as far as UE last.
static int relay(int last) {
    volatile int *turn = (volatile int *)RCCE_shmalloc(32);
    while (*turn != me) continue;
    if (me < last) *turn = me + 1;
    return 0;
}

static int run(const char *name, const char *option) {
    if (strcmp(name, "fanin") == 0) return gather() < 0;
    if (strcmp(name, "rare") == 0) return fail_on(gather(), 3142);
    if (strcmp(name, "waitany") == 0) return fail_on(collect(0), atoi(option));
    if (strcmp(name, "testany") == 0) return fail_on(collect(1), atoi(option));
    if (strcmp(name, "ring") == 0) return ring();
    if (strcmp(name, "count") == 0) return count(option);
    if (strcmp(name, "relay") == 0) return relay(atoi(option));
    return 2;
}

int main(int argc, char **argv) {
    RCCE_init(&argc, &argv);
    iRCCE_init();
    me = RCCE_ue();
    n = RCCE_num_ues();
    int status = run(argv[1], argc > 2 ? argv[2] : "-1");
    RCCE_finalize();
    return status;
}
