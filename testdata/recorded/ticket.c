// ranks: 3
// A ticket lock orders the updates, by values that a recording does not have.
#include <mpi.h>

int main(int argc, char **argv) {
    enum { NEXT, SERVING, TOTAL };
    int *cells, one = 1, ticket, serving, total;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Win_allocate(3 * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
    cells[NEXT] = cells[SERVING] = cells[TOTAL] = 0;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(0, win);
    for (int round = 0; round < 3; round++) {
        MPI_Fetch_and_op(&one, &ticket, MPI_INT, 0, NEXT, MPI_SUM, win);
        do {
            MPI_Fetch_and_op(0, &serving, MPI_INT, 0, SERVING, MPI_NO_OP, win);
            MPI_Win_flush(0, win);
        } while (serving != ticket);
        MPI_Get(&total, 1, MPI_INT, 0, TOTAL, 1, MPI_INT, win);
        MPI_Win_flush(0, win);
        total++;
        MPI_Put(&total, 1, MPI_INT, 0, TOTAL, 1, MPI_INT, win);
        MPI_Win_flush(0, win);
        MPI_Accumulate(&one, 1, MPI_INT, 0, SERVING, 1, MPI_INT, MPI_SUM, win);
        MPI_Win_flush(0, win);
    }
    MPI_Win_unlock_all(win);
    MPI_Win_free(&win);
    return MPI_Finalize();
}
