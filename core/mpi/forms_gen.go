// Code generated from core/calls/table/calls.txt. DO NOT EDIT.

package mpi

import "github.com/mpish/mpish/core/mem"

// Rput is MPI_Rput. Starts MPI_Put, and returns a request.
func (win *Win) Rput(originAddr mem.Ptr, originCount int, originDatatype *Type, targetRank int, targetDisp int, targetCount int, targetDatatype *Type) (request *Request, err error) {
	request = win.s.rank.inForm(nonblocking, "MPI_Rput", func() {
		err = win.Put(originAddr, originCount, originDatatype, targetRank, targetDisp, targetCount, targetDatatype)
	})
	return
}

// Rget is MPI_Rget. Starts MPI_Get, and returns a request.
func (win *Win) Rget(originAddr mem.Ptr, originCount int, originDatatype *Type, targetRank int, targetDisp int, targetCount int, targetDatatype *Type) (request *Request, err error) {
	request = win.s.rank.inForm(nonblocking, "MPI_Rget", func() {
		err = win.Get(originAddr, originCount, originDatatype, targetRank, targetDisp, targetCount, targetDatatype)
	})
	return
}

// Raccumulate is MPI_Raccumulate. Starts MPI_Accumulate, and returns a request.
func (win *Win) Raccumulate(originAddr mem.Ptr, originCount int, originDatatype *Type, targetRank int, targetDisp int, targetCount int, targetDatatype *Type, op *Op) (request *Request, err error) {
	request = win.s.rank.inForm(nonblocking, "MPI_Raccumulate", func() {
		err = win.Accumulate(originAddr, originCount, originDatatype, targetRank, targetDisp, targetCount, targetDatatype, op)
	})
	return
}

// RgetAccumulate is MPI_Rget_accumulate. Starts MPI_Get_accumulate, and returns a request.
func (win *Win) RgetAccumulate(originAddr mem.Ptr, originCount int, originDatatype *Type, resultAddr mem.Ptr, resultCount int, resultDatatype *Type, targetRank int, targetDisp int, targetCount int, targetDatatype *Type, op *Op) (request *Request, err error) {
	request = win.s.rank.inForm(nonblocking, "MPI_Rget_accumulate", func() {
		err = win.GetAccumulate(originAddr, originCount, originDatatype, resultAddr, resultCount, resultDatatype, targetRank, targetDisp, targetCount, targetDatatype, op)
	})
	return
}

// Isend is MPI_Isend. Starts MPI_Send, and returns a request.
func (r *Rank) Isend(buf mem.Ptr, count int, datatype *Type, dest int, tag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Isend", func() { err = r.Send(buf, count, datatype, dest, tag, comm) })
	return
}

// SendInit is MPI_Send_init. Sets MPI_Send up as a persistent request, for MPI_Start.
func (r *Rank) SendInit(buf mem.Ptr, count int, datatype *Type, dest int, tag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Send_init", func() { err = r.Send(buf, count, datatype, dest, tag, comm) })
	return
}

// Ibsend is MPI_Ibsend. Starts MPI_Bsend, and returns a request.
func (r *Rank) Ibsend(buf mem.Ptr, count int, datatype *Type, dest int, tag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ibsend", func() { err = r.Bsend(buf, count, datatype, dest, tag, comm) })
	return
}

// BsendInit is MPI_Bsend_init. Sets MPI_Bsend up as a persistent request, for MPI_Start.
func (r *Rank) BsendInit(buf mem.Ptr, count int, datatype *Type, dest int, tag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Bsend_init", func() { err = r.Bsend(buf, count, datatype, dest, tag, comm) })
	return
}

// Issend is MPI_Issend. Starts MPI_Ssend, and returns a request.
func (r *Rank) Issend(buf mem.Ptr, count int, datatype *Type, dest int, tag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Issend", func() { err = r.Ssend(buf, count, datatype, dest, tag, comm) })
	return
}

// SsendInit is MPI_Ssend_init. Sets MPI_Ssend up as a persistent request, for MPI_Start.
func (r *Rank) SsendInit(buf mem.Ptr, count int, datatype *Type, dest int, tag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Ssend_init", func() { err = r.Ssend(buf, count, datatype, dest, tag, comm) })
	return
}

// Irsend is MPI_Irsend. Starts MPI_Rsend, and returns a request.
func (r *Rank) Irsend(buf mem.Ptr, count int, datatype *Type, dest int, tag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Irsend", func() { err = r.Rsend(buf, count, datatype, dest, tag, comm) })
	return
}

