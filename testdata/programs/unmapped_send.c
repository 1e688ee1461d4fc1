// ranks: 2
// The sender's memory goes before the message is received.
#include <mpi.h>
#include <sys/mman.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  static char inbox[4096];
  MPI_Request request = MPI_REQUEST_NULL;
  if (rank == 0) {
    char *page = mmap(0, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    MPI_Isend(page, 4096, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request); // FAULT crash
    munmap(page, 4096);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1) MPI_Recv(inbox, 4096, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
