package short

import (
	"slices"
	"strings"

	"joinery/engine/internal/finding"
)

// branch is one SELECT of the union that brings the blocks together. A value that it lacks is NULL.
type branch struct {
	selection
	values map[string]*node
	// shown says that its rows are rows of the result, and not only totals to compare those with.
	shown bool
}

// isShownRow is 1 in the rows of the result, when there are others beside them.
var isShownRow = &node{kind: aggregateNode, op: "shown", written: "shown"}

// totals is the stage that has every atom for every group.
func (p *plan) totals(out outputs) stage {
	if p.listed != nil {
		return p.listRows(out)
	}
	blocks, empties := p.blocks(), p.emptyThings()
	if len(blocks) == 1 && empties == nil && !p.fillsPeriods() {
		return p.zeroed(p.read(blocks[0]), out)
	}
	var branches []branch
	for _, b := range blocks {
		kept := p.keep(p.read(b), slices.Concat(b.groups, b.atoms), snake(b.home.name())+"_totals")
		branches = append(branches, branch{kept.selection, kept.values, !b.coarse})
	}
	return p.combine(slices.Concat(branches, empties, p.emptyPeriods(branches)))
}

// zeroed makes a sum of no values 0. One that is only shown stays as SQL gives it, to keep the plainest queries plain.
func (p *plan) zeroed(s stage, out outputs) stage {
	formulas := those(out.items, func(n *node) bool { return n.kind != aggregateNode })
	used := find(aggregateNode, slices.Concat(out.having, out.qualify, formulas)...)
	for _, atom := range those(p.atoms, func(n *node) bool { return n.op == "sum" && n.isZeroWhenEmpty() }) {
		mayBeNull := len(p.groups) == 0 || !every(find(fieldNode, atom), func(n *node) bool {
			return n.field.Nulls == 0 && p.graph.IsExact(n.field.table()) && n.field.place.key() == atom.home.place.key()
		}) || slices.ContainsFunc(find(callNode, atom), func(n *node) bool { return !n.calls("+", "-", "*") })
		if len(atom.filters) > 0 || mayBeNull && includes(used, atom) {
			s.values[atom.key()] = call("coalesce", s.values[atom.key()], number(0))
		}
	}
	return s
}

// keep ends a stage as a step of the WITH clause that has the given values, and starts one that reads it.
func (p *plan) keep(s stage, values []*node, wanted string) stage {
	values = distinct(values, (*node).key)
	s.columns = mapped(values, func(n *node) string { return p.as(p.spell(s.in(n)), p.valueName(n)) })
	return p.stageOver(p.step(wanted, s.selection), values)
}

func (p *plan) valueName(n *node) string { return p.valueNames.of(n.key(), p.nameOf(n)) }

func (p *plan) stageOver(table string, values []*node) stage {
	s := stage{selection: selection{from: table}, values: map[string]*node{}}
	for _, n := range values {
		s.values[n.key()] = n.readFrom(table + "." + p.dialect.Ident(p.valueName(n)))
	}
	return s
}

// combine stacks the branches and folds them by group. Unlike a join, that matches NULL groups, and is quick on every engine.
func (p *plan) combine(branches []branch) stage {
	atoms := p.atoms
	if !every(branches, func(b branch) bool { return b.shown }) {
		atoms = append(slices.Clip(atoms), isShownRow)
		for _, b := range those(branches, func(b branch) bool { return b.shown }) {
			b.values[isShownRow.key()] = number(1)
		}
	}
	columns := slices.Concat(p.groups, atoms)
	var selects []string
	for i, b := range branches {
		b.columns = mapped(columns, func(n *node) string { return p.as(p.cell(branches, i, n), p.valueName(n)) })
		selects = append(selects, b.String())
	}
	s := p.stageOver("parts", columns)
	s.from, s.aggregates = bracket(strings.Join(selects, "\nUNION ALL\n"))+" AS parts", true
	s.groupBy = p.spellAll(mapped(p.groups, s.in))
	for _, atom := range atoms {
		value := call("MAX", s.values[atom.key()])
		if atom.isZeroWhenEmpty() && !atom.coarse {
			value = call("coalesce", value, number(0))
		}
		s.values[atom.key()] = value
	}
	return s
}

func (p *plan) cell(branches []branch, at int, n *node) string {
	key := n.key()
	if value := branches[at].values[key]; value != nil {
		return p.spell(value)
	}
	owner := slices.IndexFunc(branches, func(b branch) bool { return b.values[key] != nil })
	if at == 0 && owner > 1 && p.dialect.TypesNullAsText {
		return "(SELECT " + p.spell(branches[owner].values[key]) + " FROM " + branches[owner].from + " WHERE FALSE)"
	}
	return "NULL"
}

