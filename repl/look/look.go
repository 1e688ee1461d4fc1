// Package look asks the debugger a question, and hands the answer to viz.
//
// Each of the prompt's Look commands is one function here, and none changes anything.
package look

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/mpish/mpish/core/debug"
	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// Query is what a picture is to be of.
type Query struct {
	Debugger *debug.Debugger
	Ranks    event.Ranks
	Args     []string
	Columns  int
	Figure   bool // the picture is for a figure, and no terminal
	// Interrupt, if set, cuts a search over many ranks short.
	Interrupt *atomic.Bool
	// Highlight, if set, says which attributes stand out.
	Highlight func(object, keyval *event.Object) bool
}

func (q Query) text() string { return strings.Join(q.Args, " ") }

// maxSearched is how many ranks are asked for something that the first does not have.
const maxSearched = 64

// operands evaluates an argument on the ranks that have it, and fails if none does.
func (q Query) operands(ranks event.Ranks, text string) (have event.Ranks, of map[int]debug.Operand, err error) {
	of = map[int]debug.Operand{}
	for _, rank := range ranks {
		x, problem := q.Debugger.Operand(rank, text)
		if problem == nil {
			have, of[rank] = append(have, rank), x
		} else if err == nil {
			err = problem
		}
		_, syntax := errors.AsType[script.SourceError](problem)
		interrupted := q.Interrupt != nil && q.Interrupt.Load()
		if syntax || interrupted || len(have) == 0 && rank > ranks[0]+maxSearched {
			break
		}
	}
	if len(have) == 0 {
		return nil, nil, err
	}
	return have, of, nil
}

// Recent is how many events a picture of the recent past searches.
func Recent(d *debug.Debugger) int { return max(1<<14, 32*d.Size()) }

// TagWidth is the most columns that Tagged adds.
func TagWidth(d *debug.Debugger) int {
	if d.Size() == 1 {
		return 0
	}
	return len(fmt.Sprintf("[0-%d] ", d.Size()-1))
}

// Tagged puts ranks before each line, unless the world has only one.
func Tagged(d *debug.Debugger, ranks event.Ranks, p viz.Picture) viz.Picture {
	if d.Size() == 1 {
		return p
	}
	return p.Prefix(viz.Tag(ranks))
}
