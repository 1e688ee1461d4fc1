package mpi

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/attr"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/match"
)

// MPI's integer constants.
const (
	ProcNull  = -1
	AnySource = match.AnySource
	Root      = -3
	AnyTag    = match.AnyTag
	Undefined = -32766

	ThreadSingle     = 0
	ThreadFunneled   = 1
	ThreadSerialized = 2
	ThreadMultiple   = 3

	Version    = 4
	Subversion = 1
)

type phase uint8

const (
	fresh phase = iota
	active
	finalized
)

func (r *Rank) needInit() {
	switch {
	case r.phase == finalized:
		e := errs.New(errs.Other, errs.OutsideInit, "MPI has been finalized").
			WithFix("make this call before MPI_Finalize")
		finalized := event.Mention{Role: "finalized", Site: r.world.s.freed.site}
		if finalized.Site == nil {
			finalized.Text = "at the end of the program"
		}
		panic(&fault{Error: e, related: []event.Mention{finalized}, hard: true})
	case r.w.Remote != nil:
		panic(&fault{
			Error: errs.New(errs.Other, errs.OutsideInit, "MPI has not been initialized").
				WithFix("call MPI_Init first"), hard: true,
		})
	}
	r.phase = active
}

// Init starts MPI. Unless the world asks for it, the first call implies it.
func (r *Rank) Init() error {
	_, err := r.initThread("MPI_Init", ThreadSingle)
	return err
}

// InitThread starts MPI. A rank's calls are served one at a time, so at most ThreadSerialized is provided.
func (r *Rank) InitThread(required int) (provided int, err error) {
	return r.initThread("MPI_Init_thread", required)
}

func (r *Rank) initThread(call string, required int) (provided int, err error) {
	defer r.leave(&err)
	r.push(call)
	if r.phase != fresh {
		e := errs.New(errs.Other, errs.OutsideInit, "MPI has already been initialized").
			WithFix("call MPI_Init once, before any other MPI call")
		panic(&fault{Error: e, hard: true})
	}
	r.entered()
	if required < ThreadSingle || required > ThreadMultiple {
		fail(errs.Invalid(errs.Arg, "required", required, "one of the MPI_THREAD_ levels"))
	}
	r.phase = active
	if required != ThreadSingle {
		r.more().required = required
	}
	return min(required, ThreadSerialized), nil
}

// QueryThread returns the level that InitThread provided.
func (r *Rank) QueryThread() (provided int, err error) {
	defer r.leave(&err)
	r.enter("MPI_Query_thread", nil)
	return r.threadLevel(), nil
}

// Initialized reports whether MPI has been started.
func (r *Rank) Initialized() (bool, error) { return r.phase != fresh, nil }

// Finalized reports whether Finalize has returned.
func (r *Rank) Finalized() (bool, error) { return r.phase == finalized, nil }

// Finalize ends MPI. First it deletes the attributes of MPI_COMM_SELF, with MPI still usable.
func (r *Rank) Finalize() (err error) {
	defer r.leave(&err)
	again := r.finalizing
	r.finalizing = true
	defer func() { r.finalizing = again }()
	r.enter("MPI_Finalize", nil)
	if again {
		fail(errs.New(errs.Other, errs.OutsideInit, "MPI_Finalize is already running"))
	}
	if r.self != nil {
		must(r.clear(&r.self.s.Object, attr.Continue))
	}
	world := &r.CommWorld().s.Object
	r.finalizeAttrs(world, func(l *Library) bool { return l.FinalizeWorld })
	for _, w := range r.windows() {
		r.finalizeAttrs(&w.Object, func(l *Library) bool { return l.FinalizeWindows })
	}
	if r.extras != nil {
		for _, o := range r.order {
			r.finalizeAttrs(o, func(l *Library) bool { return l.FinalizeTypes })
		}
	}
	r.reportFreedReceive()
	r.joinCollective(&member{context: r.w.last, me: r.id}, &part{})
	r.reportUnreceived()
	if r.extras != nil {
		r.end(&r.attached.use)
	}
	r.phase, world.freed = finalized, &ending{site: r.top().Site}
	return nil
}

