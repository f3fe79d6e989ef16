// Programs for two UEs that aim at a false proof. Each returns 1 where it fails.
#include <GASPI.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "RCCE.h"
#include "SCC_API.h"
#include "iRCCE.h"

static int me, x, y;
static iRCCE_RECV_REQUEST first, second;
static volatile int *shared;
static volatile sig_atomic_t over;

static int send_one(void) { return RCCE_send((char *)&x, sizeof x, 0); }
static int open_one(iRCCE_RECV_REQUEST *r) { return iRCCE_irecv((char *)(r == &first ? &x : &y), sizeof x, 1, r); }
static int waited(int fails) { return iRCCE_irecv_wait(NULL) != iRCCE_SUCCESS || fails; }

static int at_once(void) { return me ? send_one() : waited(open_one(&first) == iRCCE_SUCCESS); }

static int first_at_once(void) {
    if (me) return send_one() || send_one();
    int a = open_one(&first), b = open_one(&second);
    return waited(a == iRCCE_SUCCESS && b != iRCCE_SUCCESS);
}

static int finished(void) {
    me ? send_one() : open_one(&first);
    RCCE_barrier(&RCCE_COMM_WORLD);
    return waited(first.finished);
}

static int source(void) {
    if (me) return send_one();
    iRCCE_irecv((char *)&x, sizeof x, iRCCE_ANY_SOURCE, &first);
    return waited(iRCCE_get_source(&first) != iRCCE_ANY_SOURCE);
}

static int reserved(void) {
    if (me) return send_one() || send_one();
    open_one(&first), open_one(&second);
    return waited(iRCCE_irecv_test(&second, NULL) == iRCCE_PENDING);
}

// Both requests are surely over, and the second on the list has ended first.
static int test_any(void) {
    if (me) send_one(), send_one();
    else open_one(&first), open_one(&second);
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (me) return 0;
    iRCCE_WAIT_LIST list;
    iRCCE_RECV_REQUEST *ended;
    iRCCE_init_wait_list(&list);
    iRCCE_add_recv_to_wait_list(&list, &second), iRCCE_add_recv_to_wait_list(&list, &first);
    iRCCE_test_any(&list, NULL, &ended);
    return waited(ended == &first);
}

// It ignores when its requests end, so that is no choice.
static int halo(void) {
    iRCCE_SEND_REQUEST send;
    for (int i = 0; i < 20; i++) {
        iRCCE_irecv((char *)&y, sizeof y, 1 - me, &first), iRCCE_isend((char *)&i, sizeof i, 1 - me, &send);
        iRCCE_isend_wait(&send), iRCCE_irecv_wait(&first);
    }
    return y != 19;
}

// The same, where the next call may leave the register of that result as it is.
static int listed(void) {
    iRCCE_SEND_REQUEST send;
    iRCCE_WAIT_LIST list;
    iRCCE_init_wait_list(&list);
    for (int i = 0; i < 20; i++) {
        iRCCE_isend((char *)&i, sizeof i, 1 - me, &send), iRCCE_irecv((char *)&y, sizeof y, 1 - me, &first);
        iRCCE_add_to_wait_list(&list, &send, &first), iRCCE_wait_all(&list);
    }
    return y != 19;
}

static int gives_up(void) {
    if (me) return send_one();
    for (int i = 0; i < 66 && !y; i++) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return !y;
}

static int counts(void) {
    if (me) return send_one();
    long polls = 0;
    for (; !y; polls++) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return polls == 70;
}

// The count stops changing after 64 turns, and only some values before that are wrong.
static int works_meanwhile(void) {
    if (me) return send_one();
    int items = 0;
    for (; !y; items += items < 64) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return items >= 20 && items < 40;
}

static int counts_in_a_double(void) {
    if (me) return send_one();
    double waited = 0;
    for (; !y; waited += 0.1) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return waited > 3 && waited < 4;
}

static int counts_per_thread(void) {
    static __thread int polls;
    if (me) return send_one();
    for (; !y; polls++) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return polls == 70;
}

static int ended_at_once(void) {
    int mask = 0;
    for (int i = 0; i < 5; i++) {
        if (me) send_one();
        else mask |= (iRCCE_irecv((char *)&y, sizeof y, 1, &first) == iRCCE_SUCCESS) << i, iRCCE_irecv_wait(&first);
    }
    return mask == 0x15;
}

static int ended;
#define iRCCE_irecv(...) (ended = 2 * ended + (iRCCE_irecv(__VA_ARGS__) == iRCCE_SUCCESS))

static int ended_in_a_macro(void) {
    for (int i = 0; i < 5; i++) {
        if (me) {
            send_one();
            continue;
        }
        iRCCE_irecv((char *)&y, sizeof y, 1, &first);
        iRCCE_irecv_wait(&first);
    }
    return ended == 0x15;
}

