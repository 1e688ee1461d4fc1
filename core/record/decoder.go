package record

import (
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/mpish/mpish/core/calls"
	"github.com/mpish/mpish/core/calls/table"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/replay"
)

// This file makes a tree of each call, since a replay must know how one has ended before it begins.

// node is a call, a callback or an act.
type node struct {
	slot     *slot // of a call
	act      *replay.Act
	children []*node
	finished bool
	left     bool // by an exception or a jump
	used     bool // by the replay

	args    []replay.Value
	results [][]int // by the places of the parameters
	class   int     // of a call's error
	serial  int     // of the first operation that it starts
	settled []int

	kind    replay.RequestKind // of a callback
	handles [2]int
	outcome replay.Outcome
}

// slot is the calls of one function from one place.
type slot struct {
	Facts
	roles
	call    *calls.Call // nil if mpish lacks it
	name    string
	fortran bool
}

// dialect is the constants of a library.
type dialect struct {
	*replay.Numbering
	like                   *mpi.Library
	anySource, requestSize int
}

// decoder reads one rank's file.
type decoder struct {
	*scanner
	introduced
	requests
	*dialect
	folder *Folder
	slots  []*slot
	err    error

	// A tree has its room here, until the next is read.
	nodes  []*node
	taken  int
	words  []int
	values []replay.Value
	lists  [][]int
}

func (f *Folder) newDecoder(rank int, done *atomic.Int64) *decoder {
	const allBuffers = 1 << 25
	room := max(1<<10, min(1<<16, allBuffers/len(f.files)))
	return &decoder{scanner: newScanner(&f.files[rank], room, done), folder: f, dialect: f.dialect("")}
}

func (f *Folder) dialect(text string) *dialect {
	if known := f.dialects[text]; known != nil {
		return known
	}
	values := map[string]int{}
	for word := range strings.FieldsSeq(text) {
		name, number, _ := strings.Cut(word, "=")
		values[name], _ = strconv.Atoi(number) // what is none counts as 0
	}
	d := &dialect{replay.NewNumbering(values), mpi.Libraries[0], values["MPI_ANY_SOURCE"], values[RequestSize]}
	for _, l := range mpi.Libraries {
		if values[LibraryName+l.Flag] != 0 {
			d.like = l
		}
	}
	f.dialects[text] = d
	return d
}

func (d *decoder) slotAt(number int) *slot {
	if number < FirstSlot || number-FirstSlot >= 2*len(d.slots) {
		damaged("a call is not defined")
	}
	return d.slots[(number-FirstSlot)/2]
}

func (d *decoder) text(r record) {
	switch r.slot {
	case Constants:
		d.dialect = d.folder.dialect(string(r.text))
	case Definition:
		s := &slot{Facts: Facts{Site: d.folder.unknownSite()}}
		s.name, s.fortran = strings.CutSuffix(string(r.text), FortranMark)
		s.call = calls.Find(s.name)
		if s.call != nil {
			s.roles = rolesOf(s.call)
		}
		d.slots = append(d.slots, s)
	case Annotation:
		d.annotate(r.text)
	}
}

func (d *decoder) newNode() *node {
	if d.taken == len(d.nodes) {
		d.nodes = append(d.nodes, &node{})
	}
	n := d.nodes[d.taken]
	*n = node{children: n.children[:0]}
	d.taken++
	return n
}

// tree returns the next, or nil at the end of the file or at an error.
func (d *decoder) tree() (root *node) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case unreadable:
			root, d.err = nil, p.error
		default:
			panic(p)
		}
	}()
	d.taken, d.words, d.values, d.lists = 0, d.words[:0], d.values[:0], d.lists[:0]
	open := make([]*node, 0, 8)
	for d.err == nil && d.left() > 0 && (root == nil || len(open) > 0) {
		r := d.next()
		switch {
		case r.isText:
			d.text(r)
		case r.slot == CallbackEnds, r.slot == Abandoned, r.slot >= FirstSlot && r.slot%2 == 1:
			if len(open) == 0 {
				damaged("something ends that has not begun")
			}
			d.end(open[len(open)-1], r)
			open = open[:len(open)-1]
		default:
			n := d.begin(r)
			if root == nil {
				root = n
			} else {
				open[len(open)-1].children = append(open[len(open)-1].children, n)
			}
			if n.act == nil {
				open = append(open, n)
			}
		}
		if len(open) > 2*mpi.MaxNesting+2 {
			damaged("its calls nest too deeply")
		}
	}
	return root
}

func atLeast(words []int, n int) []int {
	if len(words) < n {
		damaged("a record is too short")
	}
	return words
}

func (d *decoder) begin(r record) *node {
	n := d.newNode()
	switch r.slot {
	case Act:
		n.act = d.actOf(r.words)
	case CallbackBegins:
		w := atLeast(r.words, 3)
		n.kind, n.handles = replay.RequestKind(w[0]), [2]int{w[1], w[2]}
	default:
		n.slot = d.slotAt(r.slot)
		if n.slot.call != nil {
			d.arguments(n, d.keep(r.words))
			d.issue(n)
		}
	}
	return n
}

