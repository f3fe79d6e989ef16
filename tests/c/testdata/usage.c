/* UE 0 is late, and has something to say after the others have ended the run. */
#include <unistd.h>

#include "RCCE.h"

int main(int argc, char **argv) {
    int size;
    if (atoi(getenv("RCCE_RANK")) == 0)
        usleep(30000);
    RCCE_init(&argc, &argv);
    RCCE_comm_size(RCCE_COMM_WORLD, &size);
    if (RCCE_ue() == 0)
        printf("usage: give %d UEs some work\n", size);
    return 1;
}
