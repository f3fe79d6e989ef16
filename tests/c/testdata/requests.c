/* iRCCE's requests: their fields, their errors, and many of them. */
#include <limits.h>

#include "iRCCE_lib.h"
#include "check.h"

static void fields(void) {
    iRCCE_SEND_REQUEST send;
    iRCCE_RECV_REQUEST named, any;
    RCCE_FLAG_STATUS there;
    char data[2][32] = {""};
    if (me == 0) {
        iRCCE_irecv(data[0], 32, 1, &named);
        iRCCE_irecv(data[1], 32, iRCCE_ANY_SOURCE, &any);
        CHECK(!RCCE_probe(*named.sent) && !RCCE_probe(*named.ready) && !RCCE_probe(*any.sent) && named.chunk > 0);
        CHECK(RCCE_flag_write(named.sent, RCCE_FLAG_SET, 0) == RCCE_ERROR_FLAG_UNDEFINED);
    }
    OK(RCCE_barrier(&RCCE_COMM_WORLD));
    if (me == 0) {
        OK(iRCCE_irecv_wait(NULL));
        CHECK(any.sent == named.sent);
        while (!RCCE_probe(*named.sent)) /* a third message, which has no receive */
            ;
        OK(iRCCE_srecv(data[0], 32, 1));
    }
    for (int i = 0; i < 3 && me == 1; i++) {
        iRCCE_isend(data[0], 32, 0, &send);
        OK(RCCE_flag_read(*send.sent, &there, 0) || RCCE_flag_read(*send.ready, &there, 1) || iRCCE_isend_wait(&send));
    }
}

/* Nothing of the message is touched but its first piece. */
static void huge(void) {
    static iRCCE_SEND_REQUEST send;
    size_t size = (size_t)INT_MAX + 65;
    if (me == 0) {
        iRCCE_isend(calloc(size, 1), size, 1, &send);
        CHECK(iRCCE_get_size(&send, NULL) == iRCCE_ERROR && send.size == size);
    } else {
        CHECK(!iRCCE_probe(0, NULL) && iRCCE_get_length() == iRCCE_ERROR);
    }
    OK(RCCE_barrier(&RCCE_COMM_WORLD));
}

static void blamed(void) {
    iRCCE_RECV_REQUEST receive;
    char data[8];
    if (me == 0) {
        iRCCE_irecv(data, 4, 1, &receive); /* line: iRCCE_irecv */
        CHECK(iRCCE_irecv_wait(&receive) == RCCE_ERROR_MESSAGE_LENGTH);
    } else {
        RCCE_send(data, 8, 0); /* line: RCCE_send */
    }
    iRCCE_bcast(data, 8, np, RCCE_COMM_WORLD);         /* line: iRCCE_bcast */
    iRCCE_mrecv(NULL, 8, right);                       /* line: iRCCE_mrecv */
    iRCCE_malloc(1);                                   /* line: iRCCE_malloc */
    iRCCE_add_recv_to_wait_list(NULL, &receive);       /* line: iRCCE_add_recv_to_wait_list */
    CHECK(iRCCE_srecv_test(data, 8, right, NULL) == iRCCE_PENDING);
}

static void dawdle(void) {
    for (double until = RCCE_wtime() + 1e-4; RCCE_wtime() < until;)
        ;
}

/* A slow server has all its clients ready, and however it chooses, serves them in turn. */
static void fair(void) {
    enum { EACH = 20, PROBE = 0, WILDCARD, TEST, WAIT_ANY, WAYS };
    for (int way = 0; way < WAYS; way++) {
        int served[RCCE_MAXNP] = {0}, values[RCCE_MAXNP] = {0}, from;
        iRCCE_RECV_REQUEST receives[RCCE_MAXNP], *over;
        iRCCE_WAIT_LIST list;
        iRCCE_init_wait_list(&list);
        for (int i = 0; i < EACH && me != 0; i++)
            OK(RCCE_send((char *)values, sizeof(int), 0));
        for (from = 1; from < np && me == 0 && way == WAIT_ANY; from++) {
            iRCCE_irecv((char *)&values[from], sizeof(int), from, &receives[from]);
            iRCCE_add_recv_to_wait_list(&list, &receives[from]);
        }
        for (int i = 0; i < EACH * (np - 1) && me == 0; i++) {
            dawdle();
            if (way == PROBE)
                OK(iRCCE_probe(iRCCE_ANY_SOURCE, &from) || RCCE_recv((char *)values, sizeof(int), from));
            if (way == WILDCARD)
                OK(iRCCE_srecv((char *)values, sizeof(int), iRCCE_ANY_SOURCE));
            for (int got = 0; way == TEST && !got;)
                iRCCE_srecv_test((char *)values, sizeof(int), iRCCE_ANY_SOURCE, &got);
            if (way == WAIT_ANY)
                OK(iRCCE_wait_any(&list, NULL, &over));
            from = iRCCE_get_source(way == WAIT_ANY ? over : NULL);
            CHECK(abs(served[from]++ - i / (np - 1)) <= 1);
            if (way == WAIT_ANY && served[from] < EACH) {
                iRCCE_irecv((char *)&values[from], sizeof(int), from, over);
                iRCCE_add_recv_to_wait_list(&list, over);
            }
        }
        OK(RCCE_barrier(&RCCE_COMM_WORLD));
    }
}

