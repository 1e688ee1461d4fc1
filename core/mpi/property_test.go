package mpi_test

import (
	"errors"
	"runtime"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mpish/mpish/core/check"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mem"
	"github.com/mpish/mpish/core/mpi"
	"github.com/mpish/mpish/core/reduce"
)

func ok[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// value is a heap block as an attribute's value.
type value struct {
	mem.Block
	stored, deleted int
}

func (v *value) Heap() *mem.Block { return &v.Block }

// ledger plays a program that makes, dups and frees objects with attributes, while callbacks fail at random.
type ledger struct {
	t       *rapid.T
	r       *mpi.Rank
	values  []*value
	objects []mpi.Handle
	keys    map[event.Sort][]*mpi.Keyval
	failing bool
}

func (l *ledger) fails() bool { return l.failing && rapid.IntRange(0, 5).Draw(l.t, "fails") == 0 }

func (l *ledger) fresh() *value {
	v := &value{stored: 1}
	l.r.World().Thread(0).Track(&v.Block)
	l.values = append(l.values, v)
	return v
}

func (l *ledger) keyval(sort event.Sort) *mpi.Keyval {
	return ok(l.r.CreateKeyval(sort, mpi.CopyFn{Run: func(mpi.Handle, *mpi.Keyval, any, any) (any, bool, error) {
		if l.fails() {
			return nil, false, errs.IO
		}
		if l.fails() {
			return nil, false, nil
		}
		return l.fresh(), true, nil
	}}, mpi.DeleteFn{Run: func(_ mpi.Handle, _ *mpi.Keyval, old, _ any) error {
		if l.fails() {
			return errs.Other
		}
		v, _ := old.(*value)
		v.deleted++
		l.r.World().Thread(0).Forget(&v.Block)
		return nil
	}}, nil))
}

func (l *ledger) free(h mpi.Handle) {
	if c, isComm := h.(*mpi.Comm); isComm {
		_ = l.r.CommFree(c)
	} else if t, isType := h.(*mpi.Type); isType {
		_ = l.r.TypeFree(t)
	}
}

func (l *ledger) act() {
	l.objects = slices.DeleteFunc(l.objects, func(h mpi.Handle) bool { return !h.Ref().Live() })
	h := rapid.SampledFrom(l.objects).Draw(l.t, "object")
	key := rapid.SampledFrom(l.keys[h.Sort()]).Draw(l.t, "keyval")
	c, _ := h.(*mpi.Comm)
	t, _ := h.(*mpi.Type)
	switch action := rapid.IntRange(0, 6).Draw(l.t, "action"); {
	case action <= 1:
		if v := l.fresh(); l.r.SetAttr(h, key, v) != nil {
			v.stored = 0
			l.r.World().Thread(0).Forget(&v.Block)
		}
	case action == 2:
		_ = l.r.DeleteAttr(h, key)
	case action == 3:
		l.free(h)
	case c != nil:
		twin, _ := l.r.CommDup(c)
		l.objects = append(l.objects, twin)
	case action == 4:
		l.objects = append(l.objects, ok(l.r.TypeCreateStruct(2, []int{1, 1}, []int{0, 64}, []*mpi.Type{t, t})))
	default:
		twin, _ := l.r.TypeDup(t)
		l.objects = append(l.objects, twin)
	}
}

func TestEveryValueIsDeletedOnceOrReportedAsLeaked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := &ledger{t: t, failing: true, keys: map[event.Sort][]*mpi.Keyval{}}
		alive := -1
		findings := check.Run(mpi.Config{Ranks: 1, Like: rapid.SampledFrom(mpi.Libraries).Draw(t, "library")},
			func(r *mpi.Rank) error {
				l.r, l.objects = r, []mpi.Handle{r.CommWorld(), mpi.Int}
				for range 3 {
					for _, sort := range []event.Sort{event.Comm, event.Type} {
						l.keys[sort] = append(l.keys[sort], l.keyval(sort))
					}
				}
				_ = r.SetErrhandler(r.CommWorld(), mpi.ErrorsReturn)
				for range rapid.IntRange(0, 60).Draw(t, "steps") {
					l.act()
				}
				l.failing = false
				for _, h := range l.objects {
					for _, key := range l.keys[h.Sort()] {
						if h.Ref().Live() && h.Ref().Object().Predefined() {
							_ = r.DeleteAttr(h, key)
						}
					}
					if h.Ref().Live() {
						l.free(h)
					}
				}
				for sort, keys := range l.keys {
					for _, key := range keys {
						_ = r.FreeKeyval(sort, key)
					}
				}
				alive = len(r.World().View(0).Objects())
				return nil
			})
		lost, leaks := 0, 0
		for _, v := range l.values {
			lost += v.stored - v.deleted
			if v.deleted > v.stored {
				t.Fatalf("a value was deleted %d times", v.deleted)
			}
		}
		for _, f := range findings {
			if f.Severity == event.Error {
				t.Fatal(f.Message)
			} else if f.Kind == errs.Leak {
				leaks += f.Count
			}
		}
		if lost != leaks || alive != 0 {
			t.Fatalf("%d values were never deleted, %d leaks reported, %d objects still have references", lost,
				leaks, alive)
		}
	})
}

