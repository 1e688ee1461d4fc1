package debug

import (
	"errors"
	"fmt"

	"github.com/mpish/mpish/core/event"
)

// This file says where a rank stands.

// Standing is what the debugger has done to a rank.
type Standing struct {
	Suspended bool
	Stop      int // the number of the event at which it last stopped
	Reason    Reason
	Waited    bool // it was blocked when the last action began
	Queued    int  // statements
	Dropped   int  // by the last action, after an error
}

// Standing returns that of a rank.
func (d *Debugger) Standing(rank int) Standing {
	own := &d.run.ranks[rank]
	return Standing{d.run.Thread(rank).Suspended(), own.stop, own.reason, own.waited, len(own.queue), own.dropped}
}

// Status counts ranks that have been given nothing yet as idle.
func (d *Debugger) Status(rank int) event.Status {
	if d.run.done == 0 && d.run.current == nil {
		return event.Status{Activity: event.Idle}
	}
	return d.run.Status(rank)
}

// Note is what else the target has to say of a rank.
func (d *Debugger) Note(rank int) string { return d.run.Target.Note(rank) }

// StopEvent returns the event that a rank stands at, or nil.
func (d *Debugger) StopEvent(rank int) *event.Event {
	r := d.run
	switch {
	case r.current != nil && r.log.Has(r.position) && r.log.At(r.position).Rank == rank:
		return r.log.At(r.position)
	case r.log.Has(r.ranks[rank].stop) && (r.current == nil || r.Thread(rank).Suspended()):
		return r.log.At(r.ranks[rank].stop)
	}
	return nil
}

// SteppedInPlace reports whether a rank's last move was a short one, after which it can name the same variables.
func (d *Debugger) SteppedInPlace(rank int) bool {
	r := d.run
	own := &r.ranks[rank]
	if !r.Target.EveryLine() {
		now := r.Thread(rank).Site()
		return own.move != Continue && own.from != nil && now != nil && now.IsSameCall(own.from)
	}
	return own.move != Continue && r.Target.Depth(rank) <= max(1, own.depth)
}

func (d *Debugger) outsideProgram(rank int) bool {
	activity := d.View(rank).Activity()
	return activity == event.Idle || activity == event.Finished
}

// Frames returns a rank's stack, innermost first.
func (d *Debugger) Frames(rank int) []Frame { return d.run.Target.Frames(rank) }

// Site returns where a rank stands in the selected frame, or nil.
func (d *Debugger) Site(rank int) *event.Site {
	if d.outsideProgram(rank) {
		return nil
	}
	if frames := d.Frames(rank); d.Frame > 0 && len(frames) > 0 {
		return frames[min(d.Frame, len(frames)-1)].Site
	}
	return d.View(rank).Site()
}

// Climb selects a frame so many levels further out, or in, as far as a rank's stack goes.
func (d *Debugger) Climb(rank, levels int) error {
	frames := d.Frames(rank)
	if len(frames) == 0 {
		return fmt.Errorf("rank %d is not in any statement", rank)
	}
	level := max(0, min(d.Frame+levels, len(frames)-1))
	switch {
	case level != d.Frame:
		d.Frame = level
		return nil
	case levels < 0:
		return errors.New("this is the innermost frame")
	}
	return errors.New("this is the outermost frame")
}

// Locals lists the variables of the selected frame.
func (d *Debugger) Locals(rank int) ([]Variable, error) { return d.run.Target.Locals(rank, d.Frame) }

// Visible lists all that the innermost frame can name.
func (d *Debugger) Visible(rank int) []Variable { return d.run.Target.Visible(rank, 0) }

// Holds reports whether a condition is true on every rank.
func (d *Debugger) Holds(condition string) (bool, error) {
	for rank := range d.Size() {
		v, err := d.run.Target.Evaluate(rank, 0, condition)
		if err != nil || !v.Truth {
			return false, err
		}
	}
	return true, nil
}

// SetFocus also selects the innermost frame.
func (d *Debugger) SetFocus(ranks event.Ranks) { d.Focus, d.Frame = ranks, 0 }