/* Lists are moved, opened again and pruned between calls. */
static void lists(void) {
    iRCCE_RECV_REQUEST r[3], *over;
    iRCCE_WAIT_LIST list, moved;
    int values[3] = {0}, flag;
    for (int v = 1; v <= 3 && me == 1; v++)
        OK(RCCE_barrier(&RCCE_COMM_WORLD) || RCCE_send((char *)&v, sizeof v, 0));
    if (me == 1)
        return;
    iRCCE_init_wait_list(&list);
    for (int i = 0; i < 3; i++) {
        iRCCE_irecv((char *)&values[i], sizeof(int), 1, &r[i]);
        iRCCE_add_recv_to_wait_list(&list, &r[i]);
    }
    CHECK(iRCCE_test_any(&list, NULL, &over) == iRCCE_PENDING && !iRCCE_irecv_cancel(&r[2], &flag));
    free(list.last), list.last = list.first->next, list.last->next = NULL;
    CHECK(iRCCE_test_all(&list, &flag) == iRCCE_PENDING);
    moved = list;
    OK(RCCE_barrier(&RCCE_COMM_WORLD) || iRCCE_irecv_wait(&r[0]));
    iRCCE_irecv((char *)&values[2], sizeof(int), 1, &r[0]);
    CHECK(!RCCE_barrier(&RCCE_COMM_WORLD) && !iRCCE_wait_any(&moved, NULL, &over) && over == &r[1]);
    CHECK(!RCCE_barrier(&RCCE_COMM_WORLD) && !iRCCE_wait_any(&moved, NULL, &over) && over == &r[0]);
    CHECK(!moved.first && !moved.last && values[0] == 1 && values[1] == 2 && values[2] == 3);
}

static int count;

/* Each way to finish them, with a list in the reverse of the order in which they end. */
static void many(void) {
    int *values = calloc(count, sizeof *values), finished;
    iRCCE_SEND_REQUEST *sends = calloc(count, sizeof *sends);
    iRCCE_RECV_REQUEST *receives = calloc(count, sizeof *receives);
    iRCCE_WAIT_LIST list;
    for (int way = 0; way < 6; way++) {
        iRCCE_init_wait_list(&list);
        for (int i = 0; i < count; i++) {
            values[i] = me ? -1 : i + way;
            me ? iRCCE_irecv((char *)&values[i], sizeof(int), way % 2 ? iRCCE_ANY_SOURCE : 0, &receives[i])
               : iRCCE_isend((char *)&values[i], sizeof(int), 1, &sends[i]);
        }
        for (int i = count - 1; i >= 0 && way >= 2; i--)
            iRCCE_add_to_wait_list(&list, me ? NULL : &sends[i], me ? &receives[i] : NULL);
        for (int i = 0; i < count && way == 0; i++)
            OK(me ? iRCCE_irecv_wait(&receives[i]) : iRCCE_isend_wait(&sends[i]));
        while (way == 1 && (me ? iRCCE_irecv_push() : iRCCE_isend_push()) != iRCCE_SUCCESS)
            ;
        while (list.first)
            way == 2 ? iRCCE_wait_all(&list) : way == 3 ? iRCCE_test_all(&list, &finished)
                     : (way == 4 ? iRCCE_wait_any : iRCCE_test_any)(&list, NULL, NULL);
        for (int i = 0; i < count; i++)
            CHECK(values[i] == i + way && (me ? receives[i].finished : sends[i].finished));
    }
}

/* Blocks of shared memory and flags, freed oldest first. */
static void blocks(void) {
    t_vcharp *shared = calloc(count, sizeof *shared);
    RCCE_FLAG *flags = calloc(count, sizeof *flags);
    for (int i = 0; i < count; i++)
        CHECK((shared[i] = RCCE_shmalloc(24)) && !RCCE_flag_alloc(&flags[i]));
    for (int i = 0; i < count; i++) {
        RCCE_shfree(shared[i]);
        OK(RCCE_flag_free(&flags[i]));
    }
    CHECK(RCCE_shmalloc(RCCE_SHM_SIZE_MAX) == shared[0]);
}

int main(int argc, char **argv) {
    begin(&argc, &argv);
    count = argc > 2 ? atoi(argv[2]) : 300;
    SCENE(fields) SCENE(huge) SCENE(blamed) SCENE(fair) SCENE(lists) SCENE(many) SCENE(blocks)
    return 8;
}
