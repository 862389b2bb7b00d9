package short

import (
	"cmp"
	"slices"
	"strings"

	"joinery/kg/words"
)

func snake(name string) string { return strings.Join(words.OfName(name), "_") }

// nameItems names the columns of the result. Two that would share a name, as customers.name and products.name, get their tables'.
func (p *plan) nameItems() {
	var names namer
	wanted := mapped(p.items, func(it item) string { return cmp.Or(it.name, p.nameOf(it.node)) })
	for i, it := range p.items {
		clashes := len(those(wanted, func(other string) bool { return strings.EqualFold(other, wanted[i]) })) > 1
		name := wanted[i]
		if places := placesOf(it.node); clashes && it.name == "" && it.node.term == nil && len(places) > 0 {
			name = snake(places[0].table().Noun() + " " + name)
		}
		if it.name == "" {
			p.items[i].name = names.fresh(name)
		} else {
			names.fresh(name)
		}
	}
}

var (
	aggregateWords = map[string]string{"sum": "total", "avg": "average", "min": "lowest", "max": "highest"}
	operatorWords  = map[string]string{"/": "per", "-": "less", "+": "plus", "*": "times", ">": "over", ">=": "from", "<": "under",
		"<=": "up_to", "<>": "not", "or": "or"}
)

// nameOf is a readable name for an expression.
func (p *plan) nameOf(n *node) string {
	switch {
	case n.written != "" && (n.kind == aggregateNode || n.kind == windowNode):
		return n.written
	case n.term != nil:
		return strings.ReplaceAll(n.term.Name, " ", "_")
	}
	switch n.kind {
	case fieldNode:
		if roles := those(n.field.roles, func(s step) bool { return s.parallel }); len(roles) > 0 {
			return snake(strings.Join(mapped(roles, step.role), " ") + " " + n.field.Name)
		}
		return n.field.Name
	case periodNode:
		return strings.TrimSuffix(n.op, "_number")
	case duringNode, dayNode:
		return snake(cmp.Or(p.calendar.name(n.span), "period"))
	case aggregateNode:
		return p.nameOfAggregate(n)
	case analysisNode:
		return p.nameOfAnalysis(n)
	case callNode:
		return p.nameOfCall(n)
	}
	if len(n.args) > 0 && n.op == "" {
		return p.nameOf(n.args[0])
	}
	return cmp.Or(snake(n.op[strings.LastIndex(n.op, ".")+1:]), "value")
}

func (p *plan) namesOf(nodes []*node) string {
	return snake(strings.Join(mapped(nodes, p.nameOf), " "))
}

func (p *plan) nameOfAggregate(n *node) string {
	name := n.home.plural()
	switch word := cmp.Or(aggregateWords[n.op], n.op); {
	case len(n.args) == 0:
	case n.op == "count":
		name = p.namesOf(n.args) + " count"
	case (n.op == "min" || n.op == "max") && n.args[0].has(momentNode):
		name = map[string]string{"min": "first ", "max": "last "}[n.op] + p.namesOf(n.args)
	default:
		name = word + " " + strings.TrimPrefix(strings.TrimPrefix(p.namesOf(n.args[:1]), word), "_")
	}
	return snake(name + " " + p.namesOf(n.filters))
}

func (p *plan) nameOfAnalysis(n *node) string {
	metric := p.nameOf(n.args[0])
	switch n.op {
	case "filtered":
		return metric + "_" + p.namesOf(n.args[1:])
	case "previous", "running":
		return n.op + "_" + metric + when(len(n.args) > 1, "_"+p.namesOf(n.args[1:]))
	case "growth", "change":
		return metric + "_" + n.op + when(len(n.args) > 1, "_on_"+p.namesOf(n.args[1:]))
	}
	return metric + "_" + strings.TrimSuffix(strings.TrimSuffix(n.op, "_in"), "_where")
}

