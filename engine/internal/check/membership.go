package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// lookedIn is the subquery of "x IN (SELECT ...)" or "x = (SELECT ...)", or nil for any other expression.
func (a *analysis) lookedIn(e *expr) *scope {
	subquery := e
	if e.Is("=") {
		subquery = e.Args[1]
	}
	if inner := a.Inner(subquery); inner != nil && len(e.Args) > 0 && len(inner.Select) == 1 {
		return inner
	}
	return nil
}

// lookups calls visit for each "column IN (SELECT item ...)" of a scope, whatever the item is.
func (a *analysis) lookups(s *scope, visit func(outer *query.Ref, item *expr)) {
	for _, e := range s.Find(func(e *expr) bool { return a.lookedIn(e) != nil }) {
		if outer := a.stored(e.Args[0]); outer != nil {
			visit(outer, a.lookedIn(e).Select[0])
		}
	}
}

// memberships calls visit for each "column IN (SELECT column ...)" of a scope.
func (a *analysis) memberships(s *scope, visit func(outer, inner *query.Ref)) {
	a.lookups(s, func(outer *query.Ref, item *expr) {
		if inner := a.stored(item); inner != nil {
			visit(outer, inner)
		}
	})
}

// unsupportedMembership finds a key sought among values that identify something else.
func unsupportedMembership(a *analysis, s *scope) {
	a.memberships(s, func(outer, inner *query.Ref) {
		// A name that the subquery's own tables lack silently means the outer row, and is then always found.
		leaked := inner.Source.Scope != inner.Scope
		keyed := a.Graph.IsKey(outer.Table, outer.Column.Name) || a.Graph.IsKey(inner.Table, inner.Column.Name)
		// Names of one kind of thing, sought among those of a related kind, stand in for the key between them.
		direct := a.Graph.Between(outer.Table.Name, inner.Table.Name)
		byNames := !keyed && len(direct) == 1 && outer.Table != inner.Table && outer.Column == a.Graph.Label(outer.Table) && inner.Column.Kind == kg.Text
		if !leaked && (!keyed && !byNames || a.judge(outer, inner) != unsupported) {
			return
		}
		found := issue{code: "unsupported_join", severity: Warning, message: fmt.Sprintf("Nothing in the graph relates %s to %s.", outer.Stored(), inner.Stored())}
		if leaked {
			found.message = fmt.Sprintf("The subquery's tables have no column %s, so it selects the outer row's own.", inner.Name)
		}
		if byNames && !leaked {
			a.compareKeys(outer, inner, inner.Source, direct[0], &found)
		} else if r := a.soleLink(outer, inner.Scope); leaked && r != nil {
			a.compareKeys(outer, inner, inner.Scope.Sources[0], r, &found)
		} else {
			a.realign(outer, inner, leaked, &found)
		}
		a.report(found)
	})
}

// soleLink is the one relationship between a column's table and the only table of a subquery, or nil.
func (a *analysis) soleLink(outer *query.Ref, inner *scope) *kg.Relationship {
	if len(inner.Sources) != 1 || inner.Sources[0].Table == nil || inner.Sources[0].Table == outer.Table {
		return nil
	}
	if direct := a.Graph.Between(outer.Table.Name, inner.Sources[0].Table.Name); len(direct) == 1 && len(direct[0].Columns) == 1 {
		return direct[0]
	}
	return nil
}

// compareKeys puts the two ends of a relationship in place of both sides of a membership.
func (a *analysis) compareKeys(outer, inner *query.Ref, within *query.Source, r *kg.Relationship, found *issue) {
	if len(r.Columns) > 1 || outer.Source.Table == nil || within.Table == nil || len(inner.Scope.GroupBy) > 0 {
		return
	}
	keys := map[string]string{r.Table: r.Columns[0], r.RefTable: r.RefColumns[0]}
	found.edits = slices.Concat(replace(outer.Expr, a.qualified(outer.Source, keys[outer.Table.Name])), replace(inner.Expr, a.qualified(within, keys[within.Table.Name])))
	found.repair = fmt.Sprintf("Compared the keys %s.", r)
}

// realign makes both sides of a membership the same key, by changing the fewest names.
func (a *analysis) realign(outer, inner *query.Ref, leaked bool, found *issue) {
	swap := func(ref, other *query.Ref) bool {
		fitting := a.keysLike(ref.Scope, other)
		if len(fitting) > 0 {
			found.edits, found.repair = replace(ref.Expr, fitting[0]), fmt.Sprintf("Compared %s with %s.", other.Stored(), fitting[0])
			found.guess = len(fitting) > 1 && len(ref.Scope.Sources) == 1
		}
		return len(fitting) > 0
	}
	if len(inner.Scope.GroupBy) == 0 && swap(inner, outer) || !leaked && swap(outer, inner) || len(inner.Scope.GroupBy) > 0 {
		return
	}
	a.rebuild(inner.Scope, change{add: []*kg.Table{outer.Table}, edits: replace(inner.Expr, a.Dialect.Ident(outer.Table.BareName(), outer.Column.Name))}).offer(found)
}

