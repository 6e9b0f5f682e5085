package file

import (
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A given is an entry of [values], or a part of one. What it means depends on
// the argument that takes it, so it holds every reading that its text allows.
type given struct {
	*value
	parts []*given // of a list or a table

	buffer     int // that its text names, or -1
	expression expression
	notNumber  error // why it is no expression
}

func (r *reader) values(s *spec, table *value) []*given {
	if !r.is(table, `one table, [values], with lines such as width = "w"`, unstable.Table) {
		return nil
	}
	return r.given(s, table).parts
}

func (r *reader) given(s *spec, v *value) *given {
	g := &given{value: v, buffer: -1}
	for _, item := range v.items {
		g.parts = append(g.parts, r.given(s, item))
	}
	if v.kind == unstable.String {
		g.buffer = indexOf(s.buffers, v.text)
	}
	number := *v
	if v.kind == unstable.Bool {
		number.kind, number.text = unstable.Integer, r.macroText(v)
	}
	trial := reader{variables: r.variables}
	g.expression = trial.expression(&number)
	g.notNumber = trial.err
	if g.notNumber == nil && g.buffer < 0 {
		r.seen = append(r.seen, g.expression)
	}
	return g
}

// find returns the entry that has the earliest of the names, or nil.
func find(entries []*given, names ...string) *given {
	for _, name := range names {
		if i := slices.IndexFunc(entries, func(g *given) bool { return g.key == name }); i >= 0 {
			return entries[i]
		}
	}
	return nil
}

func (g *given) isTable() bool { return g.kind == unstable.Table }

// list returns a list's items, and takes anything else for a list of one.
func (g *given) list() []*given {
	if g.kind == unstable.Array {
		return g.parts
	}
	return []*given{g}
}

// leaves returns the single values in g, however they are nested.
func (g *given) leaves() (all []*given) {
	if g.kind != unstable.Array && !g.isTable() {
		return []*given{g}
	}
	for _, part := range g.parts {
		all = append(all, part.leaves()...)
	}
	return all
}

// namesBuffers reports whether g is the name of a buffer, or a list that begins with one.
func (g *given) namesBuffers() bool { return len(g.list()) > 0 && g.list()[0].buffer >= 0 }
