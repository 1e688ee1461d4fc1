package record

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/replay"
	"github.com/mpish/mpish/core/storage"
)

// player gives one rank's trees to core/replay. It implements replay.Process.
//
// The runtime decides which callbacks run. One that it asks for and the library has not run does
// nothing. If the library has run another, its calls are made after the call that it was in.
type player struct {
	*decoder
	run      *run
	rank     int
	numbered bool
	known    []fate
	pending  []*cursor // innermost last
	calls    []*playing
	depth    int
	inCall   string // its last call, if that never returned
	refusal  string // why it cannot go on
	finished bool   // MPI has been
	release  *int   // the offset of the last unlock, once that has been needed
}

// cursor is the nodes that are left of a callback, or of what has to follow a call.
type cursor struct {
	nodes    []*node
	callback *node // nil unless the runtime waits for its end
}

// playing is a call in progress.
type playing struct {
	*node
	course mpi.Course
	next   int // the first child that may be unused
}

func (p *player) Begin(mpi.Thread) {}

func (p *player) Next(s *replay.Step, _ func(int) replay.Shape) {
	*s = replay.Step{Kind: replay.Reports, Acts: s.Acts[:0], Unobserved: true}
	if p.refusal != "" {
		s.Kind, s.End = replay.IsCut, replay.End{Fault: p.refusal, Limit: true}
		return
	}
	n := p.nextNode(s)
	if !p.numbered {
		s.Numbering, p.numbered = p.Numbering, true
	}
	switch {
	case n == nil:
	case n.act != nil:
		s.Acts = append(s.Acts, *n.act)
	case n.slot == nil:
		p.pending = append(p.pending, &cursor{nodes: n.children})
	case !n.finished && !n.left && p.file.Stop != 0: // it may well have returned
		p.end(s)
	case n.slot.call != nil:
		s.Kind = replay.Calls
		p.begin(n, &s.Call)
	case !isHarmless(n.slot.name):
		p.refusal = fmt.Sprintf("the replay ends at %s, at %s, which mpish does not implement", n.slot.name,
			n.slot.Site)
	}
}

// isHarmless reports whether a call that mpish lacks changes nothing that it knows of.
func isHarmless(name string) bool {
	return strings.HasSuffix(name, "_port") || strings.HasSuffix(name, "_name") || strings.Contains(name, "Query_") ||
		strings.Contains(name, "_query_") || strings.HasPrefix(name, "MPI_Abi_") || name == "MPIX_Info_set_hex"
}

// nextNode returns nil if it has made the step itself.
func (p *player) nextNode(s *replay.Step) *node {
	for len(p.pending) > 0 {
		c := p.pending[len(p.pending)-1]
		if len(c.nodes) > 0 {
			n := c.nodes[0]
			c.nodes = c.nodes[1:]
			return n
		}
		p.pending = p.pending[:len(p.pending)-1]
		switch {
		case c.callback == nil:
			continue
		case c.callback.left:
			s.Kind = replay.Jumps
		case c.callback.finished:
			s.Kind, s.Outcome = replay.Answers, c.callback.outcome
		default:
			p.end(s)
		}
		return nil
	}
	n := p.tree()
	if n == nil {
		p.end(s)
	}
	return n
}

