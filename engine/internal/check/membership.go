package check

import (
	"fmt"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// memberships calls visit for each "column IN (SELECT column ...)" of a scope.
func (a *analysis) memberships(s *scope, visit func(outer, inner *query.Ref)) {
	for _, e := range s.Find(func(e *expr) bool { return e.Kind == sqlast.SubqueryExpr && len(e.Args) == 1 || e.Is("=") }) {
		sought, subquery := e.Args[0], e
		if e.Is("=") {
			subquery = e.Args[1]
		}
		if inner := a.Inner(subquery); inner != nil && len(inner.Select) == 1 && a.stored(sought) != nil && a.stored(inner.Select[0]) != nil {
			visit(a.stored(sought), a.stored(inner.Select[0]))
		}
	}
}

// unsupportedMembership finds a key sought among values that identify something else.
func unsupportedMembership(a *analysis, s *scope) {
	a.memberships(s, func(outer, inner *query.Ref) {
		// A name that the subquery's own tables lack silently means the outer row, and is then always found.
		leaked := inner.Source.Scope != inner.Scope
		keyed := a.Graph.IsKey(outer.Table, outer.Column.Name) || a.Graph.IsKey(inner.Table, inner.Column.Name)
		if !leaked && (!keyed || a.judge(outer, inner) != unsupported) {
			return
		}
		found := issue{code: "unsupported_join", severity: Warning, message: fmt.Sprintf("Nothing in the graph relates %s to %s.", outer.Stored(), inner.Stored())}
		if leaked {
			found.message = fmt.Sprintf("The subquery's tables have no column %s, so it selects the outer row's own.", inner.Name)
		}
		a.realign(outer, inner, leaked, &found)
		a.report(found)
	})
}

// realign makes both sides of a membership the same key, by changing the fewest names.
func (a *analysis) realign(outer, inner *query.Ref, leaked bool, found *issue) {
	swap := func(ref, other *query.Ref) bool {
		var fitting []string
		for _, source := range ref.Scope.Sources {
			for _, name := range source.ColumnNames() {
				if source.Table != nil && a.Graph.SameDomain(kg.ColumnRef{Table: source.Table.Name, Column: name}, other.Stored()) {
					fitting = append(fitting, a.qualified(source, name))
				}
			}
		}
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
