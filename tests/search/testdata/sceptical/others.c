// Whatever is neither a loop nor a request.
#include "scene.h"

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

static int result(void) { return me ? RCCE_comm_size(RCCE_COMM_WORLD, (int *)shared) : *shared == 2; }

static void *store_later(void *unused) { return usleep(200000), *shared = 1, unused; }

static int helper(void) { return pthread_create(&(pthread_t){0}, NULL, store_later, NULL) || RCCE_barrier(&RCCE_COMM_WORLD); }

static int timeout(void) {
    gaspi_proc_init(GASPI_BLOCK);
    return gaspi_barrier(GASPI_GROUP_ALL, 10) == GASPI_TIMEOUT;
}

static const char *path;

// It fails from its fifth run on, which stands for a rare random number.
static int by_chance(void) {
    if (me == 0) return 0;
    FILE *runs = fopen(path, "a");
    return fputc('.', runs), ftell(runs) > 4;
}

static int spins(void) {
    if (me == 0) return RCCE_recv((char *)&x, sizeof x, 1), RCCE_acquire_lock(0), *shared = 1, 0;
#line 1000
    RCCE_send((char *)&x, sizeof x, 0);
    while (!*shared) {}
    return 0;
}

int main(int argc, char **argv) {
    static const struct scene all[] = {
        {"torn", torn}, {"native-broadcast", native_broadcast}, {"kills", kills}, {"maps-an-mpb", maps_an_mpb},
        {"result", result}, {"helper", helper}, {"timeout", timeout}, {"by-chance", by_chance}, {"spins", spins}, {0},
    };
    path = argv[argc - 1];
    return play(argc, argv, all);
}
