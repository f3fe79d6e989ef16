/* UE 0 receives twice from UE 1, while another of its threads is in a send to that UE. */
#include <pthread.h>

#include "RCCE.h"
#include "iRCCE.h"

static void *sender(void *data) {
    RCCE_send(data, 32, 1);
    return NULL;
}

int RCCE_APP(int argc, char **argv) {
    static char out[32], in[32];
    RCCE_init(&argc, &argv);
    if (RCCE_ue() == 0) {
        pthread_t thread;
        pthread_create(&thread, NULL, sender, out);
        RCCE_recv(in, sizeof in, 1);
        RCCE_recv(in, sizeof in, 1);
        pthread_join(thread, NULL);
    } else {
        iRCCE_probe(0, NULL); /* the send has begun */
        RCCE_send(out, sizeof out, 0);
        RCCE_send(out, sizeof out, 0);
        RCCE_recv(in, sizeof in, 0);
    }
    return RCCE_finalize();
}
