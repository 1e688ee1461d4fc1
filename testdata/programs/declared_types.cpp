// ranks: 2
// Buffers whose declared types differ from their datatypes, rightly.
#include <mpi.h>
#include <cstdint>
#include <cstdlib>

struct Base { int id = 0; };
struct Middle : virtual Base {};
struct Leaf : Middle { double weight = 0; };

int main()
{
    MPI_Init(nullptr, nullptr);
    uint64_t words[4] = {};
    MPI_Bcast(words, 8, MPI_PACKED, 0, MPI_COMM_WORLD);
    Leaf leaf;
    MPI_Bcast(&leaf.id, 1, MPI_INT, 0, MPI_COMM_WORLD);
    int *header = (int *)calloc(1, 2 * sizeof(int) + 3 * sizeof(double));
    MPI_Bcast(header + 2, 3, MPI_DOUBLE, 0, MPI_COMM_WORLD);
    free(header);

    static float a, b; // which lie side by side
    int lengths[2] = {1, 1};
    MPI_Aint places[2];
    MPI_Datatype both;
    MPI_Get_address(&a, &places[0]);
    MPI_Get_address(&b, &places[1]);
    MPI_Type_create_hindexed(2, lengths, places, MPI_FLOAT, &both);
    MPI_Type_commit(&both);
    MPI_Bcast(MPI_BOTTOM, 1, both, 0, MPI_COMM_WORLD);
    MPI_Type_free(&both);
    return MPI_Finalize();
}
