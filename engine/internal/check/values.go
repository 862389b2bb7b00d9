package check

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

const nearValuesShown = 3

// absentValues lists the predicates on a text that their column is proved not to have.
func absentValues(a *analysis, s *scope) []query.Predicate {
	return slices.DeleteFunc(a.Predicates(s), func(p query.Predicate) bool {
		column := p.Ref.Column
		if !p.TestsEquality() || p.Literal.Kind != sqlast.StringExpr || column.Kind != kg.Text || strings.TrimSpace(p.Value()) == "" {
			return true
		}
		exact := kg.Value{ColumnRef: p.Ref.Stored(), Value: p.Value()}
		if p.Function == "" && (slices.Contains(column.Values, p.Value()) || slices.Contains(a.Values.Find(words.Fold(p.Value())), exact)) {
			return true
		}
		// What a profile lacks proves nothing: a server's is old, and may be of a sample.
		return a.Exists(p.Ref.Table, p.Function+"("+a.Dialect.Text(a.Dialect.Ident(column.Name))+") = "+a.Dialect.Literal(p.Value())) != 0
	})
}

// storedSpellings are the values of a predicate's own column that differ from its literal only in case, accents and spacing.
func storedSpellings(a *analysis, p query.Predicate) []string {
	var spellings []string
	for _, value := range a.Spellings(p.Value()) {
		if value.ColumnRef == p.Ref.Stored() {
			spellings = append(spellings, value.Value)
		}
	}
	if column := p.Ref.Column; len(spellings) == 0 && !column.Indexed {
		const probe = "SELECT DISTINCT %s FROM %s WHERE lower(trim(%[1]s)) = lower(trim(%[3]s)) LIMIT 2"
		for _, row := range a.Probe(probe, a.Dialect.Ident(column.Name), a.Dialect.Table(p.Ref.Table), a.Dialect.Literal(p.Value())) {
			spellings = append(spellings, source.Text(row[0]))
		}
	}
	return spellings
}

// ValueCase has its proof: the value as written is in no row, and just one other spelling of it is.
func ValueCase(a *analysis, s *scope) {
	for _, p := range absentValues(a, s) {
		if spellings := storedSpellings(a, p); len(spellings) == 1 && p.Function == "" {
			written, stored := a.Dialect.Literal(p.Value()), a.Dialect.Literal(spellings[0])
			a.Report(rule.Issue{
				Severity: finding.Warning, Message: fmt.Sprintf("%s has no value %s. It is stored as %s.", p.Ref.Stored(), written, stored),
				Edits: rule.Replace(p.Literal, stored), Repair: fmt.Sprintf("Wrote %s as it is stored: %s.", written, stored),
			})
		}
	}
}

// UnknownValues never edits: Australia is not a misspelling of Austria, and 0 may be the right answer.
func UnknownValues(a *analysis, s *scope) {
	for _, p := range absentValues(a, s) {
		// Guarding against a placeholder is fine whether or not there are any.
		isGuard := p.Tests("<>", "not in") && words.Set("null na n/a none")[words.Squash(p.Value())]
		if isGuard || len(storedSpellings(a, p)) == 1 && p.Function == "" {
			continue
		}
		message := fmt.Sprintf("%s has no value %s.", p.Ref.Stored(), a.Dialect.Literal(p.Value()))
		if near := nearValues(a, p); len(near) > 0 {
			message += " The nearest: " + strings.Join(near, ", ") + "."
		}
		var fix rule.Edits
		for _, value := range a.Values.Find(words.Fold(p.Value())) {
			if value.ColumnRef == p.Ref.Stored() && value.Kind == kg.ValueInitials {
				fix = rule.Replace(p.Literal, a.Dialect.Literal(value.Value))
			}
		}
		if elsewhere := a.Spellings(p.Value()); fix == nil && len(elsewhere) > 0 && elsewhere[0].ColumnRef != p.Ref.Stored() {
			message += fmt.Sprintf(" It is in %s.", elsewhere[0].ColumnRef)
		}
		a.Warn(fix, "%s", message)
	}
}

// nearValues are the stored values most like a predicate's, as literals.
func nearValues(a *analysis, p query.Predicate) []string {
	choices, start := slices.Clone(p.Ref.Column.Values), fmt.Sprintf("%.100s", words.Fold(p.Value()))
	for _, value := range slices.Concat(a.Values.Near(start, 2), a.Values.WithPrefix(start, 200)) {
		if value.ColumnRef == p.Ref.Stored() && !slices.Contains(choices, value.Value) {
			choices = append(choices, value.Value)
		}
	}
	near := words.Nearest(p.Value(), choices, nearValuesShown)
	if len(near) == 0 {
		near = choices[:min(len(choices), nearValuesShown)]
	}
	return literals(a, near)
}

func literals(a *analysis, values []string) []string {
	spelt := make([]string, len(values))
	for i, value := range values {
		spelt[i] = a.Dialect.Literal(value)
	}
	return spelt
}

// ValueVariants finds a predicate that matches one spelling of several.
func ValueVariants(a *analysis, s *scope) {
	for _, p := range a.Predicates(s) {
		if !p.Is("=") || p.Function != "" || p.Literal.Kind != sqlast.StringExpr || !p.Ref.Column.Indexed {
			continue
		}
		if spellings := storedSpellings(a, p); len(spellings) > 1 {
			list := strings.Join(literals(a, spellings), ", ")
			a.Warn(rule.Replace(p.Expr, a.Written(p.Ref.Expr)+" IN ("+list+")"), "%s spells this value in several ways: %s.", p.Ref.Stored(), list)
		}
	}
}

// UnmatchedPatterns edits only where case alone is why nothing matches.
func UnmatchedPatterns(a *analysis, s *scope) {
	for _, p := range a.Predicates(s) {
		name, pattern := a.Dialect.Ident(p.Ref.Column.Name), a.Dialect.Literal(p.Value())
		if !p.Tests("like", "ilike") || p.Function != "" || a.Exists(p.Ref.Table, name+" "+p.Operator+" "+pattern) != 0 {
			continue
		}
		issue := rule.Issue{Severity: finding.Warning, Message: fmt.Sprintf("No value of %s is like %s.", p.Ref.Stored(), pattern)}
		operator := sqlast.Span{Start: p.Ref.Expr.Span.End, End: p.Literal.Span.Start}
		if strings.EqualFold(strings.TrimSpace(a.Text(operator)), "like") && a.Exists(p.Ref.Table, name+" ILIKE "+pattern) == 1 {
			issue.Edits, issue.Repair = rule.Edits{{Span: operator, Text: " ILIKE "}}, "Matched "+pattern+" regardless of case."
		}
		a.Report(issue)
	}
}
