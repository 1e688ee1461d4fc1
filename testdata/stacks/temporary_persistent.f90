! ranks: 2
! A persistent request keeps the address of a row's copy.
program persistent
  use mpi
  implicit none
  integer :: grid(4, 4), rank, request, ierr
  call MPI_Init(ierr)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierr)
  grid = rank
  call MPI_Recv_init(grid(2, :), 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request, ierr)
  call MPI_Start(request, ierr) ! FAULT use-after-free
  call MPI_Send(grid, 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, ierr)
  call MPI_Wait(request, MPI_STATUS_IGNORE, ierr)
  call MPI_Request_free(request, ierr)
  call MPI_Finalize(ierr)
end program
