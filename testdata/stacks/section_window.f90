! ranks: 2
! A window cannot have gaps.
program row
  use mpi_f08
  implicit none
  integer :: grid(4, 4)
  type(MPI_Win) :: win
  call MPI_Init()
  call MPI_Win_create(grid(2, :), 16_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, MPI_COMM_WORLD, win) ! FAULT invalid-argument
  call MPI_Win_free(win)
  call MPI_Finalize()
end program
