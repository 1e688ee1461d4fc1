! ranks: 2
! A part of a work array holds integers.
      PROGRAM CARVED
      INCLUDE 'mpif.h'
      DOUBLE PRECISION WORK(100)
      CALL MPI_INIT(IERR)
      CALL SHARE(WORK(51))
      CALL MPI_FINALIZE(IERR)
      END

      SUBROUTINE SHARE(ITEMS)
      INCLUDE 'mpif.h'
      INTEGER ITEMS(*)
      DO I = 1, 12
         ITEMS(I) = I
         CALL MPI_BCAST(ITEMS(I), 1, MPI_INTEGER, 0, MPI_COMM_WORLD, IE)
      END DO
      END
