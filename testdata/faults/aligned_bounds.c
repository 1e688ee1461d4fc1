// ranks: 1
// The compiler realigns this frame.
#include <mpi.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  _Alignas(64) int few[6] = {0};
  MPI_Bcast(few, 7, MPI_INT, 0, MPI_COMM_WORLD); // FAULT buffer-overflow
  MPI_Finalize();
}
