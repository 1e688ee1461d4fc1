package lesson

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/datatype"
	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// This file judges answers.

// exercise is what the comments before a solution say.
type exercise struct {
	checks       []string // conditions that must hold
	same         []string // expressions that must come out as they do after the solution
	hints        []string
	right, wrong []string // other answers
}

func (e *exercise) lists() map[string]*[]string {
	return map[string]*[]string{
		"check": &e.checks, "same": &e.same, "hint": &e.hints, "right": &e.right, "wrong": &e.wrong,
	}
}

// commentsIn gives each with its name and its text.
func commentsIn(prose string) [][]string {
	return regexp.MustCompile(`(?s)<!--\s*(\w+):\s*(.*?)\s*-->`).FindAllStringSubmatch(prose, -1)
}

func exerciseIn(prose string) (*exercise, error) {
	e := &exercise{}
	lists := e.lists()
	for _, m := range commentsIn(prose) {
		name, text := m[1], m[2]
		if name != "right" && name != "wrong" {
			text = strings.Join(strings.Fields(text), " ")
		}
		if list := lists[name]; list != nil && text != "" {
			*list = append(*list, text)
		}
	}
	if len(e.checks)+len(e.same) == 0 {
		return nil, errors.New("an exercise needs <!-- check: CONDITION --> or <!-- same: " +
			"VALUE --> in the text before it")
	}
	return e, nil
}

// outcome is what an expression comes to.
type outcome struct {
	texts   []string         // on each rank
	types   []*datatype.Type // or these
	picture viz.Picture
}

func outcomeOf(s *repl.Session, expression string) (o outcome, err error) {
	q := s.Query()
	expression, shape, shaped := strings.Cut(expression, " grid=")
	q.Ranks, q.Args, q.Columns = event.AllRanks(s.Debugger.Size()), []string{expression}, q.Columns-2
	if shaped {
		q.Args = append(q.Args, "grid="+shape)
	}
	for _, rank := range q.Ranks {
		x, err := s.Debugger.Operand(rank, expression)
		if err != nil {
			return o, err
		}
		thing, _ := x.Thing() // what is no object has only its text
		text := ""
		if thing.Type == nil && x.Text != nil {
			text = x.Text()
		}
		o.texts, o.types = append(o.texts, text), append(o.types, thing.Type)
	}
	o.picture, err = look.Show(q)
	return o, err
}

// difference says how an outcome is not the wanted one, or returns "".
func (o outcome) difference(wanted outcome) string {
	for rank, t := range wanted.types {
		var how string
		switch mine := o.types[rank]; {
		case t != nil && mine == nil:
			how = "is not a datatype"
		case t != nil:
			how = typeDifference(mine, t)
		case mine != nil || o.texts[rank] != wanted.texts[rank]:
			how = "has another value"
		}
		if how != "" && len(wanted.types) > 1 {
			return fmt.Sprintf("%s on rank %d", how, rank)
		} else if how != "" {
			return how
		}
	}
	return ""
}

// typeDifference goes by what two types do, and not by how they were made.
func typeDifference(mine, wanted *datatype.Type) string {
	if mine.Elements != wanted.Elements {
		return fmt.Sprintf("has %s, not %d", event.Plural(mine.Elements, "element"), wanted.Elements)
	}
	next, stop := iter.Pull(wanted.Typemap(1))
	defer stop()
	i := 0
	for e := range mine.Typemap(1) {
		if w, _ := next(); e.Basic != w.Basic || e.Disp != w.Disp {
			return fmt.Sprintf("has as element %d an %s at byte %d, not an %s at byte %d",
				i, e.Basic.Name, e.Disp, w.Basic.Name, w.Disp)
		}
		i++
	}
	if mine.Extent() != wanted.Extent() {
		return fmt.Sprintf("has an extent of %d, not %d", mine.Extent(), wanted.Extent())
	}
	return ""
}

