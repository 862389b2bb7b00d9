package short

import (
	"maps"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// sqlWords look like columns, but are values in SQL.
var sqlWords = words.Set(`current_date current_time current_timestamp localtime localtimestamp current_user current_role
	current_schema current_catalog session_user user`)

func (b binder) name(e *sqlast.Expr) *node {
	written := Name(e.Path...)
	var n *node
	if len(e.Path) == 1 {
		n = b.bareName(e.Path[0])
	} else {
		n = b.qualifiedName(e.Path)
	}
	if n == nil {
		b.failUnknown(e.Path)
	}
	for inner := range within(n) {
		if inner.written == "" && inner.kind == fieldNode {
			inner.written = written
		}
	}
	if len(b.expanding) == 0 {
		b.spans[written] = append(b.spans[written], e.Span)
	}
	return n
}

// bareName tries what a word may mean, from the most exact to the loosest.
func (b binder) bareName(name string) *node {
	lower := strings.ToLower(name)
	alias := b.aliases[lower]
	if alias != nil && b.grouped {
		return alias
	}
	columns := b.columnsWhere(func(column *kg.Column) bool { return strings.EqualFold(column.Name, name) })
	if n := b.timeWord(lower, columns); n != nil {
		return n
	}
	if term := b.term(name); term != nil {
		if len(columns) == 0 && kg.SameTermName(term.Name, name) {
			columns = b.columnsWhere(func(column *kg.Column) bool { return kg.SameTermName(column.Name, name) })
		}
		if n := b.termOrColumn(term, name, columns); n != nil {
			return n
		}
	}
	switch {
	case len(columns) > 0:
		return b.choice(columns)
	case alias != nil:
		return alias
	case lower == "current_date":
		return day(b.today)
	case sqlWords[lower]:
		return keyword(strings.ToUpper(name))
	}
	return b.looseName(name)
}

func (b binder) timeWord(word string, columns []field) *node {
	u, isTimeWord := timeWords[word]
	ownColumn := len(b.expanding) > 0 && b.table != nil && b.table.Column(word) != nil
	if !isTimeWord || ownColumn || word == "day" && len(columns) > 0 {
		return nil
	}
	n := period(u, &node{kind: momentNode})
	n.options, n.written = columns, word
	return n
}

func (b binder) columnsWhere(matches func(*kg.Column) bool) (found []field) {
	for _, table := range b.graph.Tables {
		if at := slices.IndexFunc(table.Columns, matches); at >= 0 {
			found = append(found, field{place{anchor: table}, table.Columns[at]})
		}
	}
	found = preferring(found, func(f field) bool { return slices.Contains(slices.Collect(maps.Values(b.tableAliases)), f.anchor) })
	return preferring(found, func(f field) bool { return f.anchor == b.table })
}

// choice is a name that is settled at once if it has one meaning, and otherwise when the query's homes are known.
func (b binder) choice(options []field) *node {
	if len(options) == 1 {
		return &node{kind: fieldNode, field: options[0]}
	}
	return &node{kind: fieldNode, options: options, near: b.table}
}

func (n *node) candidates() []field {
	if n.field.Column != nil {
		return []field{n.field}
	}
	return n.options
}

// isSpelled matches a name however its words are joined, and its synonyms.
func isSpelled(glued, name string, synonyms []string) bool {
	same := func(other string) bool { return words.Glued(other) == glued }
	return glued != "" && (same(name) || slices.ContainsFunc(synonyms, same))
}

// looseName reads a table or role as its label, a column spelled another way, and customer_name as customers.name.
func (b binder) looseName(name string) *node {
	glued := words.Glued(name)
	if columns := b.columnsWhere(func(c *kg.Column) bool { return isSpelled(glued, c.Name, c.Synonyms) }); len(columns) > 0 {
		return b.choice(columns)
	}
	if places := b.places([]string{name}); len(places) == 1 {
		if thing := thingCalled(places[0].table(), name); thing != nil {
			return labelOf(places[0], thing.Label, thing.Key)
		}
		return b.label(places[0])
	}
	parts := words.OfName(name)
	for cut := len(parts) - 1; cut > 0; cut-- {
		if n := b.qualifiedName([]string{strings.Join(parts[:cut], "_"), strings.Join(parts[cut:], "_")}); n != nil {
			return n
		}
	}
	return b.totalCalled(name)
}

func (b binder) qualifiedName(names []string) *node {
	if n := b.thingMember(names); n != nil {
		return n
	}
	// What follows the column may be a time word or the fields of a struct.
	for last := len(names) - 1; last >= 0; last-- {
		var n *node
		if last == 0 {
			if columns := b.columnsWhere(func(c *kg.Column) bool { return strings.EqualFold(c.Name, names[0]) }); len(columns) > 0 {
				n = b.choice(columns)
			}
		} else {
			n = b.member(b.places(names[:last]), names[last])
		}
		if n = b.inside(n, names[last+1:]); n != nil {
			return n
		}
	}
	return nil
}

// thingMember reads customers.name in a flat table as the name of that thing, and not of the table's rows.
func (b binder) thingMember(names []string) *node {
	tables := b.tablesCalled(names[0])
	if len(names) != 2 || len(tables) != 1 || tables[0].Column(names[1]) != nil {
		return nil
	}
	thing, at := thingCalled(tables[0], names[0]), place{anchor: tables[0]}
	if thing == nil {
		return nil
	}
	if column := columnCalled(tables[0], words.Noun(thing.Name)+" "+names[1]); column != nil {
		return at.column(column.Name)
	}
	if strings.EqualFold(names[1], "name") {
		return labelOf(at, thing.Label, thing.Key)
	}
	return nil
}

func (b binder) inside(n *node, names []string) *node {
	if n == nil || len(names) == 0 {
		return n
	}
	if n.kind != fieldNode {
		return nil
	}
	if u, isTimeWord := timeWords[strings.ToLower(names[0])]; isTimeWord && len(names) == 1 && holdsTime(n.candidates()[0].Column) {
		return period(u, n)
	}
	if n.candidates()[0].Kind == kg.Struct {
		return &node{kind: templateNode, op: names[len(names)-1], args: []*node{n}, parts: []string{"(", ")." + b.dialect.Ident(names...)}}
	}
	return nil
}

// member finds what a name means after a table's.
func (b binder) member(places []place, name string) *node {
	var options []field
	for _, p := range places {
		if column := columnCalled(p.table(), name); column != nil {
			options = append(options, field{p, column})
		}
	}
	if len(options) > 0 {
		return b.choice(options)
	}
	if len(places) != 1 {
		return nil
	}
	u, isTimeWord := timeWords[strings.ToLower(name)]
	switch term, parents := b.term(name), b.follow(places[0], name); {
	case isTimeWord:
		return period(u, b.ownDate(places[0]))
	case term != nil && len(places[0].roles) == 0 && b.graph.Table(term.Table) == places[0].anchor:
		return b.expand(term)
	case strings.EqualFold(name, "name") || words.Glued(name) == "fullname":
		return b.label(places[0])
	case len(parents) == 1:
		return b.label(parents[0])
	case term != nil && len(places[0].roles) == 0 && b.expand(term).isComputed():
		// A metric has its own home, whichever table is put before it.
		return b.expand(term)
	}
	return nil
}

func columnCalled(table *kg.Table, name string) *kg.Column {
	if column := table.Column(name); column != nil {
		return column
	}
	glued := words.Glued(name)
	matches := those(table.Columns, func(c *kg.Column) bool {
		return isSpelled(glued, c.Name, c.Synonyms) || isSpelled(words.Glued(table.Noun())+glued, c.Name, nil)
	})
	if len(matches) != 1 {
		return nil
	}
	return matches[0]
}

// label is what people call the rows at a place, or else their key.
func (b binder) label(p place) *node {
	names := p.table().Label
	if column := b.graph.Label(p.table()); len(names) == 0 && column != nil {
		names = []string{column.Name}
	}
	return labelOf(p, names, p.table().PrimaryKey)
}

func labelOf(p place, names, key []string) *node {
	if len(names) == 0 {
		names = key
	}
	switch len(names) {
	case 0:
		return nil
	case 1:
		return p.column(names[0])
	}
	return call("label", p.columns(names)...)
}

// places finds what a dotted path of tables and roles may lead to.
func (b binder) places(names []string) (found []place) {
	rest := names[1:]
	switch tables := b.tablesCalled(names[0]); {
	case len(rest) > 0 && b.graph.Table(names[0]+"."+rest[0]) != nil:
		found, rest = []place{{anchor: b.graph.Table(names[0] + "." + rest[0])}}, rest[1:]
	case len(tables) > 0:
		found = mapped(tables, func(table *kg.Table) place { return place{anchor: table} })
	default:
		for _, r := range b.graph.Relationships {
			if s := stepOver(b.graph, r); s.isCalled(names[0]) {
				found = append(found, place{s.from, path{s}})
			}
		}
	}
	for _, name := range rest {
		found = slices.Concat(mapped(found, func(p place) []place { return b.follow(p, name) })...)
	}
	return found
}

// follow goes on from a place by a role of its table, or to another table.
func (b binder) follow(p place, name string) (found []place) {
	for _, s := range b.stepsFrom(p.table()) {
		if s.up && s.isCalled(name) {
			found = append(found, p.then(s))
		}
	}
	if tables := b.tablesCalled(name); len(found) == 0 && len(tables) == 1 {
		return mapped(b.best(p.table(), tables[0]), func(route path) place { return p.then(route...) })
	}
	return found
}

func (b binder) tablesCalled(name string) []*kg.Table {
	if table := b.tableAliases[strings.ToLower(name)]; table != nil {
		return []*kg.Table{table}
	}
	if table := b.graph.Table(name); table != nil {
		return []*kg.Table{table}
	}
	glued := words.Glued(name)
	return those(b.graph.Tables, func(table *kg.Table) bool {
		_, own := table.SplitName()
		return isSpelled(glued, own, table.Synonyms) || isSpelled(glued, table.BareName(), nil) || thingCalled(table, name) != nil
	})
}

func thingCalled(table *kg.Table, name string) *kg.Thing {
	at := slices.IndexFunc(table.Things, func(thing kg.Thing) bool { return isSpelled(words.Glued(name), thing.Name, nil) })
	if at < 0 {
		return nil
	}
	return &table.Things[at]
}

// rows finds the table or thing that COUNT is given, unless it is given a column.
func (b binder) rows(names []string) (home, bool) {
	last := names[len(names)-1]
	if table := b.graph.Table(strings.Join(names, ".")); table != nil {
		return home{place{anchor: table}, thingCalled(table, last)}, true
	}
	isColumn := len(names) == 1 && len(b.columnsWhere(func(c *kg.Column) bool { return strings.EqualFold(c.Name, last) })) > 0 ||
		len(names) > 1 && slices.ContainsFunc(b.places(names[:len(names)-1]), func(p place) bool { return p.table().Column(last) != nil })
	places := b.places(names)
	if isColumn || len(places) == 0 {
		return home{}, false
	}
	if len(places) > 1 {
		options := mapped(places, func(p place) string { return "COUNT(" + Name(append(p.names(), last)...) + ")" })
		fail(Ambiguous, "several tables have %s: write %s", last, listed(options, "or"))
	}
	return home{places[0], thingCalled(places[0].table(), last)}, true
}