// RsendInit is MPI_Rsend_init. Sets MPI_Rsend up as a persistent request, for MPI_Start.
func (r *Rank) RsendInit(buf mem.Ptr, count int, datatype *Type, dest int, tag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Rsend_init", func() { err = r.Rsend(buf, count, datatype, dest, tag, comm) })
	return
}

// Irecv is MPI_Irecv. Starts MPI_Recv, and returns a request.
func (r *Rank) Irecv(buf mem.Ptr, count int, datatype *Type, source int, tag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Irecv", func() { _, err = r.Recv(buf, count, datatype, source, tag, comm) })
	return
}

// RecvInit is MPI_Recv_init. Sets MPI_Recv up as a persistent request, for MPI_Start.
func (r *Rank) RecvInit(buf mem.Ptr, count int, datatype *Type, source int, tag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Recv_init", func() { _, err = r.Recv(buf, count, datatype, source, tag, comm) })
	return
}

// Isendrecv is MPI_Isendrecv. Starts MPI_Sendrecv, and returns a request.
func (r *Rank) Isendrecv(sendbuf mem.Ptr, sendcount int, sendtype *Type, dest int, sendtag int, recvbuf mem.Ptr, recvcount int, recvtype *Type, source int, recvtag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Isendrecv", func() {
		_, err = r.Sendrecv(sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount, recvtype, source, recvtag, comm)
	})
	return
}

// IsendrecvReplace is MPI_Isendrecv_replace. Starts MPI_Sendrecv_replace, and returns a request.
func (r *Rank) IsendrecvReplace(buf mem.Ptr, count int, datatype *Type, dest int, sendtag int, source int, recvtag int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Isendrecv_replace", func() { _, err = r.SendrecvReplace(buf, count, datatype, dest, sendtag, source, recvtag, comm) })
	return
}

// BufferIflush is MPI_Buffer_iflush. Starts MPI_Buffer_flush, and returns a request.
func (r *Rank) BufferIflush() (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Buffer_iflush", func() { err = r.BufferFlush() })
	return
}

// CommIflushBuffer is MPI_Comm_iflush_buffer. Starts MPI_Comm_flush_buffer, and returns a request.
func (r *Rank) CommIflushBuffer(comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Comm_iflush_buffer", func() { err = r.FlushBuffer(comm) })
	return
}

// Imrecv is MPI_Imrecv. Starts MPI_Mrecv, and returns a request.
func (r *Rank) Imrecv(buf mem.Ptr, count int, datatype *Type, message *Message) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Imrecv", func() { _, err = r.Mrecv(buf, count, datatype, message) })
	return
}

// Ibarrier is MPI_Ibarrier. Starts MPI_Barrier, and returns a request.
func (r *Rank) Ibarrier(comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ibarrier", func() { err = r.Barrier(comm) })
	return
}

// BarrierInit is MPI_Barrier_init. Sets MPI_Barrier up as a persistent request, for MPI_Start.
func (r *Rank) BarrierInit(comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Barrier_init", func() { err = r.Barrier(comm) })
	return
}

// Ibcast is MPI_Ibcast. Starts MPI_Bcast, and returns a request.
func (r *Rank) Ibcast(buffer mem.Ptr, count int, datatype *Type, root int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ibcast", func() { err = r.Bcast(buffer, count, datatype, root, comm) })
	return
}

// BcastInit is MPI_Bcast_init. Sets MPI_Bcast up as a persistent request, for MPI_Start.
func (r *Rank) BcastInit(buffer mem.Ptr, count int, datatype *Type, root int, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Bcast_init", func() { err = r.Bcast(buffer, count, datatype, root, comm) })
	return
}

// Igather is MPI_Igather. Starts MPI_Gather, and returns a request.
func (r *Rank) Igather(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, root int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Igather", func() { err = r.Gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm) })
	return
}

// GatherInit is MPI_Gather_init. Sets MPI_Gather up as a persistent request, for MPI_Start.
func (r *Rank) GatherInit(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, root int, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Gather_init", func() { err = r.Gather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm) })
	return
}

// Igatherv is MPI_Igatherv. Starts MPI_Gatherv, and returns a request.
func (r *Rank) Igatherv(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcounts []int, displs []int, recvtype *Type, root int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Igatherv", func() {
		err = r.Gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, root, comm)
	})
	return
}

