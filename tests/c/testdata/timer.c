/* Of all that it does, only one second of sleep, shared among the UEs, is marked. */
#include <unistd.h>

#include "RCCE.h"

int RCCE_APP(int argc, char **argv) {
    RCCE_init(&argc, &argv);
    sleep(5);
    RCCE_timer_start();
    usleep(1000000 / RCCE_num_ues());
    RCCE_timer_stop();
    sleep(5);
    return RCCE_finalize();
}
