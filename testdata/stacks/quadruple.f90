! ranks: 2
! Sums that neither a double nor a long double could hold.
program quadruple
  use mpi_f08
  implicit none
  real(16) :: x
  integer(16) :: k = 2_16**100
  integer :: rank
  type(MPI_Datatype) :: wide
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  x = merge(1.0_16, epsilon(x), rank == 0)
  call MPI_Type_create_f90_real(30, MPI_UNDEFINED, wide)
  call MPI_Allreduce(MPI_IN_PLACE, x, 1, wide, MPI_SUM, MPI_COMM_WORLD)
  call MPI_Allreduce(MPI_IN_PLACE, k, 1, MPI_INTEGER16, MPI_SUM, MPI_COMM_WORLD)
  if (rank == 0) print '(2L1)', x == 1 + epsilon(x), k == 2_16**101
  call MPI_Finalize()
end program
