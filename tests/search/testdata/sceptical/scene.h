// Programs for two UEs that aim at a false proof. Each returns 1 where it fails. It runs as: PROGRAM NAME.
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

struct scene {
    const char *name;
    int (*run)(void);
};

static int me, x, y;
static volatile int *shared;

static inline int send_one(void) { return RCCE_send((char *)&x, sizeof x, 0); }

static int play(int argc, char **argv, const struct scene *scene) {
    RCCE_init(&argc, &argv);
    me = RCCE_ue();
    shared = (volatile int *)RCCE_shmalloc(32);
    while (scene->name != NULL && strcmp(argv[1], scene->name) != 0) scene++;
    return scene->name != NULL ? scene->run() : 2;
}
