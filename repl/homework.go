package repl

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/core/script"
	"github.com/mpish/mpish/viz"
)

// This file runs a program at several sizes, and compares what it prints.

// Grade runs the program at each size, where 0 is its own, and returns the first exit status that is not 0.
// If expect is not "", that file has the lines to print. In its name, {n} stands for the size.
func (b *Batch) Grade(sizes []int, expect string) (status int) {
	wanted := make([]string, len(sizes))
	for i, n := range sizes {
		b.Ranks = n
		if expect != "" {
			data, err := os.ReadFile(strings.ReplaceAll(expect, "{n}", strconv.Itoa(b.size(b.Program))))
			if err != nil {
				return b.Refuse(b.Err, fmt.Errorf("--expect: %w", err))
			}
			wanted[i] = script.Decode(data)
		}
	}
	input := newRepeater(b.Stdin)
	var summary [][]viz.Span
	for i, n := range sizes {
		var printed bytes.Buffer
		one := Batch{Options: b.Options, Program: b.Program, Err: b.Err, input: input.open}
		one.Ranks, one.Out = n, &Console{Writer: io.MultiWriter(b.Out.Writer, &printed)}
		size := event.Plural(one.size(b.Program), "rank")
		if len(sizes) > 1 {
			b.Err.Draw(viz.Text(viz.Bold, "── "+size))
		}
		own, verdict := one.Run(), viz.Good.Of("✓ passes")
		input.endRun()
		var differences viz.Picture
		if expect != "" {
			differences = lineDifferences(wanted[i], printed.String())
			b.Err.Draw(differences)
		}
		switch {
		case one.firstError != nil:
			verdict = viz.Bad.Ofs("✗ %s: %s", one.firstError.Kind, one.firstError.Message)
		case own != Clean:
			verdict = viz.Bad.Ofs("✗ ends with status %d", own)
		case differences != nil:
			own, verdict = Failure, viz.Bad.Of("✗ the output is not as expected")
		}
		status, summary = cmp.Or(status, own), append(summary, []viz.Span{viz.Bold.Of(size), verdict})
		b.Out.Lost = one.Out.Lost
		if b.Out.Lost != nil || b.Interrupt.Load() && !one.expired.Load() {
			break
		}
		b.Interrupt.Store(false)
	}
	b.Err.Draw(append(viz.Picture{nil}, viz.Table(b.Err.Width(), summary)...))
	return status
}

// lineDifferences compares lines in any order, without empty ones and without the spaces at their ends.
func lineDifferences(wanted, printed string) (p viz.Picture) {
	const most = 10 // of each sort
	surplus := func(label, text, other string) {
		counts, n := map[string]int{}, 0
		for line := range strings.Lines(other) {
			counts[strings.TrimRight(line, " \t\r\n")]++
		}
		for line := range strings.Lines(text) {
			line = strings.TrimRight(line, " \t\r\n")
			counts[line]--
			if line == "" || counts[line] >= 0 {
				continue
			}
			n++
			if n <= most {
				p.Add(viz.Bad.Of(label), viz.Plain.Of(line))
			}
		}
		if n > most {
			p.Add(viz.Dim.Ofs("… and %d more", n-most))
		}
	}
	surplus("missing:    ", wanted, printed)
	surplus("unexpected: ", printed, wanted)
	return p
}
