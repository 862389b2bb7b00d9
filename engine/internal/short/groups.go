package short

import (
	"slices"

	"joinery/kg"
)

// placeConditions puts each condition in the clause where it can be decided, wherever it was written.
func (p *plan) placeConditions() {
	split := func(conditions []*node) []*node {
		return slices.Concat(mapped(conditions, func(n *node) []*node {
			if n.term != nil {
				return []*node{asCondition(n)}
			}
			return asCondition(n).conjuncts()
		})...)
	}
	computed, rows := partition(split(p.where), (*node).isComputed)
	ranks, having := partition(append(computed, split(p.having)...), (*node).isLate)
	// A condition on a group that is written in HAVING picks from the shares and ranks without changing them.
	compares := slices.ContainsFunc(p.expressions(), func(n *node) bool {
		return n.isLate() || slices.ContainsFunc(find(analysisNode, n), func(a *node) bool { return a.op == "share" || a.op == "running" })
	})
	p.having, having = partition(having, func(n *node) bool { return n.isComputed() || compares && p.isShown(n) })
	p.where, p.qualify = slices.Concat(rows, having), slices.Concat(ranks, split(p.qualify))
}

func (n *node) isLate() bool {
	for inner := range within(n) {
		if inner.late || inner.kind == analysisNode && inner.op == "rank_in" {
			return true
		}
	}
	return false
}

// isShown reports whether the select items have all the columns that n has.
func (p *plan) isShown(n *node) bool {
	shown := find(fieldNode, those(p.selected(), func(item *node) bool { return !item.isComputed() })...)
	return every(find(fieldNode, n), func(column *node) bool { return includes(shown, column) })
}

// countMatching reads COUNT(customers) HAVING COUNT(orders) > 1 as the number of customers for whom that holds.
func (p *plan) countMatching() {
	count := p.items[0].node
	isCount := len(p.items) == 1 && len(p.groups) == 0 && count.kind == aggregateNode && count.op == "count" && len(count.filters) == 0
	if !isCount || every(find(aggregateNode, p.having...), func(n *node) bool { return n.key() == count.key() }) {
		return
	}
	things := count.args
	if !count.distinct {
		things = append(count.home.columns(p.keyOf(count.home)), count.args...)
	}
	if len(things) == 0 || !count.distinct && p.keyOf(count.home) == nil {
		fail(Unclear, "%s has no key to count by: write SELECT COUNT(*) FROM (SELECT a group HAVING the condition)", count.home.name())
	}
	p.counted, p.order, p.unordered, p.limit, p.offset = new(p.items[0]), nil, true, "", ""
	p.items = mapped(distinct(things, (*node).key), func(n *node) item { return item{node: n} })
	p.nameItems()
	p.present = mapped(p.selected(), func(n *node) *node { return call("is not null", n) })
}

// keyOf gives the columns that tell a home's rows apart, or nil if none are sure to.
func (p *plan) keyOf(h home) []string {
	if h.thing != nil {
		return h.thing.Key
	}
	table := h.table()
	if len(table.PrimaryKey) > 0 && table.IsProvedUnique(table.PrimaryKey) {
		return table.PrimaryKey
	}
	return nil
}

func (p *plan) findGroups() {
	shown := those(p.selected(), func(n *node) bool { return !n.isComputed() && !n.isConstant() })
	grouped := len(p.groups) > 0
	p.groups = distinct(slices.Concat(shown, p.groups), (*node).key)
	if len(p.homes) == 0 {
		p.findListed(grouped)
	} else if !p.distinct {
		p.keepNamesApart()
	}
	if len(p.homes) > 0 && !slices.ContainsFunc(p.selected(), (*node).isComputed) {
		p.leaveOutMissing()
	}
	p.checkTermsOfThings()
}

// leaveOutMissing drops the group of rows whose parent is missing from a list of parents. It is not one of them,
// and no total is shown that it would have to add up to.
func (p *plan) leaveOutMissing() {
	for _, group := range p.groups {
		if group.kind != fieldNode || slices.ContainsFunc(p.homes, func(at place) bool { return at.key() == group.field.place.key() }) {
			continue
		}
		table, name := group.field.table(), []string{group.field.Name}
		if slices.Equal(table.PrimaryKey, name) || slices.Equal(table.Label, name) && p.isProvedName(table, name) {
			p.present = append(p.present, call("is not null", group))
		}
	}
}

