! ranks: 2
! The caller's temporary outlives the routine that it is given to, but not the caller's statement.
program caller
  use mpi
  implicit none
  integer :: rank, got, request, ierr
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  call post(rank + 10) ! FAULT use-after-free
  call MPI_Recv(got, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  call MPI_Finalize(ierr)
contains
  subroutine post(item)
    integer :: item
    call MPI_Isend(item, 1, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request, ierr)
  end subroutine
end program
