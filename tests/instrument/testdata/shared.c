/* Scenes for two UEs, with loads and stores of memory that they share. */
#include <unistd.h>

#include "GASPI.h"
#include "scenes.h"

#define me RCCE_ue()

static volatile int *shared_ints(int count) {
    volatile int *ints = (volatile int *)RCCE_shmalloc(count * sizeof(int));
    for (int i = 0; me == 0 && i < count; i++)
        ints[i] = 0;
    barrier();
    return ints;
}

static void time_loads(const char *name, volatile int *ints) {
    begin();
    for (int i = 0; i < 1000 && me == 0; i++)
        (void)ints[i % 8 * 8];
    end(name, 1000);
    barrier();
}

static volatile int *segment(void) {
    gaspi_pointer_t memory;
    gaspi_proc_init(GASPI_BLOCK);
    gaspi_segment_create(0, 1024, GASPI_GROUP_ALL, GASPI_BLOCK, GASPI_MEM_INITIALIZED);
    gaspi_segment_ptr(0, &memory);
    return memory;
}

static void prices(void) {
    volatile int *pool = shared_ints(64);
    static char own[256];
    time_loads("pool", pool);
    time_loads("MPB", (volatile int *)RCCE_malloc(256));
    time_loads("segment", segment());
    begin();
    if (me == 0)
        memcpy(own, (void *)pool, sizeof own * (1 - me));
    end("memcpy", sizeof own / 4);
    CHECK(own[0] == 0);
}

static void stream(void) {
    enum { INTS = 1 << 18 };
    volatile int *ints = (volatile int *)RCCE_shmalloc(INTS * sizeof(int));
    begin();
    for (int i = 0; i < INTS; i++)
        (void)ints[i];
    end("stream", INTS);
}

/* UE 0 spins for the second that UE 1 takes to answer. */
static void spin(volatile int *flag, void (*answer)(volatile int *)) {
    barrier();
    begin();
    if (me == 1)
        sleep(1), answer(flag);
    if (me != 0)
        return;
    while (*flag == 0)
        ;
    end("waited", HZ);
}

static void store(volatile int *flag) { *flag = 1; }

static void put(volatile int *flag) { RCCE_put((t_vcharp)flag, (t_vcharp)(int[8]){1}, 32, 0); }

static void write_segment(volatile int *flag) { *flag = 1, gaspi_write(0, 0, 0, 0, 0, sizeof *flag, 0, GASPI_BLOCK), gaspi_wait(0, GASPI_BLOCK); }

static void pool(void) { spin(shared_ints(1), store); }

static void mpb(void) { spin((volatile int *)RCCE_malloc(32), put); }

static void window(void) { spin(segment(), write_segment); }

/* A load and a store in one run of instructions: the other UE's may come between them. */
static void updates(void) {
    volatile int *ints = shared_ints(16);
    for (int i = 0; i < 1000; i++)
        ints[0] = ints[2] = ints[0] + 1;
    for (int i = 0; i < 1000; i++) {
        __asm__ volatile("1: movl $1, %%eax; xchgl %%eax, %0; testl %%eax, %%eax; jnz 1b" : "+m"(ints[8]) : : "eax", "cc");
        ints[1] = ints[1] + 1;
        ints[8] = 0;
    }
    barrier();
    if (me == 0)
        printf("unlocked %d\nlocked %d\n", ints[0], ints[1]);
}

__attribute__((noinline)) static int peek(volatile int *word) { return *word; }

/* These come back to one load with the same registers, but are no spins. */
static void lookalikes(void) {
    volatile int *word = shared_ints(1);
    static volatile int turns;
    peek(word), peek(word), peek(word), peek(word), peek(word), peek(word);
    while (*word == 0 && ++turns < 100)
        ;
    for (int i = 0; i < 100 && *word == 0; i++)
        ;
}

static void never(void) {
    volatile int *flag = shared_ints(1);
    if (me != 0)
        return;
    while (*flag == 0) /* line: never */
        ;
}

static void private_flag(void) {
    static volatile int flag; /* each UE has its own */
    flag = me;
    while (flag == 0) /* line: private_flag */
        ;
}

MAIN(SCENE(prices), SCENE(stream), SCENE(pool), SCENE(mpb), SCENE(window), SCENE(updates), SCENE(lookalikes), SCENE(never), SCENE(private_flag))
