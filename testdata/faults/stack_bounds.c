// ranks: 1
// The array is in the caller's frame.
#include <mpi.h>
static __attribute__((noinline)) void spread(double *values, int n) {
  MPI_Bcast(values, n, MPI_DOUBLE, 0, MPI_COMM_WORLD); // FAULT buffer-overflow
  *values = 0;
}
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double few[6] = {0}, room[64] = {0};
  spread(few, 7);
  spread(room, 64);
  MPI_Finalize();
}
