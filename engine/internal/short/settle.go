package short

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// settle gives each aggregate its home and each bare name its table. The two depend on each other, so what is certain goes first.
func (p *plan) settle() {
	all := p.expressions()
	aggregates := find(aggregateNode, all...)
	p.noteNamed()
	certain, uncertain := partition(aggregates, func(n *node) bool { return n.home.anchor != nil || len(placesOf(n.args...)) > 0 })
	ofColumns, ofRows := partition(uncertain, func(n *node) bool { return len(find(fieldNode, n.args...)) > 0 })
	for _, n := range slices.Concat(certain, ofColumns, ofRows) {
		p.settleAggregate(n)
		p.homes = distinct(append(p.homes, n.home.place), place.key)
	}
	p.noteNamed()
	anchors := p.homes
	for _, nodes := range [][]*node{p.selected(), all} {
		if len(anchors) == 0 {
			anchors = placesOf(nodes...)
		}
	}
	p.settleTimeWords(all, anchors)
	p.settleNames(all, anchors)
	p.noteNamed()
}

func (p *plan) noteNamed() {
	places := slices.Concat(p.homes, placesOf(p.expressions()...))
	anchor := func(at place) *kg.Table { return at.anchor }
	p.named = distinct(mapped(places, anchor), itself)
	if p.from != nil {
		p.named = distinct(append(p.named, p.from.tables...), itself)
	}
	p.grouping = mapped(placesOf(those(p.expressions(), func(n *node) bool { return !n.isComputed() })...), anchor)
}

func (p *plan) settleAggregate(n *node) {
	if n.home.anchor != nil {
		return
	}
	// The latest of a column called date is that column's, since there is no other to tell whose date is meant.
	for _, word := range find(periodNode, n.args...) {
		if len(word.options) > 0 && len(placesOf(n.args...)) == 0 {
			word.becomeColumn()
		}
	}
	anchors := placesOf(n.args...)
	if len(anchors) == 0 && sharedTable(n.args) == nil {
		anchors = p.surroundingPlaces()
	}
	p.countingValues = n.distinct
	p.settleNames(n.args, anchors)
	p.countingValues = false
	places := placesOf(n.args...)
	if len(places) == 0 {
		n.home.place = p.impliedHome(n)
		return
	}
	finest, found := p.finest(places)
	if !found && n.near != nil {
		finest, found = p.finest(append(places, place{anchor: n.near}))
	}
	if !found {
		fail(Unclear, "%s mixes columns of %s, and no row of one belongs to a single row of the other: aggregate each by itself",
			strings.ToUpper(n.op), listed(mapped(places, func(at place) string { return at.table().Name }), "and"))
	}
	n.home = home{finest, thingOf(finest, n.args)}
}

func (p *plan) surroundingPlaces() []place {
	if len(p.homes) > 0 {
		return p.homes
	}
	return placesOf(p.expressions()...)
}

// impliedHome is the table that COUNT(*) counts: the finest that the query names.
func (p *plan) impliedHome(n *node) place {
	if n.near != nil {
		return place{anchor: n.near}
	}
	places := slices.Concat(p.homes, placesOf(p.expressions()...))
	if table := sharedTable(p.expressions()); len(places) == 0 && table != nil {
		return place{anchor: table}
	}
	if len(p.graph.Tables) == 1 {
		return place{anchor: p.graph.Tables[0]}
	}
	if len(n.args) > 0 && len(p.homes) == 0 {
		fail(Unclear, "%s does not say which table it is over: give it a column, as table.column", strings.ToUpper(n.op))
	}
	finest, found := p.finest(places)
	if !found {
		tables := p.graph.TableNames()
		if names := unsettled(p.expressions()); len(places) == 0 && len(names) > 0 {
			places = mapped(names[0].options, func(f field) place { return f.place })
		}
		if len(places) > 0 {
			tables = distinct(mapped(places, func(at place) string { return at.table().Name }), itself)
		}
		counts := mapped(tables[:min(len(tables), 8)], func(name string) string { return "COUNT(" + Name(name) + ")" })
		fail(Unclear, "COUNT(*) does not say what to count: write %s", listed(counts, "or"))
	}
	return finest
}

// thingOf is the coarsest thing in a flat table that all the columns belong to, or nil if they are of its rows.
func thingOf(at place, nodes []*node) *kg.Thing {
	things := at.table().Things
	for i := range slices.Backward(things) {
		if every(nodes, func(n *node) bool { return isOfThing(n, at, &things[i]) }) {
			return &things[i]
		}
	}
	return nil
}

func isOfThing(n *node, at place, thing *kg.Thing) bool {
	belongs := func(f *node) bool {
		return f.field.place.key() == at.key() && thingHas(at.table(), thing, f.field.Name)
	}
	return every(find(fieldNode, n), belongs) && !slices.ContainsFunc(find(momentNode, n), (*node).isOwnDate)
}