#undef iRCCE_irecv

static int heartbeat(void) {
    if (me) return send_one();
    while (!y) *shared = 1, RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return 0;
}

static int torn(void) {
    char lines[64] = {0};
    t_vcharp block = RCCE_malloc(sizeof lines);
    return me ? RCCE_put(block, (t_vcharp)lines, sizeof lines, 0) : RCCE_get((t_vcharp)lines, block, sizeof lines, 0);
}

// It is right only if the root serves UE 1 before it begins with UE 2.
static int native_broadcast(void) {
    static char many[20000];
    if (me == 2) RCCE_recv((char *)&y, sizeof y, 1);
    RCCE_bcast(many, sizeof many, 0, RCCE_COMM_WORLD);
    return me == 1 ? RCCE_send((char *)&x, sizeof x, 2) : 0;
}

static long global_polls, *heap_polls;

static int poll_counting(long *polls) {
    if (me) return send_one();
    while (RCCE_recv_test((char *)&x, sizeof x, 1, &y), !y)
        if (++*polls == 1000000) return 1;
    return 0;
}

static int counts_globally(void) { return poll_counting(&global_polls); }

static int counts_on_heap(void) { return poll_counting(heap_polls = calloc(1, sizeof *heap_polls)); }

// The next three count where neither the stack nor a probe shows it, and fail after exactly 70 polls.
static int counts_in_rand(void) {
    if (me) return send_one();
    for (int i = 0; i < 70; i++) rand();
    int seventieth = rand();
    for (srand(1); !y; rand()) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return rand() == seventieth;
}

static int counts_in_a_file(void) {
    if (me) return send_one();
    FILE *log = tmpfile();
    for (; !y; fputc('.', log)) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return ftell(log) == 70;
}

static int counts_in_a_large_block(void) {
    if (me) return send_one();
    volatile char *block = calloc(1 << 20, 1);
    for (; !y; block[500000] += block[500000] < 100) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return block[500000] == 70;
}

static int prints_dots(void) {
    if (me) return send_one();
    for (; !y; putchar('.')) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return 0;
}

static int allocates(void) {
    if (me) return send_one();
    while (!y) {
        char *volatile scratch = malloc(sizeof x);
        RCCE_recv_test(scratch, sizeof x, 1, &y);
        free(scratch);
    }
    return 0;
}

static int swaps_for_a_lock(void) {
    gaspi_atomic_value_t old;
    gaspi_proc_init(GASPI_BLOCK);
    gaspi_segment_create(0, 64, GASPI_GROUP_ALL, GASPI_BLOCK, GASPI_MEM_INITIALIZED);
    do gaspi_atomic_compare_swap(0, 0, 0, 0, 1, &old, GASPI_BLOCK);
    while (old);
    return gaspi_atomic_compare_swap(0, 0, 0, 1, 0, &old, GASPI_BLOCK) != GASPI_SUCCESS;
}

// A wildcard may have its sender as soon as it is open.
static int knows_its_sender(int by_field) {
    if (me) return send_one();
    iRCCE_irecv((char *)&x, sizeof x, iRCCE_ANY_SOURCE, &first);
    return waited((by_field ? first.source : iRCCE_get_source(&first)) == 1);
}

static int sender_by_call(void) { return knows_its_sender(0); }

static int sender_by_field(void) { return knows_its_sender(1); }

// The next five are for three UEs. Either of two messages may come last.
static int most_recent(void) {
    if (me) return send_one();
    iRCCE_irecv((char *)&x, sizeof x, 1, &first), iRCCE_irecv((char *)&y, sizeof y, 2, &second);
    return waited(0) || iRCCE_get_source(NULL) < 0;
}

static int most_recent_alone(void) {
    if (me) return send_one();
    iRCCE_irecv((char *)&y, sizeof y, 2, &second);
    iRCCE_recv((char *)&x, sizeof x, 1);
    return waited(iRCCE_get_length() != sizeof x || iRCCE_get_source(NULL) != 1);
}

static int one_buffer(void) {
    if (me) return x = me, send_one();
    iRCCE_irecv((char *)&x, sizeof x, 1, &first), iRCCE_irecv((char *)&x, sizeof x, 2, &second);
    return waited(0);
}

static int reads_early(void) {
    if (me) return x = me, send_one();
    iRCCE_irecv((char *)&x, sizeof x, 1, &first);
    int early = *(volatile int *)&x;
    RCCE_recv((char *)&y, sizeof y, 2);
    return waited(early != 0);
}

// It fails only if the message is already there.
static int finds_the_message(void) {
    if (me) return x = 7, send_one();
    iRCCE_irecv((char *)&x, sizeof x, 1, &first);
    return waited(*(volatile int *)&x == 7);
}

