package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
)

// nullsInNotIn finds NOT IN over a subquery that has a NULL, which no row passes.
func nullsInNotIn(a *analysis, s *scope) {
	for _, e := range s.Find(func(e *expr) bool {
		return e.Is("not") && e.Args[0].Kind == sqlast.SubqueryExpr && e.Args[0].Name == "any"
	}) {
		inner := a.Inner(e.Args[0])
		if len(inner.Select) != 1 || len(inner.Aggregates()) > 0 && inner.Select[0].IsAggregate() {
			continue
		}
		if ref := a.stored(inner.Select[0]); ref != nil && ref.Column.Nulls == 0 && !ref.Source.Optional && ref.Source.Table != nil && a.Graph.IsExact(ref.Table) {
			continue
		}
		item := a.text(inner.Select[0])
		if with, from, ok := a.rowsOf(inner); ok && a.count("%sSELECT count(*) - count(%s) %s", with, item, from) > 0 {
			a.report(issue{
				code: "not_in_null", severity: Error, message: fmt.Sprintf("%s has NULLs, so NOT IN is true for no row.", item),
				edits: edits{a.rewriteWhere(inner, nil, nil, item+" IS NOT NULL")}, repair: fmt.Sprintf("Left the NULLs of %s out of NOT IN.", item),
			})
		}
	}
}

// lostRows finds an inner join that drops rows whose key is NULL or has no parent.
func lostRows(a *analysis, s *scope) {
	for _, equality := range s.Equalities {
		r, child, parent := a.relationship(equality)
		if r == nil || child.Source.Optional || parent.Source.Optional || parent.Source.Table == nil || child.Source.Scope != parent.Source.Scope {
			continue
		}
		// A filter on the parent would drop those rows anyway.
		filtered := slices.ContainsFunc(s.Conditions, func(c query.Condition) bool {
			return slices.Equal(a.Sources(c.Expr), []*query.Source{parent.Source})
		})
		filled := child.Table.Rows - child.Column.Nulls
		orphans := filled - int64(float64(filled)*r.Matched+0.5)
		if filtered || parent.Source.Filtering() || orphans+child.Column.Nulls == 0 {
			continue
		}
		found := issue{code: "rows_lost", severity: Note, message: fmt.Sprintf("The join to %s leaves out rows of %s: of %d, %d have no %s and %d match nothing.",
			r.RefTable, r.Table, child.Table.Rows, child.Column.Nulls, child.Column.Name, orphans)}
		totals := s.Find(func(e *expr) bool {
			return e.Calls("sum", "avg") && slices.Contains(a.Sources(e), child.Source) || orphans > 0 && e.Calls("count", "count_star") && s.Where == nil && len(s.GroupBy) == 0
		})
		// A ranking of parents is right without the rows that belong to none.
		if len(totals) > 0 && s.Limit == nil && s.Having == nil {
			found.severity = Warning
		}
		if join := parent.Source.Join; join != nil && join.On != nil {
			found.edits = a.leftJoin(parent.Source)
		}
		a.report(found)
	}
}

// leftJoin makes an outer join of the inner one that brings in a source.
func (a *analysis) leftJoin(source *query.Source) edits {
	at := sqlast.TokenAt(a.Tokens, source.Span.Start) - 1
	keyword := a.Tokens[at].Span
	if a.Tokens[at-1].Is("INNER") {
		keyword.Start = a.Tokens[at-1].Start
	}
	return edits{{Span: keyword, Text: "LEFT JOIN"}}
}

// missingOuterJoins finds "has none" written as an inner join with IS NULL, which no row can meet.
func missingOuterJoins(a *analysis, s *scope) {
	for _, conjunct := range s.Where.Conjuncts() {
		if !conjunct.Is("is null") || s.Clauses == nil || len(s.Sources) < 2 {
			continue
		}
		ref, last := a.stored(conjunct.Args[0]), s.Sources[len(s.Sources)-1]
		if ref == nil || ref.Source != last || ref.Column.Nulls > 0 || !a.Graph.IsExact(ref.Table) || last.Table == nil || last.Join == nil || last.Join.JoinType != "INNER" || last.Join.On == nil {
			continue
		}
		found := issue{
			code: "inner_join_is_null", severity: Warning, edits: a.leftJoin(last),
			message: fmt.Sprintf("%s is true for no row of an inner join. Finding what has no %s takes a LEFT JOIN.", a.text(conjunct), ref.Table.Name),
		}
		if a.Question != nil && a.Question.Negated {
			found.repair = fmt.Sprintf("Kept the rows that have no %s, with a LEFT JOIN.", ref.Table.Name)
		}
		a.report(found)
	}
}

// unmatchedCounted finds COUNT(*) by parent over a LEFT JOIN, which counts 1 for a parent that has none.
func unmatchedCounted(a *analysis, s *scope) {
	if len(s.Sources) != 2 || len(s.Equalities) != 1 || !s.Sources[1].Optional || s.Sources[0].Optional || !a.countsRowsOfGroup(s, s.Sources[0], a.GroupKeys(s)) {
		return
	}
	r, child, _ := a.relationship(s.Equalities[0])
	counts := s.Find(func(e *expr) bool { return e.Calls("count_star") && len(e.Modifiers) == 0 })
	if r == nil || child.Source != s.Sources[1] || len(counts) == 0 || a.hasToken("NULL") {
		return
	}
	key := a.qualified(child.Source, child.Name)
	if a.hasNoNulls(s, key) {
		return
	}
	found := issue{
		code: "unmatched_counted", severity: Warning, repair: fmt.Sprintf("Counted %s, so that having none counts as 0.", key),
		message: fmt.Sprintf("COUNT(*) gives 1, not 0, for a row of %s that has no %s.", r.RefTable, r.Table),
	}
	for _, count := range counts {
		found.edits = append(found.edits, replace(count, "COUNT("+key+")")...)
	}
	a.report(found)
}

// equalsNull finds a comparison with NULL, which no row passes.
func equalsNull(a *analysis, s *scope) {
	for _, e := range s.Find(func(e *expr) bool { return e.Is("=", "<>") && strings.EqualFold(a.text(e.Args[1]), "null") }) {
		test := map[string]string{"=": " IS NULL", "<>": " IS NOT NULL"}[e.Name]
		a.report(issue{
			code: "equals_null", severity: Error, message: fmt.Sprintf("%s is true for no row.", a.text(e)),
			edits: replace(e, a.text(e.Args[0])+test), repair: fmt.Sprintf("Wrote %s as%s.", a.text(e), test),
		})
	}
}