// checkTermsOfThings refuses "repeat customer", defined by a count of each customer's orders, where it would test the count of all orders.
func (p *plan) checkTermsOfThings() {
	for n := range within(p.having...) {
		if n.term == nil || !n.isCondition() || !n.isComputed() {
			continue
		}
		table := p.graph.Table(n.term.Table)
		if table != nil && len(table.PrimaryKey) == 1 && len(table.Things) == 0 && !p.identifies(place{anchor: table}) {
			fail(Unclear, "%q is decided for each %s: write %s IN (SELECT %[3]s HAVING %s)",
				n.term.Name, table.Noun(), Name(table.Name, table.PrimaryKey[0]), Name(p.nameOf(n)))
		}
	}
}

// findListed chooses the table whose rows are listed. If no one table is finest, each combination of rows is listed once.
func (p *plan) findListed(grouped bool) {
	places := placesOf(p.selected()...)
	if len(places) == 0 {
		places = placesOf(p.expressions()...)
	}
	if len(places) == 0 {
		places = []place{p.onlyDatedTable()}
	}
	finest, found := p.finest(places)
	if !found {
		finest = places[0]
	}
	p.rewrite(func(n *node) *node { return p.dated(n, finest) })
	p.listed = &home{place: finest}
	switch thing := thingOf(finest, p.selected()); {
	case grouped:
	case !found || slices.ContainsFunc(p.groups, func(n *node) bool { return p.fansOut(finest, n) }):
		for _, at := range places {
			p.addGroups(at.columns(p.keyOf(home{at, thingOf(at, those(p.groups, isAt(at)))})))
		}
	case thing != nil:
		p.addGroups(finest.columns(thing.Key))
	default:
		p.groups = nil
	}
}

func isAt(at place) func(*node) bool {
	return func(n *node) bool {
		return slices.ContainsFunc(placesOf(n), func(other place) bool { return other.key() == at.key() })
	}
}

func (p *plan) onlyDatedTable() place {
	dated := those(p.graph.Tables, func(table *kg.Table) bool { return table.Date != "" && !table.Calendar })
	if len(dated) != 1 {
		fail(Unclear, "the query does not say what it is about: select a metric or a column too")
	}
	return place{anchor: dated[0]}
}

func (p *plan) addGroups(nodes []*node) { p.groups = distinct(append(p.groups, nodes...), (*node).key) }

// keepNamesApart groups by the key of whatever is shown by name, so that two things that share a name stay two rows.
func (p *plan) keepNamesApart() {
	shown := slices.Concat(mapped(p.groups, namesIn)...)
	aggregates := find(aggregateNode, p.expressions()...)
	for _, at := range placesOf(shown...) {
		table := at.table()
		columns := mapped(those(shown, isAt(at)), func(n *node) string { return n.field.Name })
		// Counting the things that have each name is the one question that is about the names.
		isAboutNames := func(h home) bool {
			return every(aggregates, func(n *node) bool { return n.op == "count" && len(n.args) == 0 && n.home.key() == h.key() })
		}
		if showsLabel(table, table.Label, columns, table.Rows) && !isAboutNames(home{place: at}) && !p.isProvedName(table, columns) {
			p.addKey(at, p.identityOf(table))
		}
		for i, thing := range table.Things {
			if showsLabel(table, thing.Label, columns, table.Column(thing.Key[0]).Distinct) && !isAboutNames(home{at, &table.Things[i]}) {
				p.addKey(at, thing.Key)
			}
		}
	}
}

func (p *plan) addKey(at place, key []string) {
	for _, column := range those(at.columns(key), func(n *node) bool { return !includes(p.groups, n) }) {
		p.groups, p.keys = append(p.groups, column), append(p.keys, column.field.String())
	}
}

// isProvedName reports whether columns tell all of a table's rows apart, from each other and from a missing one.
func (p *plan) isProvedName(table *kg.Table, columns []string) bool {
	return p.graph.IsExact(table) && slices.ContainsFunc(columns, func(name string) bool {
		return table.Column(name).Unique && table.Column(name).Nulls == 0
	})
}

func (p *plan) identityOf(table *kg.Table) []string {
	if table.History != nil {
		return table.History.Key
	}
	return table.PrimaryKey
}

// namesIn lists the columns that a group shows whole.
func namesIn(n *node) []*node {
	if n.calls("||", "concat", "concat_ws", "label", "same", "upper", "lower", "trim", "coalesce") {
		return slices.Concat(mapped(n.args, namesIn)...)
	}
	return those([]*node{n}, func(n *node) bool { return n.kind == fieldNode })
}