// It fails only if the message is not there yet.
static int finds_the_old_value(void) {
    iRCCE_SEND_REQUEST send;
    x = me ? 7 : 5;
    me ? iRCCE_isend((char *)&x, sizeof x, 0, &send) : iRCCE_irecv((char *)&x, sizeof x, 1, &first);
    RCCE_barrier(&RCCE_COMM_WORLD);
    return me ? iRCCE_isend_wait(&send) : waited(*(volatile int *)&x == 5);
}

// It fails only if the message is half there.
static int finds_a_part(void) {
    static volatile char large[20000];
    if (me) return RCCE_send(memset((char *)large, 1, sizeof large), sizeof large, 0);
    iRCCE_irecv((char *)large, sizeof large, 1, &first);
    iRCCE_irecv_push();
    return waited(large[0] != large[sizeof large - 1]);
}

static __attribute__((noinline)) int first_word(void) { return shared[0]; }

// Each fails if its loop leaves by the second of two polls, and both words are set by then.
static int two_exits(void) {
    int way;
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (me) return shared[0] = 1, shared[1] = 1, 0;
    for (;;) { if (shared[0] == 1) { way = 0; break; } if (shared[0] != 0) { way = 1; break; } }
    return shared[1] & way;
}

static int two_exits_by_calls(void) {
    int way;
    RCCE_barrier(&RCCE_COMM_WORLD);
    if (me) return shared[0] = 1, shared[1] = 1, 0;
    for (;;) { if (first_word() == 1) { way = 0; break; } if (first_word() != 0) { way = 1; break; } }
    return shared[1] & way;
}

static int waits_for_the_least(void) {
    shared[me] = 1;
    while ((shared[0] < shared[1] ? shared[0] : shared[1]) < 1) {}
    return 0;
}

// In a search, UE 1 keeps its turn from its last step until it has ended.
static int kills(void) {
    RCCE_FLAG done;
    gaspi_proc_init(GASPI_BLOCK);
    RCCE_flag_alloc(&done);
    if (me) return RCCE_flag_write(&done, RCCE_FLAG_SET, 0);
    return RCCE_wait_until(done, RCCE_FLAG_SET) || gaspi_proc_kill(1, GASPI_BLOCK);
}

static int maps_an_mpb(void) {
    t_vcharp mpb;
    MPBalloc(&mpb, 0, 0, 0, me == 0);
    return 0;
}

static int writes_early(void) {
    static volatile char data[20000];
    iRCCE_SEND_REQUEST request;
    if (me) return me == 2 ? send_one() : RCCE_recv((char *)data, sizeof data, 0) || data[sizeof data - 1];
    iRCCE_isend((char *)data, sizeof data, 1, &request);
    RCCE_recv((char *)&y, sizeof y, 2);
    data[sizeof data - 1] = 1;
    return iRCCE_isend_wait(&request);
}

static int any_length(int peeks) {
    static volatile int words[2];
    if (me) return RCCE_send((char *)words, sizeof words, 0);
    iRCCE_irecv((char *)words, iRCCE_ANY_LENGTH, 1, &first);
    int early = peeks ? words[1] : 0;
    return waited(early) || iRCCE_get_size(NULL, &first) != sizeof words;
}

static int any_length_early(void) { return any_length(1); }

static int any_length_late(void) { return any_length(0); }

static int parses_early(void) {
    static char text[8] = "7";
    if (me) return RCCE_send(text, sizeof text, 0);
    iRCCE_irecv(text, sizeof text, 1, &first);
    return waited(atoi(text) != 7);
}

static int polls_under_a_lock(void) {
    for (int seen = 0; !seen; RCCE_release_lock(0)) {
        RCCE_acquire_lock(0);
        if (me) *shared = 1;
        seen = *shared;
    }
    return 0;
}

// All lines of the loop read the same flag.
static int polls_thrice(void) {
    RCCE_FLAG flag;
    RCCE_FLAG_STATUS early = RCCE_FLAG_UNSET, late = RCCE_FLAG_UNSET;
    RCCE_flag_alloc(&flag);
    if (me) return RCCE_flag_write(&flag, RCCE_FLAG_SET, 0);
    while (late != RCCE_FLAG_SET) {
        RCCE_flag_read(flag, &early, 0);
        RCCE_flag_read(flag, &early, 0);
        RCCE_flag_read(flag, &late, 0);
    }
    return 0;
}

// Ten loops, and it matters which of them have polled in vain.
static int remembers(void) {
    static int missed;
    for (int i = 0; i < 10; i++) {
        if (me) send_one();
        for (y = me; !y; missed |= !y << i) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    }
    return missed == 0x2aa;
}

