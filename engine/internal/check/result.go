package check

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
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
	s := a.Root
	if len(a.Result.Rows) == 1 {
		hasFigure := slices.ContainsFunc(a.Result.Rows[0], func(cell any) bool { return cell != nil && source.Text(cell) != "0" })
		if hasFigure || !s.IsGrouped() || a.Any(a.With(s), a.Rows(s)) != 0 {
			return
		}
	}
	a.Note(nil, "%s", whyEmpty(a, s))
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
	if last == 0 || s.Limit.Name != strconv.Itoa(last) || last >= rule.MaxProbeRows || !a.IsSmall() {
		return
	}
	var keys, written []string
	for _, order := range s.OrderBy {
		keys, written = append(keys, a.Expr(a.Item(s, order.Expr))), append(written, a.Written(a.Item(s, order.Expr)))
	}
	withKeys := sqlast.Insert(s.Clauses[sqlast.SelectClause].End, ", "+strings.Join(keys, ", "))
	longer := a.Probe("%s", sqlast.Apply(a.SQL, withKeys, sqlast.Edit{Span: s.Limit.Span, Text: strconv.Itoa(last + 1)}))
	if len(longer) > last && reflect.DeepEqual(longer[last][shown:], longer[last-1][shown:]) {
		a.Note(nil, "LIMIT %d cuts through a tie: the next row has the same %s.", last, strings.Join(written, ", "))
	}
}
