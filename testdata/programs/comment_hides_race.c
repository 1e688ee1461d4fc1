// ranks: 2
// A comment has no say in whether a load polls.
#include <mpi.h>
#include <stdio.h>
int main(int c, char **v) {
  int r, one = 1, *cell;
  MPI_Win w;
  MPI_Init(&c, &v);
  MPI_Comm_rank(MPI_COMM_WORLD, &r);
  MPI_Win_allocate(4, 4, MPI_INFO_NULL, MPI_COMM_WORLD, &cell, &w);
  *cell = 0;
  MPI_Win_fence(0, w);
  if (r == 0) MPI_Put(&one, 1, MPI_INT, 1, 0, 1, MPI_INT, w);
  if (r == 1) printf("%d\n", *cell); /* meanwhile */ // FAULT race
  MPI_Win_fence(0, w);
  MPI_Win_free(&w);
  MPI_Finalize();
  return 0;
}
