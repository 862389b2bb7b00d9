package short

import (
	"cmp"
	"context"
	"slices"
	"time"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
)

// Anatomy is what a metric is made of. Its expressions are those of a short query.
type Anatomy struct {
	Name, Reading     string
	Percent, Additive bool
	// Numerator and Denominator are made of sums and counts. Denominator is empty unless the metric is a ratio.
	// Both are empty for a metric such as a median.
	Numerator, Denominator string
	// Distinct says that the metric counts different values, and Balance that it is taken at a period's last date.
	Distinct, Balance bool
	// Tables are those whose rows it reads, and Inputs the columns.
	Tables []*kg.Table
	Inputs []Reached
	// Counted has the condition that a table's rows meet if a total counts them, where it leaves some out.
	Counted map[*kg.Table]string
	// Unit tells apart what comes and goes as a whole, such as an order with its lines. It is empty if each row does.
	Unit []Reached
	// Columns have one value for each row that the metric counts. The nearest come first.
	Columns []Reached
	// Date says when a row happened. From and To bound its days as the profile has them, and are zero if it does not tell.
	Date     Reached
	From, To time.Time
}

// Reached is a column, and the tables and roles by which a short query names it.
type Reached struct {
	Path   []string
	Table  *kg.Table
	Column *kg.Column
}

func (r Reached) String() string { return Name(append(slices.Clip(r.Path), r.Column.Name)...) }

func reached(n *node) Reached { return Reached{n.field.names(), n.field.table(), n.field.Column} }

// Dissect takes a metric apart. It must have a date.
func (c Compiler) Dissect(ctx context.Context, metric string) (_ *Anatomy, err error) {
	defer catch(&err)
	statement, err := sqlast.Parse(ctx, "SELECT "+metric)
	if err != nil {
		return nil, err
	}
	p := c.start(ctx).plan(statement, statement.Query, surroundings{})
	n := p.items[0].node
	aggregates := find(aggregateNode, n)
	if len(p.items) != 1 || len(aggregates) == 0 {
		fail(Unclear, "%s is not a metric: give a metric's name, or an aggregate such as sum(table.column)", metric)
	}
	if n.has(windowNode) || !every(find(analysisNode, n), func(a *node) bool { return a.op == "filtered" || a.op == "share_where" }) {
		fail(Unclear, "%s compares periods or groups itself: give the metric inside it", metric)
	}
	homes := distinct(mapped(aggregates, countedHome), home.key)
	a := &Anatomy{
		Name: p.items[0].name, Reading: p.reading(), Percent: n.isPercent(), Additive: n.isAdditive(),
		Distinct: n.isSummed() && n.kind == aggregateNode && n.distinct, Balance: slices.ContainsFunc(aggregates, (*node).isBalance),
		Tables: distinct(mapped(homes, home.table), itself), Unit: mapped(p.unitOf(aggregates, homes), reached),
	}
	isSteady := func(column *node) bool { return p.isSteady(homes, column) }
	a.Columns = mapped(those(p.columnsAbove(homes[0].place), isSteady), reached)
	a.Inputs = mapped(those(distinct(find(fieldNode, n), (*node).key), isSteady), reached)
	if n.isSummed() {
		a.Numerator, a.Counted = metric, p.countedRows(n)
	} else if numerator, denominator := n.fraction(); denominator != nil {
		a.Numerator, a.Denominator = p.shortText(numerator), p.shortText(denominator)
	}
	date := p.ownDate(homes[0].place).args[0]
	a.Date = reached(date)
	if covered, known := coverage(date.field); known && p.graph.IsExact(date.field.table()) {
		a.From, a.To = covered.from, covered.to
	}
	return a, nil
}

// countedHome is the rows whose groups an aggregate can be split by. Different values can be counted in any group of rows.
func countedHome(aggregate *node) home {
	if aggregate.ignoresRepeats() {
		return home{place: aggregate.home.place}
	}
	return aggregate.home
}

// isSteady reports whether every home has one route to a column, and one value of it for each row.
func (p *plan) isSteady(homes []home, column *node) bool {
	defer catch(new(error))
	return !slices.ContainsFunc(homes, func(h home) bool { return p.varies(h, column) })
}

// columnsAbove lists the columns at a place and of its parents, by each route that is not a longer form of another.
func (p *plan) columnsAbove(from place) (columns []*node) {
	direct := func(table *kg.Table) []path {
		routes := p.reach(from.table(), 0)[table]
		return those(routes, func(route path) bool { return !slices.ContainsFunc(routes, route.isRoundabout) })
	}
	routes := slices.Concat(mapped(p.graph.Tables, direct)...)
	slices.SortStableFunc(routes, func(a, b path) int { return cmp.Compare(len(a), len(b)) })
	for _, route := range routes {
		// A route is named from the last table on it that is reached in only one way.
		named := len(route)
		for named > 0 && len(direct(route[named-1].to)) > 1 {
			named--
		}
		at := from.then(route...)
		if named > 0 && len(from.roles) == 0 {
			at = place{route[named-1].to, route[named:]}
		}
		columns = append(columns, at.columns(at.table().ColumnNames())...)
	}
	return columns
}

