package short

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/kg"
)

type nodeKind int

const (
	// keywordNode is SQL that all engines spell alike, such as NULL or an interval. It, textNode and numberNode have their value in op.
	keywordNode nodeKind = iota
	textNode
	numberNode
	// dayNode is the date span.from.
	dayNode
	fieldNode
	// momentNode is its argument as a date, however that is stored. With no argument it is each aggregate's own date.
	momentNode
	// periodNode is the period of its argument, in the unit op.
	periodNode
	// duringNode says that its argument lies in span.
	duringNode
	// callNode is a function or an operator.
	callNode
	// templateNode is SQL with its arguments between parts.
	templateNode
	aggregateNode
	// analysisNode is a function of a metric, such as growth. Planning turns it into aggregates and windows.
	analysisNode
	// windowNode is a template that is computed over the rows of the result.
	windowNode
)

// node is an expression whose names are bound to the graph. Once they are, it is copied and never changed.
type node struct {
	kind  nodeKind
	op    string
	args  []*node
	parts []string
	span  span
	field field
	// options are the columns that a bare name may mean, until one is chosen.
	options []field
	// written is a name as the query spells it, and near the table of the term that it is in.
	written string
	near    *kg.Table
	// term is set on the root of a term's definition.
	term *kg.Term
	// late says that a window sees only the rows that HAVING keeps.
	late bool
	aggregation
}

// aggregation is what an aggregateNode has besides its function and arguments.
type aggregation struct {
	distinct bool
	filters  []*node
	home     home
	// coarse says that it is grouped by level, and not by all of the query's groups.
	coarse bool
	level  []*node
	// firstSeen counts each value only in the period when it first occurs.
	firstSeen bool
}

// place is a table, and the way it is reached if the query names one, as in manager.name.
type place struct {
	anchor *kg.Table
	roles  path
}

func (p place) table() *kg.Table {
	if len(p.roles) == 0 {
		return p.anchor
	}
	return p.roles[len(p.roles)-1].to
}

func (p place) key() string {
	if p.anchor == nil {
		return ""
	}
	return p.anchor.Name + p.roles.key()
}

func (p place) then(steps ...step) place { return place{p.anchor, slices.Concat(p.roles, steps)} }

func (p place) column(name string) *node {
	return &node{kind: fieldNode, field: field{p, p.table().Column(name)}}
}

func (p place) columns(names []string) []*node { return mapped(names, p.column) }

func (p place) names() []string {
	return append([]string{p.anchor.Name}, mapped(p.roles, step.name)...)
}

// field is a column at a place.
type field struct {
	place
	*kg.Column
}

func (f field) key() string { return f.place.key() + "." + f.Name }

// String spells the field as a short query does.
func (f field) String() string { return Name(append(f.names(), f.Name)...) }

// home is the rows that an aggregate counts once: those of a table, or the things in it.
type home struct {
	place
	thing *kg.Thing
}

func (h home) key() string { return h.place.key() + "/" + h.name() }

func (h home) name() string {
	switch {
	case h.thing != nil:
		return h.thing.Name
	case h.anchor == nil:
		return ""
	}
	return h.table().BareName()
}

var null = keyword("NULL")

func keyword(sql string) *node            { return &node{kind: keywordNode, op: sql} }
func text(value string) *node             { return &node{kind: textNode, op: value} }
func number(value int) *node              { return &node{kind: numberNode, op: strconv.Itoa(value)} }
func day(date time.Time) *node            { return &node{kind: dayNode, span: span{from: date}} }
func call(op string, args ...*node) *node { return &node{kind: callNode, op: op, args: args} }
func period(u unit, of *node) *node       { return &node{kind: periodNode, op: string(u), args: []*node{of}} }
func during(of *node, s span) *node       { return &node{kind: duringNode, span: s, args: []*node{of}} }

// joined is the conditions joined by "and" or "or".
func joined(op string, conditions []*node) *node {
	if len(conditions) == 1 {
		return conditions[0]
	}
	return call(op, conditions...)
}

func (n *node) calls(ops ...string) bool { return n.kind == callNode && slices.Contains(ops, n.op) }

// key is the same for expressions that mean the same.
func (n *node) key() string {
	var key strings.Builder
	n.writeKey(&key)
	return key.String()
}

