// ranks: 1
// A variable is larger than its type if that ends in a flexible array.
#include <mpi.h>
#include <stdio.h>
static struct {
  int n;
  int a[];
} g = {3, {1, 2, 3}};
int main(void) {
  MPI_Init(0, 0);
  MPI_Bcast(&g, 4, MPI_INT, 0, MPI_COMM_WORLD);
  puts("ok");
  MPI_Finalize();
}
