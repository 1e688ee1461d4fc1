// ranks: 1
// The array has a fixed address.
#include <mpi.h>
static int few[6] = {1};
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Bcast(few, 7, MPI_INT, 0, MPI_COMM_WORLD); // FAULT buffer-overflow
  MPI_Finalize();
}
