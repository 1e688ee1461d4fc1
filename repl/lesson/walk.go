package lesson

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/mpish/mpish/repl"
	"github.com/mpish/mpish/viz"
)

// Walk takes a lesson one step at a time, for a page that has a prompt.
type Walk struct {
	stage
	front   repl.Screen
	beats   []beat
	attempt *attempt
	aside   *stage // the learner's own copy of the world, between two steps
	history []beat // that the world has been through
}

// Walk starts the lesson. What the learner types is answered on a screen.
func (l *Lesson) Walk(screen repl.Screen) *Walk {
	return &Walk{stage: stage{Lesson: l, interrupt: new(atomic.Bool)}, front: screen, beats: l.beats(true)}
}

// Close ends its worlds.
func (w *Walk) Close() {
	w.close()
	w.leaveAside()
	if w.attempt != nil {
		w.attempt.close()
	}
}

func (w *Walk) leaveAside() {
	if w.aside != nil {
		w.aside.close()
		w.aside = nil
	}
}

// Ended reports whether all has been shown.
func (w *Walk) Ended() bool { return len(w.beats) == 0 }

// InExercise reports whether it is the learner's turn.
func (w *Walk) InExercise() bool { return w.attempt != nil }

// Next returns the HTML of what comes next.
func (w *Walk) Next() (page string, err error) {
	w.leaveAside()
	for !w.Ended() && !w.InExercise() && (page == "" || w.beats[0].task) {
		b := w.beats[0]
		if b.task {
			w.attempt, err = w.Lesson.attempt(b.part, w.interrupt, func(s *repl.Session) { s.Screen = w.front })
			return page + preformatted("", viz.Text(viz.Warn, invitation)), err
		}
		w.beats, w.history = w.beats[1:], append(w.history, b)
		if b.step != nil {
			page = b.step.html(w.perform(b.step))
			continue
		}
		page = w.proseHTML(b.part)
		if b.open != "" {
			if err := w.enter(b.part); err != nil {
				return page, err
			}
		}
	}
	return page, nil
}

// Session returns the one that the learner types at. What they do there does not change the lesson's own.
func (w *Walk) Session() (*repl.Session, error) {
	if w.attempt != nil {
		return w.attempt.session, nil
	}
	if w.aside == nil {
		g, err := w.replay(slices.Concat([]beat{{part: &part{}}}, w.history), w.interrupt)
		if err != nil {
			return nil, err
		}
		w.aside, g.session.Screen = g, w.front
	}
	return w.aside.session, nil
}

// Intercept takes a line that belongs to an exercise, and reports whether it was one.
func (w *Walk) Intercept(line string) bool {
	return w.attempt != nil && w.attempt.intercept(strings.TrimSpace(line))
}

// Respond judges an answer. If that ends the exercise, it returns the HTML of the lesson's own.
func (w *Walk) Respond() (page string) {
	a := w.attempt
	if a == nil {
		return ""
	}
	a.respond()
	if !a.over() {
		return ""
	}
	a.close()
	w.attempt, w.beats, page = nil, w.beats[1:], preformatted("", a.verdict())
	for _, s := range a.part.steps {
		w.history = append(w.history, beat{part: a.part, step: s})
		page += s.html(w.perform(s))
	}
	return page
}

// beat is what one key press shows: a part's prose, one step, or a whole exercise.
type beat struct {
	*part
	step *step
	task bool
}

// beats lists them. Without tasks, an exercise is just its solution.
func (l *Lesson) beats(tasks bool) (all []beat) {
	for _, p := range l.parts {
		if p.open != "" || strings.TrimSpace(p.prose) != "" || len(all) == 0 {
			all = append(all, beat{part: p})
		}
		if p.exercise != nil && tasks {
			all = append(all, beat{part: p, task: true})
			continue
		}
		for _, s := range p.steps {
			all = append(all, beat{part: p, step: s})
		}
	}
	return all
}

// replay returns a new stage that has been through some beats, from the last that starts a world.
func (l *Lesson) replay(beats []beat, interrupt *atomic.Bool) (*stage, error) {
	first := len(beats) - 1
	for first > 0 && (beats[first].step != nil || beats[first].world == nil) {
		first--
	}
	g := &stage{Lesson: l, interrupt: interrupt}
	for _, b := range beats[first:] {
		if b.step != nil {
			g.perform(b.step)
		} else if err := g.enter(b.part); err != nil {
			return nil, err
		}
	}
	return g, nil
}
