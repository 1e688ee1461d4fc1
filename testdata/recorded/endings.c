// ranks: 2
// Goes wrong in the way that its argument names.
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void *listen_to_self(void *word) {
    MPI_Recv(word, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
    return 0;
}

int main(int argc, char **argv) {
    int rank, word = 0, other, provided;
    pthread_t thread;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (!strcmp(argv[1], "hang")) {
        if (rank == 0) MPI_Recv(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        else MPI_Barrier(MPI_COMM_WORLD);
    }
    for (other = 0; !strcmp(argv[1], "poll") && rank == 1 && !other; pause())
        MPI_Iprobe(0, 5, MPI_COMM_WORLD, &other, MPI_STATUS_IGNORE);
    if (!strcmp(argv[1], "sleep") && rank == 1) pause();
    if (!strcmp(argv[1], "crash") && rank == 1) *(volatile int *)0 = 1;
    if (!strcmp(argv[1], "buffered")) {
        MPI_Send(&word, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD);
        MPI_Recv(&word, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    if (!strcmp(argv[1], "early")) {
        if (rank == 1) MPI_Recv(&word, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Bcast(&word, 1, MPI_INT, 0, MPI_COMM_WORLD);
        if (rank == 0) MPI_Ssend(&word, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    }
    if (!strcmp(argv[1], "threads")) {
        pthread_create(&thread, 0, listen_to_self, &other);
        usleep(200000);
        MPI_Send(&word, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
        pthread_join(thread, 0);
    }
    for (int i = 0; !strcmp(argv[1], "long") && i < 100000; i++) MPI_Barrier(MPI_COMM_SELF);
    MPI_Barrier(MPI_COMM_WORLD);
    puts("done");
    return MPI_Finalize();
}
