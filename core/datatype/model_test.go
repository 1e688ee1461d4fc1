package datatype

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// model is a datatype as the standard defines it: a list of entries and markers.
type model struct {
	entries  []Entry
	lbs, ubs []int
}

func (m model) trueBounds() (lo, hi int) {
	if len(m.entries) == 0 {
		return 0, 0
	}
	lo, hi = math.MaxInt, math.MinInt
	for _, e := range m.entries {
		lo, hi = min(lo, e.Disp), max(hi, e.Disp+e.Basic.Size)
	}
	return lo, hi
}

func (m model) bounds() (lb, ub int) {
	if len(m.lbs) > 0 {
		return slices.Min(m.lbs), slices.Max(m.ubs)
	}
	align := 1
	for _, e := range m.entries {
		align = max(align, e.Basic.Align)
	}
	lb, ub = m.trueBounds()
	for (ub-lb)%align != 0 {
		ub++
	}
	return lb, ub
}

func (m model) extent() int {
	lb, ub := m.bounds()
	return ub - lb
}

// add appends n copies of old from disp.
func (m *model) add(old model, disp, n int) {
	for i := range n {
		at := disp + i*old.extent()
		for _, e := range old.entries {
			m.entries = append(m.entries, Entry{Basic: e.Basic, Disp: e.Disp + at, N: 1})
		}
		for k := range old.lbs {
			m.lbs, m.ubs = append(m.lbs, old.lbs[k]+at), append(m.ubs, old.ubs[k]+at)
		}
	}
}

func (m model) resized(lb, extent int) model { return model{m.entries, []int{lb}, []int{lb + extent}} }

// pick keeps the elements of an array whose indices all pass.
func pick(old model, sizes []int, order int, keep func(d, index int) bool) (m model) {
	total := 1
	for _, n := range sizes {
		total *= n
	}
	for flat := range total {
		rest, kept := flat, true
		for k := range sizes {
			d := k
			if order == OrderC {
				d = len(sizes) - 1 - k
			}
			kept, rest = kept && keep(d, rest%sizes[d]), rest/sizes[d]
		}
		if kept {
			m.add(old, flat*old.extent(), 1)
		}
	}
	return m.resized(0, total*old.extent())
}

func generate(t *rapid.T, depth int) (made *Type, m model) {
	number := func(lo, hi int) int { return rapid.IntRange(lo, hi).Draw(t, "n") }
	numbers := func(n, lo, hi int) []int { return rapid.SliceOfN(rapid.IntRange(lo, hi), n, n).Draw(t, "list") }
	if depth == 0 {
		basic := rapid.SampledFrom([]*Type{Char, Short, Int, Double, LongDouble}).Draw(t, "basic")
		return basic, model{entries: []Entry{{Basic: basic, N: 1}}}
	}
	old, oldModel := generate(t, depth-1)
	var rules Rules
	var err error
	n, length, order := number(0, 4), number(0, 3), number(OrderC, OrderFortran)
	lengths, disps := numbers(n, 0, 3), numbers(n, -20, 40)
	switch c := rapid.SampledFrom([]Combiner{Dup, Contiguous, Vector, Hvector, Indexed, Hindexed, IndexedBlock,
		HindexedBlock, Struct, Resized, Subarray, Darray}).Draw(t, "combiner"); c {
	case Dup:
		made, err = rules.Dup(old)
		m = oldModel
	case Contiguous:
		n *= number(1, 9)
		made, err = rules.Contiguous(n, old)
		m.add(oldModel, 0, n)
	case Vector, Hvector:
		n, stride := n*number(1, 6), number(-6, 24)
		made, err = rules.Vector(c, n, length, stride, old)
		for i := range n {
			m.add(oldModel, i*stride*map[Combiner]int{Vector: oldModel.extent(), Hvector: 1}[c], length)
		}
	case Indexed, Hindexed, IndexedBlock, HindexedBlock:
		made, err = rules.Indexed(c, n, lengths, disps, old)
		if c == IndexedBlock || c == HindexedBlock {
			made, err = rules.IndexedBlock(c, n, length, disps, old)
			lengths = slices.Repeat([]int{length}, n)
		}
		for i := range n {
			unit := 1
			if c == Indexed || c == IndexedBlock {
				unit = oldModel.extent()
			}
			m.add(oldModel, disps[i]*unit, lengths[i])
		}
	case Struct:
		parts := make([]*Type, n)
		for i := range n {
			parts[i], oldModel = generate(t, number(0, depth-1))
			m.add(oldModel, disps[i], lengths[i])
		}
		made, err = rules.Indexed(Struct, n, lengths, disps, parts...)
	case Resized:
		lb, extent := number(-16, 16), number(-8, 40)
		made, err = rules.Resized(old, lb, extent)
		m = oldModel.resized(lb, extent)
	case Subarray:
		sizes := numbers(number(1, 3), 1, 4)
		var sub, starts []int
		for d, size := range sizes {
			sub = append(sub, number(1, size))
			starts = append(starts, number(0, size-sub[d]))
		}
		made, err = rules.Subarray(len(sizes), sizes, sub, starts, order, old)
		m = pick(oldModel, sizes, order, func(d, i int) bool { return i >= starts[d] && i < starts[d]+sub[d] })
	default:
		sizes, grid, dargs := numbers(2, 1, 7), numbers(2, 1, 3), []int{number(1, 3), DefaultDarg}
		rank := number(0, grid[0]*grid[1]-1)
		made, err = rules.Darray(grid[0]*grid[1], rank, 2, sizes, []int{DistributeCyclic, DistributeBlock}, dargs, grid,
			order, old)
		runs, place := []int{dargs[0], (sizes[1] + grid[1] - 1) / grid[1]}, []int{rank / grid[1], rank % grid[1]}
		m = pick(oldModel, sizes, order, func(d, i int) bool { return i/runs[d]%grid[d] == place[d] })
	}
	if err != nil {
		t.Fatal(err)
	}
	return made, m
}

