package viz

import (
	"fmt"
	"strings"

	"github.com/mpish/mpish/core/event"
)

func invocation(e *event.Event) string {
	return (&event.Frame{Call: e.Call, Object: e.Object}).Invocation()
}

func onPeer(e *event.Event) string {
	if e.Peer < 0 {
		return ""
	}
	return fmt.Sprint(" on rank ", e.Peer)
}

// callback names an event's callback, with its line if that is known.
func callback(e *event.Event) string {
	if e.Line == 0 {
		return e.Callback
	}
	return fmt.Sprintf("%s, line %d", e.Callback, e.Line)
}

// epochWords has each sort of epoch in a sentence, and the words that open and close it on a timeline.
var epochWords = [...]struct{ noun, opener, closer string }{
	event.FenceEpoch:         {"fence", "fence", "fence"},
	event.PostEpoch:          {"post", "post", "wait"},
	event.StartEpoch:         {"start", "start", "complete"},
	event.SharedLockEpoch:    {"shared lock", "lock ", "unlock"},
	event.ExclusiveLockEpoch: {"exclusive lock", "lock!", "unlock"},
	event.LockAllEpoch:       {"lock_all", "lock_all", "unlock_all"},
}

func outcome(e *event.Event) string {
	switch {
	case e.Failed:
		return "failed"
	case e.Kind == event.AttrGone:
		return ""
	case !e.Kept && e.User:
		return "not copied (flag false)"
	case !e.Kept:
		return "not copied"
	case e.Shared:
		return e.Value + " → " + e.Result + "   shared"
	}
	return e.Value + " → " + e.Result
}

// Sentence says what happened.
func Sentence(e *event.Event) string {
	switch e.Kind {
	case event.Statement:
		return strings.TrimSpace(e.Site.Source)
	case event.Enter:
		return "calls " + invocation(e)
	case event.Leave:
		return invocation(e) + " returns"
	case event.Created:
		return fmt.Sprintf("%s makes %s", e.Call, e.Object)
	case event.Committed:
		return fmt.Sprintf("%s is committed", e.Object)
	case event.Freed:
		return fmt.Sprintf("%s is freed", e.Object)
	case event.Retained, event.Released:
		by, verb := e.Call, "takes"
		if e.Kind == event.Released {
			verb = "drops"
		}
		if e.Other != nil {
			by = e.Other.String()
		}
		return fmt.Sprintf("%s %s a reference to %s, which now has %d", by, verb, e.Object, e.Refs)
	case event.Destroyed:
		return fmt.Sprintf("the last reference to %s has gone", e.Object)
	case event.AttrSet:
		return fmt.Sprintf("%s gets %s = %s", e.Object, e.Other, e.Value)
	case event.AttrCopy:
		return fmt.Sprintf("%s copies %s: %s(%s, %s, %s, %s)", e.Call, e.Other, e.Callback, e.Object, e.Other,
			e.Extra, e.Value)
	case event.AttrCopied:
		flag := ""
		if e.Kept && e.User {
			flag = " (flag true)"
		}
		return fmt.Sprintf("%s of %s for %s, by %s: %s%s", e.Other, e.Object, e.Twin, e.Callback,
			strings.Replace(outcome(e), "   ", ", ", 1), flag)
	case event.AttrDelete:
		if !e.User {
			return fmt.Sprintf("%s deletes %s = %s from %s, without a callback", e.Call, e.Other, e.Value, e.Object)
		}
		return fmt.Sprintf("%s deletes %s: %s(%s, %s, %s, %s)", e.Call, e.Other, e.Callback, e.Object, e.Other,
			e.Value, e.Extra)
	case event.AttrGone:
		if e.Failed {
			return fmt.Sprintf("%s failed to delete %s = %s from %s", e.Callback, e.Other, e.Value, e.Object)
		}
		return fmt.Sprintf("%s = %s is deleted from %s, by %s", e.Other, e.Value, e.Object, e.Call)
	}
	return communication(e)
}

func communication(e *event.Event) string {
	switch e.Kind {
	case event.Opened:
		if e.Epoch == event.SharedLockEpoch || e.Epoch == event.ExclusiveLockEpoch {
			return fmt.Sprintf("is granted the %s of %s%s", epochWords[e.Epoch].noun, e.Object, onPeer(e))
		}
		return fmt.Sprintf("opens a %s epoch on %s", epochWords[e.Epoch].noun, e.Object)
	case event.Closed:
		return fmt.Sprintf("closes its epoch on %s%s: %s", e.Object, onPeer(e), epochWords[e.Epoch].closer)
	case event.Fenced:
		return fmt.Sprintf("passed fence %d of %s", e.Sequence, e.Object)
	case event.Issued:
		return fmt.Sprintf("%s is pending: %s of %s%s", e.Call, e.Transfer, e.Object, onPeer(e))
	case event.Completed:
		return fmt.Sprintf("%s from %s takes effect: %s of %s%s", e.Call, line(e.Site), e.Transfer, e.Object, onPeer(e))
	case event.Sent:
		return fmt.Sprintf("%s to rank %d, tag %d", e.Call, e.Peer, e.Tag)
	case event.Received:
		return fmt.Sprintf("%s gets %s from rank %d", e.Call, event.Plural(e.Moves[0].Elements, "element"), e.Peer)
	case event.Collected:
		return invocation(e) + " completes"
	case event.Found:
		return fmt.Sprintf("%s: %s", e.Finding.Kind, e.Finding.Message)
	}
	return "has finalized"
}

