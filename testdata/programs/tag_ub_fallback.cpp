// ranks: 2
// It asks MPI_COMM_WORLD where the attribute is absent.
#include <mpi.h>
#include <cstdio>

static int largest_tag(MPI_Comm comm) {
  int *bound, found;
  MPI_Comm_get_attr(comm, MPI_TAG_UB, &bound, &found);
  if (!found) MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &bound, &found);
  return *bound;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm half;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  std::printf("rank %d: %s\n", rank, largest_tag(half) >= 32767 ? "right" : "WRONG");
  MPI_Comm_free(&half);
  MPI_Finalize();
}
