package native

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/native/libmpi"
)

// This file turns return addresses and Python's frames into sites.

// position is a whole stack.
type position struct {
	site        *event.Site  // the frame that it leads with
	activations []activation // innermost first
	fromPython  bool         // it is a call that mpi4py makes
	pythonDepth int          // so many of Python's frames are on it, shown or not
}

// activation is one call of a function.
type activation struct {
	*event.Site
	pc      int  // the return address, or 0 in Python
	inlined bool // into the next
}

// stackKey says what a position was made from.
type stackKey struct {
	pc, machine, python int // the first address, and the numbers of the two stacks
	outer               *position
}

// stacks is what a process has said of its own.
type stacks struct {
	addresses map[int][]int // by the stack's number
	positions map[stackKey]*position
	records   map[stackKey]*event.Site
}

func newStacks() stacks {
	return stacks{map[int][]int{}, map[stackKey]*position{}, map[stackKey]*event.Site{}}
}

func (s *stacks) addressesOf(number, pc int) []int {
	if known := s.addresses[number]; known != nil {
		return known
	}
	return []int{pc}
}

func (p *process) inLibrary(pc int) bool {
	return strings.HasPrefix(filepath.Base(p.Path(pc)), "libmpish")
}

// inInterpreter reports whether some code is Python itself.
func (p *process) inInterpreter(pc int) bool {
	name := filepath.Base(p.Path(pc))
	return strings.HasPrefix(strings.TrimPrefix(name, "lib"), "python")
}

// inBinding reports whether some code is mpi4py's, whose own functions mean nothing to its users.
func (p *process) inBinding(pc int) bool { return strings.Contains(p.Path(pc), "/mpi4py/") }

// machineFrames goes out as far as main, the library or Python, and returns the addresses that are left.
func (p *process) machineFrames(pcs []int) (found []activation, rest []int) {
	for i, pc := range pcs {
		if p.inLibrary(pc) || p.inInterpreter(pc) {
			return found, pcs[i:]
		}
		if p.inBinding(pc) {
			continue
		}
		if name := filepath.Base(p.Path(pc)); len(found) > 0 && strings.HasPrefix(name, "libc.so") && len(pcs)-i <= 4 {
			break // it has started the program or the thread
		}
		sites := p.Sites(pc)
		for level, site := range sites {
			if !strings.HasPrefix(site.Func, "__pyx_") && !strings.HasPrefix(site.Func, "__Pyx") {
				found = append(found, activation{site, pc, level < len(sites)-1})
			}
		}
		if sites[len(sites)-1].Main {
			break
		}
	}
	return found, nil
}

// link gives some activations their callers. The last is a callback if there is an outer one.
func (p *process) link(inner, outer []activation, test string) []activation {
	all := slices.Concat(inner, outer)
	for i := range slices.Backward(inner) {
		site := *all[i].Site
		site.Callback, site.Test = i == len(inner)-1 && len(outer) > 0, test
		if i+1 < len(all) {
			site.Caller = all[i+1].Site
		}
		all[i].Site = p.job.files.Intern(site)
	}
	return all
}

// lead returns the site of a stack: the user's own innermost frame, or the best there is.
func (p *process) lead(all []activation) *event.Site {
	i := slices.IndexFunc(all, activation.IsOwn)
	if i < 0 {
		i = slices.IndexFunc(all, func(a activation) bool { return a.Module == filepath.Base(p.program.path) })
	}
	if i <= 0 {
		return all[0].Site
	}
	site := *all[i].Site
	site.Inner = all[0].Site
	return p.job.files.Intern(site)
}

// recordSite returns the site of a load, a store or a block. Its stack may be from any time.
func (p *process) recordSite(r *libmpi.Record) *event.Site {
	key := stackKey{pc: r.PC, machine: r.Stack}
	if p.records[key] != nil {
		return p.records[key]
	}
	p.records[key] = p.siteOf(p.addressesOf(r.Stack, r.PC))
	return p.records[key]
}

func (p *process) siteOf(pcs []int) *event.Site {
	if all := p.wholeStack(pcs); len(all) > 0 {
		return p.lead(all)
	}
	return p.bareSite(pcs[0])
}

// bareSite stands for a stack that has no frame to show.
func (p *process) bareSite(pc int) *event.Site {
	if p.inInterpreter(pc) || p.inBinding(pc) {
		return p.job.files.Intern(event.Site{File: "Python", Origin: event.Library})
	}
	return p.Site(pc)
}

func (p *process) wholeStack(pcs []int) []activation {
	inner, rest := p.machineFrames(pcs)
	if len(rest) == 0 || !p.inLibrary(rest[0]) {
		return p.link(inner, nil, "")
	}
	for len(rest) > 0 && p.inLibrary(rest[0]) {
		rest = rest[1:]
	}
	if recorded := slices.IndexFunc(rest, p.inLibrary); p.inquire != nil && recorded >= 0 {
		rest = rest[recorded:] // past the real library's frames
		for len(rest) > 0 && p.inLibrary(rest[0]) {
			rest = rest[1:]
		}
	}
	return p.link(inner, p.wholeStack(rest), "")
}

// locate returns the position of a call or a line, inside the calls that are in progress.
func (p *process) locate(pcs []int, python *pythonStack) *position {
	inner, _ := p.machineFrames(pcs)
	outer := &position{}
	if len(p.frames) > 0 {
		outer = p.innermost().position
	}
	fresh := python.frames[:max(0, len(python.frames)-outer.pythonDepth)]
	for _, site := range fresh {
		if !strings.HasPrefix(site.File, "<frozen ") {
			inner = append(inner, activation{Site: site})
		}
	}
	switch {
	case len(inner) > 0:
	case len(p.frames) > 0 && p.innermost().callback != 0: // that has ended in a jump to the call
		inner = []activation{{Site: p.bareSite(p.innermost().callback + 1)}}
	case len(pcs) > 0:
		inner = []activation{{Site: p.bareSite(pcs[0])}}
	default:
		inner = []activation{{Site: p.job.files.Intern(event.Site{File: "an unknown place", Origin: event.Library})}}
	}
	all := p.link(inner, outer.activations, python.test)
	return &position{p.lead(all), all, len(pcs) > 0 && p.inBinding(pcs[0]), max(outer.pythonDepth, len(python.frames))}
}

// locateCall is locate for a stack that the library has numbered.
func (p *process) locateCall(m *libmpi.Message, python *pythonStack) *position {
	key := stackKey{pc: m.Caller.PC, machine: m.Stack, python: python.number}
	if len(p.frames) > 0 {
		key.outer = p.innermost().position
	}
	if p.positions[key] == nil {
		p.positions[key] = p.locate(p.addressesOf(m.Stack, m.Caller.PC), python)
	}
	return p.positions[key]
}
