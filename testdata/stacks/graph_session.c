// ranks: 3
// A ring as a distributed graph, in a session, with a partitioned message along it.
#include <mpi.h>
#include <stdio.h>

int main(void) {
    MPI_Session session;
    MPI_Group group;
    MPI_Comm all, ring;
    int rank, heard, out[4], in[4];
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
    MPI_Comm_create_from_group(group, "ring", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &all);
    MPI_Group_free(&group);
    MPI_Comm_rank(all, &rank);
    int left = (rank + 2) % 3, right = (rank + 1) % 3;
    MPI_Dist_graph_create_adjacent(all, 1, &left, MPI_UNWEIGHTED, 1, &right, MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &ring);
    MPI_Neighbor_allgather(&rank, 1, MPI_INT, &heard, 1, MPI_INT, ring);
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Psend_init(out, 2, 2, MPI_INT, right, 0, ring, MPI_INFO_NULL, &requests[0]);
    MPI_Precv_init(in, 1, 4, MPI_INT, left, 0, ring, MPI_INFO_NULL, &requests[1]);
    MPI_Startall(2, requests);
    for (int part = 1; part >= 0; part--) {
        out[2 * part] = out[2 * part + 1] = 10 * rank + part;
        MPI_Pready(part, requests[0]);
    }
    MPI_Waitall(2, requests, statuses);
    printf("%d hears %d, and gets %d %d\n", rank, heard, in[0], in[3]);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Comm_free(&ring);
    MPI_Comm_free(&all);
    return MPI_Session_finalize(&session);
}
