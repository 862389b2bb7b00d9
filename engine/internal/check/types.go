package check

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/currency"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// DisguisedDates has its proof: '13/01/2024' and '2024-06-01' are in different formats, so comparing them means nothing.
func DisguisedDates(a *analysis, s *scope) {
	for _, p := range a.Predicates(s) {
		column := p.Ref.Column
		if column.Form != kg.DateAsText || rule.IsISOText(column) || rule.Day(p.Literal) == "" || p.Function != "" {
			continue
		}
		issue := rule.Issue{Severity: finding.Warning, Message: fmt.Sprintf("%s holds dates as text in another format.", p.Ref.Stored())}
		if format := a.AsMoment(column); format != "" {
			issue.Edits, issue.Repair = a.Wrap(p.Ref.Expr, format), fmt.Sprintf("Read %s as a date.", p.Ref.Stored())
		}
		a.Report(issue)
	}
}

// TextOrder never edits, since codes are sometimes meant to sort as text.
func TextOrder(a *analysis, s *scope) {
	var ordered []*expr
	for _, order := range s.OrderBy {
		ordered = append(ordered, order.Expr)
	}
	for _, e := range s.Find(func(e *expr) bool { return e.Calls("min", "max") || e.Is("<", "<=", ">", ">=", "between") }) {
		if len(e.Args) > 0 && rule.Day(e.Args[len(e.Args)-1]) == "" {
			ordered = append(ordered, e.Args[0])
		}
	}
	for _, use := range ordered {
		ref := a.Stored(a.Item(s, use))
		if ref == nil || ref.Column.Kind != kg.Text {
			continue
		}
		converted := func(format string) rule.Edits {
			if format == "" || s.Distinct {
				return nil
			}
			return rule.Replace(use, strings.Replace(format, "%s", a.Written(ref.Expr), 1))
		}
		name := a.Dialect.Ident(ref.Column.Name)
		widths := fmt.Sprintf("SELECT count(DISTINCT length(%s)) FROM %s", name, a.Dialect.Table(ref.Table))
		if ref.Column.Form == kg.NumberAsText && a.Count("%s", widths) > 1 {
			a.Warn(converted(a.AsNumber()), "%s holds numbers as text, so 9 sorts after 10.", ref.Stored())
		} else if ref.Column.Form == kg.DateAsText && !rule.IsISOText(ref.Column) {
			a.Warn(converted(a.AsMoment(ref.Column)), "%s holds dates as text, which do not sort by time.", ref.Stored())
		}
	}
}

// BareDays never edits: BETWEEN '2024-02-01' AND '2024-03-01' is how many people write February.
func BareDays(a *analysis, s *scope) {
	for _, p := range a.Predicates(s) {
		day, err := time.Parse(time.DateOnly, p.Value())
		if err != nil || p.Ref.Column.Kind != kg.Timestamp || p.Function != "" || !p.Tests("=", "<=", ">", "in") {
			continue
		}
		name, next := a.Dialect.Ident(p.Ref.Column.Name), day.AddDate(0, 0, 1).Format(time.DateOnly)
		report := a.Warn
		if day.Day() == 1 && p.Is("between") {
			report = a.Note
		}
		if a.Exists(p.Ref.Table, fmt.Sprintf("%s > '%s' AND %[1]s < '%[3]s'", name, p.Value(), next)) == 1 {
			report(a.Wrap(p.Ref.Expr, "CAST(%s AS DATE)"), "%s has times of day, and '%s' means midnight, so the rest of that day is after it.",
				p.Ref.Stored(), p.Value())
		}
	}
}

// DatesOutOfRange finds a predicate on dates that no row can meet.
func DatesOutOfRange(a *analysis, s *scope) {
	for _, p := range a.Predicates(s) {
		column, bound := p.Ref.Column, rule.Day(p.Literal)
		subject := a.Dialect.Ident(column.Name)
		if p.Function == "year" && len(p.Value()) == len("2006") {
			bound, subject = p.Value(), "EXTRACT(YEAR FROM "+subject+")"
		}
		if !column.Kind.IsTime() || bound == "" || min(len(column.Min), len(column.Max)) < len(time.DateOnly) {
			continue
		}
		early, late := bound < column.Min[:len(bound)], bound > column.Max[:len(bound)]
		outside := early && p.Tests("=", "<", "<=") || late && p.Tests("=", ">", ">=")
		if outside && a.Exists(p.Ref.Table, subject+" "+p.Operator+" "+a.Written(p.Literal)) == 0 {
			a.Warn(nil, "%s runs from %.10s to %.10s, so no row has %s %s.", p.Ref.Stored(), column.Min, column.Max, p.Operator, p.Value())
		}
	}
}

// WholeDivision never edits, since whole packs or buckets may be what is wanted.
func WholeDivision(a *analysis, s *scope) {
	for _, e := range s.Find(func(e *expr) bool { return e.Is("/") && a.Dialect.DividesWhole || e.Calls("divide") && a.IsDuckDB() }) {
		// A constant divisor is meant to make buckets, as in age / 10 * 10.
		if len(e.Args) == 2 && isWhole(a, e.Args[0]) && isWhole(a, e.Args[1]) && !e.Args[1].IsLiteral() {
			a.Warn(a.Wrap(e.Args[1], "(1.0 * %s)"), "%s divides two integers, so the fraction is dropped.", a.Written(e))
		}
	}
}

// isWhole reports whether an expression is known to have an integer type.
func isWhole(a *analysis, e *expr) bool {
	switch {
	case e.Kind == sqlast.NumberExpr:
		return !strings.ContainsAny(a.Written(e), ".eE")
	case e.Folds("count", "count_star"):
		return true
	case e.Calls("sum", "min", "max", "abs", "nullif"):
		return isWhole(a, e.Args[0])
	case e.Is("+", "-", "*", "coalesce"):
		return !slices.ContainsFunc(e.Args, func(arg *expr) bool { return !isWhole(a, arg) })
	case e.Kind == sqlast.CaseExpr:
		return isWhole(a, e.Outcomes()[0])
	}
	return a.Stored(e) != nil && a.Stored(e).Column.Kind == kg.Integer
}

// MixedCurrencies finds a figure that adds up, averages or compares amounts in several currencies.
func MixedCurrencies(a *analysis) {
	for _, found := range currency.Check(a.Resolved, a.Graph, a.Dialect, func(probe string) int64 { return a.Count("%s", probe) }) {
		a.Warn(nil, "%s", found.Message)
	}
}
