package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg/words"
)

// unlabelledGroups shows the keys of groups that the select list leaves out: a column of figures means nothing without them.
func unlabelledGroups(a *analysis, s *scope) {
	bare := slices.ContainsFunc(s.Select, func(item *expr) bool { return !item.Contains((*expr).IsAggregate) })
	if a.Question == nil || s != a.Root || s.Clauses == nil || len(s.GroupBy) == 0 || bare || s.Distinct || s.Limit != nil {
		return
	}
	if q := a.Question; q.Count && !q.Each && s.Having != nil && len(s.Select) == 1 && s.Select[0].Calls("count", "count_star") && s.CTEs == nil && len(s.OrderBy) == 0 {
		whole := s.Through(sqlast.OffsetClause)
		a.mend("not_computed", edits{{Span: whole, Text: "SELECT COUNT(*) FROM (" + a.Text(whole) + ") AS groups"}}, "Counted the groups, as the question asks how many there are.")
		return
	}
	a.mend("unlabelled_groups", edits{sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", "+strings.Join(a.texts(a.GroupKeys(s)), ", "))}, "Showed what each figure is for.")
}

// repeatedRows notes a list whose rows a join repeats, and makes it distinct if the question says so.
func repeatedRows(a *analysis, s *scope) {
	if s != a.Root || s.Clauses == nil || s.Distinct || len(s.GroupBy) > 0 || len(s.Aggregates()) > 0 || s.Limit != nil || s.Select[0].Kind == sqlast.StarExpr {
		return
	}
	distinct := edits{sqlast.Insert(s.Clauses[sqlast.SelectClause].Start+len("SELECT"), " DISTINCT")}
	if a.Question != nil && a.Question.Distinct {
		a.mend("repeated_rows", distinct, "Listed each value once, as the question asks.")
		return
	}
	var shown []*query.Source
	for _, item := range s.Select {
		shown = append(shown, a.Sources(item)...)
	}
	known := !slices.ContainsFunc(s.Sources, func(source *query.Source) bool { return source.Table == nil })
	if repeaters := a.repeaters(s, shown, nil); known && a.isSmall() && len(shown) > 0 && len(repeaters) > 0 && a.repetition(s, shown, nil) > 1 {
		found := issue{code: "repeated_rows", severity: Note, edits: distinct, message: fmt.Sprintf("The join to %s lists some rows of %s more than once.", sourceNames(repeaters), sourceNames(shown))}
		if a.Question != nil && a.Question.Bound(1) == ">=" {
			found.repair = "Listed each row once, as the question asks only that it have at least one."
		} else if a.Question != nil && a.Question.FollowUp && !slices.ContainsFunc(repeaters, func(source *query.Source) bool { return a.saysTable(source.Table) > 0 }) {
			found.repair = fmt.Sprintf("Listed each row once, as the question does not ask about %s.", sourceNames(repeaters))
		}
		a.report(found)
	}
}

// keyAsQuantity finds an id that is summed, averaged or compared by size, where the question does not speak of ids.
func keyAsQuantity(a *analysis, s *scope) {
	if a.Question == nil || !a.Question.English || a.Question.Stems["id"] {
		return
	}
	for _, e := range s.Find(func(e *expr) bool {
		return e.Calls("sum", "avg") || e.Is("<", "<=", ">", ">=") && e.Args[1].Kind == sqlast.NumberExpr
	}) {
		if ref := a.stored(e.Args[0]); ref != nil && a.Graph.IsKey(ref.Table, ref.Column.Name) && words.HasSuffix(words.Glued(ref.Column.Name), "id", "key") {
			a.warn("key_as_quantity", "%s treats an id as a quantity.", a.text(e))
		}
	}
}

// idleFrom drops a FROM that only repeats, for each of its rows, figures that subqueries compute.
func idleFrom(a *analysis, s *scope) {
	if a.answers(s) && len(a.Scopes) > 1 && len(s.Refs) == 0 && len(s.Aggregates()) == 0 && s.Where == nil && len(s.Sources) == 1 && s.Sources[0].Table != nil &&
		len(s.Find(func(e *expr) bool { return e.Kind == sqlast.StarExpr || e.Kind == sqlast.WindowExpr })) == 0 {
		a.mend("repeated_rows", edits{{Span: sqlast.Span{Start: s.Clauses[sqlast.SelectClause].End, End: s.Clauses[sqlast.FromClause].End}}}, "Gave the figure once, and not for each row of %s.", s.Sources[0].Name)
	}
}

// echoedValue finds an answer that can only repeat the value that the question gave.
func echoedValue(a *analysis, s *scope) {
	if !a.answers(s) || len(s.Select) != 1 || a.stored(s.Select[0]) == nil {
		return
	}
	for _, conjunct := range s.Where.Conjuncts() {
		if conjunct.Is("=") && conjunct.Args[1].IsLiteral() && a.Same(conjunct.Args[0], s.Select[0]) {
			a.warn("not_computed", "The SQL shows only %s, which its own filter fixes.", a.text(s.Select[0]))
		}
	}
}