// Trace draws the callbacks that one call ran. Its events are AttrCopied and AttrGone.
func Trace(call *event.Event, callbacks []*event.Event, columns int) Picture {
	head := Line{Bold.Of(invocation(call))}
	if call.Kind != event.Enter {
		head = Line{Bold.Of(call.Call)}
	}
	var rows [][]Span
	for i, e := range callbacks {
		branch, verb, result, style := "├─", "copy", outcome(e), Plain
		if i == len(callbacks)-1 {
			branch = "└─"
		}
		if e.Depth > call.Depth {
			branch += strings.Repeat("─", min(8, 2*(e.Depth-call.Depth)))
		}
		if e.Kind == event.AttrGone {
			verb, result = "delete", strings.TrimSpace(e.Value+" "+result)
			if e.Object != call.Object {
				result += " on " + e.Object.String()
			}
		} else if len(head) == 1 && e.Depth == call.Depth && !e.Failed {
			head = append(head, Plain.Ofs(" → %s", e.Twin))
		}
		if e.Failed {
			style = Bad
		} else if e.Shared && e.Block != nil {
			style = Warn
		}
		rows = append(rows, []Span{
			Dim.Of(branch + " " + verb), Cyan.Of(e.Other.String()), Dim.Of(callback(e)), style.Of(result),
		})
	}
	return append(Picture{head.Cut(columns)}, Table(columns, capped(folded(rows)))...)
}

// History draws the events of a life.
func History(events []event.Numbered, columns int) Picture {
	rows := [][]Span{header("event", "at", "")}
	for i, e := range events {
		if skipped := len(events) - maxRows; i == maxRows/2 && skipped > 0 {
			rows = append(rows, []Span{Dim.Ofs("… %s more", event.Plural(skipped, "event"))})
		}
		if i < maxRows/2 || i >= len(events)-maxRows/2 {
			rows = append(rows, []Span{
				Dim.Ofs("%d", e.Number), Cyan.Of(withCaller(e.Site.Brief(), e.Site)), Plain.Of(Sentence(e.Event)),
			})
		}
	}
	return Table(columns, rows)
}

// WhyAttr says why an object has an attribute or does not, from the events of its life.
func WhyAttr(t event.Thing, object, key *event.Object, life []event.Numbered, columns int) Picture {
	verdict := Plain.Ofs("%s has no attribute %s: ", t, key)
	for _, a := range t.Attrs {
		if a.Keyval.ID == key.ID {
			verdict = Plain.Ofs("%s has %s = %s: ", t, key, a.Value)
		}
	}
	reason := "it was never set there"
	switch {
	case key.ID == 0:
		verdict, reason = Plain.Ofs("%s is predefined: ", key),
			"MPI gives it to MPI_COMM_WORLD and its duplicates, or to every window"
	case t.Duplicate:
		reason += fmt.Sprintf(", and the original did not have it when %s ran at %s", t.Call, t.Made)
	case t.ID != 0:
		reason += fmt.Sprintf(", and %s at %s copies no attributes; only a dup does", t.Call, t.Made)
	}
	for _, e := range life {
		switch {
		case e.Attribute == nil || e.Other != key || e.Kind == event.AttrCopied && e.Twin != object:
		case e.Kind == event.AttrSet:
			reason = fmt.Sprintf("%s set it at %s", e.Call, e.Site.Brief())
		case e.Kind == event.AttrGone && e.Failed:
			reason += fmt.Sprintf(", and its delete callback failed at %s", e.Site.Brief())
		case e.Kind == event.AttrGone:
			reason = fmt.Sprintf("%s deleted it at %s", e.Call, e.Site.Brief())
		case e.Kept:
			reason = fmt.Sprintf("%s at %s copied it from %s, through %s", e.Call, e.Site.Brief(), e.Object, e.Callback)
		default:
			what := "copied nothing"
			if e.User {
				what = "returned flag false"
			}
			reason = fmt.Sprintf("%s has it, but when %s ran at %s, %s %s", e.Object, e.Call, e.Site.Brief(),
				e.Callback, what)
		}
	}
	return Line{verdict, Bold.Of(reason)}.Wrap(columns, 2)
}