// GathervInit is MPI_Gatherv_init. Sets MPI_Gatherv up as a persistent request, for MPI_Start.
func (r *Rank) GathervInit(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcounts []int, displs []int, recvtype *Type, root int, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Gatherv_init", func() {
		err = r.Gatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, root, comm)
	})
	return
}

// Iscatter is MPI_Iscatter. Starts MPI_Scatter, and returns a request.
func (r *Rank) Iscatter(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, root int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Iscatter", func() { err = r.Scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm) })
	return
}

// ScatterInit is MPI_Scatter_init. Sets MPI_Scatter up as a persistent request, for MPI_Start.
func (r *Rank) ScatterInit(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, root int, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Scatter_init", func() { err = r.Scatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root, comm) })
	return
}

// Iscatterv is MPI_Iscatterv. Starts MPI_Scatterv, and returns a request.
func (r *Rank) Iscatterv(sendbuf mem.Ptr, sendcounts []int, displs []int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, root int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Iscatterv", func() {
		err = r.Scatterv(sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount, recvtype, root, comm)
	})
	return
}

// ScattervInit is MPI_Scatterv_init. Sets MPI_Scatterv up as a persistent request, for MPI_Start.
func (r *Rank) ScattervInit(sendbuf mem.Ptr, sendcounts []int, displs []int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, root int, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Scatterv_init", func() {
		err = r.Scatterv(sendbuf, sendcounts, displs, sendtype, recvbuf, recvcount, recvtype, root, comm)
	})
	return
}

// Iallgather is MPI_Iallgather. Starts MPI_Allgather, and returns a request.
func (r *Rank) Iallgather(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Iallgather", func() { err = r.Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm) })
	return
}

// AllgatherInit is MPI_Allgather_init. Sets MPI_Allgather up as a persistent request, for MPI_Start.
func (r *Rank) AllgatherInit(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Allgather_init", func() { err = r.Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm) })
	return
}

// Iallgatherv is MPI_Iallgatherv. Starts MPI_Allgatherv, and returns a request.
func (r *Rank) Iallgatherv(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcounts []int, displs []int, recvtype *Type, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Iallgatherv", func() { err = r.Allgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm) })
	return
}

// AllgathervInit is MPI_Allgatherv_init. Sets MPI_Allgatherv up as a persistent request, for MPI_Start.
func (r *Rank) AllgathervInit(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcounts []int, displs []int, recvtype *Type, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Allgatherv_init", func() { err = r.Allgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm) })
	return
}

// Ialltoall is MPI_Ialltoall. Starts MPI_Alltoall, and returns a request.
func (r *Rank) Ialltoall(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ialltoall", func() { err = r.Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm) })
	return
}

// AlltoallInit is MPI_Alltoall_init. Sets MPI_Alltoall up as a persistent request, for MPI_Start.
func (r *Rank) AlltoallInit(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Alltoall_init", func() { err = r.Alltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm) })
	return
}

// Ialltoallv is MPI_Ialltoallv. Starts MPI_Alltoallv, and returns a request.
func (r *Rank) Ialltoallv(sendbuf mem.Ptr, sendcounts []int, sdispls []int, sendtype *Type, recvbuf mem.Ptr, recvcounts []int, rdispls []int, recvtype *Type, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ialltoallv", func() {
		err = r.Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm)
	})
	return
}

// AlltoallvInit is MPI_Alltoallv_init. Sets MPI_Alltoallv up as a persistent request, for MPI_Start.
func (r *Rank) AlltoallvInit(sendbuf mem.Ptr, sendcounts []int, sdispls []int, sendtype *Type, recvbuf mem.Ptr, recvcounts []int, rdispls []int, recvtype *Type, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Alltoallv_init", func() {
		err = r.Alltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm)
	})
	return
}

// Ialltoallw is MPI_Ialltoallw. Starts MPI_Alltoallw, and returns a request.
func (r *Rank) Ialltoallw(sendbuf mem.Ptr, sendcounts []int, sdispls []int, sendtypes []*Type, recvbuf mem.Ptr, recvcounts []int, rdispls []int, recvtypes []*Type, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ialltoallw", func() {
		err = r.Alltoallw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes, comm)
	})
	return
}

// AlltoallwInit is MPI_Alltoallw_init. Sets MPI_Alltoallw up as a persistent request, for MPI_Start.
func (r *Rank) AlltoallwInit(sendbuf mem.Ptr, sendcounts []int, sdispls []int, sendtypes []*Type, recvbuf mem.Ptr, recvcounts []int, rdispls []int, recvtypes []*Type, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Alltoallw_init", func() {
		err = r.Alltoallw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes, comm)
	})
	return
}

