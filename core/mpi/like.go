package mpi

import (
	"fmt"
	"strings"

	"github.com/mpish/mpish/core/attr"
	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// Library is one column of the table of choices on which libraries differ.
type Library struct {
	Flag, Name string
	Attrs      attr.Policy
	Types      datatype.Rules

	MisjudgesStructs  bool       // it pads none, which is a bug that mpish does not imitate
	DupPrefix         string     // before the name of a duplicated type; empty for no name
	LateCommDelete    bool       // delete callbacks wait for a freed communicator's requests
	DeleteUnset       errs.Class // what deleting an absent attribute gives
	TagUBEverywhere   bool       // not only on MPI_COMM_WORLD and its duplicates
	CreateGroupCopies bool
	// Whose delete callbacks MPI_Finalize runs, beyond MPI_COMM_SELF's.
	FinalizeWorld, FinalizeTypes, FinalizeWindows bool
}

// Libraries is the table. The first column is mpish's own.
var Libraries = []*Library{
	{Name: "mpish"},
	{
		Flag: "mpich", Name: "MPICH",
		Attrs: attr.Policy{
			CopyOrder: attr.NewestFirst, DupKeepsOrder: true, OverwriteInPlace: true, OnFailure: attr.Continue,
		},
		Types:          datatype.PadStructsOnly,
		LateCommDelete: true, TagUBEverywhere: true, FinalizeWorld: true, FinalizeTypes: true,
	},
	{
		Flag: "openmpi", Name: "Open MPI",
		Attrs:     attr.Policy{CopyOrder: attr.AsCreated},
		Types:     datatype.PadEachBlock,
		DupPrefix: "Dup ", DeleteUnset: errs.Other, CreateGroupCopies: true, FinalizeWindows: true,
	},
	{
		Flag: "simgrid", Name: "SimGrid",
		Attrs:            attr.Policy{CopyOrder: attr.NewestFirst, OverwriteInPlace: true, OnFailure: attr.Ignore},
		Types:            datatype.PadStructsOnly,
		MisjudgesStructs: true, DeleteUnset: errs.Arg, TagUBEverywhere: true, FinalizeWorld: true,
	},
}

// Like finds a column by its flag.
func Like(flag string) (*Library, error) {
	for _, l := range Libraries {
		if l.Flag == strings.ToLower(flag) {
			return l, nil
		}
	}
	return nil, fmt.Errorf("unknown library %q; expected mpich, openmpi or simgrid", flag)
}

// padding returns the rules for a new datatype. Programs that also run on real libraries
// count on a type to cover the padding of its parts, which the standard's formula does not.
func (w *World) padding() datatype.Rules {
	if w.Like.Types == datatype.Standard && w.Remote != nil {
		return datatype.KeepPadding
	}
	return w.Like.Types
}

// unportable makes a warning that says what each real library does.
func (r *Rank) unportable(does func(*Library) string, fix, format string, facts ...any) *event.Finding {
	f := r.newFinding(errs.Portability, format, facts...)
	for _, l := range Libraries[1:] {
		f.Related = append(f.Related, event.Mention{Role: l.Name, Text: does(l)})
	}
	f.Fix = fix
	return f
}
