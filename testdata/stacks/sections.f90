! ranks: 2
! mpi_f08 passes array sections as they are, also to nonblocking calls.
program sections
  use mpi_f08
  implicit none
  integer :: rank, i
  integer, asynchronous :: grid(3, 4)
  type(MPI_Request) :: requests(2)
  type(MPI_Status) :: status
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  grid = reshape([(100 * rank + i, i = 1, 12)], shape(grid))
  call MPI_Irecv(grid(1, :), 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(1))
  call MPI_Isend(grid(3, 4:1:-1), 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(2))
  grid(2, :) = 0
  call MPI_Wait(requests(1), status)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
  call MPI_Allreduce(MPI_IN_PLACE, grid(3, 1:3:2), 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  print '(13i4)', status%MPI_SOURCE, grid
  call MPI_Finalize()
end program
