package viz

import (
	"slices"

	"github.com/mpish/mpish/core/event"
)

// graph draws links as trees, and each object's own links once.
type graph struct {
	out     map[*event.Object][]event.Link
	owners  map[*event.Object]int
	freed   map[*event.Object]event.Link
	drawn   map[*event.Object]bool
	picture Picture
}

// Graph draws what holds what. With a start, it draws only the trees that this object is in.
func Graph(links []event.Link, start *event.Object, columns int) Picture {
	g := graph{
		out: map[*event.Object][]event.Link{}, owners: map[*event.Object]int{},
		freed: map[*event.Object]event.Link{}, drawn: map[*event.Object]bool{},
	}
	var holders []*event.Object
	for i, l := range links {
		// An attribute whose value is drawn names its keyval there.
		named := l.Relation == event.KeyedBy && i+1 < len(links) && links[i+1].Keyval == l.To
		if named && l.Freed == nil {
			continue
		}
		if g.out[l.From] == nil {
			holders = append(holders, l.From)
		}
		g.out[l.From], g.freed[l.To] = append(g.out[l.From], l), l
		g.owners[l.To]++
	}
	if start != nil {
		reach := reaching(links, start)
		holders = slices.DeleteFunc(holders, func(o *event.Object) bool { return !reach[o] })
	}
	// What is left after the roots is on a cycle.
	slices.SortStableFunc(holders, func(a, b *event.Object) int { return min(g.owners[a], 1) - min(g.owners[b], 1) })
	for _, root := range holders {
		if !g.drawn[root] {
			g.draw(Line{}, "", root, nil)
		}
	}
	switch {
	case len(g.picture) > maxNodes:
		g.picture = append(g.picture[:maxNodes], Line{Dim.Of("… and more: `graph X` draws what is around X")})
	case len(g.picture) == 0 && start != nil:
		return Text(Dim, start.String()+" holds nothing, and no other object holds it")
	case len(g.picture) == 0:
		return Text(Dim, "no object holds another")
	}
	return g.picture.Wrap(columns, 8)
}

// reaching finds an object and all that hold it, directly or not.
func reaching(links []event.Link, o *event.Object) map[*event.Object]bool {
	in := map[*event.Object][]*event.Object{}
	for _, l := range links {
		in[l.To] = append(in[l.To], l.From)
	}
	seen := map[*event.Object]bool{}
	for queue := []*event.Object{o}; len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]], queue = true, append(queue, in[queue[0]]...)
		}
	}
	return seen
}

func verb(l event.Link) string {
	switch l.Relation {
	case event.Caches:
		return "attribute " + l.Keyval.String()
	case event.KeyedBy:
		return "attribute under"
	case event.HandledBy:
		return "errors go to"
	case event.Contains:
		return "contains"
	case event.Uses:
		return "uses"
	}
	return "made from"
}

// draw adds an object after some lead, and below it what it holds. Path has the objects above it.
func (g *graph) draw(lead Line, indent string, o *event.Object, path []*event.Object) {
	if len(g.picture) > maxNodes {
		return
	}
	line := append(slices.Clone(lead), Bold.Of(o.String()), Dim.Of("  "+o.Sort.Noun()))
	switch l := g.freed[o]; {
	case l.Gone:
		line = append(line, Bad.Ofs("  ✗ freed at %s, so this dangles", l.Freed.Brief()))
	case l.Freed != nil:
		line = append(line, Warn.Ofs("  freed at %s, but kept alive", l.Freed.Brief()))
	}
	switch n := g.owners[o]; {
	case slices.Contains(path, o):
		line = append(line, Warn.Of("  ↺ a cycle"))
	case n > 1 && o.Sort == event.Block:
		line = append(line, Warn.Ofs("  ⚠ %d owners", n))
	case n > 1 && o.Sort != event.Keyval:
		line = append(line, Dim.Ofs(", shared by %d", n))
	}
	if g.drawn[o] && g.out[o] != nil && !slices.Contains(path, o) {
		line = append(line, Dim.Of("  as above"))
	}
	g.picture.Add(line...)
	if g.drawn[o] {
		return
	}
	g.drawn[o] = true
	for i, l := range g.out[o] {
		branch, below := "├─ ", "│   "
		if i == len(g.out[o])-1 {
			branch, below = "└─ ", "    "
		}
		g.draw(Line{Dim.Of(indent + branch), Cyan.Of(verb(l)), Dim.Of(" ─▶ ")}, indent+below, l.To, append(path, o))
	}
}
