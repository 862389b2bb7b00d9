package repair

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
)

// bareColumns are those of an expression that are neither aggregated nor among the group's keys.
func bareColumns(a *analysis, e *expr, keys []*expr) []*query.Ref {
	if e == nil || e.IsAggregate() || slices.ContainsFunc(keys, func(key *expr) bool { return a.Same(key, e) }) {
		return nil
	}
	if ref := a.Ref(e); ref != nil && ref.Source != nil && ref.Source.Scope == ref.Scope {
		return []*query.Ref{ref}
	}
	var bare []*query.Ref
	for _, part := range slices.Concat(e.Args, e.Modifiers) {
		bare = append(bare, bareColumns(a, part, keys)...)
	}
	return bare
}

// UngroupedColumns mends the columns that SQLite and MySQL allow beside an aggregate.
func UngroupedColumns(a *analysis, s *scope) {
	aggregates, keys := s.Aggregates(), a.GroupKeys(s)
	if s.Clauses == nil || s.GroupAll || !s.IsGrouped() {
		return
	}
	var bare []*query.Ref
	var added []string
	expressions, clauses := s.Expressions()
	for i, e := range expressions {
		if clauses[i] == sqlast.SelectClause || clauses[i] == sqlast.HavingClause || clauses[i] == sqlast.OrderClause {
			bare = append(bare, bareColumns(a, e, keys)...)
		}
	}
	for _, ref := range bare {
		if !slices.Contains(added, a.Written(ref.Expr)) {
			added = append(added, a.Written(ref.Expr))
		}
	}
	list := strings.Join(added, ", ")
	loneExtreme := len(aggregates) == 1 && aggregates[0].Calls("min", "max") && slices.Contains(s.Select, aggregates[0])
	switch {
	case slices.ContainsFunc(keys, func(key *expr) bool { return key.Contains((*expr).IsAggregate) }):
		a.Mend(rule.Edits{{Span: s.Clauses[sqlast.GroupClause], Text: "GROUP BY ALL"}}, "Took the aggregate out of GROUP BY.")
	case comparesWithOwnExtreme(a, s):
		figure, extreme := a.Written(s.Having.Args[0]), s.Having.Args[1].Query.Select[0].Name
		qualify := fmt.Sprintf("QUALIFY %s = %s(%[1]s) OVER ()", figure, extreme)
		a.Mend(rule.Edits{{Span: s.Clauses[sqlast.HavingClause], Text: qualify}}, "Ranked the groups in place of nesting aggregates.")
	case len(bare) == 0:
	case len(keys) == 0 && !slices.ContainsFunc(bare, func(ref *query.Ref) bool { return ref.Clause != sqlast.OrderClause }):
		edits := rule.Edits{{Span: s.Clauses[sqlast.OrderClause]}}
		a.Report(rule.Issue{Edits: edits, Repair: "Left out the ORDER BY of a single row.", Guess: s.Limit != nil})
	case len(keys) > 0 && keepsGroups(a, s, keys, added):
		a.Mend(rule.Edits{sqlast.Insert(s.Through(sqlast.GroupClause).End, ", "+list)}, "Grouped by %s as well.", list)
	case loneExtreme && a.IsDuckDB():
		a.Mend(fromExtremeRow(a, s, bare, aggregates[0]), "Took %s from the row that has %s.", list, a.Written(aggregates[0]))
	case len(keys) == 0:
		edits := rule.Edits{sqlast.Insert(s.Through(sqlast.GroupClause).End, " GROUP BY "+list)}
		a.Report(rule.Issue{Edits: edits, Repair: "Grouped by " + list + ".", Guess: s.Limit == nil && s.Having == nil})
	default:
		edits := rule.Edits{sqlast.Insert(s.Through(sqlast.GroupClause).End, ", "+list)}
		a.Report(rule.Issue{Edits: edits, Repair: "Grouped by " + list + " as well, which splits some groups.", Guess: true})
	}
}

// comparesWithOwnExtreme recognises HAVING count(*) = (SELECT max(count(*)) ...), which no engine runs.
func comparesWithOwnExtreme(a *analysis, s *scope) bool {
	if !s.Having.Is("=") || a.Inner(s.Having.Args[1]) == nil || len(s.Having.Args[1].Query.Select) != 1 {
		return false
	}
	extreme := s.Having.Args[1].Query.Select[0]
	return extreme.Calls("min", "max") && strings.EqualFold(a.Written(extreme.Args[0]), a.Written(s.Having.Args[0]))
}

// keepsGroups reports whether grouping by more columns leaves the groups as they are.
func keepsGroups(a *analysis, s *scope, keys []*expr, added []string) bool {
	before := a.Groupings(s, a.Exprs(keys))
	return before >= 0 && before == a.Groupings(s, append(a.Exprs(keys), added...))
}

func fromExtremeRow(a *analysis, s *scope, bare []*query.Ref, extreme *expr) rule.Edits {
	var edits rule.Edits
	for _, ref := range bare {
		text := fmt.Sprintf("arg_%s(%s, %s)", extreme.Name, a.Written(ref.Expr), a.Written(extreme.Args[0]))
		if slices.Contains(s.Select, ref.Expr) && ref.Expr.Alias == "" {
			text += " AS " + a.Dialect.Ident(ref.Name)
		}
		edits = append(edits, rule.Replace(ref.Expr, text)...)
	}
	return edits
}