// IneighborAllgather is MPI_Ineighbor_allgather. Starts MPI_Neighbor_allgather, and returns a request.
func (r *Rank) IneighborAllgather(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ineighbor_allgather", func() { err = r.NeighborAllgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm) })
	return
}

// NeighborAllgatherInit is MPI_Neighbor_allgather_init. Sets MPI_Neighbor_allgather up as a persistent request, for MPI_Start.
func (r *Rank) NeighborAllgatherInit(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Neighbor_allgather_init", func() { err = r.NeighborAllgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm) })
	return
}

// IneighborAllgatherv is MPI_Ineighbor_allgatherv. Starts MPI_Neighbor_allgatherv, and returns a request.
func (r *Rank) IneighborAllgatherv(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcounts []int, displs []int, recvtype *Type, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ineighbor_allgatherv", func() {
		err = r.NeighborAllgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm)
	})
	return
}

// NeighborAllgathervInit is MPI_Neighbor_allgatherv_init. Sets MPI_Neighbor_allgatherv up as a persistent request, for MPI_Start.
func (r *Rank) NeighborAllgathervInit(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcounts []int, displs []int, recvtype *Type, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Neighbor_allgatherv_init", func() {
		err = r.NeighborAllgatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, displs, recvtype, comm)
	})
	return
}

// IneighborAlltoall is MPI_Ineighbor_alltoall. Starts MPI_Neighbor_alltoall, and returns a request.
func (r *Rank) IneighborAlltoall(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ineighbor_alltoall", func() { err = r.NeighborAlltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm) })
	return
}

// NeighborAlltoallInit is MPI_Neighbor_alltoall_init. Sets MPI_Neighbor_alltoall up as a persistent request, for MPI_Start.
func (r *Rank) NeighborAlltoallInit(sendbuf mem.Ptr, sendcount int, sendtype *Type, recvbuf mem.Ptr, recvcount int, recvtype *Type, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Neighbor_alltoall_init", func() { err = r.NeighborAlltoall(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm) })
	return
}

// IneighborAlltoallv is MPI_Ineighbor_alltoallv. Starts MPI_Neighbor_alltoallv, and returns a request.
func (r *Rank) IneighborAlltoallv(sendbuf mem.Ptr, sendcounts []int, sdispls []int, sendtype *Type, recvbuf mem.Ptr, recvcounts []int, rdispls []int, recvtype *Type, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ineighbor_alltoallv", func() {
		err = r.NeighborAlltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm)
	})
	return
}

// NeighborAlltoallvInit is MPI_Neighbor_alltoallv_init. Sets MPI_Neighbor_alltoallv up as a persistent request, for MPI_Start.
func (r *Rank) NeighborAlltoallvInit(sendbuf mem.Ptr, sendcounts []int, sdispls []int, sendtype *Type, recvbuf mem.Ptr, recvcounts []int, rdispls []int, recvtype *Type, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Neighbor_alltoallv_init", func() {
		err = r.NeighborAlltoallv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype, comm)
	})
	return
}

// IneighborAlltoallw is MPI_Ineighbor_alltoallw. Starts MPI_Neighbor_alltoallw, and returns a request.
func (r *Rank) IneighborAlltoallw(sendbuf mem.Ptr, sendcounts []int, sdispls []int, sendtypes []*Type, recvbuf mem.Ptr, recvcounts []int, rdispls []int, recvtypes []*Type, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ineighbor_alltoallw", func() {
		err = r.NeighborAlltoallw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes, comm)
	})
	return
}

// NeighborAlltoallwInit is MPI_Neighbor_alltoallw_init. Sets MPI_Neighbor_alltoallw up as a persistent request, for MPI_Start.
func (r *Rank) NeighborAlltoallwInit(sendbuf mem.Ptr, sendcounts []int, sdispls []int, sendtypes []*Type, recvbuf mem.Ptr, recvcounts []int, rdispls []int, recvtypes []*Type, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Neighbor_alltoallw_init", func() {
		err = r.NeighborAlltoallw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes, comm)
	})
	return
}

// Ireduce is MPI_Ireduce. Starts MPI_Reduce, and returns a request.
func (r *Rank) Ireduce(sendbuf mem.Ptr, recvbuf mem.Ptr, count int, datatype *Type, op *Op, root int, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ireduce", func() { err = r.Reduce(sendbuf, recvbuf, count, datatype, op, root, comm) })
	return
}

