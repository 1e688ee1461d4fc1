// ranks: 2
// Each rank updates cells of one shared window at random, and once one of the other rank.
#include <mpi.h>
#include <stddef.h>

enum { CELLS = 100000 };

int main(void)
{
    int rank, unit;
    short *cells;
    MPI_Aint size;
    MPI_Win win;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate_shared(rank ? 0 : CELLS * sizeof *cells, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
    MPI_Win_shared_query(win, 0, &size, &unit, &cells);
    MPI_Win_fence(0, win);
    unsigned state = 1;
    for (int i = 0; i < CELLS; i++) {
        state = state * 1664525 + 1013904223;
        cells[(state >> 8) % (CELLS / 2) * 2 + (i == 77777 ? 0 : rank)]++; // FAULT race
    }
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    return MPI_Finalize();
}
