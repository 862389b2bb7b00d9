package short

import (
	"slices"
	"strings"

	"joinery/kg"
)

// scope is the FROM of one SELECT. It starts at a root, and joins each table when a column first needs it.
type scope struct {
	*plan
	root  place
	joins []*join
	// outer is the scope around a subquery, and correlated says that the subquery uses its tables.
	outer      *scope
	correlated bool
	aliases    *namer
}

// join is a table in a scope, reached by a route from the root.
type join struct {
	route path
	table *kg.Table
	alias string
	on    string
	// used are the columns that are read, and derived those that are worked out for each row before it is joined.
	used    []string
	derived []string
}

func (p *plan) newScope(root place) *scope {
	s := &scope{plan: p, root: root, aliases: &namer{}}
	s.joins = []*join{s.newJoin(nil, root.table())}
	return s
}

func (s *scope) newJoin(route path, table *kg.Table) *join {
	name := table.BareName()
	if last := len(route) - 1; last >= 0 {
		s.result.Relationships = append(s.result.Relationships, route[last].over)
		if route[last].up && route[last].parallel {
			name = snake(route[last].role())
		}
	}
	s.result.Tables = append(s.result.Tables, table)
	return &join{route: route, table: table, alias: s.dialect.Ident(s.aliases.fresh(name))}
}

// resolve ties the columns of n to the tables of the scope.
func (s *scope) resolve(n *node) *node {
	return s.dated(n, s.root).replace(func(inner *node) *node {
		if inner.kind != fieldNode {
			return nil
		}
		column := *inner
		route, name := s.nearestCopy(s.routeTo(inner), inner.field.Name)
		column.op = s.read(s.reach(route), name)
		return &column
	})
}

// nearestCopy finds a parent's key in the column that refers to it, which may save a join.
func (s *scope) nearestCopy(route path, column string) (path, string) {
	for len(route) > 0 {
		last := route[len(route)-1]
		at := slices.Index(last.over.RefColumns, column)
		if !last.findsOneParent() || at < 0 || last.from.Column(last.over.Columns[at]).Type != last.to.Column(column).Type {
			break
		}
		s.result.Tables, s.result.Relationships = append(s.result.Tables, last.to), append(s.result.Relationships, last.over)
		route, column = route[:len(route)-1], last.over.Columns[at]
	}
	return route, column
}

func (s *scope) routeTo(column *node) path {
	route := s.route(s.root, column)
	s.remark(s.root, column.field.place, route)
	return route
}

func (s *scope) read(j *join, column string) string {
	if !slices.Contains(j.used, column) {
		j.used = append(j.used, column)
	}
	return j.alias + "." + s.dialect.Ident(column)
}

// owner is the scope, this one or one around it, that has joined a route. It is nil if none has.
func (s *scope) owner(route path) (*scope, *join) {
	for ; s != nil; s = s.outer {
		if at := slices.IndexFunc(s.joins, func(j *join) bool { return slices.Equal(j.route, route) }); at >= 0 {
			return s, s.joins[at]
		}
	}
	return nil, nil
}

// reach joins whatever tables a route still needs.
func (s *scope) reach(route path) *join {
	owner, j := s.owner(route)
	if j == nil {
		s.reach(route[:len(route)-1])
		owner, _ = s.owner(route[:len(route)-1])
		j = owner.newJoin(route, route[len(route)-1].to)
		j.on = owner.link(j)
		owner.joins = append(owner.joins, j)
	}
	for inner := s; inner != owner; inner = inner.outer {
		inner.correlated = true
	}
	return j
}

// keyPairs spells the columns on which a table meets the one before it on its route.
func (s *scope) keyPairs(j *join) (near, far []string) {
	last := j.route[len(j.route)-1]
	before := s.reach(j.route[:len(j.route)-1])
	from, to := last.columns()
	for i := range from {
		a, b := last.from.Column(from[i]), last.to.Column(to[i])
		near = append(near, s.dialect.Comparable(s.read(before, a.Name), a, b))
		far = append(far, s.dialect.Comparable(s.read(j, b.Name), b, a))
	}
	return near, far
}

func (s *scope) link(j *join) string {
	near, far := s.keyPairs(j)
	var conditions []string
	for i := range near {
		conditions = append(conditions, far[i]+" = "+near[i])
	}
	if j.route[len(j.route)-1].isVersioned() {
		conditions = append(conditions, s.conditions(s.version(j))...)
	}
	return strings.Join(conditions, " AND ")
}

