package record

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// This file follows requests through a file. A library gives one handle to all that are complete from
// the start, so those get numbers of their own here. And what a wildcard has matched, or whether a
// cancel was in time, shows only when the request completes.

type request struct {
	number, addr   int
	serial         int // of its operation
	wild, doubted  bool
	cancelled      bool
	gone, assigned bool
}

// namesakes is the live requests that have one handle, oldest first.
type namesakes struct {
	all       []*request
	byAddress map[int]*request // once there are several
	live      int
	settled   int // so many of all
	numbered  int
}

type requests struct {
	byHandle map[int]*namesakes
	given    []*request // to the last call
	byNumber map[int]*request
	started  int
	// fates, if it is not nil, takes those that are learnt.
	fates *[]fate
}

type fate struct {
	serial    int
	source    int32
	cancelled bool
}

// namesakeShift is where a request's number has its place among its namesakes.
const namesakeShift = 40

func (d *decoder) add(handle int, q *request) {
	if d.byHandle == nil {
		d.byHandle, d.byNumber = map[int]*namesakes{}, map[int]*request{}
	}
	same := d.byHandle[handle]
	if same == nil {
		same = &namesakes{}
		d.byHandle[handle] = same
	}
	q.number = handle + same.numbered<<namesakeShift
	same.all, same.live, same.numbered = append(same.all, q), same.live+1, same.numbered+1
	d.byNumber[q.number] = q
	if same.live > 1 && same.byAddress == nil {
		same.byAddress = map[int]*request{same.all[0].addr: same.all[0]}
	}
	if same.byAddress != nil {
		if old := same.byAddress[q.addr]; old != nil && !old.gone {
			q.doubted = true // the program copies its handles
		}
		same.byAddress[q.addr] = q
	}
}

func (d *decoder) remove(number int) {
	q := d.byNumber[number]
	if q == nil {
		return
	}
	handle := number & (1<<namesakeShift - 1)
	same := d.byHandle[handle]
	if same == nil {
		return
	}
	q.gone, same.live = true, same.live-1
	delete(d.byNumber, number)
	if same.byAddress[q.addr] == q {
		delete(same.byAddress, q.addr)
	}
	for len(same.all) > 0 && same.all[0].gone && same.live > 0 {
		same.all, same.settled = same.all[1:], max(0, same.settled-1)
	}
	if same.live == 0 {
		*same = namesakes{all: same.all[:0]}
	}
	if same.live == 0 && len(d.byHandle) > 1<<12 {
		delete(d.byHandle, handle)
	}
}

// choose returns the request that a handle at an address stands for, or nil. It passes over so many of the oldest.
func (same *namesakes) choose(addr int, n *node, passed *int) *request {
	if q := same.byAddress[addr]; q != nil && !q.doubted && !q.assigned {
		return q
	}
	if same.live > 1 {
		for _, q := range same.all[same.settled:] {
			n.settled = append(n.settled, q.number)
		}
		same.settled = len(same.all)
	}
	for ; *passed < len(same.all); *passed++ {
		if q := same.all[*passed]; !q.gone && !q.assigned {
			return q
		}
	}
	return nil
}

// issue renumbers the requests that a call is given.
func (d *decoder) issue(n *node) {
	s := n.slot
	n.serial = d.started
	if s.made >= 0 {
		d.started++
	}
	if s.given < 0 {
		return
	}
	arg := &n.args[s.given]
	handles := arg.List
	if handles == nil && !s.call.Params[s.given].Array {
		handles = []int{arg.Word}
		defer func() { arg.Word = handles[0] }()
	}
	d.given = d.given[:0]
	var last *namesakes
	passed := 0
	for i, handle := range handles {
		same := d.byHandle[handle]
		if same == nil || same.live == 0 {
			continue
		}
		if same != last && same.live > 1 {
			last, passed = same, 0
		}
		from := &passed
		if same.live == 1 {
			from = new(0)
		}
		q := same.choose(arg.Word+i*d.requestSize, n, from)
		if q == nil {
			continue
		}
		handles[i], q.assigned, d.given = q.number, true, append(d.given, q)
		q.cancelled = q.cancelled || s.cancels
		if s.starts {
			q.serial, q.cancelled = n.serial+i, false
		}
	}
	for _, q := range d.given {
		q.assigned = false
	}
	if s.starts {
		d.started += len(handles)
	}
}

// complete takes in the requests that a call has made and ended.
func (d *decoder) complete(n *node) {
	s := n.slot
	if made := n.result(s.made); len(made) == 1 && made[0] != d.Null(event.Request) {
		q := &request{addr: n.args[s.made].Word, serial: n.serial}
		q.wild = s.source >= 0 && n.args[s.source].Word == d.anySource
		d.add(made[0]&(1<<namesakeShift-1), q)
		made[0] = q.number
	}
	if s.given < 0 {
		return
	}
	numbers := n.args[s.given].List
	if d.fates != nil {
		d.learnFates(n, numbers)
	}
	for _, i := range n.result(s.given) {
		if i >= 0 && i < len(numbers) {
			d.remove(numbers[i])
		}
	}
}

// learnFates reads the statuses, each of which is a source and whether it was cancelled.
func (d *decoder) learnFates(n *node, numbers []int) {
	statuses, picks := n.result(n.slot.statuses), n.result(n.slot.picks)
	for at := range len(statuses) / 2 {
		i := at
		if at < len(picks) {
			i = picks[at]
		}
		if i < 0 || i >= len(numbers) {
			continue
		}
		if q := d.byNumber[numbers[i]]; q != nil && q.serial >= 0 && (q.wild || q.cancelled) {
			*d.fates = append(*d.fates, fate{q.serial, int32(statuses[2*at]), q.cancelled && statuses[2*at+1] != 0})
			q.serial = -1
		}
	}
}

// fatesOf reads a rank's whole file for them.
func (f *Folder) fatesOf(rank int) []fate {
	var all []fate
	d := f.newDecoder(rank, new(atomic.Int64))
	d.fates = &all
	for d.tree() != nil {
		continue
	}
	slices.SortFunc(all, func(a, b fate) int { return cmp.Compare(a.serial, b.serial) })
	return all
}

func findFate(all []fate, serial int) mpi.Fate {
	i, found := slices.BinarySearchFunc(all, serial, func(f fate, serial int) int { return f.serial - serial })
	if !found {
		return mpi.Fate{}
	}
	return mpi.Fate{Known: true, Cancelled: all[i].cancelled, Source: int(all[i].source)}
}
