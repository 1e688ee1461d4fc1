// ranks: 3
// Collectives that are large enough to be streamed. Every value is checked.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 600000, RANKS = 3, SHARE = N / RANKS };
static int rank, wrong;
static long *in, *out;

static long term(int of, int i) { return (of + 1) * 1000003L * (i % 977) + i; }

static long sum(int ranks, int i) { return ranks ? sum(ranks - 1, i) + term(ranks - 1, i) : 0; }

static void fill(void)
{
    for (int i = 0; i < N; i++) in[i] = term(rank, i), out[i] = -1;
}

#define EXPECT(got, count, want) \
    for (int i = 0; i < (count); i++) \
        if (got[i] != (want) && !wrong++) printf("line %d, rank %d, element %d\n", __LINE__, rank, i); \
    fill()

static void add(void *a, void *b, int *n, MPI_Datatype *type)
{
    for (int i = 0; i < *n; i++) ((long *)b)[i] += ((long *)a)[i];
}

int main(void)
{
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Op own;
    MPI_Win win;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(world, &rank);
    in = malloc(N * sizeof *in), out = malloc(N * sizeof *out);
    fill();
    MPI_Allreduce(MPI_IN_PLACE, in, N, MPI_LONG, MPI_SUM, world);
    EXPECT(in, N, sum(RANKS, i));
    MPI_Reduce(in, out, N, MPI_LONG, MPI_SUM, 2, world);
    EXPECT(out, N, rank == 2 ? sum(RANKS, i) : -1);
    MPI_Scan(MPI_IN_PLACE, in, N, MPI_LONG, MPI_SUM, world);
    EXPECT(in, N, sum(rank + 1, i));
    MPI_Exscan(MPI_IN_PLACE, in, N, MPI_LONG, MPI_SUM, world);
    EXPECT(in, rank ? N : 0, sum(rank, i));
    MPI_Reduce_scatter_block(MPI_IN_PLACE, in, SHARE, MPI_LONG, MPI_SUM, world);
    EXPECT(in, SHARE, sum(RANKS, rank * SHARE + i));
    MPI_Op_create(add, 0, &own);
    MPI_Allreduce(in, out, N, MPI_LONG, own, world);
    MPI_Op_free(&own);
    EXPECT(out, N, sum(RANKS, i));
    MPI_Bcast(in, N, MPI_LONG, 1, world);
    EXPECT(in, N, term(1, i));
    MPI_Alltoall(in, SHARE, MPI_LONG, out, SHARE, MPI_LONG, world);
    EXPECT(out, N, term(i / SHARE, rank * SHARE + i % SHARE));
    MPI_Alltoall(MPI_IN_PLACE, 0, MPI_LONG, in, SHARE, MPI_LONG, world);
    EXPECT(in, N, term(i / SHARE, rank * SHARE + i % SHARE));
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_LONG, in, SHARE, MPI_LONG, world);
    EXPECT(in, N, term(i / SHARE, i));
    int counts[RANKS] = {2, SHARE, 0}, places[RANKS] = {SHARE, 0, 0};
    MPI_Gatherv(in, counts[rank], MPI_LONG, out, counts, places, MPI_LONG, 0, world);
    EXPECT(out, rank ? 0 : SHARE + 2, i < SHARE ? term(1, i) : term(0, i - SHARE));

    MPI_Win_create(out, N * sizeof *out, sizeof *out, MPI_INFO_NULL, world, &win);
    MPI_Win_fence(0, win);
    MPI_Accumulate(in, N, MPI_LONG, 0, 0, N, MPI_LONG, MPI_SUM, win);
    MPI_Win_fence(0, win);
    MPI_Win_free(&win);
    EXPECT(out, N, rank ? -1 : sum(RANKS, i) - 1);
    MPI_Finalize();
    return wrong != 0;
}
