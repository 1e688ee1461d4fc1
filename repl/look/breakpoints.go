package look

import (
	"fmt"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/viz"
)

// Breakpoints lists them, with the watches.
func Breakpoints(q Query) (viz.Picture, error) {
	if len(q.Debugger.Breakpoints()) == 0 {
		return viz.Text(viz.Dim, "no breakpoints"), nil
	}
	return SomeBreakpoints(q, q.Debugger.Breakpoints()...), nil
}

// SomeBreakpoints lists just those.
func SomeBreakpoints(q Query, stops ...*debug.Breakpoint) viz.Picture {
	var rows [][]viz.Span
	for _, b := range stops {
		rest := b.Label
		if b.Condition != "" {
			rest += " if " + b.Condition
		}
		if len(b.Ranks) < q.Debugger.Size() {
			rest += ", on " + b.Ranks.Phrase()
		}
		rows = append(rows, []viz.Span{viz.Warn.Of(breakpointName(b)), viz.Plain.Of(rest)})
	}
	return viz.Table(q.Columns, rows)
}

func breakpointName(b *debug.Breakpoint) string {
	if b.Watch != nil {
		return fmt.Sprint("watch ", b.Number)
	}
	return fmt.Sprint("breakpoint ", b.Number)
}

// reasonPrefix puts a reason before where it has stopped a rank. It is "" for none.
func reasonPrefix(r debug.Reason) string {
	switch b, change := r.Breakpoint, r.Change; {
	case r.Beginning:
		return "the beginning: "
	case r.Error:
		return "stopped by an error: "
	case b == nil:
		return ""
	case r.Failure != nil:
		return fmt.Sprintf("%s, whose condition fails (%v): ", breakpointName(b), r.Failure)
	case change == nil:
		return breakpointName(b) + ": "
	case change.Elsewhere:
		return fmt.Sprintf("%s, %s on rank %d: %s: ", breakpointName(b), b.Label, change.Rank, difference(change))
	default:
		return fmt.Sprintf("%s, %s: %s: ", breakpointName(b), b.Label, difference(change))
	}
}

// difference writes two values from just before where they start to differ.
func difference(c *debug.Change) string {
	const context, most = 12, 40
	a, b := []rune(c.Old), []rune(c.New)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	cut := func(text []rune) string {
		if max(len(a), len(b)) > most && same > context {
			text = append([]rune("…"), text[same-context:]...)
		}
		if len(text) > most {
			return string(text[:most]) + "…"
		}
		return string(text)
	}
	return cut(a) + " → " + cut(b)
}