// mistakes counts the errors and warnings about MPI so far. A slip in the language is not one.
func mistakes(d *debug.Debugger) (n int) {
	for _, f := range d.Findings() {
		if f.Severity != event.Note && f.Kind != errs.ScriptError {
			n += max(f.Count, 1)
		}
	}
	return n
}

// key is what the lesson's own solution leads to.
type key struct {
	*exercise
	outcomes []outcome
	mistakes int
	blocked  int
	requests int // that are left
	calls    int // that had been made before the exercise; negative if the solution makes none
}

// keyOf is given the session after the solution, and the MPI calls that it had made before.
func keyOf(e *exercise, solved *repl.Session, calls int) (k key, err error) {
	d := solved.Debugger
	k = key{exercise: e, mistakes: mistakes(d), blocked: len(blockedRanks(d)), requests: requestsOf(d), calls: calls}
	if callsOf(d) == calls {
		k.calls = -1
	}
	for _, expression := range e.same {
		o, err := outcomeOf(solved, expression)
		if err != nil {
			return k, fmt.Errorf("after the solution, %s fails: %w", expression, err)
		}
		k.outcomes = append(k.outcomes, o)
	}
	return k, nil
}

func requestsOf(d *debug.Debugger) (n int) {
	for rank := range d.Size() {
		for _, t := range d.View(rank).Unfreed() {
			if t.Sort == event.Request {
				n++
			}
		}
	}
	return n
}

func callsOf(d *debug.Debugger) (n int) {
	for e := range d.Log().Before(d.Log().Len(), 1) {
		if e.BeginsCall() {
			n++
		}
	}
	return n
}

func blockedRanks(d *debug.Debugger) event.Ranks {
	return slices.DeleteFunc(event.AllRanks(d.Size()), func(rank int) bool {
		return d.View(rank).Activity() != event.Blocked
	})
}

// judge returns what is wrong with the answer so far, or nil if it is right.
func (k key) judge(s *repl.Session) viz.Picture {
	columns := s.Screen.Width()
	notYet := func(format string, facts ...any) viz.Picture {
		return viz.Line{viz.Warn.Of("Not yet: "), viz.Plain.Ofs(format, facts...)}.Wrap(columns, 2)
	}
	if mistakes(s.Debugger) > k.mistakes {
		return viz.Line{
			viz.Bad.Of("✗ That is not right: one of your lines has caused an error or a warning. "),
			viz.Plain.Of("`undo` takes the last line back, and `again` all of them."),
		}.Wrap(columns, 2)
	}
	if waiting := blockedRanks(s.Debugger); len(waiting) > k.blocked {
		return notYet("%s %s still waiting.", waiting.Phrase(), waiting.Verb("is", "are"))
	}
	if requestsOf(s.Debugger) > k.requests {
		return notYet("a request has still to be completed.")
	}
	for i, expression := range k.same {
		o, err := outcomeOf(s, expression)
		expression, _, _ = strings.Cut(expression, " grid=")
		if err != nil {
			return notYet("there is no `%s`.", expression)
		}
		if how := o.difference(k.outcomes[i]); how != "" {
			return slices.Concat(notYet("`%s` %s.", expression, how), viz.Text(viz.Dim, "Yours:"), o.picture.Indent(2),
				viz.Text(viz.Dim, "Wanted:"), withoutRecipe(k.outcomes[i]).Indent(2))
		}
	}
	for _, condition := range k.checks {
		if holds, _ := s.Debugger.Holds(condition); !holds { // a name that is not defined yet is no solution
			if _, words, explained := strings.Cut(condition, " # "); explained {
				return notYet("%s", words)
			}
			return notYet("this should hold on every rank: %s", condition)
		}
	}
	if callsOf(s.Debugger) == k.calls {
		return notYet("the values are right, but MPI should bring them about.")
	}
	return nil
}

// withoutRecipe leaves out how a type was made, which would give the answer away.
func withoutRecipe(o outcome) viz.Picture {
	if o.types[0] == nil {
		return o.picture
	}
	return o.picture[slices.IndexFunc(o.picture, func(l viz.Line) bool { return len(l) == 0 })+1:]
}