// finalizeAttrs deals with attributes whose callbacks only some libraries run at the end.
func (r *Rank) finalizeAttrs(o *Object, runs func(*Library) bool) {
	for _, e := range o.attrs.Entries() {
		if e.Key.deleteFn.Run == nil || e.Key.manager != nil || e.Key.deleteFn.OfBinding {
			continue
		}
		habit := func(l *Library) string {
			if runs(l) {
				return "runs it"
			}
			return "never runs it"
		}
		f := r.unportable(habit,
			"delete the attribute yourself, before MPI_Finalize or from a delete callback on MPI_COMM_SELF",
			"MPI_Finalize does not promise to run delete callback `%s` for keyval `%s` on %s",
			e.Key.deleteFn.Name, e.Key, o)
		f.Site, f.Call, f.Stack = e.Set, "MPI_"+prefixes[o.Sort]+"_set_attr", nil
		r.report(f)
	}
	if runs(r.w.Like) {
		must(r.clear(o, attr.Continue))
	}
}

// endProgram says that the program has ended, so that what it still has is a leak.
// Returning from the main function implies it.
func (r *Rank) endProgram() {
	if r.phase == finalized && !r.concluded {
		r.concluded = true
		r.emit(event.Event{Kind: event.Finalized})
		for _, thing := range (View{r}).Unfreed() {
			r.emit(event.Event{Kind: event.Unfreed, Thing: &thing})
		}
	}
}

// Abort ends the run.
func (r *Rank) Abort(comm *Comm, code int) (err error) {
	defer r.leave(&err)
	r.push("MPI_Abort")
	if comm.Ref().Live() {
		r.about(&comm.s.Object)
	}
	panic(&fault{
		Error: errs.New(errs.Success, errs.Crash, "the program gave up, with error code %d", code), hard: true,
	})
}

// Wtime reads the virtual clock, which gains a microsecond at each reading.
func (r *Rank) Wtime() (float64, error) {
	r.w.calls++
	return float64(r.w.calls) / 1e6, nil
}

// Wtick returns the clock's resolution.
func (r *Rank) Wtick() (float64, error) { return 1e-6, nil }

// GetVersion returns the version of the standard that mpish follows.
func (r *Rank) GetVersion() (version, subversion int, err error) { return Version, Subversion, nil }

// GetLibraryVersion describes this library.
func (r *Rank) GetLibraryVersion() (string, error) {
	return fmt.Sprintf("mpish, MPI %d.%d, with the choices of %s", Version, Subversion, r.w.Like.Name), nil
}

// GetProcessorName names the one node that all ranks share.
func (r *Rank) GetProcessorName() (string, error) { return "mpish", nil }

func (r *Rank) program() int {
	if r.w.Remote == nil {
		return 0
	}
	return r.w.Remote.Program(r.id)
}

// InfoCreateEnv returns a new info object that says how the program was started.
func (r *Rank) InfoCreateEnv() (h *Info, err error) {
	defer r.leave(&err)
	r.push("MPI_Info_create_env")
	return r.newInfo(InfoEnv.s.hints), nil
}

// GetHWResourceInfo names the resources that the rank is confined to.
func (r *Rank) GetHWResourceInfo() (h *Info, err error) {
	defer r.leave(&err)
	r.enter("MPI_Get_hw_resource_info", nil)
	return r.newInfo(hints{{"mpi_shared_memory", "true"}}), nil
}

// AbiGetInfo describes C's types (MPI 5.0, section 20.2).
func (r *Rank) AbiGetInfo() (h *Info, err error) {
	defer r.leave(&err)
	r.push("MPI_Abi_get_info")
	return r.newInfo(sizeHints("aint count offset")), nil
}

// AbiGetFortranInfo describes Fortran's (MPI 5.0, section 20.4.1).
func (r *Rank) AbiGetFortranInfo() (h *Info, err error) {
	defer r.leave(&err)
	r.push("MPI_Abi_get_fortran_info")
	all := sizeHints("logical integer real double_precision")
	for name := range strings.FieldsSeq(`logical1 logical2 logical4 logical8 logical16 integer1 integer2 integer4
		integer8 integer16 real2 real4 real8 real16 complex4 complex8 complex16 complex32 double_complex`) {
		supported := Named("MPI_"+strings.ToUpper(name)) != nil
		all = append(all, [2]string{"mpi_" + name + "_supported", strconv.FormatBool(supported)})
	}
	return r.newInfo(all), nil
}

func sizeHints(types string) (all hints) {
	for name := range strings.FieldsSeq(types) {
		size := Named("MPI_" + strings.ToUpper(name)).s.layout.Size
		all = append(all, [2]string{"mpi_" + name + "_size", strconv.Itoa(size)})
	}
	return all
}
