// Loops that poll.
#include "scene.h"

static volatile sig_atomic_t over;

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

static int heartbeat(void) {
    if (me) return send_one();
    while (!y) *shared = 1, RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return 0;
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

static int counts_to_300(void) {
    int work = 0;
    if (me) return send_one();
    for (; !y; work += work < 300) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return work == 290;
}

static int counts_in_the_kernel(void) {
    if (me) return send_one();
    int file = fileno(tmpfile());
    for (; !y; lseek(file, 1, SEEK_CUR)) RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return lseek(file, 0, SEEK_CUR) == 70;
}

static int gives_up_by_cycles(void) {
    if (me) return send_one();
#ifdef __x86_64__
    for (unsigned long long began = __builtin_ia32_rdtsc(); !y && __builtin_ia32_rdtsc() - began < 1ull << 42;)
        RCCE_recv_test((char *)&x, sizeof x, 1, &y);
#endif
    return !y;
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

// It is the loop that costs the proof, and not the store before it.
static int beats_after_a_store(void) {
    RCCE_FLAG beat;
    RCCE_flag_alloc(&beat);
    if (me) return send_one();
    *shared = 1;
#line 1000
    for (int on = 0; !y; on = !on) RCCE_flag_write(&beat, on ? RCCE_FLAG_UNSET : RCCE_FLAG_SET, 0), RCCE_recv_test((char *)&x, sizeof x, 1, &y);
    return 0;
}

int main(int argc, char **argv) {
    static const struct scene all[] = {
        {"gives-up", gives_up}, {"counts", counts}, {"works-meanwhile", works_meanwhile},
        {"counts-in-a-double", counts_in_a_double}, {"counts-per-thread", counts_per_thread}, {"heartbeat", heartbeat},
        {"counts-globally", counts_globally}, {"counts-on-heap", counts_on_heap}, {"counts-in-rand", counts_in_rand},
        {"counts-in-a-file", counts_in_a_file}, {"counts-in-a-large-block", counts_in_a_large_block},
        {"counts-to-300", counts_to_300}, {"counts-in-the-kernel", counts_in_the_kernel}, {"gives-up-by-cycles", gives_up_by_cycles},
        {"prints-dots", prints_dots}, {"allocates", allocates}, {"swaps-for-a-lock", swaps_for_a_lock}, {"two-exits", two_exits},
        {"two-exits-by-calls", two_exits_by_calls}, {"waits-for-the-least", waits_for_the_least},
        {"polls-under-a-lock", polls_under_a_lock}, {"polls-thrice", polls_thrice}, {"remembers", remembers}, {"sum", sum},
        {"unmoved", unmoved}, {"thread", thread}, {"signal", by_signal}, {"thread-as-a-limit", thread_as_a_limit},
        {"signal-as-a-limit", signal_as_a_limit}, {"beats-after-a-store", beats_after_a_store}, {0},
    };
    return play(argc, argv, all);
}
