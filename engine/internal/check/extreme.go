package check

import (
	"fmt"
	"slices"

	"joinery/engine/internal/sqlast"
)

// extremesSought calls visit for each "column = (SELECT MIN(column) ...)" by which an answer picks the most or least of something.
func (a *analysis) extremesSought(s *scope, visit func(conjunct *expr, inner *scope)) {
	if !a.answers(s) || !a.Question.Extreme || a.Question.Each {
		return
	}
	for _, conjunct := range s.Where.Conjuncts() {
		inner := a.lookedIn(conjunct)
		if inner == nil || inner.Clauses == nil || inner.Having != nil || inner.Limit != nil || !inner.Select[0].Calls("min", "max") {
			continue
		}
		if sought, own := a.stored(conjunct.Args[0]), a.stored(inner.Select[0].Args[0]); sought != nil && own != nil && sought.Column == own.Column {
			visit(conjunct, inner)
		}
	}
}

// groupedExtremes finds an extreme taken in groups of one row, which every row then has.
func groupedExtremes(a *analysis, s *scope) {
	a.extremesSought(s, func(_ *expr, inner *scope) {
		if keys := a.GroupKeys(inner); len(keys) > 0 && len(a.repeaters(inner, nil, keys)) == 0 {
			a.report(issue{
				code: "not_computed", severity: Warning, message: fmt.Sprintf("%s is taken in groups of one row, so every row has it.", a.text(inner.Select[0])),
				edits:  edits{{Span: sqlast.Span{Start: inner.Through(sqlast.WhereClause).End, End: inner.Clauses[sqlast.GroupClause].End}}},
				repair: fmt.Sprintf("Took %s over all the rows.", a.text(inner.Select[0])),
			})
		}
	})
}

// extremesOfAll finds the cheapest tea sought as a tea at the lowest price of all, where there is none.
func extremesOfAll(a *analysis, s *scope) {
	a.extremesSought(s, func(conjunct *expr, inner *scope) {
		with, from, ok := a.rowsOf(s)
		others := slices.DeleteFunc(s.Where.Conjuncts(), func(other *expr) bool { return other == conjunct })
		ownFilter := slices.ContainsFunc(inner.Where.Conjuncts(), func(own *expr) bool {
			return !slices.ContainsFunc(others, func(other *expr) bool {
				return sqlast.OneLine(a.byTableNames(s, other)) == sqlast.OneLine(a.byTableNames(inner, own))
			})
		})
		if !ok || len(others) == 0 || ownFilter || len(inner.GroupBy) > 0 || a.count("%sSELECT count(*) %s", with, from) != 0 {
			return
		}
		among := a.fromWhere(s, conjunct)
		if column := a.text(conjunct.Args[0]); a.count("%sSELECT count(%s) %s", with, column, among) > 0 {
			a.report(issue{
				code: "empty_result", edits: replace(conjunct, fmt.Sprintf("%s = (SELECT %s(%[1]s) %[3]s)", column, inner.Select[0].Name, among)),
				// "Is the cheapest product a tea?" has the same SQL, and no rows is its answer.
				repair: fmt.Sprintf("Sought %s among the rows that the other conditions leave.", a.text(inner.Select[0])), guess: len(a.Question.Carried) == 0,
			})
		}
	})
}