func TestSymbolicTypesAgreeWithTheirTypemaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			made, m := generate(t, rapid.IntRange(1, 3).Draw(t, "depth"))
			lb, ub := m.bounds()
			lo, hi := m.trueBounds()
			if got, want := []int{made.LB, made.UB, made.TrueLB, made.TrueUB, made.Elements},
				[]int{lb, ub, lo, hi, len(m.entries)}; !slices.Equal(got, want) {
				t.Fatalf("bounds and elements are %v, want %v", got, want)
			}
			var all model
			count := rapid.IntRange(0, 3).Draw(t, "count")
			all.add(m, 0, count)
			if !slices.EqualFunc(slices.Collect(made.Typemap(count)), all.entries, func(a, b Entry) bool {
				return a.Basic == b.Basic && a.Disp == b.Disp
			}) {
				t.Fatal("the typemaps differ")
			}
			checkCopies(t, made, count, all)
		}
	})
}

func checkCopies(t *rapid.T, made *Type, count int, all model) {
	lo, hi := all.trueBounds()
	memory, uses := make([]byte, hi-lo), make([]int, hi-lo)
	for i := range memory {
		memory[i] = byte(i*7 + i>>8 | 1)
	}
	var offsets []int
	var want []byte
	for _, e := range all.entries {
		for i := e.Disp - lo; i < e.Disp-lo+e.Basic.Size; i++ {
			want, offsets, uses[i] = append(want, memory[i]), append(offsets, i), uses[i]+1
		}
	}
	got := make([]byte, len(want))
	made.Pack(got, memory, -lo, count)
	if !bytes.Equal(got, want) {
		t.Fatal("the packed bytes differ")
	}
	part := rapid.IntRange(0, len(want)).Draw(t, "bytes to unpack")
	for _, n := range []int{part, len(want)} {
		filled, expected := make([]byte, hi-lo), make([]byte, hi-lo)
		for _, i := range offsets[:n] {
			expected[i] = memory[i]
		}
		made.Unpack(filled, -lo, want[:n])
		if !bytes.Equal(filled, expected) {
			t.Fatalf("unpacking %d bytes differs", n)
		}
		clear(filled)
		if n == len(want) && made.Copy(filled, -lo, memory, -lo, count) && !bytes.Equal(filled, expected) {
			t.Fatal("a direct copy differs")
		}
	}
	if _, found := made.Overlap(count, math.MaxInt); found != slices.ContainsFunc(uses,
		func(n int) bool { return n > 1 }) {
		t.Fatalf("overlap is %v", found)
	}
}

func TestMismatchFindsTheFirstDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, am := generate(t, 2)
		b, bm := generate(t, 2)
		want := -1
		for i := range 3 * min(len(am.entries), len(bm.entries)) {
			if am.entries[i%len(am.entries)].Basic != bm.entries[i%len(bm.entries)].Basic {
				want = i
				break
			}
		}
		if got := Mismatch(a, 3, b, 3); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func TestEveryKernelMovesItsWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var rules Rules
		for width := 1; width <= 66; width++ {
			n, stride := rapid.IntRange(1, 40).Draw(t, "rows"), width*rapid.IntRange(1, 20).Draw(t, "columns")
			column, _ := rules.Vector(Vector, n, width, stride, Byte)
			narrow, _ := rules.Resized(column, 0, width)
			listed, _ := rules.IndexedBlock(IndexedBlock, 3, width, []int{5 * width, 0, 2 * width}, Byte)
			for made, count := range map[*Type]int{column: 1, narrow: stride / width, listed: 1} {
				checkCopies(t, made, count, model{entries: slices.Collect(made.Typemap(count))})
			}
		}
	})
}

func TestTransposesLargerThanATile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var rules Rules
		cell := rapid.SampledFrom([]*Type{Double, Int}).Draw(t, "cell")
		rows, cols := rapid.IntRange(2, 140).Draw(t, "rows"), rapid.IntRange(2, 140).Draw(t, "columns")
		column, _ := rules.Vector(Vector, rows, 1, cols, cell)
		narrow, _ := rules.Resized(column, 0, cell.Size)
		checkCopies(t, narrow, cols, model{entries: slices.Collect(narrow.Typemap(cols))})
	})
}

func TestLongLoopsUnpackLikeShortOnes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var rules Rules
		long, _ := rules.Vector(Vector, backwardsFrom+3, rapid.IntRange(1, 9).Draw(t, "width"),
			rapid.IntRange(-12, 12).Draw(t, "stride"), Byte)
		checkCopies(t, long, 1, model{entries: slices.Collect(long.Typemap(1))})
	})
}

func TestListsThatRepeatAPatternBecomeLoops(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var rules Rules
		pattern := rapid.SliceOfN(rapid.IntRange(1, 35), 1, inlineRuns).Draw(t, "lengths")
		n, flaw := rapid.IntRange(300, 2000).Draw(t, "blocks"), rapid.IntRange(-2000, 299).Draw(t, "flaw")
		var lengths, disps []int
		for i := range n {
			lengths, disps = append(lengths, pattern[i%len(pattern)]), append(disps, 40*i+i%len(pattern)%4)
		}
		if flaw >= 0 {
			lengths[flaw] = 36
		}
		made, _ := rules.Indexed(Indexed, n, lengths, disps, Byte)
		if listed := made.Plan().kind == planTable; listed != (flaw >= 0) {
			t.Fatalf("the plan is a table: %v", listed)
		}
		checkCopies(t, made, 2, model{entries: slices.Collect(made.Typemap(2))})
	})
}

func TestHugeTypesStaySymbolic(t *testing.T) {
	var rules Rules
	record, _ := rules.Indexed(Struct, 2, []int{1, 1}, []int{0, 8}, Int, Double)
	huge, _ := rules.Vector(Vector, 1e6, 5e5, 1e6, record)
	odd, _ := rules.Indexed(Struct, 2, []int{5e11 - 1, 2}, []int{0, 0}, record, Int)
	if _, found := huge.Overlap(1, 1000); huge.Elements != 1e12 || huge.Size != 6e12 || found {
		t.Errorf("%d elements, %d bytes, overlap %v", huge.Elements, huge.Size, found)
	}
	if at := Mismatch(huge, 1, odd, 1); at != 1e12-1 {
		t.Errorf("the signatures differ at %d", at)
	}
	if _, err := rules.Contiguous(1e12, huge); err == nil {
		t.Error("a size beyond 64 bits was accepted")
	}
}

func TestLongDoubleRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.Float64().Draw(t, "v")
		native, external, again := make([]byte, 16), make([]byte, 16), make([]byte, 16)
		LongDouble.SetReal(native, v)
		LongDouble.ToExternal(external, native, 1)
		LongDouble.FromExternal(again, external, 1)
		if LongDouble.Real(again) != v {
			t.Fatalf("got %v", LongDouble.Real(again))
		}
	})
}
