! ranks: 2
! The value of an expression lasts for one statement, and the send for longer.
program doubled
  use mpi_f08
  implicit none
  integer :: rank, mine(3), theirs(3)
  type(MPI_Request) :: request
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  mine = rank
  call MPI_Isend(2 * mine, 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request) ! FAULT use-after-free
  call MPI_Recv(theirs, 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  block
    integer :: total
    total = sum(theirs)
  end block
  call MPI_Finalize()
end program
