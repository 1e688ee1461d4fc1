package rma

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestNoRequestWaitsWithoutAConflict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var locks Locks
		var held []*Request
		for range 200 {
			if i := rapid.IntRange(-len(held), len(held)).Draw(t, "release"); i >= 0 && i < len(held) {
				q := held[i]
				if held = slices.Delete(held, i, i+1); locks.Release(q) {
					for next := locks.Next(q.Target); next != nil; next = locks.Next(q.Target) {
						locks.Grant(next)
						held = append(held, next)
					}
				}
			} else {
				q := &Request{Target: rapid.IntRange(All, 2).Draw(t, "target")}
				q.Exclusive = q.Target != All && rapid.Bool().Draw(t, "exclusive")
				if locks.Ask(q); locks.Free(q) && locks.Ahead(q) == nil {
					locks.Grant(q)
					held = append(held, q)
				}
			}
			for i, q := range held {
				if slices.ContainsFunc(held[:i], q.Conflicts) {
					t.Fatalf("%+v is held with one that it conflicts with", q)
				}
			}
			for i, q := range locks.Queue {
				if !slices.ContainsFunc(slices.Concat(held, locks.Queue[:i]), q.Conflicts) {
					t.Fatalf("%+v waits for nothing", q)
				}
			}
		}
	})
}
