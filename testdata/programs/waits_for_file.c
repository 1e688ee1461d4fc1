// ranks: 2
// Rank 0 waits outside MPI for something that rank 1 does only after more calls.
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(void)
{
    int rank, size;
    char name[64];
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(name, sizeof name, "%s/ready.%d", P_tmpdir, getppid());
    while (rank == 0 && unlink(name)) usleep(1000);
    for (int i = 0; i < 3; i++) MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 1) fclose(fopen(name, "w"));
    return MPI_Finalize();
}
