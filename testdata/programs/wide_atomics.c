// ranks: 1
// Atomics of 16 bytes.
#include <mpi.h>
#include <stdio.h>
int main(void) {
  int rank;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  static __int128 wide;
  __int128 expected = 0, big = (__int128)3 << 64;
  __atomic_compare_exchange_n(&wide, &expected, big, 0, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
  __atomic_fetch_add(&wide, big, __ATOMIC_SEQ_CST);
  printf("%d\n", (int)(__atomic_load_n(&wide, __ATOMIC_SEQ_CST) >> 64));
  MPI_Finalize();
}