// end makes the step that follows the last record.
func (p *player) end(s *replay.Step) {
	h, signal := p.file, signalNames[syscall.Signal(p.file.Code)]
	s.Kind, s.End.Limit = replay.IsCut, true
	switch {
	case p.err != nil:
		s.End.Fault = fmt.Sprintf("%s: %v", p.file.path, p.err)
	case h.Stop == AtLimit:
		s.End.Fault = "the recording ends here, at its --limit"
	case h.Stop == NoSpace:
		s.End.Fault = "the recording ends here, since the disk was full"
	case h.Stop != 0:
		s.End.Fault = "the recording ends here, since two threads made calls at once"
	case h.End == Exited && p.inCall == "":
		s.Kind, s.End = replay.Ends, replay.End{Status: int(h.Code)}
	case h.End == Signalled && signal != "" && p.inCall == "":
		s.Kind, s.End = replay.Ends, replay.End{Signal: signal}
	case h.End == Exited:
		s.End = replay.End{Fault: fmt.Sprintf("the process exited with status %d, inside %s", h.Code, p.inCall)}
	case h.End == Signalled && signal != "":
		s.End = replay.End{Fault: fmt.Sprintf("the process was killed (%s), inside %s", signal, p.inCall)}
	case p.finished:
		s.Kind, s.End = replay.Ends, replay.End{}
	default:
		s.End = replay.End{Fault: "the job was killed before its end"}
	}
}

// signalNames has those that a program brings on itself, by Linux's numbers.
var signalNames = map[syscall.Signal]string{
	4: "illegal instruction", 6: "aborted", 7: "bus error", 8: "floating point exception", 11: "segmentation fault",
}

func (p *player) begin(n *node, c *replay.Call) {
	if p.depth == len(p.calls) {
		p.calls = append(p.calls, &playing{})
	}
	now, s := p.calls[p.depth], n.slot
	p.depth++
	now.node, now.next = n, 0
	now.course = mpi.Course{Unfinished: !n.finished, Succeeded: n.finished && n.class == 0, Fates: now.course.Fates[:0]}
	if !n.finished && !n.left {
		p.inCall = s.name
	}
	*c = replay.Call{Call: s.call, Site: s.Site, Fortran: s.fortran, Args: n.args, Course: &now.course}
	c.Settled = n.settled
	for _, child := range n.children {
		if child.slot == nil && child.act == nil && child.kind <= replay.DeleteAttribute {
			c.Keyvals = append(c.Keyvals, child.handles[1])
		}
	}
	p.chart(n, &now.course)
}

// chart reads a call's choices from its results.
func (p *player) chart(n *node, c *mpi.Course) {
	s := n.slot
	if flag := n.result(s.flag); len(flag) == 1 {
		c.Missed = flag[0] == 0
	}
	if picks := n.result(s.picks); picks != nil {
		c.Picks = slices.Sorted(slices.Values(picks))
	}
	switch status := n.result(s.statuses); {
	case s.source >= 0 && len(status) == 2:
		c.Fates = append(c.Fates, mpi.Fate{Known: true, Source: status[0]})
	case p.file.Flags&HasFates == 0:
	case s.starts:
		for i := range n.args[s.given].List {
			c.Fates = append(c.Fates, p.fate(n.serial+i))
		}
	case s.made >= 0 && !s.persistent:
		c.Fates = append(c.Fates, p.fate(n.serial))
	}
	switch comm := n.result(len(n.args) - 1); {
	case s.locks && !p.unlocksLater():
		c.Unfinished = true
	case s.splits && len(comm) == 2 && comm[1] < 0:
		c.Color = new(mpi.Undefined)
	case s.splits && len(comm) == 2:
		c.Color = &comm[1]
	case s.orders && len(comm) == 2 && comm[1] != 0:
		p.refusal = "the library has reordered the ranks of this communicator, which a replay cannot follow"
	}
}

func (p *player) fate(serial int) mpi.Fate {
	if p.known == nil {
		p.known = append(p.folder.fatesOf(p.rank), fate{serial: 1 << 62})
	}
	return findFate(p.known, serial)
}

// unlocksLater reports whether the rank has got past an unlock after this point. A library may return from
// a lock at once, and wait for it there.
func (p *player) unlocksLater() bool {
	if p.file.End == Exited {
		return true
	}
	if p.release == nil {
		d := p.folder.newDecoder(p.rank, new(atomic.Int64))
		p.release = new(d.left())
		for n := d.tree(); n != nil; n = d.tree() {
			if n.slot != nil && n.finished && strings.HasPrefix(n.slot.name, "MPI_Win_unlock") {
				*p.release = d.left()
			}
		}
	}
	return *p.release < p.left()
}

