package short

import (
	"slices"
)

// block is the atoms that one pass over a home can give.
type block struct {
	home   home
	groups []*node
	// conditions hold for this block alone.
	conditions []*node
	atoms      []*node
	coarse     bool
	// firstSeen and balance say that its atoms are read in those ways.
	firstSeen, balance bool
}

// stage is a SELECT that has no columns yet, and how the query's values are written in it.
type stage struct {
	selection
	values map[string]*node
	// aggregates says that conditions on its values belong in HAVING.
	aggregates bool
	// scope is set if it lists rows, so that any column can be read.
	scope *scope
}

// in writes an expression with the stage's values.
func (s stage) in(n *node) *node {
	n = n.replace(func(inner *node) *node { return s.values[inner.key()] })
	if s.scope != nil {
		return s.scope.resolve(n)
	}
	return n
}

// needsOwnPass reports whether an atom's filters must restrict the rows that are read, and cannot be a CASE inside it.
func (p *plan) needsOwnPass(atom *node) bool {
	repeats := func(filter *node) bool { return p.varies(atom.home, filter) || p.fansOut(atom.home.place, filter) }
	return !basicAggregates[atom.op] || atom.parts != nil || atom.isBalance() || atom.firstSeen || slices.ContainsFunc(atom.filters, repeats)
}

func (p *plan) blocks() (blocks []*block) {
	byKey := map[string]*block{}
	add := func(b block, key string) *block {
		key = b.home.key() + keyOf(b.groups) + "/" + keyOf(b.conditions) + when(b.coarse, "coarse") + when(b.balance, "balance") + key
		if byKey[key] == nil {
			byKey[key], blocks = &b, append(blocks, &b)
		}
		return byKey[key]
	}
	for _, atom := range p.atoms {
		b := block{home: atom.home, groups: p.groups, coarse: atom.coarse, firstSeen: atom.firstSeen, balance: atom.isBalance()}
		if atom.coarse {
			b.groups = atom.level
		}
		if p.needsOwnPass(atom) {
			b.conditions = atom.filters
		}
		own := add(b, when(atom.firstSeen, atom.key()))
		own.atoms = append(own.atoms, atom)
	}
	// A group is shown if it has any rows, even if none of them meets an aggregate's own conditions.
	for _, b := range blocks {
		whole := func(other *block) bool {
			return other.home.place.key() == b.home.place.key() && len(other.conditions) == 0 && !other.coarse && !other.firstSeen
		}
		if len(p.groups) > 0 && !slices.ContainsFunc(blocks, whole) {
			add(block{home: home{place: b.home.place}, groups: p.groups, balance: b.balance}, "")
		}
	}
	slices.SortStableFunc(blocks, func(a, b *block) int { return len(b.groups) - len(a.groups) })
	return blocks
}

// read aggregates a block.
func (p *plan) read(b *block) stage {
	rows := p.newScope(b.home.place)
	groups := mapped(b.groups, rows.resolve)
	repeats := b.home.thing != nil || slices.ContainsFunc(rows.joins, func(j *join) bool { return j.route.fansOut() })
	where := p.restriction(b, rows)
	atoms := mapped(b.atoms, func(atom *node) *node {
		if len(b.conditions) > 0 {
			atom = new(*atom)
			atom.filters = nil
		}
		return rows.resolve(atom)
	})
	s := stage{values: map[string]*node{}, aggregates: true}
	switch key := p.keyOf(b.home); {
	case b.firstSeen:
		groups, atoms, s.from = p.firstSightings(b, rows, groups, atoms[0], where)
	case repeats && len(key) == 1 && every(atoms, func(n *node) bool { return n.ignoresRepeats() || len(n.args) == 0 }):
		for _, count := range those(atoms, func(n *node) bool { return len(n.args) == 0 }) {
			count.args, count.distinct = rows.rowKey(b.home), true
		}
		fallthrough
	case !repeats || every(atoms, (*node).ignoresRepeats):
		s.where, s.from = p.conditions(where), rows.from()
	default:
		groups, atoms, s.from = p.withoutRepeats(b, rows, groups, atoms, where)
	}
	for i, group := range b.groups {
		s.values[group.key()] = groups[i]
	}
	for i, atom := range b.atoms {
		s.values[atom.key()] = atoms[i]
	}
	s.groupBy = distinct(p.spellAll(groups), itself)
	return s
}

func (p *plan) restriction(b *block, rows *scope) []*node {
	conditions := slices.Concat(p.rowConditions(), b.conditions, p.membership(b.home))
	where := rows.restrict(conditions)
	if b.balance {
		where = append(where, p.onLastDate(b, rows, conditions))
	}
	return where
}