func (n *node) writeKey(key *strings.Builder) {
	key.WriteString(string(rune('a'+n.kind)) + strconv.Quote(n.op) + strings.Join(n.parts, "\x00"))
	switch n.kind {
	case fieldNode:
		key.WriteString(n.field.key())
	case dayNode, duringNode:
		fmt.Fprint(key, n.span.from.Unix(), n.span.to.Unix())
	case aggregateNode:
		fmt.Fprint(key, n.distinct, n.home.key(), n.coarse, n.firstSeen, keyOf(n.filters), "/", keyOf(n.level))
	}
	key.WriteByte('(')
	for _, arg := range n.args {
		arg.writeKey(key)
	}
	key.WriteByte(')')
}

func keyOf(nodes []*node) string { return strings.Join(mapped(nodes, (*node).key), "") }

func includes(nodes []*node, n *node) bool {
	return slices.Contains(mapped(nodes, (*node).key), n.key())
}

// within yields the nodes and everything in them, outermost first.
func within(nodes ...*node) iter.Seq[*node] {
	var visit func(nodes []*node, yield func(*node) bool) bool
	visit = func(nodes []*node, yield func(*node) bool) bool {
		return every(nodes, func(n *node) bool { return yield(n) && visit(n.args, yield) && visit(n.filters, yield) })
	}
	return func(yield func(*node) bool) { visit(nodes, yield) }
}

func find(kind nodeKind, nodes ...*node) (found []*node) {
	for n := range within(nodes...) {
		if n.kind == kind {
			found = append(found, n)
		}
	}
	return found
}

func (n *node) has(kinds ...nodeKind) bool {
	for inner := range within(n) {
		if slices.Contains(kinds, inner.kind) {
			return true
		}
	}
	return false
}

// isComputed reports whether n is worked out from many rows.
func (n *node) isComputed() bool { return n.has(aggregateNode, analysisNode, windowNode) }

func (n *node) isConstant() bool { return !n.isComputed() && !n.has(fieldNode, momentNode) }

func (n *node) isOwnDate() bool { return n.kind == momentNode && len(n.args) == 0 }

// mapArgs copies n with each of its arguments and filters changed.
func (n *node) mapArgs(change func(*node) *node) *node {
	copied := *n
	copied.args, copied.filters = mapped(n.args, change), mapped(n.filters, change)
	return &copied
}

// replace copies n, putting in place of each outermost node what swap gives for it, unless that is nil.
func (n *node) replace(swap func(*node) *node) *node {
	if swapped := swap(n); swapped != nil {
		return swapped
	}
	return n.mapArgs(func(arg *node) *node { return arg.replace(swap) })
}

// at is n with a date in place of the moments in it.
func (n *node) at(date *node) *node {
	return n.replace(func(inner *node) *node {
		if inner.kind == momentNode {
			return date
		}
		return nil
	})
}

func (n *node) conjuncts() []*node {
	if !n.calls("and") {
		return []*node{n}
	}
	return slices.Concat(mapped(n.args, (*node).conjuncts)...)
}

// placesOf lists the places of the columns in the nodes whose names are settled.
func placesOf(nodes ...*node) []place {
	settled := those(find(fieldNode, nodes...), func(n *node) bool { return n.field.Column != nil })
	return distinct(mapped(settled, func(n *node) place { return n.field.place }), place.key)
}

// isZeroWhenEmpty reports whether an aggregate of no rows is 0, and not unknown.
func (n *node) isZeroWhenEmpty() bool {
	return n.kind == aggregateNode && (n.op == "count" || n.op == "sum" && !n.isBalance())
}

// isBalance reports whether n adds up a column that must not be added over time.
func (n *node) isBalance() bool {
	return n.op == "sum" && slices.ContainsFunc(find(fieldNode, n.args...), func(f *node) bool {
		return slices.Contains(f.field.table().Balances, f.field.Name) && f.field.table() == n.home.table()
	})
}

// ignoresRepeats reports whether an aggregate is the same however often a row is repeated.
func (n *node) ignoresRepeats() bool {
	return n.distinct || slices.Contains([]string{"min", "max", "bool_and", "bool_or", "any_value"}, n.op)
}

// isTotal reports whether an aggregate of some rows is the sum of that of their parts.
func (n *node) isTotal() bool { return n.isZeroWhenEmpty() && !n.distinct }
