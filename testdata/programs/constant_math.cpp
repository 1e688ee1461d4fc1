// ranks: 1
// The compiler folds calls of the maths library.
#include <mpi.h>
#include <cmath>
#include <cstdio>
#ifdef __clang__
const double pi = std::acos(-1.0);
#else
constexpr double pi = std::acos(-1.0);
#endif
int main() {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  std::printf("%.4f\n", pi);
  MPI_Finalize();
}
