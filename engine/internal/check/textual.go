package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
)

// textComparisons finds numbers and dates that are stored as text, or as epoch numbers, and are ordered or compared as such.
func textComparisons(a *analysis, s *scope) {
	for _, order := range s.OrderBy {
		if ref := a.stored(a.Item(s, order.Expr)); ref != nil && !s.Distinct {
			a.comparedAsText(ref, order.Expr, nil)
		}
	}
	for _, e := range s.Find(func(e *expr) bool { return e.Calls("min", "max") || e.Is("<", "<=", ">", ">=", "between", "=") }) {
		for i, arg := range e.Args {
			other := e.Args[len(e.Args)-1-i].Uncast()
			ref := a.stored(arg)
			switch {
			case ref == nil:
			case e.Is("=") && ref.Column.Kind == kg.Text && other.Kind == sqlast.NumberExpr && ref.Column.Form != kg.NumberAsText:
				a.mend("stored_as_text", replace(other, a.Dialect.Literal(other.Name)), "Compared %s as text.", ref.Stored())
			case !e.Is("=") || isDay(other) && !isISO(ref.Column):
				a.comparedAsText(ref, arg, other)
			}
		}
	}
}

func isDay(e *expr) bool {
	_, err := time.Parse(time.DateOnly, e.Name[:min(len(e.Name), dayLength)])
	return e.Kind == sqlast.StringExpr && err == nil
}

// comparedAsText looks at one use of a column in an ordering. other is what it is compared with, if anything.
func (a *analysis) comparedAsText(ref *query.Ref, use, other *expr) {
	column := ref.Column
	if other == use {
		other = nil
	}
	found := issue{code: "compared_as_text", severity: Warning}
	conversion, thing := a.asMoment(column), "a date"
	switch {
	case column.Form == kg.NumberAsText && (a.failure != nil && other != nil && other.Kind != sqlast.StringExpr || a.widthsDiffer(ref, other)):
		conversion, thing = a.asNumber(), "a number"
		found.message = fmt.Sprintf("%s holds numbers as text, so 9 sorts after 10.", ref.Stored())
	case column.Form == kg.DateAsText && (!isISO(column) || a.failure != nil && other != nil && other.Kind != sqlast.StringExpr):
		found.message = fmt.Sprintf("%s holds dates as text, such as %s, which do not sort by time.", ref.Stored(), a.Dialect.Literal(column.Samples()[0]))
		if other != nil && other.Kind == sqlast.StringExpr && !isDay(other) {
			conversion = ""
		}
	case column.Kind.IsNumber() && conversion != "" && other != nil && (isDay(other) || a.failure != nil && other.Kind != sqlast.NumberExpr):
		found.message = fmt.Sprintf("%s holds %s, not dates.", ref.Stored(), column.Form)
	default:
		return
	}
	if conversion != "" {
		found.edits, found.repair = replace(use, strings.Replace(conversion, "%s", a.text(ref.Expr), 1)), fmt.Sprintf("Read %s as %s.", ref.Stored(), thing)
	}
	a.report(found)
}

// widthsDiffer reports whether a column's numbers, and the one they are compared with, would sort otherwise as text.
func (a *analysis) widthsDiffer(ref *query.Ref, other *expr) bool {
	name := a.Dialect.Ident(ref.Column.Name)
	rows := a.probe("SELECT min(length(%s)), max(length(%[1]s)), min(%[1]s) FROM %s", name, a.Dialect.Table(ref.Table))
	if len(rows) == 0 || rows[0][0] != rows[0][1] || strings.HasPrefix(source.Text(rows[0][2]), "-") {
		return true
	}
	decimals := slices.ContainsFunc(ref.Column.Samples(), func(value string) bool { return strings.Contains(value, ".") })
	return decimals || other != nil && other.Kind == sqlast.StringExpr && int64(len(other.Name)) != source.Count(rows[0][0])
}
