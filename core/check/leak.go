package check

import (
	"fmt"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

var freeCalls = [event.Sorts]string{
	event.Comm: "MPI_Comm_free", event.Type: "MPI_Type_free", event.Win: "MPI_Win_free",
	event.Keyval: "the free_keyval call of its kind",
	event.Group:  "MPI_Group_free", event.Op: "MPI_Op_free", event.Info: "MPI_Info_free",
	event.Errhandler: "MPI_Errhandler_free",
	event.Request:    "a wait, a test or MPI_Request_free", event.Message: "MPI_Mrecv",
	event.File: "MPI_File_close", event.Session: "MPI_Session_finalize",
	event.Block: "free, from a delete callback if it is an attribute",
}

// leak makes a finding of what a rank still has when it ends.
func leak(rank int, t *event.Thing) *event.Finding {
	name, how := t.String(), freeCalls[t.Sort]
	if t.Name != "" || t.Label != "" {
		name = fmt.Sprintf("%s `%s`", t.Sort.Noun(), name)
	}
	if t.FromMPI {
		how = "MPI_Free_mem"
	}
	f := &event.Finding{
		Kind: errs.Leak, Message: fmt.Sprintf("%s from %s is never freed", name, t.Call),
		Mention: event.Mention{Ranks: event.Ranks{rank}, Site: t.Made, Call: t.Call}, Fix: "release it with " + how,
	}
	if t.Sort == event.Request {
		f.Message = fmt.Sprintf("%s from %s is never completed or freed", name, t.Call)
	}
	for _, holder := range t.Holders {
		if !holder.OwnHandle {
			f.Related = append(f.Related, event.Mention{Role: "held by", Text: holder.Text})
		}
	}
	return f
}