// showsLabel reports whether columns name things: they are the whole label, or a part that tells most of them apart.
func showsLabel(table *kg.Table, label, columns []string, things int64) bool {
	shown := those(label, func(name string) bool { return slices.Contains(columns, name) })
	return len(shown) > 0 && (len(shown) == len(label) || 2*table.Column(shown[len(shown)-1]).Distinct >= things)
}

// fansOut reports whether joining what n needs may repeat the rows at a place.
func (p *plan) fansOut(from place, n *node) bool {
	return slices.ContainsFunc(find(fieldNode, p.dated(n, from)), func(column *node) bool { return p.route(from, column).fansOut() })
}

// varies reports whether n may have several values for one row of a home.
func (p *plan) varies(h home, n *node) bool {
	return slices.ContainsFunc(find(fieldNode, p.dated(n, h.place)), func(column *node) bool {
		route, own := p.route(h.place, column), []string{column.field.Name}
		if len(route) > 0 {
			own, _ = route[0].columns()
			if last := route[len(route)-1]; last.leadsToThingWith(column.field.Name) {
				route = route[:len(route)-1]
			}
		}
		return route.fansOut() || h.thing != nil && !every(own, func(name string) bool { return thingHas(h.table(), h.thing, name) })
	})
}

// leadsToThingWith reports whether the step is by the key of a thing in a flat table, to which the column belongs.
func (s step) leadsToThingWith(column string) bool {
	_, key := s.columns()
	return slices.ContainsFunc(s.to.Things, func(thing kg.Thing) bool {
		return slices.Equal(thing.Key, key) && thingHas(s.to, &thing, column)
	})
}

// isDetermined reports whether a column or period has one value in each row of the result.
func (p *plan) isDetermined(n *node) bool {
	if p.listed != nil && p.groups == nil {
		return !p.fansOut(p.listed.place, n)
	}
	if slices.ContainsFunc(p.groups, func(group *node) bool { return p.followsFrom(n, group) }) {
		return true
	}
	if slices.ContainsFunc(find(momentNode, n), (*node).isOwnDate) {
		return false
	}
	return slices.ContainsFunc(p.identified(), func(h home) bool {
		return every(placesOf(n), func(at place) bool { return p.isAbove(h.place, at) }) && !p.varies(h, n)
	})
}

// identified lists the tables and things of which each row of the result has only one.
func (p *plan) identified() (homes []home) {
	columns := slices.Concat(mapped(p.groups, namesIn)...)
	for _, at := range placesOf(columns...) {
		names := mapped(those(columns, isAt(at)), func(n *node) string { return n.field.Name })
		if at.table().IsUnique(names) {
			homes = append(homes, home{place: at})
		}
		for i, thing := range at.table().Things {
			if every(thing.Key, func(key string) bool { return slices.Contains(names, key) }) {
				homes = append(homes, home{at, &at.table().Things[i]})
			}
		}
		for _, s := range p.stepsFrom(at.table()) {
			if s.up && !s.fansOut() && every(s.over.Columns, func(key string) bool { return slices.Contains(names, key) }) {
				homes = append(homes, home{place: place{anchor: s.to}})
			}
		}
	}
	return homes
}

// sortByDefault gives totals an order if the query has none: by time, by rank, or else the highest first.
func (p *plan) sortByDefault() {
	if len(p.order) > 0 || len(p.groups) == 0 || p.unordered && p.limit == "" {
		return
	}
	ascending := func(nodes []*node) []sortKey { return mapped(nodes, func(n *node) sortKey { return sortKey{node: n} }) }
	metrics, others := partition(those(p.selected(), func(n *node) bool { return !n.isConstant() }), (*node).isComputed)
	periods, others := partition(others, (*node).isPeriod)
	slices.SortStableFunc(periods, func(a, b *node) int { return a.unit().fineness() - b.unit().fineness() })
	p.order = ascending(periods)
	for _, rank := range those(find(analysisNode, p.qualify...), func(n *node) bool { return n.op == "rank_in" }) {
		p.order = append(p.order, ascending(those(rank.args[1:], func(n *node) bool { return includes(others, n) }))...)
	}
	if len(metrics) > 0 && (len(periods) == 0 || len(p.qualify) > 0) {
		p.order = append(p.order, sortKey{node: metrics[0], descending: !metrics[0].isLate()})
	}
	p.order = distinct(append(p.order, ascending(others)...), func(key sortKey) string { return key.node.key() })
}
