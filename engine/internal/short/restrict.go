package short

import (
	"slices"
	"strings"
)

// branches lists the routes on which a condition would have to join a table that repeats rows, each up to that table.
func (s *scope) branches(condition *node) (found []path) {
	for _, column := range find(fieldNode, condition) {
		route := s.routeTo(column)
		for i, crossing := range route {
			if _, joined := s.owner(route[:i+1]); joined == nil && crossing.fansOut() {
				found = append(found, route[:i+1])
				break
			}
		}
	}
	return distinct(found, path.key)
}

// restrict resolves conditions without repeating any row. Those about the same child must hold for one row of it.
func (s *scope) restrict(conditions []*node) (resolved []*node) {
	conditions = slices.Concat(mapped(conditions, func(n *node) []*node { return s.dated(n, s.root).conjuncts() })...)
	for len(conditions) > 0 {
		first := conditions[0]
		branches := s.branches(first)
		if len(branches) == 0 {
			resolved, conditions = append(resolved, s.resolve(first)), conditions[1:]
			continue
		}
		var related []*node
		related, conditions = s.sharing(branches, conditions)
		resolved = append(resolved, s.throughChildren(related))
	}
	return resolved
}

// maxSplit bounds how many ORs are multiplied out, each of which may double the SQL.
const maxSplit = 4

// throughChildren resolves conditions that are tied to one another by the children that they name.
func (s *scope) throughChildren(conditions []*node) *node {
	for _, n := range conditions {
		if branch := s.branches(n)[0]; !n.calls("or") || s.isAllWithin(n, branch) {
			return s.semiJoin(branch, conditions)
		}
	}
	// Each is an OR that a row with no children could meet, so a child is asked for only in the choices that name one.
	if len(conditions) > maxSplit {
		fail(Unclear, "more than %d conditions each mix a table and its children with OR: write this one as full SQL", maxSplit)
	}
	return joined("or", mapped(conditions[0].args, func(choice *node) *node {
		return joined("and", s.restrict(append([]*node{choice}, conditions[1:]...)))
	}))
}

// sharing sets apart the conditions that are tied to the branches, directly or through each other.
func (s *scope) sharing(branches []path, conditions []*node) (related, rest []*node) {
	related, rest = partition(conditions, func(n *node) bool {
		return slices.ContainsFunc(s.branches(n), func(b path) bool {
			return slices.ContainsFunc(branches, func(o path) bool { return slices.Equal(b, o) })
		})
	})
	if wider := distinct(slices.Concat(mapped(related, s.branches)...), path.key); len(wider) > len(branches) {
		return s.sharing(wider, conditions)
	}
	return related, rest
}

func (s *scope) isAllWithin(condition *node, branch path) bool {
	return every(find(fieldNode, condition), func(column *node) bool {
		route := s.routeTo(column)
		return len(route) >= len(branch) && slices.Equal(route[:len(branch)], branch)
	})
}

// semiJoin is the condition that there is a row at the end of a branch that meets the conditions.
func (s *scope) semiJoin(branch path, conditions []*node) *node {
	s.reach(branch[:len(branch)-1])
	inner := &scope{plan: s.plan, root: s.root, outer: s, aliases: s.aliases}
	child := inner.newJoin(branch, branch[len(branch)-1].to)
	inner.joins = []*join{child}
	absent := slices.ContainsFunc(conditions, s.meansNoChild)
	conditions = mapped(conditions, func(n *node) *node {
		if s.meansNoChild(n) {
			return call("is not null", n.args[0])
		}
		return n
	})
	where := inner.restrict(conditions)
	if absent || inner.correlated {
		where = append([]*node{keyword(inner.link(child))}, where...)
		body := selection{columns: []string{"1"}, where: s.conditions(where), from: inner.from()}
		return keyword(when(absent, "NOT ") + "EXISTS " + bracket(body.String()))
	}
	near, far := inner.keyPairs(child)
	key := strings.Join(near, ", ")
	if len(near) > 1 {
		key = "(" + key + ")"
	}
	return keyword(key + " IN " + bracket(selection{columns: far, where: s.conditions(where), from: inner.from()}.String()))
}

// meansNoChild recognises orders.id IS NULL. No order is like that, so it can only mean, as after a LEFT JOIN, that there is none.
func (s *scope) meansNoChild(condition *node) bool {
	if !condition.calls("is null") || condition.args[0].kind != fieldNode {
		return false
	}
	column, route := condition.args[0].field, s.routeTo(condition.args[0])
	if len(route) == 0 || !route[len(route)-1].descends() {
		return false
	}
	return slices.Contains(column.table().PrimaryKey, column.Name) || slices.Contains(route[len(route)-1].over.Columns, column.Name)
}
