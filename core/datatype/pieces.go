package datatype

// This file cuts a long plan into pieces that can be run in any order.

const (
	// Work is counted in bytes, and starting a run counts as runWork of them.
	runWork    = 32
	pieceWork  = 2 << 20
	sharedFrom = 384 << 10
	cacheLine  = 64
	// A table is cut only at multiples of so many runs.
	tablePiece = 1024
)

func (p *Plan) work() int { return p.size + runWork*p.runs }

// apart reports whether two slices have no byte in common.
func apart(a, b []byte) bool {
	at, bt := uintptr(pointer(&a[0])), uintptr(pointer(&b[0]))
	return at+uintptr(len(a)) <= bt || bt+uintptr(len(b)) <= at
}

// writesOnce reports whether count elements are known to share no byte, so that the order of writes does not matter.
func (t *Type) writesOnce(count int) bool { return t.Dense(count) || int64(count) <= t.apart.Load() }

// divide runs a plan in pieces, on two cores. Each piece is told how many packed bytes come before it.
func (p Plan) divide(before int, do func(piece *Plan, before int)) {
	switch {
	case p.work() < sharedFrom || helper.resting.Load():
		do(&p, before)
	case p.kind == planList:
		for _, step := range p.steps {
			moved := *step
			moved.offset += p.offset
			moved.divide(before, do)
			before += step.size
		}
	default:
		units, grain := p.units()
		pieces := 2 + p.work()/(2*pieceWork)*2
		each := (1 + (units-1)/(pieces*grain)) * grain
		share(1+(units-1)/each, func(i int) {
			piece, skipped := p.cut(i*each, min(i*each+each, units))
			do(&piece, before+skipped)
		})
	}
}

// units counts the bytes, runs or turns of a plan, and says how many stay together.
func (p *Plan) units() (all, grain int) {
	switch {
	case p.kind == planRun:
		return p.size, cacheLine
	case p.kind == planTable:
		return len(p.table), tablePiece
	case p.tiled():
		return p.count, band
	}
	return p.count, 1
}

func (p Plan) cut(from, to int) (piece Plan, skipped int) {
	switch p.kind {
	case planRun:
		return run(p.offset+from, to-from), from
	case planTable:
		p.table = p.table[from:to]
		return p, p.starts[from/tablePiece]
	default:
		p.offset, p.count, p.size = p.offset+from*p.stride, to-from, (to-from)*p.body.size
		return p, from * p.body.size
	}
}
