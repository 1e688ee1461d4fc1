! ranks: 2
! A nonblocking collective may read its counts until it completes. Only the root's matter to a gather.
program counts
  use mpi
  implicit none
  integer :: rank, request, ierr, mine(2), all(4), places(2)
  integer, allocatable :: ones(:)
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  mine = rank
  ones = [1, 1]
  places = [0, 2]
  call MPI_Igatherv(mine, 2, MPI_INTEGER, all, 2 * ones, places, MPI_INTEGER, 0, MPI_COMM_WORLD, request, ierr) ! FAULT
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  call MPI_Finalize(ierr)
end program
