// ranks: 1
// The compiler folds calls of the maths library.
#include <mpi.h>
#include <math.h>
#include <stdio.h>
static const double pi = 4 * atan(1.0);
int main(void) {
  MPI_Init(0, 0);
  printf("%f\n", pi);
  MPI_Finalize();
}