// membership limits a home that is reached by a role to the rows that play it: managers, and not all employees.
func (p *plan) membership(h home) []*node {
	if len(h.roles) == 0 {
		return nil
	}
	columns, _ := h.roles[0].columns()
	return []*node{call("is not null", place{anchor: h.anchor}.column(columns[0]))}
}

// onLastDate keeps the snapshots of the last date in each period. That date is the table's, so groups add up to the total.
func (p *plan) onLastDate(b *block, rows *scope, conditions []*node) *node {
	date := p.ownDate(b.home.place)
	anchor := date.args[0].field.place
	ofDate := func(nodes []*node) []*node {
		nodes = slices.Concat(mapped(nodes, func(n *node) []*node { return p.dated(n, b.home.place).conjuncts() })...)
		return those(nodes, func(n *node) bool {
			return !n.isConstant() && every(find(fieldNode, n), func(column *node) bool {
				f := column.field
				isOfCalendar := f.table().Calendar && f.table() == anchor.table()
				isDateKey := f.anchor == b.home.table() && f.Name == f.anchor.Date
				return f.key() == date.args[0].field.key() || isOfCalendar || isDateKey
			})
		})
	}
	all := p.newScope(b.home.place)
	last := selection{columns: []string{p.spell(call("MAX", all.resolve(date)))}}
	last.groupBy, last.where = p.spellAll(mapped(ofDate(b.groups), all.resolve)), p.conditions(all.restrict(ofDate(conditions)))
	last.from = all.from()
	return keyword(p.operand(rows.resolve(date), atomic) + " IN " + bracket(last.String()))
}

// exports is the columns of a subquery, and how they are named outside it.
type exports struct {
	*plan
	alias   string
	names   namer
	columns []string
}

func (e *exports) add(n *node, wanted string) *node {
	sql := e.spell(n)
	name := e.names.of(sql, wanted)
	e.columns = distinct(append(e.columns, e.as(sql, name)), itself)
	return n.readFrom(e.alias + "." + e.dialect.Ident(name))
}

// readFrom stands for n where it is a column of a subquery. A table's column keeps its type, which says how a date is stored.
func (n *node) readFrom(column string) *node {
	if n.kind == fieldNode {
		return &node{kind: fieldNode, op: column, field: n.field}
	}
	return keyword(column)
}

// withoutRepeats reads each row of the home once for each of its groups.
func (p *plan) withoutRepeats(b *block, rows *scope, groups, atoms, where []*node) (_, _ []*node, from string) {
	once := &exports{plan: p, alias: "once"}
	key := rows.rowKey(b.home)
	for _, part := range key {
		once.add(part, p.nameOf(part))
	}
	for i, group := range groups {
		groups[i] = once.add(group, p.nameOf(b.groups[i]))
	}
	for i, atom := range atoms {
		if b.home.thing != nil && len(atom.args) == 0 {
			atom.args = key[:1]
		}
		atoms[i] = atom.replace(func(n *node) *node {
			if n.kind != fieldNode {
				return nil
			}
			return once.add(n, n.field.Name)
		})
	}
	body := selection{distinct: true, columns: once.columns, where: p.conditions(where), from: rows.from()}
	return groups, atoms, bracket(body.String()) + " AS once"
}

// firstSightings gives each counted value once, in the first period that has it.
func (p *plan) firstSightings(b *block, rows *scope, groups []*node, count *node, where []*node) (_, _ []*node, from string) {
	first := &exports{plan: p, alias: "sightings"}
	counted := count.args
	if len(counted) == 0 {
		counted = rows.rowKey(b.home)
	}
	start := first.add(call("MIN", rows.resolve(p.time.start)), "first_period")
	body := selection{groupBy: p.spellAll(counted)}
	for i, group := range b.groups {
		if p.isTimely(group) {
			groups[i] = group.at(start)
		} else {
			body.groupBy, groups[i] = append(body.groupBy, p.spell(groups[i])), first.add(groups[i], p.nameOf(group))
		}
	}
	body.columns, body.where, body.from = first.columns, p.conditions(append(where, call("is not null", counted[0]))), rows.from()
	return groups, []*node{{kind: aggregateNode, op: "count"}}, bracket(body.String()) + " AS sightings"
}

// listRows reads the rows of a query that has no aggregate.
func (p *plan) listRows(out outputs) stage {
	if p.groups != nil {
		return p.read(&block{home: *p.listed, groups: p.groups})
	}
	rows := p.newScope(p.listed.place)
	for _, n := range out.all() {
		rows.resolve(n)
	}
	where := p.conditions(rows.restrict(slices.Concat(p.where, p.membership(*p.listed))))
	return stage{selection: selection{where: where, from: rows.from()}, scope: rows}
}
