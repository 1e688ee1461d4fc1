package mpi

import (
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/event"
)

// This file says what a rank can wait for.

// obstacle is something that a rank waits for.
type obstacle interface {
	cleared() bool
	// peers lists the ranks that have to act; with anyOne, one of them will do.
	peers() (ranks []int, anyOne bool)
}

// condition is an obstacle made of functions.
type condition struct {
	holds   func() bool
	waitsOn func() ([]int, bool)
	detail  string
	grant   func()   // if it is a lock, takes that whoever holds it
	inner   obstacle // what lies behind a choice point
}

func (c *condition) cleared() bool        { return c.holds() }
func (c *condition) peers() ([]int, bool) { return c.waitsOn() }

func sortedPeers(o obstacle) (event.Ranks, bool) {
	peers, anyOne := o.peers()
	switch o.(type) {
	case *part, *receive: // many ranks may share these lists, which are in order
		return peers, anyOne
	}
	return slices.Compact(slices.Sorted(slices.Values(peers))), anyOne
}

// leaves lists the single obstacles that o is made of, and that are not cleared.
func leaves(o obstacle) []obstacle {
	switch o := o.(type) {
	case nil:
		return nil
	case *several:
		var all []obstacle
		for _, op := range o.ops {
			all = append(all, leaves(op.obstacle)...)
		}
		return all
	case *condition:
		if o.inner != nil {
			return leaves(o.inner)
		}
	}
	if o.cleared() {
		return nil
	}
	return []obstacle{o}
}

// describe says what is special about an obstacle, for a person looking for a mismatch.
func describe(o obstacle) string {
	for _, leaf := range leaves(o) {
		switch leaf := leaf.(type) {
		case *message:
			return fmt.Sprintf("to receive tag %d", leaf.Tag)
		case *receive:
			if leaf.Tag == AnyTag {
				return "to send"
			}
			return fmt.Sprintf("to send tag %d", leaf.Tag)
		case *partitioned:
			return leaf.awaited()
		case *condition:
			return leaf.detail
		}
	}
	return ""
}
