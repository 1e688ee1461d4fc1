// ranks: 2
// Values of many kinds, for the debugger.
#include <mpi.h>
#include <string>
#include <vector>

struct Cell { int id; double weight; };
static int sweeps;

struct Solver {
    MPI_Comm comm;
    std::vector<double> field;
    std::string name;
    double sum(int n)
    {
        double total = 0;
        for (int i = 0; i < n; i++) {
            total += field[i];
            sweeps++;
        }
        return total;
    }
};

static int factorial(int n)
{
    if (n < 2) return 1;
    int below = factorial(n - 1);
    return n * below;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank, grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    Solver solver{MPI_COMM_NULL, {1.5, 2.5, 3.5}, "jacobi"};
    MPI_Comm_dup(MPI_COMM_WORLD, &solver.comm);
    Cell cells[2] = {{1, 0.5}, {2, 0.25}};
    int *heap = new int[4]{7, 8, 9, rank};
    double total = solver.sum(3);
    total += factorial(4);
    MPI_Allreduce(MPI_IN_PLACE, heap, 4, MPI_INT, MPI_SUM, solver.comm);
    MPI_Comm_free(&solver.comm);
    delete[] heap;
    return MPI_Finalize() + (total != 31.5) + (grid[0][0] != cells[0].id);
}
