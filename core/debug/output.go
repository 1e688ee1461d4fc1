package debug

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/mpi"
)

// This file passes on what the ranks print, in whole lines and only once.

type output struct {
	partial map[int]string // the lines that ranks have begun
	trying  bool
	tried   []func() // shows the output of a statement that may yet turn out to change something
}

// maxLine is the length at which a line is passed on without its end.
const maxLine = 1 << 16

// say shows something, unless it has been shown before going back.
func (r *run) say(rank int, show func()) {
	if r.trying {
		r.tried = append(r.tried, show)
		return
	}
	own := &r.ranks[rank]
	own.printed++
	if own.printed > r.d.printed[rank] && !r.replaying {
		r.d.printed[rank] = own.printed
		show()
	}
}

// forgetOutput makes all output from now on new.
func (d *Debugger) forgetOutput() {
	for rank := range d.printed {
		d.printed[rank] = d.run.ranks[rank].printed
	}
}

func (r *run) print(rank int, text string) {
	if r.partial == nil {
		r.partial = map[int]string{}
	}
	text = r.partial[rank] + text
	delete(r.partial, rank)
	for line := range strings.Lines(text) {
		if !strings.HasSuffix(line, "\n") && len(line) < maxLine {
			r.partial[rank] = line
			return
		}
		r.say(rank, func() { r.d.front.Print(rank, line) })
	}
}

// finishLines ends the lines that ranks have begun.
func (r *run) finishLines() {
	for _, rank := range slices.Sorted(maps.Keys(r.partial)) {
		r.print(rank, "\n")
	}
}

func (r *run) show(rank mpi.View, values []Value, options map[string]string) (string, error) {
	show, err := r.d.front.Draw(rank, values, options)
	if err == nil && (r.trying || r.Current() >= 0) {
		r.say(rank.ID(), show)
	}
	return "", err
}

// Look runs a statement if it changes nothing on any of some ranks, and reports whether that was so.
// At a stop most are like that, and they should be no step to go back over, and drop no future.
func (d *Debugger) Look(ranks event.Ranks, s Statement) (looked bool, failure error) {
	r := d.run
	stopped := d.HasProgram() || r.anyStopped() || d.InPast()
	if !stopped || d.Restoring { // in a saved session, later lines count on the numbers of its events
		return false, nil
	}
	defer func(before output) { r.output = before }(r.output)
	r.output = output{trying: true}
	for _, rank := range ranks {
		changes, err := s.Try(rank, d.Frame)
		if changes {
			return false, nil
		}
		r.finishLines()
		if err != nil && failure == nil {
			failure = fmt.Errorf("%w, on rank %d", err, rank)
		}
	}
	for _, show := range r.tried {
		show()
	}
	return true, failure
}
