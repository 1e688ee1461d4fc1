package lesson

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/viz"
)

// attempt is a learner at an exercise, in a world that is theirs alone. The lesson goes on from its own solution.
type attempt struct {
	*stage
	part       *part
	key        key
	hinted     int
	judged     int // the last event then
	solved     bool
	givenUp    bool
	newSession func(*repl.Session) // gives a session to the learner's front
	soluble    bool                // the key takes the solution
}

// before makes a world as it is just before a part's block.
func (l *Lesson) before(at *part, interrupt *atomic.Bool) (*stage, error) {
	all := l.beats(false)
	return l.replay(all[:1+slices.IndexFunc(all, func(b beat) bool { return b.part == at })], interrupt)
}

func (l *Lesson) attempt(p *part, interrupt *atomic.Bool, newSession func(*repl.Session)) (*attempt, error) {
	g, err := l.before(p, interrupt)
	if err != nil {
		return nil, err
	}
	calls := callsOf(g.session.Debugger)
	for _, s := range p.steps {
		g.perform(s)
	}
	a := &attempt{stage: g, part: p, newSession: newSession}
	a.key, err = keyOf(p.exercise, g.session, calls)
	if err != nil {
		g.close()
		return nil, fmt.Errorf("%s:%d: %w", l.Name, p.line, err)
	}
	a.soluble = a.key.judge(g.session) == nil
	return a, a.begin()
}

func (a *attempt) begin() error {
	g, err := a.before(a.part, a.interrupt)
	if err != nil {
		return err
	}
	a.close()
	a.stage, a.judged = g, g.session.Debugger.Last()
	a.newSession(g.session)
	return nil
}

func (a *attempt) over() bool { return a.solved || a.givenUp }

const invitation = "Your turn. `hint` helps, `again` starts afresh, and `solution` shows the answer."

// intercept takes the words that belong to an exercise, and reports whether the line was one.
func (a *attempt) intercept(line string) bool {
	say := func(style viz.Style, text string) {
		a.session.Screen.Draw(viz.Text(style, text).Wrap(a.session.Screen.Width(), 2))
	}
	line = strings.ToLower(line)
	switch hints := a.key.hints; {
	case line == "solution" || line == "skip":
		a.givenUp = true
	case line == "again":
		if err := a.begin(); err != nil {
			say(viz.Bad, err.Error())
		} else {
			say(viz.Dim, "The world is as it was when the exercise began.")
		}
	case line != "hint":
		return false
	case a.hinted == len(hints):
		say(viz.Dim, "There are no more hints; `solution` shows the answer.")
	default:
		a.hinted++
		say(viz.Warn, fmt.Sprintf("Hint %d of %d: %s", a.hinted, len(hints), hints[a.hinted-1]))
	}
	return true
}

// respond judges the answer, if a line has changed it.
func (a *attempt) respond() {
	if last := a.session.Debugger.Last(); last != a.judged && !a.over() {
		fault := a.key.judge(a.session)
		a.judged, a.solved = last, fault == nil
		a.session.Screen.Draw(fault)
	}
}

func (a *attempt) verdict() viz.Picture {
	if a.solved {
		return viz.Text(viz.Good, "✓ That is right. The lesson's own answer:")
	}
	return viz.Text(viz.Dim, "The answer:")
}

// tryAnswers checks the other answers that an author has listed.
func (l *Lesson) tryAnswers(p *part, interrupt *atomic.Bool) error {
	a, err := l.attempt(p, interrupt, func(*repl.Session) {})
	if err != nil {
		return err
	}
	defer func() { a.close() }()
	if !a.soluble {
		return fmt.Errorf("%s:%d: the exercise's check must be true after its solution: %s", l.Name, p.line,
			strings.Join(a.key.checks, " and "))
	}
	if a.key.judge(a.session) == nil {
		return fmt.Errorf("%s:%d: the exercise's check must be false before its solution", l.Name, p.line)
	}
	for i, answer := range slices.Concat(p.exercise.right, p.exercise.wrong) {
		if err := a.begin(); err != nil {
			return err
		}
		a.screen.Picture = nil
		var reader repl.Reader
		for line := range strings.SplitSeq(answer+"\n", "\n") {
			for _, c := range reader.Feed(line, true) {
				a.session.Execute(c.Text)
				a.solved = a.key.judge(a.session) == nil
			}
		}
		switch right := i < len(p.exercise.right); {
		case right && !a.solved:
			return fmt.Errorf("%s:%d: this answer is listed as right, and is not taken: %s\n%s", l.Name, p.line, answer,
				append(a.screen.Picture, a.key.judge(a.session)...))
		case !right && a.solved:
			return fmt.Errorf("%s:%d: this answer is listed as wrong, and is taken: %s", l.Name, p.line, answer)
		}
	}
	return nil
}
