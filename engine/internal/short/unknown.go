package short

import (
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

func (b binder) failUnknown(names []string) {
	last := names[len(names)-1]
	where := ""
	if len(b.expanding) > 0 {
		where = " in the term \"" + b.expanding[len(b.expanding)-1].Name + "\""
	}
	// Each name is compared bare, and offered in full.
	spelled := map[string]string{}
	var known []string
	offer := func(bare, full string) {
		if spelled[bare] == "" {
			spelled[bare], known = full, append(known, bare)
		}
	}
	tables := b.graph.Tables
	if len(names) > 1 {
		places := b.places(names[:len(names)-1])
		if len(places) == 0 {
			fail(UnknownName, "there is no table or role %s%s%s", Name(names[:len(names)-1]...), where,
				suggest(words.Nearest(names[len(names)-2], b.graph.TableNames(), 3)))
		}
		tables = []*kg.Table{places[0].table()}
	} else {
		for _, term := range b.terms {
			offer(term.Name, Name(strings.ReplaceAll(term.Name, " ", "_")))
		}
	}
	for _, table := range tables {
		for _, column := range table.Columns {
			offer(column.Name, Name(table.Name, column.Name))
		}
	}
	nearest := mapped(words.Nearest(last, known, 3), func(bare string) string { return spelled[bare] })
	if elsewhere := b.columnsCalled(last); len(names) > 1 && len(elsewhere) > 0 {
		nearest = elsewhere
	}
	if len(nearest) == 0 && len(names) > 1 {
		fail(UnknownName, "there is no column %s%s: %s has %s", Name(names...), where, tables[0].Name, listed(known[:min(len(known), 20)], "and"))
	}
	fail(UnknownName, "there is no column%s %s%s%s", when(len(names) == 1, " or metric"), Name(names...), where, suggest(nearest))
}

// columnsCalled spells the first few columns that have just this name, and are not references.
func (b binder) columnsCalled(name string) (spelt []string) {
	for _, table := range b.graph.Tables {
		column := table.Column(name)
		if column != nil && len(spelt) < 3 && b.graph.Reference(kg.ColumnRef{Table: table.Name, Column: column.Name}) == nil {
			spelt = append(spelt, Name(table.Name, column.Name))
		}
	}
	return spelt
}

func suggest(names []string) string {
	return when(len(names) > 0, ": did you mean "+listed(names, "or")+"?")
}