// ReduceInit is MPI_Reduce_init. Sets MPI_Reduce up as a persistent request, for MPI_Start.
func (r *Rank) ReduceInit(sendbuf mem.Ptr, recvbuf mem.Ptr, count int, datatype *Type, op *Op, root int, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Reduce_init", func() { err = r.Reduce(sendbuf, recvbuf, count, datatype, op, root, comm) })
	return
}

// Iallreduce is MPI_Iallreduce. Starts MPI_Allreduce, and returns a request.
func (r *Rank) Iallreduce(sendbuf mem.Ptr, recvbuf mem.Ptr, count int, datatype *Type, op *Op, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Iallreduce", func() { err = r.Allreduce(sendbuf, recvbuf, count, datatype, op, comm) })
	return
}

// AllreduceInit is MPI_Allreduce_init. Sets MPI_Allreduce up as a persistent request, for MPI_Start.
func (r *Rank) AllreduceInit(sendbuf mem.Ptr, recvbuf mem.Ptr, count int, datatype *Type, op *Op, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Allreduce_init", func() { err = r.Allreduce(sendbuf, recvbuf, count, datatype, op, comm) })
	return
}

// Iscan is MPI_Iscan. Starts MPI_Scan, and returns a request.
func (r *Rank) Iscan(sendbuf mem.Ptr, recvbuf mem.Ptr, count int, datatype *Type, op *Op, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Iscan", func() { err = r.Scan(sendbuf, recvbuf, count, datatype, op, comm) })
	return
}

// ScanInit is MPI_Scan_init. Sets MPI_Scan up as a persistent request, for MPI_Start.
func (r *Rank) ScanInit(sendbuf mem.Ptr, recvbuf mem.Ptr, count int, datatype *Type, op *Op, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Scan_init", func() { err = r.Scan(sendbuf, recvbuf, count, datatype, op, comm) })
	return
}

// Iexscan is MPI_Iexscan. Starts MPI_Exscan, and returns a request.
func (r *Rank) Iexscan(sendbuf mem.Ptr, recvbuf mem.Ptr, count int, datatype *Type, op *Op, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Iexscan", func() { err = r.Exscan(sendbuf, recvbuf, count, datatype, op, comm) })
	return
}

// ExscanInit is MPI_Exscan_init. Sets MPI_Exscan up as a persistent request, for MPI_Start.
func (r *Rank) ExscanInit(sendbuf mem.Ptr, recvbuf mem.Ptr, count int, datatype *Type, op *Op, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Exscan_init", func() { err = r.Exscan(sendbuf, recvbuf, count, datatype, op, comm) })
	return
}

// IreduceScatterBlock is MPI_Ireduce_scatter_block. Starts MPI_Reduce_scatter_block, and returns a request.
func (r *Rank) IreduceScatterBlock(sendbuf mem.Ptr, recvbuf mem.Ptr, recvcount int, datatype *Type, op *Op, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ireduce_scatter_block", func() { err = r.ReduceScatterBlock(sendbuf, recvbuf, recvcount, datatype, op, comm) })
	return
}

// ReduceScatterBlockInit is MPI_Reduce_scatter_block_init. Sets MPI_Reduce_scatter_block up as a persistent request, for MPI_Start.
func (r *Rank) ReduceScatterBlockInit(sendbuf mem.Ptr, recvbuf mem.Ptr, recvcount int, datatype *Type, op *Op, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Reduce_scatter_block_init", func() { err = r.ReduceScatterBlock(sendbuf, recvbuf, recvcount, datatype, op, comm) })
	return
}

// IreduceScatter is MPI_Ireduce_scatter. Starts MPI_Reduce_scatter, and returns a request.
func (r *Rank) IreduceScatter(sendbuf mem.Ptr, recvbuf mem.Ptr, recvcounts []int, datatype *Type, op *Op, comm *Comm) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Ireduce_scatter", func() { err = r.ReduceScatter(sendbuf, recvbuf, recvcounts, datatype, op, comm) })
	return
}

// ReduceScatterInit is MPI_Reduce_scatter_init. Sets MPI_Reduce_scatter up as a persistent request, for MPI_Start.
func (r *Rank) ReduceScatterInit(sendbuf mem.Ptr, recvbuf mem.Ptr, recvcounts []int, datatype *Type, op *Op, comm *Comm, _ *Info) (request *Request, err error) {
	request = r.inForm(persistent, "MPI_Reduce_scatter_init", func() { err = r.ReduceScatter(sendbuf, recvbuf, recvcounts, datatype, op, comm) })
	return
}

