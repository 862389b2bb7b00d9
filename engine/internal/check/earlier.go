package check

import (
	"fmt"
	"slices"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// unshownEarlier keeps what the last answer showed beside what a follow-up asks about it: years without the names that they belong to say nothing.
func unshownEarlier(a *analysis, s *scope) {
	if !a.answers(s) || a.Question.Earlier == "" || s.Distinct || s.Select[0].Kind == sqlast.StarExpr {
		return
	}
	earlier, err := a.analyse(a.ctx, a.Question.Earlier)
	if err != nil {
		return
	}
	keys, totals := a.GroupKeys(s), len(s.Aggregates()) > 0
	for _, item := range earlier.Root.Select {
		argument := item
		if item.Calls("min", "max", "avg", "sum") && len(item.Args) == 1 && !item.Distinct {
			argument = item.Args[0]
		}
		ref := earlier.stored(argument)
		if ref == nil || s.SourceOf(ref.Table) == nil {
			continue
		}
		source := s.SourceOf(ref.Table)
		column := a.qualified(source, ref.Column.Name)
		switch {
		case argument != item:
			sameRows := len(s.Sources) == len(earlier.Root.Sources) && len(keys)+len(earlier.Root.GroupBy) == 0 && (s.Where == nil) == (earlier.Root.Where == nil)
			if figure := item.Name + "(" + column + ")"; totals && sameRows && a.Question.Adds && !a.calls(item.Name) {
				a.mend("context_lost", a.show(s, figure), "Showed %s, as the last answer did.", figure)
			}
		case a.shows(s, ref.Column):
		case len(keys) == 0 && totals:
			if a.Question.ForEach && len(earlier.Root.Select) == 1 && s.Limit == nil && a.Question.After("each", "per") == nil {
				a.mend("context_lost", groupBy(s, column), "Grouped by %s, which the last answer listed.", column)
			}
		case len(keys) == 0 || slices.Contains(a.Determined(s, nil, keys), source):
			a.mend("context_lost", a.show(s, column), "Showed %s, as the last answer did.", column)
		}
	}
}

func (a *analysis) shows(s *scope, column *kg.Column) bool {
	return slices.ContainsFunc(s.Select, func(item *expr) bool { return a.stored(item) != nil && a.stored(item).Column == column })
}

// carriedConditions makes a follow-up keep to the things that it refers back to.
func carriedConditions(a *analysis, s *scope) {
	if a.Question == nil || s != a.Root {
		return
	}
	for _, carried := range a.Question.Carried {
		table := a.Graph.Table(carried.Table)
		if table == nil || a.usesColumn(table.Column(carried.Column)) && a.hasLiteralsOf(carried.SQL) && a.hasToken("WHERE") {
			continue
		}
		// A filter of its own on that column, with a value from the question, replaces the earlier one.
		own := a.filtersOn(s, func(ref *query.Ref) bool { return ref.Column == table.Column(carried.Column) })
		if len(own) > 0 && len(a.Question.Numbers) > 0 {
			continue
		}
		found := issue{code: "context_lost", severity: Warning, message: fmt.Sprintf("The SQL does not keep to %s.", carried.SQL), repair: fmt.Sprintf("Kept to %s, from the last answer.", carried.SQL)}
		a.addFilter(s, table, carried.SQL, own, &found)
		a.report(found)
	}
}