// unitOf gives the key of the coarsest thing that the aggregates count, or of the order that it is a line of.
func (p *plan) unitOf(aggregates []*node, homes []home) []*node {
	if at := slices.IndexFunc(aggregates, func(n *node) bool { return n.distinct }); at >= 0 {
		return find(fieldNode, aggregates[at].args...)
	}
	tops := those(homes, func(top home) bool { return every(homes, func(h home) bool { return p.isAbove(h.place, top.place) }) })
	if len(tops) == 0 {
		return nil
	}
	top := preferring(tops, func(h home) bool { return h.thing != nil })[0]
	table := top.table()
	events := those(table.Things, func(thing kg.Thing) bool { return slices.Contains(thing.Columns, table.Date) })
	switch header := p.graph.Table(table.Header); {
	case top.thing != nil:
	case header != nil && len(top.roles) == 0:
		top = home{place: place{anchor: header}}
	case len(events) > 0:
		top.thing = &events[0]
	case len(homes) == 1 && !aggregates[0].isBalance():
		return nil
	}
	return top.columns(those(p.keyOf(top), func(name string) bool { return name != table.Date }))
}

// isSummed reports whether a metric is a sum or a count, or is made of those by adding and scaling.
func (n *node) isSummed() bool {
	switch {
	case n.kind == aggregateNode:
		return n.op == "sum" || n.op == "count"
	case n.kind == analysisNode:
		return n.op == "filtered" && n.args[0].isSummed()
	case n.calls("+", "-"):
		return every(n.args, (*node).isSummed)
	}
	inner := n.scaled()
	return inner >= 0 && n.args[inner].isSummed()
}

// scaled is the position of the one argument that a call only scales, rounds or passes on, or -1.
func (n *node) scaled() int {
	inner := slices.IndexFunc(n.args, (*node).isComputed)
	passes := inner == 0 && n.calls("/", "same", "round", "coalesce", "nullif", "cast double")
	if len(those(n.args, (*node).isComputed)) == 1 && (passes || n.calls("*")) {
		return inner
	}
	return -1
}

// fraction writes a ratio as one total over another. It gives nil for any other metric.
func (n *node) fraction() (numerator, denominator *node) {
	filtered := func(metric *node) *node {
		return &node{kind: analysisNode, op: "filtered", args: []*node{metric, n.args[1]}}
	}
	switch {
	case n.kind == aggregateNode && n.op == "avg" && !n.distinct:
		sum, count := *n, *n
		sum.op, count.op = "sum", "count"
		return &sum, &count
	case n.calls("/") && every(n.args, (*node).isSummed):
		return n.args[0], n.args[1]
	case n.kind == analysisNode && n.op == "share_where" && n.args[0].isSummed():
		return call("*", number(100), filtered(n.args[0])), n.args[0]
	case n.kind == aggregateNode || len(those(n.args, (*node).isComputed)) != 1:
		return nil, nil
	}
	inner := slices.IndexFunc(n.args, (*node).isComputed)
	numerator, denominator = n.args[inner].fraction()
	switch {
	case denominator == nil:
	case n.kind == analysisNode && n.op == "filtered":
		return filtered(numerator), filtered(denominator)
	case n.calls("+", "-", "*") || n.calls("/") && inner == 0:
		args := slices.Clone(n.args)
		if n.calls("+", "-") {
			args = mapped(args, func(constant *node) *node { return call("*", constant, denominator) })
		}
		args[inner] = numerator
		return call(n.op, args...), denominator
	case n.scaled() == inner:
		return numerator, denominator
	}
	return nil, nil
}

// shortText spells a metric as a short query does.
func (p *plan) shortText(n *node) string {
	writer := compilation{dialect: &source.Dialect{Quote: source.DoubleQuote, Literal: source.SingleQuote, AsText: "CAST(%s AS VARCHAR)"}}
	writer.calendar = p.calendar
	return writer.spell(n.replace(unbound))
}

func unbound(n *node) *node {
	switch {
	case n.kind == fieldNode:
		return keyword(n.field.String())
	case n.isOwnDate():
		return keyword("date")
	case n.kind == momentNode:
		return unbound(n.args[0])
	case n.kind == analysisNode:
		return call(n.op, n.args...).replace(unbound)
	case n.kind == aggregateNode && len(n.filters) > 0:
		whole := *n
		whole.filters = nil
		return call("filtered", &whole, joined("and", n.filters)).replace(unbound)
	case n.kind == aggregateNode && len(n.args) == 0 && n.home.thing != nil:
		return keyword("COUNT(" + Name(n.home.thing.Name) + ")")
	case n.kind == aggregateNode && len(n.args) == 0:
		return keyword("COUNT(" + Name(n.home.names()...) + ")")
	}
	return nil
}