// thingHas reports whether a column has one value for each thing, as its own or as that of a coarser thing.
func thingHas(table *kg.Table, thing *kg.Thing, column string) bool {
	columns := slices.Concat(thing.Key, thing.Columns)
	for _, coarser := range table.Things {
		if every(coarser.Key, func(key string) bool { return slices.Contains(columns, key) }) {
			columns = append(columns, coarser.Columns...)
		}
	}
	return slices.Contains(columns, column)
}

// settleTimeWords makes a column of a time word such as year, if the tables have that column and no date.
func (p *plan) settleTimeWords(nodes []*node, anchors []place) {
	for _, word := range find(periodNode, nodes...) {
		places := anchors
		if len(places) == 0 {
			places = mapped(word.options, func(f field) place { return f.place })
		}
		undated := func(at place) bool { return len(p.datedTables(at.table())) == 0 }
		if len(word.options) > 0 && (len(anchors) == 0 || slices.ContainsFunc(places, undated)) {
			word.becomeColumn()
		}
	}
}

func (n *node) becomeColumn() {
	*n = node{kind: fieldNode, options: n.options, written: n.written}
	if len(n.options) == 1 {
		n.field, n.options = n.options[0], nil
	}
}

func unsettled(nodes []*node) []*node {
	return those(find(fieldNode, nodes...), func(n *node) bool { return n.field.Column == nil })
}

// sharedTable is the only table that has all the unsettled names, or nil.
func sharedTable(nodes []*node) *kg.Table {
	names := unsettled(nodes)
	if len(names) == 0 {
		return nil
	}
	shared := those(names[0].options, func(f field) bool {
		return every(names, func(n *node) bool {
			return slices.ContainsFunc(n.options, func(o field) bool { return o.anchor == f.anchor })
		})
	})
	if len(shared) != 1 {
		return nil
	}
	return shared[0].anchor
}

func (p *plan) settleNames(nodes []*node, anchors []place) {
	if table := sharedTable(nodes); len(anchors) == 0 && table != nil {
		anchors = []place{{anchor: table}}
	}
	for _, n := range unsettled(nodes) {
		from := anchors
		if n.near != nil {
			from = []place{{anchor: n.near}}
		}
		n.field = p.nearest(n, from)
	}
}

// nearest chooses among the columns that a name may mean.
func (p *plan) nearest(n *node, anchors []place) field {
	options := preferring(n.options, func(f field) bool {
		return slices.ContainsFunc(p.selected(), func(item *node) bool { return item.field.Column != nil && item.field.key() == f.key() })
	})
	options = preferring(options, func(f field) bool {
		return len(anchors) > 0 && every(anchors, func(from place) bool { return p.isAbove(from, f.place) })
	})
	options = cheapest(options, func(f field) int { return p.totalDistance(anchors, []place{f.place}) })
	options = cheapest(options, func(f field) (score int) {
		for _, from := range anchors {
			if routes := p.between(from, f.place); len(routes) > 0 {
				score -= p.namedOn(routes[0])
			}
		}
		return score
	})
	// A key and the columns that refer to it have the same values, unless the question is which of them occur.
	options = preferring(options, func(parent field) bool {
		return !p.countingValues && every(options, func(f field) bool { return slices.Contains(p.graph.Domain(f.ref()), parent.ref()) })
	})
	if len(options) > 1 {
		p.failAmbiguous(n.written, n.written+" is in several tables", mapped(options, field.String))
	}
	return options[0]
}

func (f field) ref() kg.ColumnRef { return kg.ColumnRef{Table: f.table().Name, Column: f.Name} }

func (c *compilation) failAmbiguous(written, problem string, labels []string) {
	labels = distinct(labels, itself)
	err := &Error{Code: Ambiguous, Message: fmt.Sprintf("%s: write %s", problem, listed(labels, "or"))}
	for _, label := range labels {
		edits := mapped(c.spans[written], func(at sqlast.Span) sqlast.Edit { return sqlast.Edit{Span: at, Text: label} })
		err.Choices = append(err.Choices, Choice{Label: label, Query: when(len(edits) > 0, sqlast.Apply(c.text, edits...))})
	}
	panic(abort{err})
}

// route is the one way from a place to a column.
func (c *compilation) route(from place, to *node) path {
	routes := c.between(from, to.field.place)
	start, end := from.table().Name, to.field.table().Name
	switch {
	case len(routes) == 0:
		fail(NoRoute, "no relationship leads from %s to %s: confirm one with joinery learn, or write full SQL with a JOIN", start, end)
	case len(routes) == 1:
		return routes[0]
	}
	problem := fmt.Sprintf("%s reaches %s in several ways", start, end)
	spell := func(routes []path, last ...string) []string {
		return distinct(mapped(c.spellings(routes), func(names []string) string { return Name(append(names, last...)...) }), itself)
	}
	if labels := spell(routes, to.field.Name); len(labels) > 1 {
		c.failAmbiguous(to.written, problem, labels)
	}
	fail(Ambiguous, "%s: in place of %s, write %s", problem, start, listed(spell(mapped(routes, path.reversed)), "or"))
	return nil
}
