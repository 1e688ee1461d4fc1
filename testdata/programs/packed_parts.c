// ranks: 1
// A type covers the padding of its parts, even where they are off their alignment.
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    MPI_Datatype type, parts[] = {MPI_CHAR, MPI_DOUBLE_INT};
    MPI_Aint lb, extent, places[] = {0, 1};
    int lengths[] = {1, 1};
    MPI_Init(&argc, &argv);
    MPI_Type_create_struct(2, lengths, places, parts, &type); // FAULT portability
    MPI_Type_get_extent(type, &lb, &extent);
    printf("extent %ld\n", (long)extent);
    MPI_Type_free(&type);
    return MPI_Finalize();
}
