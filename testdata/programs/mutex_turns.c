/* ranks: 2. Each rank waits for its turn by reading a flag under a shared mutex. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

struct shared {
    pthread_mutex_t mutex;
    int turn;
};

static int take_turn(struct shared *s, int rank)
{
    pthread_mutex_lock(&s->mutex);
    int mine = s->turn % 2 != rank;
    s->turn += mine;
    pthread_mutex_unlock(&s->mutex);
    return mine;
}

int main(void)
{
    int rank, unit;
    struct shared *s;
    MPI_Aint size;
    MPI_Win win;
    MPI_Init(0, 0);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate_shared(rank ? 0 : sizeof *s, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &s, &win);
    MPI_Win_shared_query(win, 0, &size, &unit, &s);
    if (rank == 0) {
        pthread_mutexattr_t attributes;
        pthread_mutexattr_init(&attributes);
        pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
        pthread_mutex_init(&s->mutex, &attributes);
        s->turn = 0;
    }
    MPI_Win_fence(0, win);
    for (int taken = 0; taken < 20;) taken += take_turn(s, rank);
    MPI_Win_fence(0, win);
    if (rank == 0) printf("%d turns\n", s->turn);
    MPI_Win_free(&win);
    MPI_Finalize();
}
