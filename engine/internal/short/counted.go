package short

import (
	"slices"

	"joinery/kg"
)

// countedRows gives the condition that a table's rows meet if a total counts them. A table all of whose rows count has no entry.
func (p *plan) countedRows(total *node) map[*kg.Table]string {
	ways := map[*kg.Table][][]*node{}
	var visit func(n *node, around []*node)
	visit = func(n *node, around []*node) {
		switch {
		case n.kind == aggregateNode:
			ways[n.home.table()] = append(ways[n.home.table()], slices.Concat(around, n.filters, contributing(n.op == "sum", n.args...)))
		case n.kind == analysisNode && n.op == "filtered":
			visit(n.args[0], append(slices.Clip(around), n.args[1]))
		default:
			for _, arg := range n.args {
				visit(arg, around)
			}
		}
	}
	visit(total, nil)
	counted := map[*kg.Table]string{}
	for table, alternatives := range ways {
		if every(alternatives, func(conditions []*node) bool { return len(conditions) > 0 }) {
			counted[table] = p.shortText(joined("or", mapped(alternatives, func(conditions []*node) *node { return joined("and", conditions) })))
		}
	}
	return counted
}

// contributing gives the conditions on which an aggregate's arguments bring a row in: it has a value, and no CASE leaves it out.
func contributing(isSum bool, args ...*node) (conditions []*node) {
	isNothing := func(n *node) bool {
		return n.kind == keywordNode && n.op == null.op || isSum && n.kind == numberNode && n.op == "0"
	}
	for _, n := range args {
		switch {
		case n.kind == fieldNode && n.field.Nulls > 0:
			conditions = append(conditions, call("is not null", n))
		case n.calls("same", "cast double") || isSum && n.calls("*", "/"):
			conditions = append(conditions, contributing(isSum, n.args...)...)
		case n.calls("case"):
			conditions = append(conditions, call("=", flagged(n, isNothing), number(1)))
		}
	}
	return conditions
}

// flagged is a CASE with 0 in place of each outcome that is nothing, and 1 in place of the others.
func flagged(choice *node, isNothing func(*node) bool) *node {
	args := slices.Clone(choice.args)
	for i, arg := range args {
		switch isOutcome := i%2 == 1 || i == len(args)-1; {
		case isOutcome && isNothing(arg):
			args[i] = number(0)
		case isOutcome:
			args[i] = number(1)
		}
	}
	return call("case", args...)
}
