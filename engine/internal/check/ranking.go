package check

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg/words"
)

// missingRanking completes a query that has the figure of which the question wants the most or least, but lists them all.
func missingRanking(a *analysis, s *scope) {
	q := a.Question
	if !a.answers(s) || q.Most == q.Least || q.Each || s.Limit != nil || len(a.Scopes) > 1 || s.Having != nil || a.calls("min", "max", "arg_min", "arg_max", "rank", "row_number", "dense_rank") {
		return
	}
	ranking, figures := "", slices.DeleteFunc(slices.Clone(s.Select), func(item *expr) bool { return !item.Contains((*expr).IsAggregate) })
	groups, named := "", q.After(strings.Fields("most least fewest highest lowest largest smallest greatest biggest maximum minimum")...)
	switch {
	case len(s.OrderBy) > 0:
		if q.Top == 0 && !q.AsksForOne {
			return
		}
	case len(s.GroupBy) > 0 && len(figures) == 1:
		ranking = a.text(figures[0])
	case len(s.Aggregates()) == 0 && named != nil && named.Column != nil && named.Column.Kind.IsNumber() && s.SourceOf(named.Table) != nil && q.Says(named.Column.Name) == 1 && !words.IsRequest(words.Stems(named.Column.Name)[0]):
		ranking, _ = a.reach(s, named)
	case len(s.Aggregates())+len(s.GroupBy) == 0 && named != nil && named.Column == nil && a.showsOnlyParentsOf(s, s.SourceOf(named.Table)):
		groups, ranking = " GROUP BY "+strings.Join(a.texts(s.Select), ", "), "COUNT(*)"
	default:
		return
	}
	if ranking != "" {
		if ranking = " ORDER BY " + ranking; q.Most {
			ranking += " DESC"
		}
	}
	a.mend("not_computed", edits{sqlast.Insert(s.Through(sqlast.OrderClause).End, fmt.Sprintf("%s%s LIMIT %d", groups, ranking, max(q.Top, 1)))}, "Kept only the most or least, as the question asks.")
}

// showsOnlyParentsOf reports whether a source has a scope's finest rows, and the select list is plain columns of the others.
func (a *analysis) showsOnlyParentsOf(s *scope, child *query.Source) bool {
	return child != nil && !s.Distinct && len(a.repeaters(s, []*query.Source{child}, nil)) == 0 &&
		!slices.ContainsFunc(s.Select, func(item *expr) bool { return a.stored(item) == nil || a.stored(item).Source == child })
}

// unaskedLimit drops a LIMIT that hides rows the question asks for.
func unaskedLimit(a *analysis, s *scope) {
	if a.Question == nil || s != a.Root || s.Limit == nil || s.Clauses == nil || s.Offset != nil || !a.Question.English || a.Question.FollowUp {
		return
	}
	limit, err := strconv.ParseFloat(s.Limit.Name, 64)
	if err != nil || a.Question.Extreme || a.Question.HasNumber(limit) || len(s.GroupBy) == 0 && len(s.Aggregates()) > 0 {
		return
	}
	if limit == 1 && len(s.OrderBy) > 0 && a.Question.Singular && !a.Question.Each {
		return // a word that is no superlative may still ask for a winner
	}
	whole := edits{{Span: sqlast.Span{Start: s.Through(sqlast.OrderClause).End, End: s.Clauses[sqlast.LimitClause].End}}}
	if a.count("SELECT count(*) FROM (%s) AS q", strings.TrimRight(sqlast.Apply(a.SQL, replace(s.Limit, fmt.Sprint(limit+1))...), "; \n")) > int64(limit) {
		a.report(issue{
			code: "unasked_limit", severity: Warning, message: fmt.Sprintf("LIMIT %s hides rows, and the question asks for no top or first ones.", s.Limit.Name),
			edits: whole, repair: "Left out a LIMIT that the question does not ask for.",
		})
	}
}

// sortDirection holds the direction of a ranking against the question's superlative.
func sortDirection(a *analysis, s *scope) {
	q := a.Question
	if q == nil || s != a.Root || q.Most == q.Least || s.Limit == nil || len(s.OrderBy) == 0 || s.Clauses == nil || len(a.Scopes) > 1 {
		return
	}
	first := s.OrderBy[0]
	key := a.Item(s, first.Expr)
	ref := a.stored(key)
	// For dates and ranks, "most" and "highest" can mean either end.
	quantity := key.Calls("count", "count_star", "sum", "avg") || ref != nil && ref.Column.Kind.IsNumber() && !strings.Contains(words.Glued(ref.Column.Name), "rank") && !strings.Contains(words.Glued(ref.Column.Name), "year")
	if first.Descending == q.Most || !quantity {
		return
	}
	span, direction := sqlast.Span{Start: first.Expr.Span.End, End: first.Expr.Span.End}, " ASC"
	if q.Most {
		direction = " DESC"
	}
	if next := sqlast.TokenAt(a.Tokens, span.End); next < len(a.Tokens) && a.Tokens[next].Is("ASC", "DESC") {
		span.End = a.Tokens[next].End
	}
	found := issue{code: "sort_direction", severity: Warning, message: "The ranking runs the other way from what the question asks.", edits: edits{{Span: span, Text: direction}}}
	if ref == nil || a.saysColumn(ref.Column) > 0 {
		found.repair = "Turned the ranking the way that the question asks."
	}
	a.report(found)
}
