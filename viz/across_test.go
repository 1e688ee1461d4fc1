package viz

import (
	"strings"
	"testing"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/event"
)

func wantLines(t *testing.T, p Picture, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(p.String(), line) {
			t.Errorf("%q is not in\n%s", line, p)
		}
	}
}

func subarrays(t *testing.T, sizes, parts []int, starts ...[]int) []Share {
	return Shares(event.AllRanks(len(starts)), func(rank int) *datatype.Type {
		part, err := datatype.Standard.Subarray(len(sizes), sizes, parts, starts[rank], datatype.OrderC, datatype.Byte)
		if err != nil {
			t.Fatal(err)
		}
		return part
	})
}

func TestOwnersMarkOverlapsAndHoles(t *testing.T) {
	shares := subarrays(t, []int{2, 4}, []int{1, 2}, []int{0, 0}, []int{0, 1}, []int{1, 2})
	wantLines(t, Owners("a", datatype.Byte, shares, 80), "0  0  ✗  1  ·", "1  ·  ·  2  2", "held by none",
		"more than one")
	shares = subarrays(t, []int{2, 1, 2}, []int{1, 1, 2}, []int{0, 0, 0}, []int{1, 0, 0})
	wantLines(t, Owners("a", datatype.Byte, shares, 80), "plane [1, *, *]", "0  1  1")
	shares = subarrays(t, []int{1e6, 1e6}, []int{1e6, 5e5}, []int{0, 0}, []int{0, 5e5})
	wantLines(t, Owners("a", datatype.Byte, shares, 80), "500000+")
	if subarrays(t, []int{4}, []int{2}, []int{0}, []int{0}) != nil {
		t.Error("equal types are drawn as shares")
	}
}

func TestATopologyIsItsGrid(t *testing.T) {
	g := &event.Grid{Dims: []int{2, 3}, Periods: []int{0, 1}, Ranks: []int{5, 4, 3, 2, 1, 0}}
	wantLines(t, Topology(g, 80), "0  5  4  3", "1  2  1  0", "left and right")
}

func TestAReductionShowsItsInputsAndItsGroups(t *testing.T) {
	var moves []event.Move
	for from, input := range []string{"1", "2", "10", "20"} {
		for to := from % 2; to < 4; to += 2 {
			end := func(rank int) event.End { return event.End{Rank: rank, Count: 1, Type: datatype.Byte} }
			moves = append(moves, event.Move{
				From: end(from), To: end(to), Op: "SUM", Elements: 1, Inputs: []string{input},
				Values: []string{[]string{"11", "22"}[to%2]},
			})
		}
	}
	wantLines(t, Collective("sum", moves, 4, 80), "1     ─SUM→   11\n   rank 2   10     ─SUM→   11\n           inputs")
}

func TestAGraphMarksOwnersCyclesAndTheFreed(t *testing.T) {
	a, b := &event.Object{Label: "a", ID: 1}, &event.Object{Label: "b", ID: 2}
	block, key := &event.Object{Sort: event.Block, ID: 1}, &event.Object{Sort: event.Keyval, Label: "k"}
	links := []event.Link{
		{From: a, To: block, Relation: event.Caches, Keyval: key},
		{From: b, To: block, Relation: event.Caches, Keyval: key},
		{From: block, To: b, Relation: event.Contains, Freed: &event.Site{File: "f", Line: 9}},
	}
	wantLines(t, Graph(links, nil, 80), "attribute k ─▶ block#1  block  ⚠ 2 owners", "f:9, but kept alive", "↺ a cycle")
	wantLines(t, Graph(links, key, 80), "k holds nothing")
}

func TestATimelineShowsWaitingAndJoinsAMessage(t *testing.T) {
	var events []event.Numbered
	for i, e := range []event.Event{
		{Kind: event.Enter, Call: "MPI_Recv"},
		{Kind: event.Sent, Call: "MPI_Send", Rank: 1, Tag: 3},
		{Kind: event.Received, Call: "MPI_Recv", Peer: 1, Moves: []event.Move{{Tag: 3}}},
	} {
		events = append(events, event.Numbered{Number: i + 1, Event: &e})
	}
	lanes := Timeline(events, TimelineView{Ranks: []int{0, 1}}, 80)
	wantLines(t, lanes.Picture, "░░╭Recv←1 a", "Send→0 a┈╯", "░ waits")
	if n := lanes.EventAt(22); n != 3 {
		t.Errorf("the receive is event %d", n)
	}
}

func TestAFiguresBytesAreToScale(t *testing.T) {
	all := []box{{lo: 0, hi: 1, label: "char"}, {lo: 1, hi: 8}, {lo: 8, hi: 16, label: "double"}}
	if !scale(all) || all[0].width+1 != 5 || all[1].width+1 != 35 || all[2].width+1 != 40 {
		t.Errorf("the boxes are %v", all)
	}
	if figure := (Picture{{fill(0).Of("int")}}).SVG(); !strings.Contains(figure, `width="27" height="19"`) {
		t.Error(figure)
	}
}