func TestAccumulatesLoseNoUpdate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		terms := rapid.SliceOfN(rapid.SliceOfN(rapid.Int32Range(-99, 99), 0, 6), 1, 9).Draw(t, "terms")
		style := rapid.IntRange(0, 2).Draw(t, "epoch")
		total, want := []int32{0}, int32(0)
		findings := check.Run(mpi.Config{Ranks: len(terms)}, func(r *mpi.Rank) (err error) {
			cell := []int32{0}
			if r.ID() == 0 {
				cell = total
			}
			w := ok(r.WinCreate(mem.Slice(cell), 4, 4, nil, r.CommWorld()))
			err = []func() error{func() error { return w.Fence(0) }, func() error { return w.LockAll(0) },
				func() error { return w.Lock(mpi.LockExclusive, 0, 0) }}[style]()
			for i, term := range terms[r.ID()] {
				want += term
				if i%2 == 0 {
					err = errors.Join(err, w.Accumulate(mem.Slice([]int32{term}), 1, mpi.Int, 0, 0, 1, mpi.Int,
						mpi.Builtin(reduce.Sum)))
				} else {
					err = errors.Join(err, w.FetchAndOp(mem.Slice([]int32{term}), mem.Slice([]int32{0}), mpi.Int, 0, 0,
						mpi.Builtin(reduce.Sum)))
				}
			}
			return errors.Join(err, []func() error{func() error { return w.Fence(0) }, w.UnlockAll,
				func() error { return w.Unlock(0) }}[style](), w.Free())
		})
		if len(findings) > 0 || total[0] != want {
			t.Fatalf("the total is %d, want %d; findings: %d", total[0], want, len(findings))
		}
	})
}

func TestManagedValuesAreReleasedWithTheirLastOwner(t *testing.T) {
	type large struct{ a, b int }
	check.Run(mpi.Config{Ranks: 1}, func(r *mpi.Rank) error {
		for _, d := range []mpi.Duplication{mpi.NoCopy, mpi.Shallow, mpi.Deep} {
			managed(t, r, d, 7, nil, false)
			managed(t, r, d, large{1, 2}, nil, d == mpi.Shallow)
			managed(t, r, d, []int{1}, slices.Clone, d == mpi.Shallow)
		}
		return nil
	})
}

func managed[T any](t *testing.T, r *mpi.Rank, d mpi.Duplication, v T, clone func(T) T, shared bool) {
	m, c := ok(mpi.NewManaged(r, event.Comm, d, clone)), ok(r.CommDup(r.CommWorld()))
	err := m.Set(c, v)
	twin := ok(r.CommDup(c))
	if a, b := ok(m.Get(c)), ok(m.Get(twin)); a == nil || (b == nil) != (d == mpi.NoCopy) || (a == b) != shared {
		t.Errorf("%T, %s: the values are at %p and %p", v, d, a, b)
	}
	err = errors.Join(err, r.CommFree(c))
	if (m.Live() == 0) != (d == mpi.NoCopy) {
		t.Errorf("%T, %s: %d values live after the first free", v, d, m.Live())
	}
	err = errors.Join(err, r.CommFree(twin))
	if m.Live() != 0 || err != nil {
		t.Errorf("%T, %s: %d values live at the end; %v", v, d, m.Live(), err)
	}
}

func TestClosingAWorldRunsNoCallbackAndLeavesNoGoroutine(t *testing.T) {
	before, deleted := runtime.NumGoroutine(), false
	findings := check.Run(mpi.Config{Ranks: 50}, func(r *mpi.Rank) error {
		key := ok(r.CreateKeyval(event.Comm, mpi.CopyFn{},
			mpi.DeleteFn{Run: func(mpi.Handle, *mpi.Keyval, any, any) error {
				deleted = true
				return nil
			}}, nil))
		_ = r.SetAttr(r.CommSelf(), key, 1)
		_, err := r.Recv(mpi.Bottom, 0, mpi.Int, mpi.AnySource, 0, r.CommWorld())
		return err
	})
	if len(findings) != 1 || findings[0].Kind != errs.Deadlock || deleted || runtime.NumGoroutine() > before {
		t.Errorf("%d findings, deleted %v, %d goroutines more", len(findings), deleted, runtime.NumGoroutine()-before)
	}
}