// emptyThings gives a row for every thing that is grouped by, if HAVING would keep one that has no rows.
func (p *plan) emptyThings() []branch {
	if !p.admitsZero() || p.fillsPeriods() && len(p.otherGroups()) == 0 {
		return nil
	}
	root, found := p.finest(placesOf(p.groups...))
	isWhen := func(n *node) bool { return slices.ContainsFunc(find(momentNode, n), p.isSomeOwnDate) }
	ofTheRows := slices.ContainsFunc(p.homes, func(at place) bool { return at.key() == root.key() })
	if !found || slices.ContainsFunc(p.groups, isWhen) && (ofTheRows || !p.identifies(root)) {
		p.reportUnlisted()
		return nil
	}
	things := home{root, thingOf(root, p.groups)}
	// Conditions on the rows that are counted must not remove the things that have none.
	applies := func(n *node) bool {
		isOfThings := every(placesOf(n), func(at place) bool { return p.isAbove(root, at) })
		if !isOfThings || slices.ContainsFunc(find(momentNode, n), (*node).isOwnDate) {
			return false
		}
		return !p.varies(things, n) && (!ofTheRows || things.thing != nil || p.identifies(root) || p.isShown(n))
	}
	rows := p.newScope(root)
	all := branch{values: map[string]*node{}, shown: true}
	for _, group := range p.groups {
		all.values[group.key()] = rows.resolve(group)
	}
	conditions := those(slices.Concat(mapped(p.where, (*node).conjuncts)...), applies)
	all.where = p.conditions(rows.restrict(append(conditions, p.membership(things)...)))
	all.from = rows.from()
	return []branch{all}
}

func (p *plan) identifies(at place) bool {
	return slices.ContainsFunc(p.identified(), func(h home) bool { return h.thing == nil && h.place.key() == at.key() })
}

func (p *plan) reportUnlisted() {
	// Only a test for nothing is spoiled by that. "Less than 100" is fairly about the combinations that occur.
	severity := finding.Note
	for n := range within(p.having...) {
		if n.calls("=") && n.args[1].op == "0" {
			severity = finding.Warning
		}
	}
	p.report("empty_groups", severity, "Only combinations of "+listed(mapped(p.shownGroups(), p.describe), "and")+
		" that have rows are tested. To find those with none, select one of them and put the other in WHERE.")
}

// fillsPeriods reports whether periods with no rows are added to the result.
func (p *plan) fillsPeriods() bool {
	return p.time.unit != "" && (len(p.otherGroups()) == 0 || len(p.time.lags) > 0)
}

// emptyPeriods gives a row for each period from the first to the last. With other groups, that could be
// a great many rows of zeros, so a group gets only the periods that are compared with one in which it has rows.
func (p *plan) emptyPeriods(blocks []branch) (filling []branch) {
	if !p.fillsPeriods() {
		return nil
	}
	t := &p.time
	blocks = those(blocks, func(b branch) bool { return b.shown })
	bounds := p.bounds(blocks)
	at := func(date *node, others map[string]*node) branch {
		b := branch{values: map[string]*node{}, shown: true}
		for _, group := range p.groups {
			if b.values[group.key()] = others[group.key()]; p.isTimely(group) {
				b.values[group.key()] = group.at(date)
			}
		}
		return b
	}
	if len(p.otherGroups()) == 0 {
		first, last := keyword("first_period"), keyword("last_period")
		if p.admitsZero() && t.selected.isClosed() {
			first, last = day(t.selected.from), day(t.selected.to.AddDate(0, 0, -1))
		}
		each := at(call("cast date", keyword("days.each_day")), nil)
		each.from = "(SELECT " + p.spell(call("each day", first, last)) + " AS each_day FROM " + bounds + ") AS days"
		return []branch{each}
	}
	for _, block := range blocks {
		for _, lag := range t.lags {
			later := call("cast date", moved(block.values[t.start.key()], lag))
			b := at(later, block.values)
			b.from, b.where = block.from+" CROSS JOIN "+bounds, []string{p.spell(call("<=", later, keyword(bounds+".last_period")))}
			filling = append(filling, b)
		}
	}
	return filling
}

// bounds adds the step that finds the first and last periods that have rows.
func (p *plan) bounds(blocks []branch) string {
	start, from := p.spell(blocks[0].values[p.time.start.key()]), blocks[0].from
	if len(blocks) > 1 {
		starts := mapped(blocks, func(b branch) string {
			return "SELECT " + p.spell(b.values[p.time.start.key()]) + " AS first_day FROM " + b.from
		})
		start, from = "first_day", bracket(strings.Join(starts, "\nUNION ALL\n"))+" AS periods"
	}
	ends := []string{"MIN(" + start + ") AS first_period", "MAX(" + start + ") AS last_period"}
	return p.step("bounds", selection{columns: ends, from: from})
}
