package phrase

import (
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
)

var (
	// timePredicate is one that only picks a period, which a new period replaces.
	timePredicate = regexp.MustCompile(`(?i)^(?:date|week|month|quarter|year) (?:[=<>]+|between|in)(?:[\s\d'(),Q-]|and)+$`)
	anyYear       = regexp.MustCompile(`(?i)\b(?:(?:19|20)\d\d|current_date)\b`)
	overPeriods   = regexp.MustCompile(`(?i)\b(?:growth|change|previous|running|moving_average|share|rank_in)\(`)
)

// edit changes the last query as the request says, or gives nil if that could mean several things.
func (r Reader) edit(w *request, last *short.Result) *short.Query {
	if last == nil || last.Nested || len(w.groups)+len(w.values) == 0 && w.period+w.limit == "" {
		return nil
	}
	query, err := short.Parse(last.Query)
	if err != nil || len(query.Select) != len(last.Columns) || len(query.Qualify) > 0 {
		return nil
	}
	var measures, groups []short.Item
	for i, item := range query.Select {
		if last.Columns[i].Kind == short.Metric {
			measures = append(measures, item)
		} else {
			groups = append(groups, item)
		}
	}
	if len(w.groups) > 0 && !regroup(query, w, groups, measures) || w.limit != "" && !rerank(query, w, groups, measures) {
		return nil
	}
	if w.period != "" {
		query.Where = slices.DeleteFunc(query.Where, timePredicate.MatchString)
	}
	// A share of one group is all of it, and a year that is still there was meant in some other way.
	if len(w.values) > 0 && strings.Contains(strings.ToLower(query.String()), "share(") ||
		w.period != "" && anyYear.MatchString(query.String()) {
		return nil
	}
	return r.restrict(query, w)
}

// regroup puts the request's groups in place of the one that the query has, if any.
func regroup(query *short.Query, w *request, groups, measures []short.Item) bool {
	if len(groups) > 1 || len(measures) == 0 || len(query.Having) > 0 || overPeriods.MatchString(query.String()) {
		return false
	}
	query.Select = nil
	for _, group := range w.groups {
		query.Select = append(query.Select, short.Item{Expression: group})
	}
	query.Select = append(query.Select, measures...)
	query.OrderBy = slices.DeleteFunc(query.OrderBy, func(order short.Order) bool { return !sortsBy(order, measures) })
	return query.Limit == "" || len(query.OrderBy) > 0
}

func sortsBy(order short.Order, items []short.Item) bool {
	return slices.ContainsFunc(items, func(item short.Item) bool {
		return order.Expression == item.Expression || order.Expression == item.Alias
	})
}

// rerank keeps the first rows by the measure that the query is sorted by, or by its only one.
func rerank(query *short.Query, w *request, groups, measures []short.Item) bool {
	switch {
	case len(groups)+len(w.groups) == 0 || query.Offset != "":
		return false
	case len(query.OrderBy) > 0 && sortsBy(query.OrderBy[0], measures):
		// After "the cheapest", the top 3 may be the cheapest three.
		descending := query.OrderBy[0].Descending
		w.rank(query, query.OrderBy[0].Expression)
		return descending || w.ascending
	case len(measures) == 1:
		w.rank(query, measures[0].Expression)
		return true
	}
	return false
}

// testsOnly reports whether a predicate compares one column, by any path to it, with values and nothing else.
func testsOnly(predicate, column string) bool {
	parts := sqlast.Tokenize(column)
	tokens := slices.DeleteFunc(sqlast.Tokenize(predicate), func(t sqlast.Token) bool {
		return t.Text[0] == '\'' || t.Is("=", "<>", "!=", "NOT", "IN", "IS", "DISTINCT", "FROM", "(", ")", ",")
	})
	shared := min(len(parts), len(tokens))
	isColumn := slices.EqualFunc(parts[len(parts)-shared:], tokens[len(tokens)-shared:], func(a, b sqlast.Token) bool { return a.Is(b.Text) })
	names := slices.DeleteFunc(slices.Clone(tokens), func(t sqlast.Token) bool { return t.Is(".") })
	return shared > 0 && len(tokens) == 2*len(names)-1 && isColumn
}
