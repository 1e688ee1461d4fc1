package rma

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLocksAreGrantedAsOneQueueWould(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var locks Locks
		var held, queue []*Request
		for range 200 {
			switch i := rapid.IntRange(-len(held)-2, len(held)+len(queue)/4).Draw(t, "step"); {
			case i >= 0 && i < len(held):
				q := held[i]
				held = slices.Delete(held, i, i+1)
				if locks.Release(q) {
					locks.Serve(q.Target, func(*Request) {})
				}
			case i > len(held):
				i = rapid.IntRange(0, len(queue)-1).Draw(t, "withdrawn")
				locks.Withdraw(queue[i])
				locks.Serve(queue[i].Target, func(*Request) {})
				queue = slices.Delete(queue, i, i+1)
			default:
				q := &Request{Target: rapid.IntRange(All, 2).Draw(t, "target")}
				q.Exclusive, queue = q.Target != All && rapid.Bool().Draw(t, "exclusive"), append(queue, q)
				locks.Ask(q)
				if locks.Due(q) {
					locks.Grant(q)
				}
			}
			var waiting []*Request
			for _, q := range queue {
				ahead := slices.IndexFunc(waiting, q.Conflicts)
				if free := ahead < 0 && !slices.ContainsFunc(held, q.Conflicts); free != q.Granted {
					t.Fatalf("%+v: free is %v", q, free)
				}
				if q.Granted {
					held = append(held, q)
					continue
				}
				waiting = append(waiting, q)
				if ahead >= 0 && locks.Ahead(q) != waiting[ahead] {
					t.Fatalf("%+v is behind %+v, not %+v", q, waiting[ahead], locks.Ahead(q))
				}
			}
			queue = waiting
			want := slices.DeleteFunc(slices.Clone(queue), func(q *Request) bool { return q.Target > 0 })
			if !slices.Equal(slices.Collect(locks.Queue(0)), want) {
				t.Fatal("the queue of target 0 differs")
			}
		}
	})
}