// lookupsByMissingKeys turns "key IN (SELECT id FROM t WHERE ...)", where no table in scope has such a key,
// into a join to t. The conditions then meet the rest of the query on the same rows of the bridge.
func lookupsByMissingKeys(a *analysis, s *scope) {
	for _, conjunct := range s.Where.Conjuncts() {
		inner := a.lookedIn(conjunct)
		if inner == nil || a.Ref(conjunct.Args[0]) == nil || !a.Ref(conjunct.Args[0]).Unknown {
			continue
		}
		plain := len(inner.Sources) == 1 && inner.Sources[0].Table != nil && inner.Where != nil && inner.Limit == nil && len(inner.GroupBy)+len(inner.Aggregates()) == 0
		if !plain || s.SourceOf(inner.Sources[0].Table) != nil || a.stored(inner.Select[0]) != nil && len(a.keysLike(s, a.stored(inner.Select[0]))) > 0 {
			continue
		}
		table := inner.Sources[0].Table
		found := issue{code: "invented_join", repair: fmt.Sprintf("Joined %s in place of looking it up by a key that does not exist.", table.Name)}
		a.rebuild(s, change{add: []*kg.Table{table}, drop: []*expr{conjunct}, filters: []string{a.byTableNames(inner, inner.Where)}}).offer(&found)
		a.report(found)
	}
}

// keysLike spells the columns of a scope that identify the same things as ref.
func (a *analysis) keysLike(s *scope, ref *query.Ref) []string {
	var fitting []string
	for _, source := range s.Sources {
		for _, name := range source.ColumnNames() {
			if source.Table != nil && a.Graph.SameDomain(kg.ColumnRef{Table: source.Table.Name, Column: name}, ref.Stored()) {
				fitting = append(fitting, a.qualified(source, name))
			}
		}
	}
	return fitting
}

// countedLookups joins a table that is only looked up, where the query counts by group and so would count 1 in each.
func countedLookups(a *analysis, s *scope) {
	keys := a.GroupKeys(s)
	if !a.answers(s) || len(s.Sources) != 1 || len(keys) == 0 || !countsAllRows(s) {
		return
	}
	if !a.countsRowsOfGroup(s, s.Sources[0], keys) || a.Question.Negated {
		return
	}
	for _, conjunct := range s.Where.Conjuncts() {
		lookup := conjunct
		if conjunct.Is("not") {
			lookup = conjunct.Args[0]
		}
		inner := a.Inner(lookup)
		if inner == nil || len(inner.Sources) != 1 || inner.Sources[0].Table == nil || inner.Limit != nil || len(inner.GroupBy) > 0 || a.saysTable(inner.Sources[0].Table) < 0.5 {
			continue
		}
		wanted := change{add: []*kg.Table{inner.Sources[0].Table}, drop: []*expr{conjunct}}
		if inner.Where != nil {
			wanted.filters = []string{a.byTableNames(inner, inner.Where)}
		}
		name := inner.Sources[0].Table.Name
		found := issue{code: "not_computed", severity: Warning, message: fmt.Sprintf("%s is only looked up, so its rows are not what is counted.", name), repair: fmt.Sprintf("Counted the rows of %s.", name)}
		a.rebuild(s, wanted).offer(&found)
		a.report(found)
	}
}

// mismatchedMembership casts a key that is text on one side of IN and a number on the other.
func mismatchedMembership(a *analysis, s *scope) {
	a.lookups(s, func(outer *query.Ref, item *expr) {
		if inner := a.stored(item.Uncast()); item.Kind == sqlast.CastExpr && inner != nil && outer.Column.Kind.IsNumber() &&
			inner.Column.Form == kg.NumberAsText && strings.Contains(a.failure.Error(), "compare") {
			a.mend("stored_as_text", replace(item, strings.Replace(a.asNumber(), "%s", a.text(inner.Expr), 1)), "Read %s as a number.", inner.Stored())
		}
	})
	a.memberships(s, func(outer, inner *query.Ref) {
		for _, sides := range [][2]*query.Ref{{outer, inner}, {inner, outer}} {
			if sides[0].Column.Form == kg.NumberAsText && sides[1].Column.Kind.IsNumber() {
				a.mend("stored_as_text", a.wrap(sides[0].Expr, a.asNumber()), "Read %s as a number.", sides[0].Stored())
			}
		}
	})
}
