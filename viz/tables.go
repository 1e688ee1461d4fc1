package viz

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mpish/mpish/core/event"
)

// maxRows is the most rows of a table.
const maxRows = 60

func capped(rows [][]Span) [][]Span {
	if len(rows) <= maxRows+1 {
		return rows
	}
	return append(rows[:maxRows], []Span{Dim.Ofs("… %s more", event.Plural(len(rows)-maxRows, "row"))})
}

// folded writes three or more equal rows as one.
func folded(rows [][]Span) (fewer [][]Span) {
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && slices.Equal(rows[n], rows[0]) {
			n++
		}
		if n < 3 {
			fewer = append(fewer, rows[:n]...)
		} else {
			fewer = append(fewer, append(rows[0], Dim.Ofs("× %s", number(n))))
		}
		rows = rows[n:]
	}
	return fewer
}

func line(site *event.Site) string {
	if site == nil || site.Line == 0 {
		return site.String()
	}
	return fmt.Sprint("line ", site.Line)
}

func thingName(t event.Thing) string {
	if t.Freed != nil {
		return t.String() + " (freed)"
	}
	return t.String()
}

// Attrs draws the attributes of some objects, and warns of blocks that two of them will release.
// It marks those for which changed, if it is not nil, is true.
func Attrs(corner string, things []event.Thing, changed func(object, keyval *event.Object) bool, columns int) Picture {
	rows, hidden := [][]Span{header(corner, "keyval", "value", "on dup", "on free")}, 0
	type claim struct{ what, release string }
	owners, order := map[claim][]string{}, []claim{}
	for _, t := range things {
		for i, a := range t.Attrs {
			name, value, style := "", a.Value, Plain
			if i == 0 {
				name = thingName(t)
			}
			if a.Storage != "" {
				value += " in " + a.Storage
			}
			if changed != nil && changed(t.Object, a.Keyval) {
				style = Changed
			}
			if len(rows) <= maxRows {
				rows = append(rows, []Span{
					Bold.Of(name), Cyan.Of(a.Keyval.String()), style.Of(value), Dim.Of(a.OnDup), Dim.Of(a.OnFree),
				})
			} else {
				hidden++
			}
			c := claim{a.Block.String(), a.Releases}
			if a.Storage != "" && !a.Inline {
				c = claim{what: a.Storage + " of " + a.Keyval.String()}
			} else if a.Block == nil || a.Releases == "" {
				continue
			}
			owners[c] = append(owners[c], t.String())
			if len(owners[c]) == 2 {
				order = append(order, c)
			}
		}
	}
	if len(rows) == 1 {
		return Text(Dim, "no attributes")
	}
	rows = capped(append(rows, make([][]Span, hidden)...))
	for _, c := range order[:min(len(order), maxListed)] {
		names := owners[c]
		who := strings.Join(names[:min(len(names)-1, maxListed)], ", ") + " and " + names[len(names)-1]
		note := Dim.Ofs("%s share %s", who, c.what)
		if c.release != "" {
			count := number(len(names))
			if len(names) == 2 {
				count = "two"
			}
			note = Warn.Ofs("⚠ %s has %s owners: %s each pass it to %s", c.what, count, who, c.release)
		}
		rows = append(rows, []Span{spaces(0), note})
	}
	return Table(columns, rows)
}

func fact(t event.Thing, name string) string {
	if i := slices.IndexFunc(t.Facts, func(f [2]string) bool { return f[0] == name }); i >= 0 {
		return t.Facts[i][1]
	}
	return ""
}

// Keyvals draws the keyvals among some things.
func Keyvals(things []event.Thing, columns int) Picture {
	rows := [][]Span{header("keyval", "for", "on dup", "on free", "attributes", "made")}
	for _, t := range things {
		if t.Sort == event.Keyval {
			rows = append(rows, []Span{Cyan.Of(thingName(t)), Plain.Of(fact(t, "for")), Plain.Of(fact(t, "on dup")),
				Plain.Of(fact(t, "on free")),
				Plain.Of(fact(t, "attributes")), Dim.Of(line(t.Made))})
		}
	}
	if len(rows) == 1 {
		return Text(Dim, "no keyvals")
	}
	return Table(columns, capped(rows))
}

