// Package mpi is MPI as a typed Go API, for a whole world in one process.
//
// A World runs one function on every Rank. The methods of Rank, and of Win for
// one-sided communication, are MPI's calls: C's arguments in C's order, with the
// OUT arguments returned. A nil handle is the null handle. Scripts and C
// programs reach these same methods, so every rule of MPI is here and only here.
// A driver works a rank through its Thread, and the debugger reads it through its View.
//
// Inside a call a broken rule panics with a fault, which the call's deferred
// leave turns into a finding, a run of the error handler and an *errs.Error.
// Whatever else happens goes to the world's sinks as events.
//
// # The files
//
// MPI's calls, by chapter:
//
//	env          start, end and clock              threadlevel  thread levels, and a program's own locks
//	p2p          sends, receives and probes        match        messages on their way to receives
//	request      waits and tests                   cancel       MPI_Cancel
//	status       counts                            operation    blocking, nonblocking and persistent forms
//	datatype     constructors and queries          pack         packing
//	collective   the calls and their operands      exchange     the data that those move
//	op           reductions' operations            context      how ranks' collectives are matched
//	comm, intercomm, cart, group                   info, hints  info objects, and what their keys mean
//	keyval       attributes                        callback     copy and delete callbacks
//	managed      keyvals that own their values     errhandler   error handlers
//	window       making and freeing windows        heap         MPI_Alloc_mem, and heap blocks
//	active       fences, post and start            passive      locks and flushes
//	transfer     put, get and accumulate           complete     when those take effect
//
// What every call uses:
//
//	rank         entering, failing and leaving     finding      where a rank is
//	object       references and freeing            handles      the types of handle
//	buffer       checks of buffer, count and type  access       who uses which memory
//	wait         blocking and polling              obstacle     what a rank waits for
//	choice       what MPI leaves open              like         where libraries differ
//	emit         events                            declared     a datatype against its buffer's type
//	sample       stores that are not seen          packed       MPI_Unpack against MPI_Pack
//
// The world around the calls:
//
//	world        its parts                         run          its loop
//	deadlock     when no rank can move             touch        a program's own loads and stores
//	thread       for drivers                       view, viewwindow  for the debugger
package mpi
