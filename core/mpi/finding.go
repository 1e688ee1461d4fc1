package mpi

import (
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file says where a rank is, for findings and events.

// newFinding starts a finding at the place where the rank is.
func (r *Rank) newFinding(kind errs.Kind, format string, facts ...any) *event.Finding {
	f := &event.Finding{Kind: kind, Message: fmt.Sprintf(format, facts...), Mention: r.here(""), Stack: r.stack()}
	if call := r.calling(); call != nil && call.subject != nil {
		f.Subject = &call.subject.Object
	}
	for _, frame := range r.frames {
		if e := frame.entry; e != nil && e.Shared != nil && !kind.Warns() {
			f.Related = append(f.Related, *e.Shared)
		}
	}
	return f
}

// report emits a finding from the rank's own coroutine, where the debugger may stop.
func (r *Rank) report(f *event.Finding) {
	r.w.Report(f)
	r.safePoint()
}

// calling returns the call that the rank is in, unless it is in the program's own code.
func (r *Rank) calling() *frame {
	if len(r.frames) == 0 || r.top().Role != "" {
		return nil
	}
	return r.top()
}

// here mentions the place where the rank is.
func (r *Rank) here(role string) event.Mention {
	site, call := r.place()
	return event.Mention{Role: role, Ranks: r.w.everyone.sides[0].ranks[r.id : r.id+1 : r.id+1], Site: site, Call: call}
}

func (r *Rank) place() (site *event.Site, call string) {
	if f := r.calling(); f != nil {
		return f.Site, f.Call
	}
	return r.site, ""
}

// stack lists the calls in progress, outermost first.
func (r *Rank) stack() []event.Frame {
	stack := make([]event.Frame, len(r.frames))
	for i := range stack {
		stack[i] = r.frames[i].Frame
	}
	return stack
}

var goSites sync.Map // by program counter; nil inside this package

// goSite finds the caller of the Go API.
func goSite() *event.Site {
	var pcs [8]uintptr
	for _, pc := range pcs[:runtime.Callers(4, pcs[:])] {
		known, ok := goSites.Load(pc)
		if !ok {
			var site *event.Site
			at, _ := runtime.CallersFrames([]uintptr{pc}).Next()
			if !strings.Contains(at.Function, "/core/mpi.") {
				site = &event.Site{File: at.File, Line: at.Line, Func: at.Function}
			}
			known, _ = goSites.LoadOrStore(pc, site)
		}
		if site, _ := known.(*event.Site); site != nil {
			return site
		}
	}
	return nil
}
