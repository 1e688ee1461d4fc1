# ranks: 2
from array import array
from mpi4py import MPI

part, total = array("i", [1]), array("i", [0])
request = MPI.COMM_WORLD.Iallreduce(part, total)  # FAULT buffer-overlap
part[0] = 2
request.Wait()
