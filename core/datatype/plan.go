package datatype

import (
	"fmt"
	"slices"
)

// Plan says how to move the bytes of one element. It forgets the basic types
// and merges whatever is adjacent.
type Plan struct {
	kind          planKind
	offset, size  int
	runs          int // before merging across loop turns
	count, stride int // planLoop
	body          *Plan
	table         []Run   // planTable
	width         int     // the length of all of its runs, if they agree
	steps         []*Plan // planList
}

type planKind uint8

const (
	planRun   planKind = iota // size bytes at offset
	planLoop                  // body, count times, stride apart
	planTable                 // listed runs
	planList                  // listed plans
)

// Run is some adjacent bytes.
type Run struct{ Offset, Length int }

// inlineRuns is the most runs that a part may add to its parent's table.
const inlineRuns = 16

// Plan compiles the type, once.
func (t *Type) Plan() *Plan {
	p := t.plan.Load()
	if p == nil {
		p = t.compile()
		t.plan.Store(p)
	}
	return p
}

func run(offset, size int) Plan { return Plan{offset: offset, size: size, runs: min(size, 1)} }

// loop repeats a plan, as one run or one loop where it can.
func loop(count, stride int, body *Plan) Plan {
	switch {
	case count == 0 || body.size == 0:
		return Plan{}
	case count == 1:
		return *body
	case body.kind == planRun && stride == body.size:
		return run(body.offset, count*body.size)
	}
	p := Plan{
		kind: planLoop, size: count * body.size, runs: count * body.runs, count: count, stride: stride, body: body,
	}
	if body.kind == planLoop && stride == body.count*body.stride {
		p.offset, p.count, p.stride, p.body = body.offset, count*body.count, body.stride, body.body
	}
	return p
}

func (t *Type) repeated(count int) Plan { return loop(count, t.Extent(), t.Plan()) }

func (t *Type) compile() *Plan {
	b := &t.blocks
	if t.IsBasic() || t.Size == 0 {
		return new(run(0, t.Size))
	}
	if b.regular() {
		p := loop(b.n, b.stride, new(b.kids[0].repeated(b.each)))
		p.offset += b.first
		return &p
	}
	var steps []*Plan
	table := make([]Run, 0, b.n)
	closeTable := func() {
		if len(table) > 0 {
			steps, table = append(steps, tabulate(table)), nil
		}
	}
	add := func(r Run) bool {
		if n := len(table) - 1; n >= 0 && table[n].Offset+table[n].Length == r.Offset {
			table[n].Length += r.Length
		} else {
			table = append(table, r)
		}
		return true
	}
	for i := range b.n {
		disp, length, kid := b.at(i)
		if p := kid.repeated(length); p.runs <= inlineRuns {
			p.each(disp, add)
		} else {
			closeTable()
			p.offset += disp
			steps = append(steps, new(p))
		}
	}
	closeTable()
	if len(steps) == 1 {
		return steps[0]
	}
	return sequence(steps...)
}

// tabulate makes a plan of some runs: a loop, if they turn out to repeat a short pattern.
func tabulate(table []Run) *Plan {
	if len(table) == 1 {
		return new(run(table[0].Offset, table[0].Length))
	}
	for period := 1; period <= inlineRuns && period*period < len(table); period++ {
		stride, i := table[period].Offset-table[0].Offset, period
		for i < len(table) && table[i] == (Run{table[i-period].Offset + stride, table[i-period].Length}) {
			i++
		}
		if i < len(table) {
			continue
		}
		turns := len(table) / period
		whole := new(loop(turns, stride, tabulate(slices.Clone(table[:period]))))
		if rest := table[turns*period:]; len(rest) > 0 {
			return sequence(whole, tabulate(slices.Clone(rest)))
		}
		return whole
	}
	p := &Plan{kind: planTable, table: slices.Clip(table), runs: len(table), width: table[0].Length}
	for _, r := range table {
		p.size += r.Length
		if r.Length != p.width {
			p.width = 0
		}
	}
	return p
}

func sequence(steps ...*Plan) *Plan {
	p := &Plan{kind: planList, steps: steps}
	for _, step := range steps {
		p.size, p.runs = p.size+step.size, p.runs+step.runs
	}
	return p
}

func (p *Plan) each(base int, yield func(Run) bool) bool {
	base += p.offset
	switch p.kind {
	case planRun:
		return p.size == 0 || yield(Run{base, p.size})
	case planLoop:
		for i := range p.count {
			if !p.body.each(base+i*p.stride, yield) {
				return false
			}
		}
	case planTable:
		for _, r := range p.table {
			if !yield(Run{base + r.Offset, r.Length}) {
				return false
			}
		}
	case planList:
		for _, step := range p.steps {
			if !step.each(base, yield) {
				return false
			}
		}
	}
	return true
}

// Runs lists the bytes of count elements in the order that they are packed,
// with neighbours merged.
func (t *Type) Runs(count int) func(yield func(Run) bool) {
	return func(yield func(Run) bool) {
		var open Run
		p := t.repeated(count)
		more := p.each(0, func(r Run) bool {
			if open.Length > 0 && open.Offset+open.Length == r.Offset {
				open.Length += r.Length
				return true
			}
			closed := open
			open = r
			return closed.Length == 0 || yield(closed)
		})
		if more && open.Length > 0 {
			yield(open)
		}
	}
}

// Moves counts the separate runs that the plan copies.
func (p *Plan) Moves() int { return p.runs }

// Describe says what the plan does, and returns the plans that it runs.
func (p *Plan) Describe() (string, []*Plan) {
	at := ""
	if p.offset != 0 {
		at = fmt.Sprintf(" from offset %d", p.offset)
	}
	switch p.kind {
	case planLoop:
		if p.tiled() {
			at += ", in tiles"
		}
		return fmt.Sprintf("repeat %d times, %d bytes apart%s", p.count, p.stride, at), []*Plan{p.body}
	case planTable:
		var first []*Plan
		for _, r := range p.table[:min(len(p.table), inlineRuns)] {
			first = append(first, new(run(r.Offset, r.Length)))
		}
		return fmt.Sprintf("table of %d runs%s", len(p.table), at), first
	case planList:
		return fmt.Sprintf("%d steps%s", len(p.steps), at), p.steps
	}
	return fmt.Sprintf("copy %d bytes%s", p.size, at), nil
}