func (p *plan) nameOfCall(n *node) string {
	variable := those(n.args, func(arg *node) bool { return !arg.isConstant() })
	_, isOperator := precedence[n.op]
	switch {
	case len(variable) == 0:
		return "value"
	case n.calls("label") || n.calls("||", "concat", "concat_ws") && isOneLabel(n):
		return snake(variable[0].placeName())
	case n.calls("=", "in") && len(variable) == 1 && n.args[len(n.args)-1].kind == textNode:
		return cmp.Or(p.namesOf(n.args[1:]), "value")
	case n.calls("date_diff"):
		return snake(words.Plural(n.args[0].op) + " to " + p.nameOf(n.args[len(n.args)-1]))
	case n.calls("dayname", "monthname", "dayofweek", "isodow", "hour", "day", "quarter"):
		return n.op
	case n.isCondition() && isOperator:
		return p.namesOf(slices.Insert(slices.Clone(n.args), 1, text(cmp.Or(operatorWords[n.op], n.op))))
	case len(variable) == 2 && operatorWords[n.op] != "":
		return p.namesOf([]*node{variable[0], text(operatorWords[n.op]), variable[1]})
	}
	return p.nameOf(variable[0])
}

func isOneLabel(n *node) bool {
	columns := namesIn(n)
	return len(placesOf(n)) == 1 && len(columns) > 1 && every(columns, func(column *node) bool {
		return slices.Contains(column.field.table().Label, column.field.Name)
	})
}

// placeName is what one row at the place of n's columns is called.
func (n *node) placeName() string {
	at := placesOf(n)[0]
	if last := len(at.roles) - 1; last >= 0 && at.roles[last].parallel {
		return at.roles[last].role()
	}
	return at.table().Noun()
}

func (p *plan) shownItems() []item {
	if p.counted != nil {
		return []item{*p.counted}
	}
	return p.items
}

func (p *plan) shownGroups() []*node {
	shown := mapped(p.shownItems(), func(it item) *node { return it.node })
	return those(shown, func(n *node) bool { return !n.isComputed() && !n.isConstant() })
}

func (p *plan) columns() []Column {
	return mapped(p.shownItems(), func(it item) Column {
		column := Column{Name: it.name, Expression: it.given, Kind: it.node.columnKind()}
		switch n := it.node; column.Kind {
		case Metric:
			column.Percent = n.isPercent()
			column.Additive = n.isAdditive() && (p.counted != nil || !slices.ContainsFunc(find(aggregateNode, n), p.overlaps))
		case Period:
			column.Grain = n.unit().word()
		}
		return column
	})
}

// isAdditive reports whether a metric over some rows is the sum of that over their parts.
func (n *node) isAdditive() bool {
	variable := those(n.args, func(arg *node) bool { return !arg.isConstant() })
	switch {
	case n.kind == aggregateNode:
		return n.isTotal()
	case n.kind == analysisNode:
		return slices.Contains([]string{"filtered", "previous", "change"}, n.op) && n.args[0].isAdditive()
	case n.calls("+", "-", "same"):
		return every(n.args, (*node).isAdditive)
	case n.calls("coalesce"):
		return n.args[0].isAdditive() && n.args[len(n.args)-1].op == "0"
	}
	scaled := n.calls("*") || n.calls("/") && n.args[1].isConstant()
	return scaled && len(variable) == 1 && variable[0].isAdditive()
}

// isPercent reports whether a metric is a share, a growth, or a hundred times a ratio.
func (n *node) isPercent() bool {
	isHundred := func(n *node) bool { return n.op == "100" || n.op == "100.0" }
	switch {
	case n.kind == analysisNode && slices.Contains([]string{"share", "share_where", "growth"}, n.op):
		return true
	case n.kind == analysisNode && n.op != "rank_in", n.calls("round", "same", "coalesce", "abs"):
		return n.args[0].isPercent()
	case n.calls("/"):
		return n.args[1].isComputed() && n.args[0].calls("*") && slices.ContainsFunc(n.args[0].args, isHundred)
	}
	isRatio := func(n *node) bool { return n.calls("/") && n.args[1].isComputed() || n.op == "avg" }
	return n.calls("*") && slices.ContainsFunc(n.args, isHundred) && slices.ContainsFunc(slices.Collect(within(n)), isRatio)
}

// plural is what a home's rows are called. Those of a flat table are not what the table is named after.
func (h home) plural() string {
	if h.thing == nil && len(h.table().Things) > 0 {
		return "rows"
	}
	return words.Plural(words.Noun(h.name()))
}