// Objects draws what is alive, grouped by the line that made it.
func Objects(things []event.Thing, columns int) Picture {
	type origin struct {
		site *event.Site
		call string
	}
	made, order := map[origin][]event.Thing{}, []origin{}
	for _, t := range things {
		if o := (origin{t.Made, t.Call}); t.ID != 0 {
			made[o] = append(made[o], t)
			if len(made[o]) == 1 {
				order = append(order, o)
			}
		}
	}
	if len(order) == 0 {
		return Text(Dim, "no objects")
	}
	rows := [][]Span{header("made at", "by", "alive", "")}
	for _, o := range order {
		var names []string
		for _, t := range made[o][:min(len(made[o]), 3)] {
			names = append(names, thingName(t))
		}
		if len(made[o]) > len(names) {
			names = append(names, "…")
		}
		rows = append(rows, []Span{
			Dim.Of(withCaller(o.site.String(), o.site)), Plain.Of(o.call),
			Plain.Of(event.Plural(len(made[o]), made[o][0].Sort.Noun())),
			Bold.Of(strings.Join(names, ", ")),
		})
	}
	return Table(columns, capped(rows))
}

// Thing draws an object that is not a datatype.
func Thing(t event.Thing, columns int) (p Picture) {
	about := t.Sort.Noun() + ", predefined"
	if t.ID != 0 {
		about = fmt.Sprintf("%s, from %s at %s%s", t.Sort.Noun(), t.Call, t.Made, callersText(t.Made))
	}
	p = flow(columns, Line{Bold.Of(t.String())}, Line{Dim.Of(about)})
	var rows [][]Span
	if t.Freed != nil {
		rows = append(rows, []Span{Dim.Of("  freed"), Warn.Of(t.Freed.String())})
	}
	for _, f := range t.Facts {
		rows = append(rows, []Span{Dim.Of("  " + f[0]), Plain.Of(f[1])})
	}
	if len(t.Holders) > 1 || len(t.Holders) == 1 && !t.Holders[0].OwnHandle {
		rows = append(rows, []Span{Dim.Of("  held by"), Plain.Of(holders(t))})
	}
	p.Join(Table(columns, rows))
	if t.Views != nil {
		p.Join(figure(t.Views, columns-2).Indent(2))
	}
	if len(t.Attrs) > 0 {
		p.Join(Attrs("", []event.Thing{t}, nil, columns-2).Indent(2))
	}
	return p
}

func holders(t event.Thing) string {
	var texts []string
	for _, h := range t.Holders {
		texts = append(texts, h.Text)
	}
	return strings.Join(texts, "; ")
}

// Why says what keeps an object alive.
func Why(t event.Thing, columns int) (p Picture) {
	switch {
	case t.ID == 0:
		p.Add(Plain.Ofs("%s is predefined, and is never freed", t))
	case t.Gone:
		p.Add(Plain.Ofs("%s is gone: it was freed at %s, and nothing holds it", t, t.Freed))
	case t.Freed != nil:
		p.Add(Plain.Ofs("%s was freed at %s, but is kept alive by", t, t.Freed))
	case len(t.Holders) == 0:
		p.Add(Plain.Ofs("%s has not been freed, and no attribute points to it", t))
	default:
		p.Add(Plain.Ofs("%s has not been freed; it is held by", t))
	}
	for _, holder := range t.Holders {
		p.Add(Dim.Of("  • "), Plain.Of(holder.Text))
	}
	if t.Freed != nil && !t.Gone && len(t.Attrs) > 0 {
		p.Add(Dim.Of("its delete callbacks run when the last of these lets go"))
	}
	return p.Wrap(columns, 4)
}

// Doing says what some ranks that have the same status are doing, as a predicate.
func Doing(ranks event.Ranks, s event.Status) Span {
	in := Within(s)
	if len(s.Waits) > 0 {
		in += " for "
		if s.AnyOne && len(s.Waits) > 1 {
			in += "any of "
		}
		in += s.Waits.Phrase() + strings.TrimRight(" "+s.Detail, " ")
	}
	switch s.Activity {
	case event.Idle:
		return Dim.Of(ranks.Verb("is", "are") + " idle")
	case event.Blocked:
		return Warn.Of(ranks.Verb("waits", "wait") + in)
	case event.Polling:
		return Warn.Of(ranks.Verb("polls", "poll") + in)
	case event.Finished:
		return Dim.Of(ranks.Verb("has", "have") + " finished")
	case event.Failed:
		return Bad.Of(ranks.Verb("has", "have") + " failed")
	}
	return Good.Of(ranks.Verb("is", "are") + " stopped" + in)
}

