package mpi

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestQueuesMatchAsAPlainSearchDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		kinds := rapid.IntRange(1, 12).Draw(t, "sources and tags")
		accepts := func(v *receive, m *message) bool {
			return (v.source == AnySource || v.source == m.source) && (v.tag == AnyTag || v.tag == m.tag)
		}
		var box inbox
		var messages []*message
		var receives []*receive
		for step := range 2000 {
			m := &message{endpoint: endpoint{pattern: pattern{random.IntN(kinds), random.IntN(kinds)}}}
			v := &receive{endpoint: endpoint{pattern: m.wider()[max(0, random.IntN(12)-8)]}}
			want := slices.DeleteFunc(slices.Clone(messages), func(m *message) bool { return !accepts(v, m) })
			if got := slices.Collect(box.messages.under(v.pattern)); !slices.Equal(got, want) {
				t.Fatalf("%v finds %d messages, want %d", v.pattern, len(got), len(want))
			}
			i := slices.IndexFunc(receives, func(v *receive) bool { return accepts(v, m) })
			if got := box.taker(m); (got == nil) != (i < 0) || i >= 0 && got != receives[i] {
				t.Fatalf("%v is not taken by receive %d", m.pattern, i)
			}
			if filling := step/200%2 == 0; len(messages) == 0 || random.IntN(5) > 0 == filling {
				box.messages.add(m)
				box.receives.add(v)
				messages, receives = append(messages, m), append(receives, v)
				continue
			}
			i = random.IntN(len(messages)) * random.IntN(2)
			box.messages.remove(messages[i])
			box.receives.remove(receives[i])
			messages, receives = slices.Delete(messages, i, i+1), slices.Delete(receives, i, i+1)
		}
	})
}
