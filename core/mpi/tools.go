package mpi

import (
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file is the tool interface (MPI 4.1, section 15.3). mpish has no variables, categories or events.

// toolErrors has the handler of its errors, which always return.
var toolErrors = &Object{Object: event.Object{Sort: event.Session}, handler: ErrorsReturn.s}

func (r *Rank) enterTool() {
	r.push("MPI_T")
	r.top().subject = toolErrors
	if r.more().tools == 0 {
		fail(errs.New(errs.ToolNotInitialized, errs.OutsideInit, "the tool interface has not been started").
			WithFix("call MPI_T_init_thread first"))
	}
}

// ToolInit starts the interface. It may be started several times.
func (r *Rank) ToolInit(required int) (provided int, err error) {
	r.more().tools++
	return max(ThreadSingle, min(required, ThreadSerialized)), nil
}

// ToolFinalize undoes one ToolInit.
func (r *Rank) ToolFinalize() (err error) {
	defer r.leave(&err)
	r.enterTool()
	r.tools--
	return nil
}

// ToolCount counts the things of any sort.
func (r *Rank) ToolCount() (n int, err error) {
	defer r.leave(&err)
	r.enterTool()
	return 0, nil
}

// ToolSession returns a session for performance variables. As it can have none, all are alike.
func (r *Rank) ToolSession() (session int, err error) {
	defer r.leave(&err)
	r.enterTool()
	return 1, nil
}

// ToolSessionFree returns the null session.
func (r *Rank) ToolSessionFree(session int) (null int, err error) {
	defer r.leave(&err)
	r.enterTool()
	needToolSession(session)
	return 0, nil
}

func needToolSession(session int) {
	if session != 1 {
		fail(errs.Invalid(errs.ToolSession, "session", session, "one from MPI_T_pvar_session_create"))
	}
}

// ToolAll starts, stops or resets all of a session's variables.
func (r *Rank) ToolAll(session, handle int) (err error) {
	const allHandles, allHandlesOfStandardABI = -1, 1
	defer r.leave(&err)
	r.enterTool()
	needToolSession(session)
	if handle != allHandles && handle != allHandlesOfStandardABI {
		fail(errs.Invalid(errs.ToolHandle, "handle", handle, "MPI_T_PVAR_ALL_HANDLES, since mpish has no variables"))
	}
	return nil
}

// ToolLacks is every call that asks about one thing.
func (r *Rank) ToolLacks(class errs.Class) (err error) {
	defer r.leave(&err)
	r.enterTool()
	fail(errs.New(class, errs.InvalidArgument, "mpish has no variables, categories or events"))
	return nil
}
