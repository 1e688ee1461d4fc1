! ranks: 2
! A common block is sent from its first member, as integers and as bytes.
      program whole
      include 'mpif.h'
      integer nx, ny, nz, rank, ierr
      real dx
      common /dims/ nx, ny, nz, dx
      call MPI_INIT(ierr)
      call MPI_COMM_RANK(MPI_COMM_WORLD, rank, ierr)
      nx = 1 + rank
      nz = 3 + rank
      call MPI_BCAST(nx, 3, MPI_INTEGER, 0, MPI_COMM_WORLD, ierr)
      dx = 5 + rank
      call MPI_BCAST(nx, 16, MPI_BYTE, 0, MPI_COMM_WORLD, ierr)
      print '(3I2)', nx, nz, int(dx)
      call MPI_FINALIZE(ierr)
      end
