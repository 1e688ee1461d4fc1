package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mpish/mpish/core/event"
	"github.com/mpish/mpish/repl/look"
	"github.com/mpish/mpish/viz"
)

// tab is one of the inspector's.
type tab int

const (
	latestTab tab = iota
	layoutTab
	attributesTab
	windowTab
	graphTab
)

var tabNames = []string{"latest", "layout", "attributes", "window", "graph"}

// inspector follows the program, unless it is pinned to something.
type inspector struct {
	tab    tab
	pinned string // an expression, or an object's name
}

func (in inspector) tabs() (l viz.Line) {
	for i, name := range tabNames {
		if tab(i) == in.tab {
			l = append(l, viz.Changed.Ofs("[%s]", name))
		} else {
			l = append(l, viz.Dim.Ofs(" %d %s ", i, name))
		}
	}
	return l
}

// newest names the lead rank's last object of some sorts, or returns "".
func newest(q look.Query, sorts ...event.Sort) string {
	lead, _ := q.Debugger.Lead(q.Ranks)
	for _, o := range slices.Backward(q.Debugger.View(lead).Objects()) {
		if slices.Contains(sorts, o.Sort) {
			return o.String()
		}
	}
	return ""
}

// subject names what a tab is about, or returns "" for everything.
func (in inspector) subject(q look.Query) string {
	switch {
	case in.pinned != "":
		return in.pinned
	case in.tab == layoutTab:
		return newest(q, event.Type)
	case in.tab == windowTab:
		return newest(q, event.Win)
	}
	return ""
}

// pin holds on to what is shown, or lets go.
func (in *inspector) pin(q look.Query) {
	if in.pinned != "" {
		in.pinned = ""
		return
	}
	in.pinned = cmp.Or(in.subject(q), newest(q, event.Type, event.Win, event.Comm))
}

func (in inspector) draw(q look.Query, at int) (title string, p viz.Picture) {
	if in.tab == latestTab && in.pinned == "" {
		title, p = inspect(q, at)
		return " " + title, p
	}
	subject := in.subject(q)
	if subject != "" {
		q.Args, title = []string{subject}, " "+subject
	}
	if in.pinned != "" {
		title = fmt.Sprint(title, ", pinned")
	}
	switch {
	case in.tab == attributesTab:
		return title, drawn(look.Attrs(q))
	case in.tab == graphTab:
		return title, drawn(look.Graph(q))
	case subject == "":
		return title, viz.Text(viz.Dim,
			"the program has made no "+map[tab]string{layoutTab: "datatype", windowTab: "window"}[in.tab]+" yet")
	}
	return title, drawn(look.Show(q))
}
