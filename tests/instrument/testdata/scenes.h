/* A program's arguments name its scenes. They print "name figure" lines, most in cycles. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "RCCE.h"

#define HZ (1600e6 / 3)
#define CHECK(condition) ((condition) ? (void)0 : (printf("%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(1)))

static double start;

static inline void begin(void) { start = RCCE_wtime(); }

static inline void end(const char *name, double times) {
    if (RCCE_ue() == 0)
        printf("%s %.4f\n", name, (RCCE_wtime() - start) * HZ / times);
}

static inline void barrier(void) { RCCE_barrier(&RCCE_COMM_WORLD); }

struct scene {
    const char *name;
    void (*play)(void);
};

#define SCENE(name) {#name, name}
#define MAIN(...) \
    int main(int argc, char **argv) { \
        static const struct scene scenes[] = {__VA_ARGS__}; \
        RCCE_init(&argc, &argv); \
        for (int arg = 1; arg < argc; arg++) \
            for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) \
                if (strcmp(argv[arg], scenes[i].name) == 0) \
                    scenes[i].play(); \
        return RCCE_finalize(); \
    }