func (d *decoder) actOf(words []int) *replay.Act {
	const fields, largest = 9, 1 << 47
	w := atLeast(words, fields)
	a := &replay.Act{
		Kind: replay.ActKind(w[0]), Site: d.slotAt(w[1]).Site, Addr: w[2], Size: w[3], Count: w[4], Stride: w[5],
		Before: uint64(w[6]), Value: uint64(w[7]), Looped: w[8] != 0,
	}
	for _, word := range w[fields:] {
		a.Mask = append(a.Mask, uint64(word))
	}
	if a.Kind >= replay.ActKinds || min(a.Addr, a.Size, a.Count) < 0 || max(a.Size, a.Stride, -a.Stride) > largest ||
		a.Count > 1<<32 {
		damaged("an act makes no sense")
	}
	return a
}

func (d *decoder) keep(words []int) []int {
	d.words = append(d.words, words...)
	return slices.Clip(d.words[len(d.words)-len(words):])
}

// list splits off one that starts with its length. It is nil if that is not positive.
func list(words []int) (items, rest []int) {
	n := max(0, atLeast(words, 1)[0])
	if n > len(words)-1 {
		damaged("a list is longer than its record")
	}
	if n == 0 {
		return nil, words[1:]
	}
	return words[1 : 1+n : 1+n], words[1+n:]
}

var duplicates = &replay.Routine{Duplicates: true}

func (d *decoder) arguments(n *node, words []int) {
	params := n.slot.call.Params
	for i := range params {
		p := &params[i]
		v := replay.Value{Word: atLeast(words, 2)[0], Unreadable: words[1] < 0}
		v.List, words = list(words[1:])
		switch {
		case p.IsFunction && v.Word == DupFunction:
			v.Routine = duplicates
		case p.IsFunction && v.Word != NoFunction:
			v.Routine = n.slot.Routines[i]
			if v.Routine == nil {
				v.Routine = d.folder.routine(replayRoutine{})
			}
		case p.Array:
		case p.Go == "string":
			v.Text, v.List = textOf(v.List), nil
		case p.Go == "Status":
			v.Unreadable = p.Passed() && len(v.List) != replay.StatusFields
		case p.Direction == table.InOut:
			v.Unreadable = len(v.List) != 1
		case len(v.List)%2 == 0: // an array section has a size, and then pairs
			v.List = nil
		}
		d.values = append(d.values, v)
	}
	n.args = slices.Clip(d.values[len(d.values)-len(params):])
}

func textOf(bytes []int) string {
	text := make([]byte, len(bytes))
	for i, b := range bytes {
		text[i] = byte(b)
	}
	return string(text)
}

func (d *decoder) end(n *node, r record) {
	switch {
	case r.slot == Abandoned:
		n.left = true
	case r.slot == CallbackEnds && n.slot == nil:
		w := atLeast(r.words, 4)
		n.finished, n.outcome = true, replay.Outcome{Result: w[0], Value: w[1], Keep: w[2] != 0, Integer: w[3] != 0}
	case r.slot == CallbackEnds || d.slotAt(r.slot) != n.slot:
		damaged("something ends that has not begun")
	default:
		words := d.keep(atLeast(r.words, 1))
		n.finished, n.class, words = true, words[0], words[1:]
		for range n.args {
			var items []int
			items, words = list(words)
			d.lists = append(d.lists, items)
		}
		n.results = slices.Clip(d.lists[len(d.lists)-len(n.args):])
		if n.slot.call != nil {
			d.complete(n)
		}
	}
}

// result returns what a call has given for a parameter, whose place may be -1.
func (n *node) result(place int) []int {
	if place < 0 || place >= len(n.results) {
		return nil
	}
	return n.results[place]
}

// roles has the places of the parameters that say how a call has gone, or -1.
type roles struct {
	given, made, source, statuses, flag, picks, memory int
	starts, cancels, persistent, locks, splits, orders bool
}

func rolesOf(c *calls.Call) roles {
	find := func(is func(*table.Param) bool) int {
		return slices.IndexFunc(c.Params, func(p table.Param) bool { return is(&p) })
	}
	isRequest := func(p *table.Param) bool { return p.IsHandle && p.Sort == event.Request }
	r := roles{
		given:    find(func(p *table.Param) bool { return isRequest(p) && p.Passed() }),
		made:     find(func(p *table.Param) bool { return isRequest(p) && !p.Passed() }),
		statuses: find(func(p *table.Param) bool { return p.KindName == "status" && !p.Passed() }),
		memory:   find(func(p *table.Param) bool { return p.KindName == "buf" && !p.Passed() }),
		source:   find(func(p *table.Param) bool { return p.Name == "source" && p.Passed() }),
		flag:     max(c.Place("flag"), c.Place("outcount")),
		picks:    -1,
		starts:   c.Method == "Start" || c.Method == "Startall", cancels: c.Method == "CancelRequest",
		persistent: c.Persistent, locks: c.Method == "win.Lock" || c.Method == "win.LockAll",
		splits: c.Method == "CommSplitType", orders: c.Place("reorder") >= 0,
	}
	if r.given >= 0 {
		r.picks = max(c.Place("index"), c.Place("array_of_indices"))
	}
	return r
}
