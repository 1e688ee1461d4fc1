! ranks: 1
program scalar_status
  include 'mpif.h'
  integer :: status, ierr, word
  call MPI_Init(ierr)
  call MPI_Recv(word, 1, MPI_INTEGER, MPI_PROC_NULL, 0, MPI_COMM_SELF, status, ierr) ! FAULT buffer-overflow
  call MPI_Finalize(ierr)
end program
