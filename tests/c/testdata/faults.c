/* Programs that go wrong. */
#include <assert.h>

#include "RCCE.h"
#include "check.h"

static char data[64];

#define REFUSED(call, code) CHECK((call) == RCCE_ERROR_##code)

static void codes(void) {
    RCCE_COMM world = RCCE_COMM_WORLD, blank = {0};
    RCCE_FLAG flag, none = {0};
    iRCCE_SEND_REQUEST request;
    t_vcharp block = RCCE_malloc(64), private = (t_vcharp)data;
    char text[RCCE_MAX_ERROR_STRING];
    int n;
    OK(RCCE_flag_alloc(&flag));
    REFUSED(RCCE_send(NULL, 4, right), SOURCE);
    REFUSED(RCCE_recv(NULL, 4, left), TARGET);
    REFUSED(RCCE_send(data, -4, right), MESSAGE_LENGTH);
    REFUSED(RCCE_send(data, 4, np), ID);
    REFUSED(RCCE_send(data, 4, me), ID);
    REFUSED(RCCE_recv(data, 4, -1), ID);
    REFUSED(RCCE_recv_test(data, 4, left, NULL), VAL_UNDEFINED);
    REFUSED(RCCE_barrier(NULL), COMM_UNDEFINED);
    REFUSED(RCCE_barrier(&blank), COMM_UNDEFINED);
    REFUSED(RCCE_comm_size(blank, &n), COMM_INITIALIZED);
    REFUSED(RCCE_comm_rank(world, NULL), VAL_UNDEFINED);
    REFUSED(RCCE_comm_split(NULL, NULL, &blank), VAL_UNDEFINED);
    REFUSED(RCCE_bcast(data, 4, np, world), ID);
    REFUSED(RCCE_allreduce(data, data, -1, RCCE_INT, RCCE_SUM, world), MESSAGE_LENGTH);
    REFUSED(RCCE_allreduce(data, data, 1, RCCE_SUM, RCCE_SUM, world), ILLEGAL_TYPE);
    REFUSED(RCCE_allreduce(data, data, 1, RCCE_INT, RCCE_INT, world), ILLEGAL_OP);
    REFUSED(RCCE_allreduce(data, NULL, 1, RCCE_INT, RCCE_SUM, world), TARGET);
    REFUSED(RCCE_put(private, private, 32, right), TARGET);
    REFUSED(RCCE_put(block, NULL, 32, right), SOURCE);
    REFUSED(RCCE_put(block, private, 33, right), MESSAGE_LENGTH);
    REFUSED(RCCE_put(block, private, -32, right), MESSAGE_LENGTH);
    REFUSED(RCCE_put(block + 1, private, 32, right), ALIGNMENT);
    REFUSED(RCCE_put(block, block - 32, 64, me), DATA_OVERLAP);
    REFUSED(RCCE_get(private, block, 8192, right), SOURCE);
    REFUSED(RCCE_get(private, block, 32, np), ID);
    REFUSED(iRCCE_put(block, private, 8000, right), TARGET);
    REFUSED(RCCE_flag_alloc(NULL), FLAG_UNDEFINED);
    REFUSED(RCCE_flag_write(&flag, 2, right), FLAG_STATUS_UNDEFINED);
    REFUSED(RCCE_flag_read(flag, NULL, right), VAL_UNDEFINED);
    REFUSED(RCCE_wait_until(none, RCCE_FLAG_SET), FLAG_NOT_ALLOCATED);
    none.flag_addr = private;
    REFUSED(RCCE_wait_until(none, RCCE_FLAG_SET), FLAG_NOT_IN_COMM_BUFFER);
    REFUSED(RCCE_acquire_lock(-1), ID);
    CHECK(RCCE_wait_power(NULL) == (me ? RCCE_SUCCESS : RCCE_ERROR_VAL_UNDEFINED));
    REFUSED(RCCE_debug_set(1), DEBUG_FLAG);
    REFUSED(RCCE_isend(data, 4, np, &request), ID);
    REFUSED(RCCE_isend_wait(&request), ID);
    REFUSED(iRCCE_wait_all(NULL), VAL_UNDEFINED);
    REFUSED(me ? RCCE_recv(data, 8, 0) : RCCE_send(data, 4, 1), MESSAGE_LENGTH);
    CHECK(!RCCE_malloc(33) && !RCCE_malloc(8192) && !RCCE_malloc(-32) && !RCCE_shmalloc(-1));
    REFUSED(RCCE_error_string(5, text, &n), INVALID_ERROR_CODE);
    for (int code = RCCE_ERROR_TARGET; code <= RCCE_ERROR_CORE_NOT_IN_HOSTFILE; code++)
        CHECK(!RCCE_error_string(code, text, &n) && n > 0 && n == (int)strlen(text));
}

static void ignored(void) {
    for (int i = 0; i < 3; i++)
        RCCE_send(data, 4, 7); /* line: ignored */
}

static void debugged(void) {
    OK(RCCE_debug_set(RCCE_DEBUG_COMM));
    ignored();
    OK(RCCE_debug_unset(RCCE_DEBUG_ALL));
    ignored();
}

static void deadlock(void) {
    printf("UE %d got as far as", me);
    fprintf(fdopen(2, "w"), "UE %d's own stream\n", me);
    RCCE_send(data, 4, right); /* line: deadlock */
    puts("too far");
}

/* UE 1 dies with half a line printed, while UE 0 computes with half a line printed. */
static void meet(void) {
    printf("last words of UE %d", me);
    RCCE_barrier(&RCCE_COMM_WORLD);
    while (me == 0)
        RCCE_wtime();
}

static char *volatile wild = (char *)8;
static volatile int bottomless = 1;

static int descend(int depth) {
    volatile char frame[1000] = {1};
    return bottomless ? descend(depth + 1) + frame[0] : 0;
}

static void segfault(void) { meet(), *wild = 1; /* line: segfault */ }
static void nowhere(void) { meet(), ((void (*)(void))wild)(); /* line: nowhere */ }
static void overflow(void) { meet(), descend(0); }
static void inside(void) { meet(), RCCE_send(wild, 64, 0); /* line: inside */ }
static void assertion(void) { meet(); assert(me == 0); /* line: assertion */ }
static void status(void) { meet(), exit(7); }

int main(int argc, char **argv) {
    begin(&argc, &argv);
    SCENE(codes) SCENE(ignored) SCENE(debugged) SCENE(deadlock)
    SCENE(segfault) SCENE(nowhere) SCENE(overflow) SCENE(inside) SCENE(assertion) SCENE(status)
    return 8;
}