func (p *player) Ask(q *replay.Request) {
	answer := &node{finished: true}
	if p.depth > 0 {
		answer = p.answer(p.calls[p.depth-1], q)
	}
	p.pending = append(p.pending, &cursor{answer.children, answer})
}

func (p *player) answer(now *playing, q *replay.Request) *node {
	if q.Kind == replay.Allocate || q.Kind == replay.Map {
		return &node{finished: true, outcome: replay.Outcome{Result: p.address(now, q)}}
	}
	for now.next < len(now.children) && now.children[now.next].used {
		now.next++
	}
	for _, n := range now.children[now.next:] {
		ofAttribute := q.Kind <= replay.DeleteAttribute
		if n.used || n.slot != nil || n.act != nil || n.kind != q.Kind ||
			ofAttribute && !q.Stands(n.handles[1], 1) {
			continue
		}
		n.used = true
		if ofAttribute {
			copy(q.Handles, n.handles[:])
		}
		return n
	}
	return &node{finished: true}
}

// address returns that of the memory which the library has allocated, or makes one up.
func (p *player) address(now *playing, q *replay.Request) int {
	const unused, spacing = 1 << 56, 1 << 40
	given := now.result(now.slot.memory)
	switch {
	case len(given) == 1 && given[0] > 0 && q.Kind == replay.Allocate:
		return given[0]
	case len(given) == 1 && given[0] > q.Args[len(q.Args)-1] && q.Kind == replay.Map:
		return given[0] - q.Args[len(q.Args)-1]
	case now.finished && now.class != 0:
		return 0
	}
	p.run.invented = p.run.invented%(1<<14) + 1
	return unused + p.run.invented*spacing
}

func (p *player) Store(r *replay.Results) {
	now := p.calls[p.depth-1]
	for i := range r.Values {
		v := &r.Values[i]
		if !now.slot.call.Params[v.Param].IsHandle {
			continue
		}
		copy(v.List, now.result(v.Param))
		v.Text = now.slot.Names[v.Param]
	}
}

func (p *player) Return(code int) {
	p.depth--
	now := p.calls[p.depth]
	call := now.slot.call
	p.finished = p.finished || call.Method == "Finalize"
	if code == 0 && now.class != 0 && !call.Pure {
		p.refusal = fmt.Sprintf("%s failed on the recorded library, with error class %d, which a replay cannot follow",
			call.Name, now.class)
	}
	var rest []*node
	for _, n := range now.children {
		if !n.used && (n.act != nil || !p.finished) {
			rest = append(rest, n)
		}
	}
	if rest != nil {
		p.pending = append(p.pending, &cursor{nodes: rest})
	}
}

func (p *player) Variable(addr int) (replay.Variable, bool) {
	if p.depth > 0 {
		for _, v := range slices.Backward(p.calls[p.depth-1].slot.Variables) {
			if v.Base <= addr && addr < v.Base+v.Size {
				return v, true
			}
		}
	}
	return replay.Variable{}, false
}

var errNoValues = errors.New("a recording has no values")

func (p *player) Resume()                                 {}
func (p *player) Read([]datatype.Run, []byte) error       { return nil }
func (p *player) Write([]datatype.Run, []byte) error      { return nil }
func (p *player) Peek(int, []byte) error                  { return errNoValues }
func (p *player) Watch(int, int, bool, int)               {}
func (p *player) Declared(_, _, _, _ int) mem.Declaration { return mem.Declaration{} }
func (p *player) Disk() storage.Disk                      { return disk{p} }
func (p *player) Expect(debug.Wish)                       {}
func (p *player) Now() (replay.Snapshot, error)           { return nil, errNoValues }
func (p *player) Freeze() (replay.Snapshot, func())       { return nil, nil }
