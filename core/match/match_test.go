package match

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

type (
	message struct{ Entry }
	receive struct{ Entry }
)

func TestQueuesMatchAsAPlainSearchDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		kinds := rapid.IntRange(1, 12).Draw(t, "sources and tags")
		accepts := func(v *receive, m *message) bool {
			return (v.Source == AnySource || v.Source == m.Source) && (v.Tag == AnyTag || v.Tag == m.Tag)
		}
		box := NewInbox[*message, *receive]()
		var messages []*message
		var receives []*receive
		for step := range 2000 {
			m := &message{Entry{Envelope: Envelope{random.IntN(kinds), random.IntN(kinds)}}}
			v := &receive{Entry{Envelope: m.acceptors()[max(0, random.IntN(12)-8)]}}
			want := slices.DeleteFunc(slices.Clone(messages), func(m *message) bool { return !accepts(v, m) })
			if got := slices.Collect(box.Messages.under(v.Envelope)); !slices.Equal(got, want) {
				t.Fatalf("%v finds %d messages, want %d", v.Envelope, len(got), len(want))
			}
			i := slices.IndexFunc(receives, func(v *receive) bool { return accepts(v, m) })
			if got := box.Taker(m); (got == nil) != (i < 0) || i >= 0 && got != receives[i] {
				t.Fatalf("%v is not taken by receive %d", m.Envelope, i)
			}
			if filling := step/200%2 == 0; len(messages) == 0 || random.IntN(5) > 0 == filling {
				box.Messages.Add(m)
				box.Receives.Add(v)
				messages, receives = append(messages, m), append(receives, v)
				continue
			}
			i = random.IntN(len(messages)) * random.IntN(2)
			box.Messages.Remove(messages[i])
			box.Receives.Remove(receives[i])
			messages, receives = slices.Delete(messages, i, i+1), slices.Delete(receives, i, i+1)
		}
	})
}

func TestAWildcardMayTakeTheOldestOfEachSourceThatNoEarlierReceiveWants(t *testing.T) {
	box := NewInbox[*message, *receive]()
	var sent []*message
	for _, e := range []Envelope{{1, 0}, {1, 0}, {2, 7}, {2, 0}, {3, 0}} {
		sent = append(sent, &message{Entry{Envelope: e}})
		box.Messages.Add(sent[len(sent)-1])
	}
	earlier, wild := &receive{Entry{Envelope: Envelope{2, 7}}}, &receive{Entry{Envelope: Envelope{AnySource, AnyTag}}}
	box.Receives.Add(earlier)
	box.Receives.Add(wild)
	if got := box.Candidates(wild, true); !slices.Equal(got, []*message{sent[0], sent[4]}) {
		t.Errorf("got %v", got)
	}
	ticket := sent[0].Ticket()
	box.Messages.Remove(sent[0])
	box.Messages.Reinsert(sent[0], ticket)
	if box.Oldest(wild) != sent[0] {
		t.Error("a message that was put back has lost its place")
	}
}
