package short

import (
	"cmp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// Plainly names the column for a heading: "shop" or "product". It says whose it is only if that could be in doubt.
func (r Reached) Plainly(g *kg.Graph) string {
	name, owner := cmp.Or(words.Phrase(r.Column.Name), r.Column.Name), r.Table.Noun()
	isInRole := len(r.Path) > len(r.Table.Path())
	if isInRole {
		owner = words.Phrase(r.Path[len(r.Path)-1])
	}
	isShared := slices.ContainsFunc(g.Tables, func(other *kg.Table) bool { return other != r.Table && other.Column(r.Column.Name) != nil })
	switch {
	case name == "name" && len(g.Tables) > 1:
		return owner
	case (isInRole || isShared) && !strings.HasPrefix(name, owner):
		return owner + " " + name
	}
	return name
}

// plainPlural calls a table's rows by its name, if that is a plural and not also the name of the things that its rows repeat.
func (h home) plainPlural() string {
	name := words.Plural(h.table().Noun())
	isThing := slices.ContainsFunc(h.table().Things, func(thing kg.Thing) bool { return words.Noun(thing.Name) == h.table().Noun() })
	if h.thing != nil || isThing || name != words.Phrase(h.table().BareName()) {
		return h.plural()
	}
	return name
}
