! ranks: 2
program section_race
  use mpi_f08
  implicit none
  integer :: rank
  integer, asynchronous :: grid(3, 4)
  type(MPI_Request) :: request
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  grid = rank
  call MPI_Irecv(grid(1, :), 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request)
  grid(1, 2) = 7 ! FAULT buffer-overlap
  call MPI_Send(grid(2, :), 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD)
  call MPI_Wait(request, MPI_STATUS_IGNORE)
  call MPI_Finalize()
end program