static int result(void) { return me ? RCCE_comm_size(RCCE_COMM_WORLD, (int *)shared) : *shared == 2; }

static int changed(void) {
    iRCCE_SEND_REQUEST send;
    if (me) return iRCCE_isend((char *)&x, sizeof x, 0, &send), x = 0, iRCCE_isend_wait(&send);
    return RCCE_recv((char *)&x, sizeof x, 1);
}

static void *store_later(void *unused) { return usleep(200000), *shared = 1, unused; }

static int helper(void) { return pthread_create(&(pthread_t){0}, NULL, store_later, NULL) || RCCE_barrier(&RCCE_COMM_WORLD); }

static int timeout(void) {
    gaspi_proc_init(GASPI_BLOCK);
    return gaspi_barrier(GASPI_GROUP_ALL, 10) == GASPI_TIMEOUT;
}

static int sum(void) {
    volatile long total = 0;
    for (int i = 0; me == 0 && i < *shared + 3000000; i++) total += i;
    return 0;
}

// The send cannot move while its UE spins, so a real run hangs.
static int unmoved(void) {
    iRCCE_SEND_REQUEST send;
    if (me == 0) return RCCE_recv((char *)&x, sizeof x, 1), *shared = 1, 0;
    iRCCE_isend((char *)&x, sizeof x, 0, &send);
    while (!*shared) continue;
    return iRCCE_isend_wait(&send);
}

static void stop(int number) { over = 1; }

static void *stop_soon(void *unused) {
    sleep(20);
    stop(0);
    return NULL;
}

static int spin(void) {
    while (me == 0 && !*shared && !over) continue;
    return 0;
}

static int thread(void) { return pthread_create(&(pthread_t){0}, NULL, stop_soon, NULL) || spin(); }

static int by_signal(void) { return signal(SIGALRM, stop), alarm(20), spin(); }

static int polls_until_over(void) {
    if (me) return send_one();
    while (!y && !over) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return !y;
}

static int thread_as_a_limit(void) { return pthread_create(&(pthread_t){0}, NULL, stop_soon, NULL) || polls_until_over(); }

static int signal_as_a_limit(void) { return signal(SIGALRM, stop), alarm(20), polls_until_over(); }

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        int (*run)(void);
    } all[] = {{"at-once", at_once}, {"first-at-once", first_at_once}, {"finished", finished}, {"source", source}, {"reserved", reserved},
               {"test-any", test_any}, {"halo", halo}, {"gives-up", gives_up}, {"timeout", timeout}, {"sum", sum}, {"unmoved", unmoved},
               {"counts", counts}, {"counts-globally", counts_globally}, {"counts-on-heap", counts_on_heap}, {"remembers", remembers},
               {"works-meanwhile", works_meanwhile}, {"counts-in-a-double", counts_in_a_double}, {"counts-per-thread", counts_per_thread},
               {"ended-at-once", ended_at_once}, {"heartbeat", heartbeat}, {"torn", torn}, {"native-broadcast", native_broadcast},
               {"counts-in-rand", counts_in_rand}, {"counts-in-a-file", counts_in_a_file}, {"counts-in-a-large-block", counts_in_a_large_block},
               {"prints-dots", prints_dots}, {"polls-under-a-lock", polls_under_a_lock}, {"polls-thrice", polls_thrice},
               {"allocates", allocates}, {"swaps-for-a-lock", swaps_for_a_lock}, {"sender-by-call", sender_by_call}, {"sender-by-field", sender_by_field},
               {"most-recent", most_recent}, {"most-recent-alone", most_recent_alone}, {"one-buffer", one_buffer},
               {"reads-early", reads_early}, {"writes-early", writes_early}, {"parses-early", parses_early},
               {"two-exits", two_exits}, {"two-exits-by-calls", two_exits_by_calls}, {"waits-for-the-least", waits_for_the_least},
               {"kills", kills}, {"maps-an-mpb", maps_an_mpb}, {"listed", listed}, {"finds-the-message", finds_the_message}, {"finds-the-old-value", finds_the_old_value}, {"finds-a-part", finds_a_part},
               {"any-length-early", any_length_early}, {"any-length-late", any_length_late},
               {"in-a-macro", ended_in_a_macro}, {"result", result}, {"changed", changed}, {"helper", helper}, {"thread", thread}, {"signal", by_signal},
               {"thread-as-a-limit", thread_as_a_limit}, {"signal-as-a-limit", signal_as_a_limit}};
    RCCE_init(&argc, &argv);
    me = RCCE_ue();
    shared = (volatile int *)RCCE_shmalloc(32);
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (strcmp(argv[1], all[i].name) == 0) return all[i].run();
    return 2;
}