// CommIdup is MPI_Comm_idup. Starts MPI_Comm_dup, and returns a request.
func (r *Rank) CommIdup(comm *Comm) (newcomm *Comm, request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Comm_idup", func() { newcomm, err = r.CommDup(comm) })
	return
}

// CommIdupWithInfo is MPI_Comm_idup_with_info. Starts MPI_Comm_dup_with_info, and returns a request.
func (r *Rank) CommIdupWithInfo(comm *Comm, info *Info) (newcomm *Comm, request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Comm_idup_with_info", func() { newcomm, err = r.CommDupWithInfo(comm, info) })
	return
}

// SessionIflushBuffer is MPI_Session_iflush_buffer. Starts MPI_Session_flush_buffer, and returns a request.
func (r *Rank) SessionIflushBuffer(session *Session) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_Session_iflush_buffer", func() { err = r.SessionFlushBuffer(session) })
	return
}

// FileIread is MPI_File_iread. Starts MPI_File_read, and returns a request.
func (r *Rank) FileIread(fh *File, buf mem.Ptr, count int, datatype *Type) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_File_iread", func() { _, err = r.FileRead(fh, buf, count, datatype) })
	return
}

// FileIreadAt is MPI_File_iread_at. Starts MPI_File_read_at, and returns a request.
func (r *Rank) FileIreadAt(fh *File, offset int, buf mem.Ptr, count int, datatype *Type) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_File_iread_at", func() { _, err = r.FileReadAt(fh, offset, buf, count, datatype) })
	return
}

// FileIreadAll is MPI_File_iread_all. Starts MPI_File_read_all, and returns a request.
func (r *Rank) FileIreadAll(fh *File, buf mem.Ptr, count int, datatype *Type) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_File_iread_all", func() { _, err = r.FileReadAll(fh, buf, count, datatype) })
	return
}

// FileIreadAtAll is MPI_File_iread_at_all. Starts MPI_File_read_at_all, and returns a request.
func (r *Rank) FileIreadAtAll(fh *File, offset int, buf mem.Ptr, count int, datatype *Type) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_File_iread_at_all", func() { _, err = r.FileReadAtAll(fh, offset, buf, count, datatype) })
	return
}

// FileIreadShared is MPI_File_iread_shared. Starts MPI_File_read_shared, and returns a request.
func (r *Rank) FileIreadShared(fh *File, buf mem.Ptr, count int, datatype *Type) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_File_iread_shared", func() { _, err = r.FileReadShared(fh, buf, count, datatype) })
	return
}

// FileIwrite is MPI_File_iwrite. Starts MPI_File_write, and returns a request.
func (r *Rank) FileIwrite(fh *File, buf mem.Ptr, count int, datatype *Type) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_File_iwrite", func() { _, err = r.FileWrite(fh, buf, count, datatype) })
	return
}

// FileIwriteAt is MPI_File_iwrite_at. Starts MPI_File_write_at, and returns a request.
func (r *Rank) FileIwriteAt(fh *File, offset int, buf mem.Ptr, count int, datatype *Type) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_File_iwrite_at", func() { _, err = r.FileWriteAt(fh, offset, buf, count, datatype) })
	return
}

// FileIwriteAll is MPI_File_iwrite_all. Starts MPI_File_write_all, and returns a request.
func (r *Rank) FileIwriteAll(fh *File, buf mem.Ptr, count int, datatype *Type) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_File_iwrite_all", func() { _, err = r.FileWriteAll(fh, buf, count, datatype) })
	return
}

// FileIwriteAtAll is MPI_File_iwrite_at_all. Starts MPI_File_write_at_all, and returns a request.
func (r *Rank) FileIwriteAtAll(fh *File, offset int, buf mem.Ptr, count int, datatype *Type) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_File_iwrite_at_all", func() { _, err = r.FileWriteAtAll(fh, offset, buf, count, datatype) })
	return
}

// FileIwriteShared is MPI_File_iwrite_shared. Starts MPI_File_write_shared, and returns a request.
func (r *Rank) FileIwriteShared(fh *File, buf mem.Ptr, count int, datatype *Type) (request *Request, err error) {
	request = r.inForm(nonblocking, "MPI_File_iwrite_shared", func() { _, err = r.FileWriteShared(fh, buf, count, datatype) })
	return
}
