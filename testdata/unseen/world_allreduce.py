# ranks: 2
# mpi4py leaves an attribute of its own on the world, which is not the user's to delete.
from mpi4py import MPI

MPI.COMM_WORLD.allreduce(1)
