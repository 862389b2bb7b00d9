package check

import (
	"fmt"
	"slices"

	"joinery/engine/internal/query"
	"joinery/kg"
)

// isBrokenJoin recognises an attempt to join on a column that does not exist, or to join a table to itself by one name.
func (a *analysis) isBrokenJoin(c query.Condition) bool {
	if !c.Is("=") {
		return false
	}
	left, right := a.Ref(c.Args[0].Uncast()), a.Ref(c.Args[1].Uncast())
	if left == nil || right == nil || c.Joined == nil && (left.Qualifier == "" || right.Qualifier == "") {
		return false
	}
	if c.Joined == nil {
		return left.Unknown || right.Unknown
	}
	later := func(ref *query.Ref) bool {
		return ref.Source != nil && slices.Index(ref.Scope.Sources, ref.Source) > slices.Index(ref.Scope.Sources, c.Joined)
	}
	return left.Unknown || right.Unknown || left.Rivals != nil || right.Rivals != nil || left.Source != nil && left.Source == right.Source || later(left) || later(right)
}

// brokenJoins rebuilds a FROM clause that joins on columns that do not exist.
func brokenJoins(a *analysis, s *scope) {
	missingUsing := slices.ContainsFunc(s.Sources, func(source *query.Source) bool {
		return source.Join != nil && len(source.Join.Using) > 0 && !slices.ContainsFunc(s.Equalities, func(e query.Equality) bool { return e.Right.Source == source })
	})
	if missingUsing || slices.ContainsFunc(s.Conditions, a.isBrokenJoin) || slices.ContainsFunc(s.Sources, func(source *query.Source) bool { return source.Missing }) || len(a.badEqualities(s)) > 0 {
		found := issue{code: "invented_join"}
		if a.rebuild(s, change{}).offer(&found); found.edits == nil {
			// The clause is past mending, so keep only the tables that give something.
			idle := slices.DeleteFunc(slices.Clone(s.Sources), func(source *query.Source) bool { return a.isRead(source) || source.Table == nil })
			a.rebuild(s, change{remove: idle}).offer(&found)
			found.guess = true
		}
		a.report(found)
	}
}

// brokenCorrelations ties a subquery to the outer row by the graph's key, where it tries to by a column that does not exist.
func brokenCorrelations(a *analysis, s *scope) {
	if s.Parent == nil || len(s.Sources) != 1 || s.Sources[0].Table == nil {
		return
	}
	for _, c := range s.Conditions {
		if !a.isBrokenJoin(c) {
			continue
		}
		for _, ref := range a.Refs(c.Expr) {
			outer, inner := s.Parent.Source(ref.Qualifier), s.Sources[0]
			if outer == nil || outer.Table == nil || s.Source(ref.Qualifier) != nil {
				continue
			}
			if direct := a.Graph.Between(outer.Table.Name, inner.Table.Name); len(direct) > 0 {
				step := kg.Step{From: outer.Table.Name, To: inner.Table.Name, Over: direct[0]}
				a.report(issue{
					code: "invented_join", repair: fmt.Sprintf("Joined on %s.", step.Over), guess: len(direct) > 1,
					edits: replace(c.Expr, a.Dialect.JoinCondition(a.Graph, step, a.Dialect.Ident(outer.Name), a.Dialect.Ident(inner.Name))),
				})
			}
		}
	}
}
