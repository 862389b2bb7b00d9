package check

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

// EmptyResult takes a lone row of zeros and NULLs for an aggregate of no rows.
func EmptyResult(a *analysis) {
	if a.Result == nil || len(a.Result.Rows) > 1 {
		return
	}
	if len(a.Result.Rows) == 1 {
		hasFigure := slices.ContainsFunc(a.Result.Rows[0], func(cell any) bool { return cell != nil && source.Text(cell) != "0" })
		if hasFigure || !a.Root.IsGrouped() || a.Any(a.With(a.Root), a.Rows(a.Root)) != 0 {
			return
		}
	}
	a.Note(nil, "%s", whyEmpty(a, a.Root))
}

func whyEmpty(a *analysis, s *scope) string {
	if a.Any(a.With(s), a.From(s)) == 0 {
		return "There are no rows even before filtering: a table shows none, or the joins match nothing."
	}
	for _, conjunct := range s.Where.Conjuncts() {
		if a.Any(a.With(s), a.From(s)+" WHERE "+a.Expr(conjunct)) == 0 {
			return fmt.Sprintf("No row meets %s.", a.Written(conjunct))
		}
	}
	if a.Any(a.With(s), a.Rows(s)) == 0 {
		return "Each condition is met by some rows, but no row meets them all."
	}
	if s.Having != nil {
		return fmt.Sprintf("No group meets %s.", a.Written(s.Having))
	}
	return "No rows meet the query's conditions."
}

// TieAtLimit runs the query again for one more row.
func TieAtLimit(a *analysis) {
	s := a.Root
	if a.Result == nil || s.Limit == nil || s.Offset != nil || len(s.OrderBy) == 0 || s.Clauses == nil || s.Distinct {
		return
	}
	last, shown := len(a.Result.Rows), len(a.Result.Columns)
	if last == 0 || s.Limit.Name != fmt.Sprint(last) || last >= rule.MaxProbeRows || !a.IsSmall() {
		return
	}
	var keys, names []string
	for _, order := range s.OrderBy {
		key := a.Item(s, order.Expr)
		keys, names = append(keys, a.Expr(key)), append(names, cmp.Or(key.Alias, strings.Join(key.Path, "."), "value to sort by"))
	}
	withKeys := sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", "+strings.Join(keys, ", "))
	longer := a.Probe("%s", sqlast.Apply(a.SQL, withKeys, sqlast.Edit{Span: s.Limit.Span, Text: fmt.Sprint(last + 1)}))
	if len(longer) > last && reflect.DeepEqual(longer[last][shown:], longer[last-1][shown:]) {
		a.Note(nil, "The list stops at row %d, but the next row has the same %s.", last, strings.Join(names, ", "))
	}
}
