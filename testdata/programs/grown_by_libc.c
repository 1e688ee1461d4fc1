// ranks: 1
// The C library moves and grows a block of the program's.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  size_t size = 2000;
  char *line = malloc(size);
  static char text[9000];
  FILE *f = fmemopen(memset(text, 'x', sizeof text), sizeof text, "r");
  int n = getline(&line, &size, f);
  MPI_Bcast(line, n, MPI_CHAR, 0, MPI_COMM_WORLD);
  printf("%d\n", n);
  fclose(f);
  free(line);
  MPI_Finalize();
}
