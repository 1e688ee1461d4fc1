// ranks: 1
// It looks at the flag, and takes the least that MPI promises.
#include <mpi.h>
#include <stdio.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int *bound, found;
  MPI_Comm_get_attr(MPI_COMM_SELF, MPI_TAG_UB, &bound, &found);
  puts((found ? *bound : 32767) >= 32767 ? "ok" : "WRONG");
  MPI_Finalize();
}
