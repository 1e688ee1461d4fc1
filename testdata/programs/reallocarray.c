// ranks: 1
// The block grows behind malloc and realloc.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  MPI_Init(0, 0);
  int *p = malloc(40000), *q = reallocarray(p, 20000, sizeof(int));
  memset(q, 0, 80000);
  puts("ok");
  MPI_Bcast(q, 20000, MPI_INT, 0, MPI_COMM_WORLD);
  free(q);
  MPI_Finalize();
}
