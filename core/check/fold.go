package check

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mpish/mpish/core/errs"
	"github.com/mpish/mpish/core/event"
)

// This file folds the repeats of a mistake into one finding.

// place is what findings share if they come from the same code.
type place struct {
	kind          errs.Kind
	severity      event.Severity
	site, related event.Place
	suppressed    bool
	message       string // without its digits
}

// subject tells different mistakes at one place apart.
type subject struct {
	event.Topic
	message string // without its numbers, but with the digits of names
}

type variant struct {
	subject
	finding *event.Finding
}

// maxVariants is the most findings that one place gets. Further subjects are counted in the last.
const maxVariants = 16

var numbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(0x[0-9a-f]+|\d[\d,]*)\b`) })

func classify(f *event.Finding) (place, subject) {
	s := subject{Topic: event.TopicOf(f.Site, f.Subject, f.Bytes)}
	s.message = numbers().ReplaceAllLiteralString(f.Message, "")
	p := place{kind: f.Kind, severity: f.Severity, site: f.Site.Place(), suppressed: f.Suppressed}
	p.message = strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, s.message)
	if len(f.Related) > 0 {
		p.related = f.Related[0].Site.Place()
	}
	return p, s
}

// foldedInto returns the finding that f is a repeat of, or nil.
func (c *Checker) foldedInto(p place, s subject) *event.Finding {
	variants := c.folded[p]
	for _, v := range variants {
		if v.subject == s {
			return v.finding
		}
	}
	if len(variants) == maxVariants {
		return variants[maxVariants-1].finding
	}
	return nil
}

// add keeps a copy of a finding, or folds it into an earlier one.
func (c *Checker) add(f *event.Finding) {
	if c.Suppressions.Match(f) {
		f = f.Clone()
		f.Suppressed = true
	}
	p, s := classify(f)
	first := c.foldedInto(p, s)
	if first == nil {
		f = f.Clone()
		c.folded[p] = append(c.folded[p], variant{s, f})
		if f.Suppressed {
			c.Suppressed = append(c.Suppressed, f)
		} else {
			c.Findings = append(c.Findings, f)
		}
		c.again(f)
		return
	}
	merge(&first.Mention, &f.Mention)
	for i := range min(len(first.Related), len(f.Related)) {
		if old, m := &first.Related[i], &f.Related[i]; old.Site.Place() == m.Site.Place() && old.Text == m.Text {
			merge(old, m)
		}
	}
	c.again(first)
}

// retract takes back some of the times that a finding has happened, and with the last the finding.
func (c *Checker) retract(f *event.Finding, times int) {
	f.Count -= times
	if f.Count > 0 {
		return
	}
	same := func(other *event.Finding) bool { return other == f }
	p, _ := classify(f)
	c.folded[p] = slices.DeleteFunc(c.folded[p], func(v variant) bool { return same(v.finding) })
	c.Findings = slices.DeleteFunc(c.Findings, same)
	c.Suppressed = slices.DeleteFunc(c.Suppressed, same)
	c.fresh = slices.DeleteFunc(c.fresh, same)
}

func (c *Checker) again(f *event.Finding) {
	f.Count++
	c.latest = f
	if !c.isFresh[f] && !f.Suppressed {
		c.fresh, c.isFresh[f] = append(c.fresh, f), true
	}
}

func merge(into, from *event.Mention) {
	for _, rank := range from.Ranks {
		into.Ranks = into.Ranks.With(rank)
	}
}

// Fresh returns the findings that are new, or have happened again, since it was last called.
func (c *Checker) Fresh() []*event.Finding {
	fresh := c.fresh
	c.fresh = nil
	clear(c.isFresh)
	return fresh
}

// Latest returns the finding that the last Found event was folded into.
func (c *Checker) Latest() *event.Finding { return c.latest }

// raceFindings implements race.Findings.
type raceFindings struct{ *Checker }

func (c raceFindings) Add(f *event.Finding) *event.Finding {
	if c.mayBeOrdered(f) {
		return f
	}
	c.world.Report(f)
	c.noteTentative(c.latest, f)
	return c.latest
}

func (c raceFindings) Repeat(f *event.Finding) bool {
	retracted := f.Count == 0
	if retracted || c.world.Record || c.world.Recorded { // the debugger stops at each
		return false
	}
	c.again(f)
	return true
}

func (c raceFindings) Retract(f *event.Finding, times int) { c.retract(f, times) }