// version picks the row of a history table that held on the date of the row that refers to it, or else the latest.
func (s *scope) version(j *join) []*node {
	history := j.table.History
	bound := func(name string) *node {
		column := place{anchor: j.table}.column(name)
		column.op = s.read(j, name)
		return s.refine(column)
	}
	partition := strings.Join(mapped(history.Key, func(name string) string { return s.dialect.Ident(name) }), ", ")
	// A version holds until the next one starts, whatever its own end says, so that no row meets two.
	next := keyword(s.derive(j, "next_version", "MIN("+s.spell(s.refine(s.bare(j.table, history.From)))+") OVER (PARTITION BY "+partition+
		" ORDER BY "+s.spell(s.refine(s.bare(j.table, history.From)))+" ROWS BETWEEN 1 FOLLOWING AND 1 FOLLOWING)"))
	date := s.eventDate(j.route[:len(j.route)-1])
	if date == nil {
		return []*node{call("is null", next)}
	}
	until := func(end *node, op string, date *node) *node {
		return call("or", call("is null", end), call(op, date, end))
	}
	conditions := []*node{call(">=", date, bound(history.From)), until(next, "<", date)}
	switch {
	case history.To == "":
		return conditions
	case history.ToInclusive:
		return append(conditions, until(bound(history.To), "<=", period(days, date)))
	}
	return append(conditions, until(bound(history.To), "<", date))
}

// eventDate is the date of the first table on a route that has one at or above it, or nil.
func (s *scope) eventDate(route path) *node {
	for i := range len(route) + 1 {
		at := s.root.then(route[:i]...)
		dated := s.datedTables(at.table())
		if len(dated) == 1 && dated[0].History == nil && s.isAbove(place{anchor: at.table()}, place{anchor: dated[0]}) {
			return s.resolve(s.ownDate(at))
		}
	}
	return nil
}

func (s *scope) bare(table *kg.Table, name string) *node {
	column := place{anchor: table}.column(name)
	column.op = s.dialect.Ident(name)
	return column
}

// derive adds a column to a table before it is joined.
func (s *scope) derive(j *join, name, sql string) string {
	for j.table.Column(name) != nil {
		name += "_"
	}
	j.derived = distinct(append(j.derived, sql+" AS "+name), itself)
	return j.alias + "." + name
}

// rowKey gives values that tell the rows of a home apart.
func (s *scope) rowKey(h home) []*node {
	if key := s.keyOf(h); key != nil {
		return mapped(h.columns(key), s.resolve)
	}
	return []*node{keyword(s.derive(s.joins[0], "row_id", "ROW_NUMBER() OVER ("+s.dialect.AnyOrder+")"))}
}

// source spells a table. A field that an export fills on only one line of an order is spread to all its lines.
func (s *scope) source(j *join) string {
	table, plain := s.dialect.Table(j.table), len(j.derived) == 0
	columns := mapped(j.used, func(name string) string {
		column := s.dialect.Ident(name)
		for _, thing := range j.table.Things {
			if slices.Contains(thing.Sparse, name) {
				plain = false
				key := strings.Join(mapped(thing.Key, func(key string) string { return s.dialect.Ident(key) }), ", ")
				return "MAX(lines." + column + ") OVER (PARTITION BY " + key + ") AS " + column
			}
		}
		return column
	})
	if !plain {
		return bracket(selection{columns: append(columns, j.derived...), from: table + " AS lines"}.String()) + " AS " + j.alias
	}
	return table + when(table != j.alias, " AS "+j.alias)
}

// from spells the tables. It is called last, when all that are needed have been joined.
func (s *scope) from() string {
	lines := []string{s.source(s.joins[0])}
	for _, j := range s.joins[1:] {
		lines = append(lines, when(j.route[len(s.joins[0].route):].mayLoseRows(), "LEFT ")+"JOIN "+s.source(j)+" ON "+j.on)
	}
	return strings.Join(lines, "\n")
}

// mayLoseRows reports whether inner joins along the path could drop a row that belongs in the result. A row with no children
// is in none of their groups, but one whose parent is missing is kept. Inner joins leave the engine free to choose their order.
func (p path) mayLoseRows() bool {
	for len(p) > 0 && p[0].descends() {
		p = p[1:]
	}
	return !every(p, step.findsOneParent)
}
