package short

import (
	"slices"
	"strings"
)

// outputs are a query's expressions in terms of its groups, its atoms and windows over them.
type outputs struct {
	items, having, qualify, order []*node
}

func (o outputs) all() []*node { return slices.Concat(o.items, o.having, o.qualify, o.order) }

// setting is what the functions around an aggregate do to it.
type setting struct {
	filters []*node
	// back is how far before each period it is read.
	back offset
	// looking says that it may be read before WHERE's start, and accumulating that it is added up over the selected time.
	looking, accumulating bool
}

func (p *plan) lowerAll() outputs {
	p.startTimeline()
	lower := func(n *node) *node { return p.lower(n, setting{}) }
	out := outputs{items: mapped(p.selected(), lower), qualify: mapped(p.qualify, lower)}
	out.having = append(mapped(p.having, lower), distinct(p.present, (*node).key)...)
	out.order = mapped(p.order, func(key sortKey) *node { return lower(key.node) })
	p.atoms = distinct(find(aggregateNode, out.all()...), (*node).key)
	return out
}

func (p *plan) lower(n *node, in setting) *node {
	switch {
	case n.isConstant() || includes(p.groups, n):
		return n
	case n.kind == aggregateNode:
		return p.atom(n, in)
	case n.kind == analysisNode:
		return p.analyse(n, in)
	case n.isComputed() || n.kind == callNode || n.kind == templateNode:
		return n.mapArgs(func(arg *node) *node { return p.lower(arg, in) })
	}
	return p.hiddenGroup(n)
}

// hiddenGroup groups by something that is needed but not shown, as long as that splits no row.
func (p *plan) hiddenGroup(n *node) *node {
	if includes(p.groups, n) || n.isConstant() {
		return n
	}
	if !p.isDetermined(n) {
		fail(Unclear, "%s has several values in each row of the result: select it too, or aggregate it", p.describe(n))
	}
	if p.groups != nil {
		p.groups = append(p.groups, n)
	}
	return n
}

func (p *plan) atom(n *node, in setting) *node {
	atom := *n
	atom.filters = slices.Concat(n.filters, in.filters, p.timeFilters(in))
	if len(in.filters) > 0 {
		atom.written = p.nameOf(n) + "_" + p.nameOf(joined("and", in.filters))
	}
	// Counting the keys of things needs no pass of its own over a flat table.
	if thing := n.home.thing; thing != nil && len(n.args) == 0 && len(thing.Key) == 1 {
		atom.written, atom.args, atom.distinct = p.nameOf(&atom), n.home.columns(thing.Key), true
	}
	if atom.ignoresRepeats() {
		atom.home.thing = nil
	} else if slices.ContainsFunc(n.args, func(arg *node) bool { return p.fansOut(n.home.place, arg) }) {
		fail(Unclear, "%s joins rows that match more than once, so its total would be multiplied: aggregate each table by itself", p.describe(n))
	}
	return &atom
}

func (p *plan) analyse(n *node, in setting) *node {
	metric := n.args[0]
	if n.needsPeriod() && metric.isLate() {
		fail(Unclear, "%s cannot be taken of a rank or a window: select that in a query of its own, and put full SQL around it", n.op)
	}
	switch n.op {
	case "filtered":
		in.filters = slices.Concat(in.filters, n.args[1].conjuncts())
		return p.lower(metric, in)
	case "share_where":
		return percent(p.analyse(&node{op: "filtered", args: n.args}, in), p.lower(metric, in))
	case "share":
		return p.share(metric, n.args[1:], in)
	case "rank_in":
		rank := window("RANK()", "", nil, mapped(n.args[1:], p.hiddenGroup), p.lower(metric, in), " DESC"+p.nullsLast())
		rank.late, rank.written = true, p.nameOf(n)
		return rank
	case "running":
		return p.running(metric, in)
	case "moving_average":
		return p.movingAverage(n, in)
	}
	before := p.previous(n, in)
	if n.op == "previous" {
		return before
	}
	change := call("-", p.lower(metric, in), before)
	if n.op == "change" {
		return change
	}
	return percent(change, call("abs", before))
}

func percent(part, whole *node) *node { return call("/", call("*", keyword("100.0"), part), whole) }

func (p *plan) nullsLast() string { return when(!p.dialect.SortsNullsLast, " NULLS LAST") }

// window is function(value) OVER (PARTITION BY partition ORDER BY order frame). The value and the order may be nil.
func window(function, name string, value *node, partition []*node, order *node, frame string) *node {
	const hole = "\x00"
	w, format := &node{kind: windowNode, written: name}, function
	if value != nil {
		w.args, format = []*node{value}, function+"("+hole+")"
	}
	var clauses []string
	if len(partition) > 0 {
		w.args, clauses = append(w.args, partition...), []string{"PARTITION BY " + hole + strings.Repeat(", "+hole, len(partition)-1)}
	}
	if order != nil {
		w.args, clauses = append(w.args, order), append(clauses, "ORDER BY "+hole+frame)
	}
	w.parts = strings.Split(format+" OVER ("+strings.Join(clauses, " ")+")", hole)
	return w
}

// mapAtoms changes the aggregates of a lowered metric, and the windows over them.
func mapAtoms(n *node, change func(*node) *node) *node {
	return n.replace(func(inner *node) *node {
		if inner.kind == aggregateNode || inner.kind == windowNode {
			return change(inner)
		}
		return nil
	})
}

func (p *plan) share(metric *node, level []*node, in setting) *node {
	if len(p.groups) == 0 {
		fail(Unclear, "share compares groups, and none is selected: select one, or write share(%s, a condition) "+
			"and leave that condition out of WHERE", p.nameOf(metric))
	}
	level = mapped(level, p.hiddenGroup)
	in.accumulating = in.accumulating || !slices.ContainsFunc(level, p.isTimely)
	part := p.lower(metric, in)
	whole := mapAtoms(part, func(atom *node) *node {
		if atom.kind == windowNode {
			fail(Unclear, "share cannot be taken of %s: select that in a query of its own, and put full SQL around it", p.describe(metric))
		}
		if atom.isTotal() && !slices.ContainsFunc(p.groups, func(group *node) bool { return p.varies(atom.home, group) }) {
			return window("SUM", "all_"+p.nameOf(atom), atom, level, nil, "")
		}
		// It is read again at the coarser level, into rows of its own, from which the window fetches it.
		coarse := *atom
		coarse.coarse, coarse.level, coarse.written = true, level, "whole_"+p.nameOf(atom)
		return window("MAX", "all_"+p.nameOf(atom), &coarse, level, nil, "")
	})
	return percent(part, whole)
}
