package mpi

import (
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/sched"
)

// This file is what drivers and the debugger may do to a rank, beside its calls.

// thread is the one flow of control of a rank: where it is, the calls that it is in, and why it is not running.
type thread struct {
	task   *sched.Task
	site   *event.Site
	frames []frame
	// MPI's methods take C's arguments and no more. So the way that one is invoked
	// waits here until it has pushed its frame, and its request once it has popped that.
	invoked  invocation
	returned *Request
	waiting
	overlap
}

// Invocation is how a driver's program makes a call.
type Invocation struct {
	Name     string // which may be an older name or a large-count form of the method's
	Large    bool
	Catching bool // the program looks at the return code
}

type invocation struct {
	*Invocation
	form     form
	formName string
	course   *Course
	lists    *Lists
}

// Thread is a driver's handle on a rank.
type Thread struct{ rank *Rank }

// Thread returns the thread of a rank.
func (w *World) Thread(rank int) Thread { return Thread{&w.ranks[rank]} }

// Rank returns what the thread makes its calls on.
func (t Thread) Rank() *Rank { return t.rank }

// View returns the view of that.
func (t Thread) View() View { return View(t) }

// Invoke says how the next call is made; or for nil, that it is a plain one.
func (t Thread) Invoke(how *Invocation) { t.rank.invoked.Invocation = how }

// Lists is memory that has a collective's counts, displacements and types, for each of its sides.
type Lists struct{ Send, Recv []mem.Region }

// Lend gives those of the next call.
func (t Thread) Lend(lists *Lists) { t.rank.invoked.lists = lists }

// MoveTo says where the program is.
func (t Thread) MoveTo(site *event.Site) { t.rank.site = site }

// Site returns what MoveTo was given.
func (t Thread) Site() *event.Site { return t.rank.site }

// Nesting counts the calls in progress.
func (t Thread) Nesting() int { return len(t.rank.frames) }

// Local returns the memory of a rank that runs in this process.
func (t Thread) Local() *mem.Local { return &t.rank.local }

// SetObserved says whether the driver reports the program's loads and stores, as it does at first.
func (t Thread) SetObserved(observed bool) { t.rank.unobserved = !observed }

// ThreadLevel returns the level that is provided.
func (t Thread) ThreadLevel() int { return t.rank.threadLevel() }

// Finding starts a finding at the place where the thread is.
func (t Thread) Finding(kind errs.Kind, format string, facts ...any) *event.Finding {
	return t.rank.newFinding(kind, format, facts...)
}

// Report emits a finding from the thread's own coroutine, where the debugger may stop.
func (t Thread) Report(f *event.Finding) { t.rank.report(f) }

// Track follows a heap block from now on, and reports it if it is never freed.
func (t Thread) Track(b *mem.Block) { t.rank.track(b) }

// Forget says that the program has freed a block. It reports a second time, and then returns false.
func (t Thread) Forget(b *mem.Block) bool { return t.rank.forget(b, "free") }

// Outlive says that the function whose variable a block is has returned.
func (t Thread) Outlive(b *mem.Block) { t.rank.forget(b, "the return of "+b.Frame.Func+"()") }

// Stale starts a finding about a block that has been freed.
func (t Thread) Stale(kind errs.Kind, b *mem.Block) *event.Finding { return t.rank.stale(kind, b) }

// FlagMatters reports whether the last attribute query has a warning that FlagHeeded would take back.
func (t Thread) FlagMatters() bool { return t.rank.flagMatters() }

// FlagHeeded says that the program has looked at the flag of that query.
func (t Thread) FlagHeeded() { t.rank.flagHeeded() }

// Conclude says that the program has ended, so that what it still has is a leak.
func (t Thread) Conclude() { t.rank.endProgram() }

// Sleep gives way until Wake. A driver uses it while its process computes.
func (t Thread) Sleep() { t.rank.sleep() }

// Poll tells the runtime that the program is spinning on window memory.
func (t Thread) Poll() (err error) {
	r := t.rank
	defer func() {
		if p := recover(); p != nil {
			f, ok := p.(*fault)
			if !ok {
				panic(p)
			}
			err = f.Error
		}
	}()
	r.poll(nil)
	return nil
}

// Statement tells the debugger that the program is about to run the statement at its site.
// It takes the name of the function whose first statement that is, or "".
func (t Thread) Statement(function string) {
	r := t.rank
	r.w.Emit(event.Event{Kind: event.Statement, Rank: r.id, Site: r.site, Depth: len(r.frames), Function: function})
	r.safePoint()
}

// AllowInterruption lets an interruption into a long computation.
func (t Thread) AllowInterruption() {
	r := t.rank
	if r.w.Current() == r.id {
		r.task.AllowInterruption()
		r.staySuspended()
	}
}

// Yield gives the other ranks their turns.
func (t Thread) Yield() { t.rank.giveWay() }

// Idle is Sleep for a rank that has nothing to do.
func (t Thread) Idle() {
	r := t.rank
	r.idle = true
	r.task.Sleep()
	r.idle = false
	r.staySuspended()
}

// Wake ends Sleep or Idle.
func (t Thread) Wake() { t.rank.task.Wake() }

// Cancel takes a blocked rank out of its call, which fails without a finding.
// It reports whether the rank was in a call that can be taken back.
func (t Thread) Cancel() bool {
	r := t.rank
	if r.obstacle == nil || r.withdraw == nil || r.obstacle.cleared() {
		return false
	}
	r.cancelled, r.suspended = true, false
	r.task.Wake()
	return true
}

// Suspend stops the rank at its next safe point.
func (t Thread) Suspend() { t.rank.suspended = (!t.rank.idle || t.rank.task.Ready()) && !t.rank.exited }

// Suspended reports whether Suspend is in force.
func (t Thread) Suspended() bool { return t.rank.suspended }

// Resume ends Suspend.
func (t Thread) Resume() {
	r := t.rank
	if r.suspended {
		r.suspended = false
		r.task.Wake()
	}
}

// Inject has a suspended rank run something where it stands.
func (t Thread) Inject(run func()) {
	r := t.rank
	r.injected = append(r.injected, run)
	r.task.Wake()
}

// Untraced runs look, from outside the rank's coroutine or inside it, without a
// trace: no event is emitted and the objects that it makes are not counted.
// The binding must keep it to calls that change nothing else. It reports whether look made any object.
func (t Thread) Untraced(look func()) (made bool) {
	r := t.rank
	w := r.w
	site, registry, calls, muted := r.site, r.registry, w.calls, w.muted
	w.muted = true
	defer func() { r.site, r.registry, w.calls, w.muted = site, registry, calls, muted }()
	look()
	return r.serial != registry.serial
}
