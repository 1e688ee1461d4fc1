// ranks: 4
// Each rank writes a quarter of a grid through its view, and rank 0 reads the whole back.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, all[16];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int sizes[] = {4, 4}, part[] = {2, 2}, starts[] = {rank / 2 * 2, rank % 2 * 2}, mine[] = {rank, rank, rank, rank};
    MPI_Datatype quarter;
    MPI_Type_create_subarray(2, sizes, part, starts, MPI_ORDER_C, MPI_INT, &quarter);
    MPI_Type_commit(&quarter);
    MPI_File file;
    int mode = MPI_MODE_RDWR | MPI_MODE_CREATE | MPI_MODE_DELETE_ON_CLOSE;
    MPI_File_open(MPI_COMM_WORLD, "file_blocks.tmp", mode, MPI_INFO_NULL, &file);
    MPI_File_set_view(file, 0, MPI_INT, quarter, "external32", MPI_INFO_NULL);
    MPI_File_write_all(file, mine, 4, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_sync(file);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_sync(file);
    MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "external32", MPI_INFO_NULL);
    MPI_File_read_at(file, 0, all, 16, MPI_INT, MPI_STATUS_IGNORE);
    for (int i = 0; rank == 0 && i < 16; i++) printf("%d%c", all[i], i % 4 == 3 ? '\n' : ' ');
    MPI_File_close(&file);
    MPI_Type_free(&quarter);
    return MPI_Finalize();
}