// Ranks draws what each rank is doing. The extra text, such as a process id, tells ranks apart.
func Ranks(ranks []int, status func(rank int) (s event.Status, extra string), columns int) Picture {
	type row struct {
		event.Status
		extra string
	}
	var rows [][]Span
	for _, g := range Fold(ranks, func(rank int) (row, string) {
		s, extra := status(rank)
		return row{s, extra}, fmt.Sprint(Doing(nil, s), s.Site, extra)
	}) {
		where := ""
		if a := g.Value.Activity; a != event.Idle && a != event.Finished {
			where = g.Value.Site.Brief()
		}
		rows = append(rows, []Span{
			Cyan.Of(g.Ranks.Phrase()), Dim.Of(strings.TrimSpace(where + " " + g.Value.extra)),
			Doing(g.Ranks, g.Value.Status),
		})
	}
	if !slices.ContainsFunc(rows, func(row []Span) bool { return row[1].Text != "" }) {
		for i := range rows {
			rows[i] = slices.Delete(rows[i], 1, 2)
		}
	}
	return Table(columns, capped(rows))
}

// Epochs draws each rank's epochs and locks, window by window.
func Epochs(ranks []int, of func(rank int) []event.Epochs, columns int) Picture {
	type key struct {
		win, holders, queue string
		access, exposure    Span
	}
	state := func(text string, open bool) Span {
		if open {
			return Good.Of(text)
		}
		return Dim.Of(text)
	}
	alike, order := map[key]event.Ranks{}, []key{}
	for _, rank := range ranks {
		for _, e := range of(rank) {
			k := key{e.Win.String(), e.Holders, e.Queue, state(e.Access, e.Accessing), state(e.Exposure, e.Exposed)}
			alike[k] = append(alike[k], rank)
			if len(alike[k]) == 1 {
				order = append(order, k)
			}
		}
	}
	if len(order) == 0 {
		return Text(Dim, "no windows")
	}
	slices.SortStableFunc(order, func(a, b key) int { return strings.Compare(a.win, b.win) })
	rows := [][]Span{header("window", "ranks", "access", "exposure", "locked by", "queue")}
	for _, k := range order {
		rows = append(rows, []Span{
			Bold.Of(k.win), Cyan.Of(alike[k].Brief()), k.access, k.exposure, Plain.Of(k.holders), Warn.Of(k.queue),
		})
	}
	return Table(columns, capped(rows))
}

// Pending draws unfinished transfers, of which there are total.
func Pending(transfers []event.Pending, total, columns int) (p Picture) {
	if total == 0 {
		return Text(Dim, "no transfer is pending")
	}
	for _, t := range transfers {
		head := Line{
			Cyan.Ofs("%d → %d  ", t.Origin, t.Target), Bold.Of(t.Call),
			Plain.Ofs(" of %s, ", event.Plural(t.Size, "byte")), Dim.Of(line(t.Site)),
		}
		until := "until " + t.Until
		if t.Local {
			until += "; the origin's buffer is free"
		}
		p.Join(flow(columns, head, Line{Warn.Of(until)}))
		p.Join(Line{Dim.Ofs("       target_disp %d × disp_unit %d = byte %d: within %s of %s", t.Disp, t.Unit,
			t.Disp*t.Unit, event.Bytes(t.Lo, t.Hi), t.Win)}.Wrap(columns, 7))
	}
	if total > len(transfers) {
		p.Add(more(total-len(transfers), "transfer")...)
	}
	return p
}

// Within names the call or callback that a rank is in, after a space, or is empty.
func Within(s event.Status) string {
	if len(s.Stack) == 0 {
		return ""
	}
	top := s.Stack[len(s.Stack)-1]
	if top.Role == "" {
		return " in " + top.Invocation()
	}
	return fmt.Sprintf(" in %s `%s`", top.Role, top.Callback)
}
