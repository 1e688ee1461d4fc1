// ranks: 2
// Reductions and external32 know this machine's long double.
#include <mpi.h>
#include <stdio.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  long double third = (rank + 1) / 3.0L, sum, back;
  MPI_Allreduce(&third, &sum, 1, MPI_LONG_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  long double two = -2.5L;
  unsigned char packed[16];
  MPI_Aint at = 0, from = 0;
  MPI_Pack_external("external32", &two, 1, MPI_LONG_DOUBLE, packed, 16, &at);
  MPI_Unpack_external("external32", packed, 16, &from, &back, 1, MPI_LONG_DOUBLE);
  if (rank == 0)
    printf("%d %d %02x%02x%02x\n", sum == 1 / 3.0L + 2 / 3.0L, back == two, packed[0], packed[1], packed[2]);
  MPI_Finalize();
}
