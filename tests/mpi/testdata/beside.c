/* One thread makes all the MPI calls, while the first computes. That one's probes have the rank for a moment, now and then. */
#include <mpi.h>
#include <pthread.h>

static volatile int over, numbers[4096];

static void *communicate(void *unused) {
    for (int i = 0; i < 20000; i++) MPI_Barrier(MPI_COMM_WORLD);
    over = 1;
    return unused;
}

int main(int argc, char **argv) {
    int level;
    pthread_t thread;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
    pthread_create(&thread, NULL, communicate, NULL);
    for (unsigned i = 0; !over; i++) numbers[i % 4096]++;
    pthread_join(thread, NULL);
    return MPI_Finalize();
}
