package short

import (
	"slices"
)

// finish writes the last SELECT. Shares and periods are compared over all groups, then HAVING picks, then ranks are taken.
func (p *plan) finish(out outputs) selection {
	s := p.totals(out)
	kept := out.having
	if s.values[isShownRow.key()] != nil {
		kept = append([]*node{call("=", isShownRow, number(1))}, kept...)
	}
	windows := find(windowNode, out.all()...)
	values := slices.Concat(p.groups, p.atoms, find(aggregateNode, kept...))
	if s.scope != nil {
		values = find(fieldNode, out.all()...)
	}
	if len(windows) > 0 || p.time.unit != "" {
		s = p.keep(s, values, "totals")
	}
	if p.time.unit != "" {
		kept = append(p.shownPeriods(), kept...)
	}
	isEarly := func(w *node) bool { return !w.late }
	if len(kept) > 0 {
		s = p.computeWindows(s, &values, those(windows, isEarly))
	}
	p.filter(&s, kept)
	if len(out.qualify) > 0 {
		s = p.computeWindows(s, &values, windows)
		p.filter(&s, out.qualify)
	}
	for _, outer := range windows {
		s = p.computeWindows(s, &values, find(windowNode, outer.args...))
	}
	return p.project(s, out)
}

func (p *plan) filter(s *stage, conditions []*node) {
	clause := &s.where
	if s.aggregates {
		clause = &s.having
	}
	*clause = append(*clause, mapped(conditions, func(n *node) string { return p.operand(s.in(n), both) })...)
}

// computeWindows adds steps until each of the windows is a column.
func (p *plan) computeWindows(s stage, values *[]*node, windows []*node) stage {
	for {
		pending := func(w *node) bool { return s.values[w.key()] == nil }
		ready := those(windows, func(w *node) bool { return pending(w) && !slices.ContainsFunc(find(windowNode, w.args...), pending) })
		if len(ready) == 0 {
			return s
		}
		ready = distinct(ready, (*node).key)
		s.columns = append([]string{"*"}, mapped(ready, func(w *node) string { return p.as(p.spell(s.in(w)), p.valueName(w)) })...)
		*values = append(*values, ready...)
		s = p.stageOver(p.step(map[bool]string{true: "ranked", false: "compared"}[ready[0].late], s.selection), *values)
	}
}

func (p *plan) project(s stage, out outputs) selection {
	s.distinct, s.limit, s.offset = p.distinct, p.limit, p.offset
	for i, n := range out.items {
		s.columns = append(s.columns, p.as(p.spell(s.in(n)), p.items[i].name))
	}
	for i, key := range p.order {
		sql := p.spell(s.in(out.order[i]))
		if at := slices.IndexFunc(out.items, func(n *node) bool { return n.key() == out.order[i].key() }); at >= 0 {
			sql = p.dialect.Ident(p.items[at].name)
		} else if key.node.isConstant() {
			continue
		}
		nulls := p.nullsLast()
		if key.nullsFirst {
			nulls = " NULLS FIRST"
		}
		s.orderBy = append(s.orderBy, sql+when(key.descending, " DESC")+nulls)
	}
	return s.selection
}
