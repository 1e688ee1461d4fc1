// ranks: 1
// C++ needs the exact types of parameters.
#include <mpi.h>
#include <stdio.h>
int main() {
  MPI_Init(0, 0);
  MPI_Count lb, e;
  MPI_Type_get_extent_x(MPI_INT, &lb, &e);
  const int c = 1;
  MPI_Aint a;
  MPI_Get_address(&c, &a);
  puts("ok");
  MPI_Finalize();
}
