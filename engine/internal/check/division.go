package check

import (
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// wholeDivision finds a ratio of two integers on an engine that would drop its fraction.
func wholeDivision(a *analysis, s *scope) {
	if !a.Dialect.DividesWhole {
		return
	}
	for _, e := range s.Find(func(e *expr) bool { return e.Is("/") && a.isWhole(e.Args[0]) && a.isWhole(e.Args[1]) }) {
		// A constant divisor may be meant to make buckets, as in age / 10 * 10.
		if divisor := e.Args[1]; !divisor.IsLiteral() {
			a.report(issue{
				code: "integer_division", severity: Warning, edits: a.wrap(divisor, "CAST(%s AS NUMERIC)"), repair: "Kept the fraction of a division.",
				message: a.text(e) + " divides two integers, so " + a.Dialect.Name + " drops the fraction.",
			})
		}
	}
}

// isWhole reports whether an expression is known to have an integer type.
func (a *analysis) isWhole(e *expr) bool {
	switch {
	case e.Kind == sqlast.NumberExpr:
		return !strings.ContainsAny(a.text(e), ".eE")
	case e.Calls("count", "count_star"):
		return true
	case e.Calls("sum", "min", "max", "abs", "nullif"):
		return a.isWhole(e.Args[0])
	case e.Is("+", "-", "*", "coalesce"), e.Calls("coalesce"):
		return !slices.ContainsFunc(e.Args, func(arg *expr) bool { return !a.isWhole(arg) })
	case e.Kind == sqlast.CaseExpr:
		return len(e.Args) > 1 && a.isWhole(e.Args[1])
	}
	ref := a.stored(e)
	return ref != nil && ref.Column.Kind == kg.Integer
}

// divideCalls finds divide(), which in DuckDB drops the fraction of two integers where / keeps it.
func divideCalls(a *analysis, s *scope) {
	for _, call := range s.Find(func(e *expr) bool {
		return a.isDuckDB() && e.Calls("divide") && len(e.Args) == 2 && a.isWhole(e.Args[0]) && a.isWhole(e.Args[1])
	}) {
		a.report(issue{
			code: "integer_division", severity: Warning, message: a.text(call) + " drops the fraction.",
			edits: replace(call, "(("+a.text(call.Args[0])+") / ("+a.text(call.Args[1])+"))"), repair: "Kept the fraction of a division.",
		})
	}
}
