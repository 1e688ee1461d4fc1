// ranks: 3
// Each open choice decides what comes next, so a replay that makes another cannot go on.
#include <mpi.h>
#include <stdlib.h>

static void serve(void) {
    int word, words[2], index, flag, count, indices[2];
    MPI_Status status;
    MPI_Request requests[2], unwanted, standing;
    MPI_Irecv(&flag, 1, MPI_INT, 1, 9, MPI_COMM_WORLD, &unwanted);
    MPI_Cancel(&unwanted);
    MPI_Wait(&unwanted, MPI_STATUS_IGNORE);
    MPI_Recv_init(&word, 1, MPI_INT, MPI_ANY_SOURCE, 3, MPI_COMM_WORLD, &standing);
    for (int round = 0; round < 50; round++) {
        for (int i = 0; i < 2; i++) {
            MPI_Recv(&word, 1, MPI_INT, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Ssend(&word, 1, MPI_INT, word, 0, MPI_COMM_WORLD);
        }
        for (int i = 0; i < 2; i++) MPI_Irecv(&words[i], 1, MPI_INT, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &requests[i]);
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
        MPI_Ssend(&word, 1, MPI_INT, words[index], 1, MPI_COMM_WORLD);
        do MPI_Testsome(2, requests, &count, indices, MPI_STATUSES_IGNORE);
        while (count == 0);
        MPI_Ssend(&word, 1, MPI_INT, words[indices[0]], 1, MPI_COMM_WORLD);
        for (int i = 0; i < 2; i++) {
            do MPI_Iprobe(MPI_ANY_SOURCE, 2, MPI_COMM_WORLD, &flag, &status);
            while (!flag);
            MPI_Recv(&word, 1, MPI_INT, status.MPI_SOURCE, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            MPI_Ssend(&word, 1, MPI_INT, word, 2, MPI_COMM_WORLD);
        }
        for (int i = 0; i < 2; i++) {
            MPI_Start(&standing);
            MPI_Wait(&standing, MPI_STATUS_IGNORE);
            MPI_Ssend(&word, 1, MPI_INT, word, 3, MPI_COMM_WORLD);
        }
    }
    MPI_Request_free(&standing);
    MPI_Recv(&word, 1, MPI_INT, 1, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
    int rank, answer;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    srand(rank);
    if (rank == 0) serve();
    for (int round = 0; rank > 0 && round < 200; round++) {
        for (volatile int work = rand() % 50000; work > 0; work--) continue;
        MPI_Sendrecv(&rank, 1, MPI_INT, 0, round % 4, &answer, 1, MPI_INT, 0, round % 4, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
    }
    if (rank == 1) MPI_Send(&rank, 1, MPI_INT, 0, 9, MPI_COMM_WORLD);
    return MPI_Finalize();
}
