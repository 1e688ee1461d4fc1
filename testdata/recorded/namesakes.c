// ranks: 2
// Small sends are complete at once, so their requests have one handle. Groups may share one too.
#include <mpi.h>

static MPI_Request post(int *word, int to, int tag) {
    MPI_Request request;
    MPI_Isend(word, 1, MPI_INT, to, tag, MPI_COMM_WORLD, &request);
    return request;
}

int main(int argc, char **argv) {
    int rank, words[3] = {0};
    MPI_Request requests[3];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int copied = 0; copied < 2; copied++) {
        for (int i = 0; rank == 0 && i < 3; i++)
            if (copied) requests[i] = post(&words[i], 1, i);
            else MPI_Isend(&words[i], 1, MPI_INT, 1, i, MPI_COMM_WORLD, &requests[i]);
        for (int i = 2; i >= 0; i--) {
            if (rank == 0) MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
            MPI_Recv(&words[i], 1, MPI_INT, 1 - rank, i, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            if (rank == 1) MPI_Send(&words[i], 1, MPI_INT, 0, i, MPI_COMM_WORLD);
        }
    }
    MPI_Comm twin, node;
    MPI_Group groups[2];
    MPI_Comm_dup(MPI_COMM_WORLD, &twin);
    MPI_Comm_split_type(twin, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int near, counts[2] = {1, 1}, places[2] = {0, 1};
    MPI_Comm_size(node, &near);
    MPI_Allgatherv(&near, 1, MPI_INT, words, counts, places, MPI_INT, node);
    MPI_Comm_group(MPI_COMM_WORLD, &groups[0]);
    MPI_Comm_group(twin, &groups[1]);
    for (int i = 0; i < 2; i++) MPI_Group_free(&groups[i]);
    MPI_Comm_free(&node);
    MPI_Comm_free(&twin);
    return MPI_Finalize();
}
