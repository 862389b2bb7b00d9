package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/words"
)

const nearValuesShown = 3

// holds is 1 if the filter's column has its value, 0 if not, and -1 if that could not be found out.
func (a *analysis) holds(f filter) int64 {
	column, name := f.ref.Column, a.Dialect.Ident(f.ref.Column.Name)
	exact := kg.Value{ColumnRef: f.ref.Stored(), Value: f.value()}
	if f.function != "" {
		return a.exists(f.ref.Table, fmt.Sprintf("%s(%s) = %s", f.function, name, a.Dialect.Literal(f.value())))
	}
	if slices.Contains(column.Values, f.value()) || slices.Contains(a.Values.Find(words.Fold(f.value())), exact) {
		return 1
	}
	// What a profile lacks proves nothing: a server's is old, and may be of a sample.
	return a.exists(f.ref.Table, a.Dialect.Text(name)+" = "+a.Dialect.Literal(f.value()))
}

// holdsAll reports whether the index has every one of the literals in a column, give or take case and accents.
func (a *analysis) holdsAll(column kg.ColumnRef, literals []*expr) bool {
	return !slices.ContainsFunc(literals, func(literal *expr) bool {
		return !literal.IsLiteral() || !slices.ContainsFunc(a.Values.Find(words.Fold(literal.Name)), func(v kg.Value) bool { return v.ColumnRef == column && v.Kind == kg.WholeValue })
	})
}

// missingValues finds a filter on a value that its column does not have.
func missingValues(a *analysis, s *scope) {
	for _, f := range a.filters(s) {
		column := f.ref.Column
		_, notNumber := strconv.ParseFloat(f.value(), 64)
		nameForKey := column.Kind.IsNumber() && notNumber != nil
		if !f.testsEquality() || f.literal.Kind != sqlast.StringExpr || f.function == "year" || column.Kind != kg.Text && !nameForKey {
			continue
		}
		// Guarding against blanks and placeholders is fine whether or not there are any.
		if f.tests("<>", "not in") && words.Set("null na n a none")[words.Fold(f.value())] || strings.TrimSpace(f.value()) == "" || a.holds(f) != 0 {
			continue
		}
		found := issue{code: "unknown_value", severity: Warning, message: fmt.Sprintf("%s has no value %s.", f.ref.Stored(), a.Dialect.Literal(f.value()))}
		if near := a.nearValues(f); len(near) > 0 {
			found.message += " The nearest: " + strings.Join(near, ", ") + "."
		}
		if respelt := a.respell(f); respelt != "" {
			found.edits, found.repair = replace(f.literal, a.Dialect.Literal(respelt)), fmt.Sprintf("Wrote %s as it is stored: %s.", a.Dialect.Literal(f.value()), a.Dialect.Literal(respelt))
		} else if f.function == "" {
			a.relocate(s, f, a.holders(f.value()), &found)
		}
		a.report(found)
	}
}

// spellingVariants finds a filter that matches one spelling of a value that its column has in several.
func spellingVariants(a *analysis, s *scope) {
	for _, f := range a.filters(s) {
		if !f.Is("=") || f.function != "" || f.literal.Kind != sqlast.StringExpr {
			continue
		}
		var spellings []string
		for _, value := range a.Values.Find(words.Fold(f.value())) {
			if value.ColumnRef == f.ref.Stored() && value.Kind == kg.WholeValue && words.Squash(value.Value) == words.Squash(f.value()) {
				spellings = append(spellings, a.Dialect.Literal(value.Value))
			}
		}
		if list := strings.Join(spellings, ", "); len(spellings) > 1 {
			found := issue{
				code: "value_variants", severity: Warning, message: fmt.Sprintf("%s spells this value in several ways: %s.", f.ref.Stored(), list),
				edits: replace(f.expr, a.text(f.ref.Expr)+" IN ("+list+")"),
			}
			// In a category they are one value typed carelessly. Among names and codes they may be different things.
			if column := f.ref.Column; len(column.Values) > 0 && !column.Unique && len(f.value()) > 2 {
				found.repair = fmt.Sprintf("Matched every spelling: %s.", list)
			}
			a.report(found)
		}
	}
}

// holders are the stored values that a text stands for: those that differ only in case, accents
// and spacing, and those that the question's own wording of it was linked to.
func (a *analysis) holders(text string) []kg.Value {
	folded := words.Fold(text)
	values := slices.DeleteFunc(slices.Concat(a.Values.Find(folded), a.Values.Near(folded, min(1, len(folded)/3))), func(v kg.Value) bool {
		if v.Kind == kg.ValueInitials {
			return text != strings.ToUpper(text)
		}
		return v.Kind != kg.WholeValue || words.Squash(v.Value) != words.Squash(text)
	})
	if a.Question == nil {
		return values
	}
	for _, mention := range a.Question.Values {
		phrase := words.Fold(mention.Phrase)
		stored := slices.ContainsFunc(mention.Values, func(v kg.Value) bool { return words.Fold(v.Value) == phrase })
		inflected := func(v kg.Value) bool {
			return v.Kind != kg.ValuePart && (mention.Sure || words.Stem(words.Fold(v.Value)) == words.Stem(phrase))
		}
		// The model misspelt a value that the question has right, or copied a form of it that linking understood.
		misspelt := stored && words.Similarity(phrase, folded) >= 0.6 && !a.Question.HasText(text)
		if misspelt || words.Stem(phrase) == words.Stem(folded) && slices.ContainsFunc(mention.Values, inflected) && (!stored || phrase != folded) {
			values = append(values, mention.Values...)
		}
	}
	return values
}

// respell is the one value of the filter's own column that its literal stands for, or "".
func (a *analysis) respell(f filter) string {
	var fitting []string
	for _, value := range a.holders(f.value()) {
		if value.ColumnRef == f.ref.Stored() {
			fitting = append(fitting, value.Value)
		}
	}
	for _, value := range f.ref.Column.Values {
		initial := len(value) == 1 && len(f.ref.Column.Values) <= 3 && len(f.value()) > 2 && strings.EqualFold(value, f.value()[:1])
		if words.Squash(value) == words.Squash(f.value()) || initial || f.ref.Column.Form == kg.Flag && (words.IsYes(value) && words.IsYes(f.value()) || words.IsNo(value) && words.IsNo(f.value())) {
			fitting = append(fitting, value)
		}
	}
	if len(fitting) == 0 && !f.ref.Column.Indexed && f.ref.Column.Kind == kg.Text {
		for _, row := range a.probe("SELECT DISTINCT %s FROM %s WHERE lower(trim(%[1]s)) = lower(trim(%[3]s)) LIMIT 2", a.Dialect.Ident(f.ref.Column.Name), a.Dialect.Table(f.ref.Table), a.Dialect.Literal(f.value())) {
			fitting = append(fitting, source.Text(row[0]))
		}
	}
	if fitting = slices.Compact(slices.Sorted(slices.Values(fitting))); len(fitting) != 1 {
		return ""
	}
	switch f.function {
	case "lower":
		return strings.ToLower(fitting[0])
	case "upper":
		return strings.ToUpper(fitting[0])
	}
	return fitting[0]
}

// relocate moves a filter to the nearest column that holds its value: the label behind a key, or a neighbour of the column named.
func (a *analysis) relocate(s *scope, f filter, holders []kg.Value, found *issue) {
	if f.ref.Source.Table == nil || f.ref.Source.Scope != s {
		return
	}
	distances := a.Graph.Distances([]string{f.ref.Table.Name}, maxNameDistance)
	reference := a.Graph.Reference(f.ref.Stored())
	fit := func(value kg.Value) float64 {
		table := a.Graph.Table(value.Table)
		fit := -distances[value.Table] + a.saysColumn(table.Column(value.Column)) + a.nameFit(f.ref.Column.Name, table, table.Column(value.Column))
		if reference != nil && reference.RefTable == value.Table {
			fit += 3
		}
		if s.SourceOf(table) != nil {
			fit += 0.5
		}
		return fit
	}
	holders = slices.DeleteFunc(holders, func(v kg.Value) bool { _, near := distances[v.Table]; return !near || v.ColumnRef == f.ref.Stored() })
	if f.Is("in", "not in") && len(f.Args) > 2 { // the column moves for the whole list
		holders = slices.DeleteFunc(holders, func(v kg.Value) bool { return !a.holdsAll(v.ColumnRef, f.Args[1:]) })
	}
	if len(holders) == 0 {
		return
	}
	best := slices.MaxFunc(holders, func(x, y kg.Value) int { return cmp.Compare(fit(x), fit(y)) })
	table, behindKey := a.Graph.Table(best.Table), reference != nil && reference.RefTable == best.Table
	found.message += fmt.Sprintf(" It is in %s.", best.ColumnRef)
	found.repair = fmt.Sprintf("Moved the filter on %s to %s, which holds it.", a.Dialect.Literal(best.Value), best.ColumnRef)
	found.guess = !behindKey && (a.Question == nil || slices.ContainsFunc(holders, func(v kg.Value) bool { return v.ColumnRef != best.ColumnRef && fit(best)-fit(v) < 0.2 }))
	value := replace(f.literal, a.Dialect.Literal(best.Value))
	several := len(a.Graph.Between(f.ref.Table.Name, best.Table)) > 1
	switch joined := s.SourceOf(table); {
	case behindKey && f.Is("=") && (several || table == f.ref.Table):
		// A lookup keeps the role of this key, where a join might take another.
		found.edits = replace(f.expr, fmt.Sprintf("%s IN (SELECT %s FROM %s WHERE %s = %s)", a.text(f.ref.Expr),
			a.Dialect.Ident(reference.RefColumns[0]), a.Dialect.Table(table), a.Dialect.Ident(best.Column), a.Dialect.Literal(best.Value)))
	case table == f.ref.Table:
		found.edits = slices.Concat(value, replace(f.ref.Expr, a.qualified(f.ref.Source, best.Column)))
	case joined != nil:
		found.edits = slices.Concat(value, replace(f.ref.Expr, a.qualified(joined, best.Column)))
	default:
		a.rebuild(s, change{add: []*kg.Table{table}, edits: append(value, replace(f.ref.Expr, a.Dialect.Ident(table.BareName(), best.Column))...)}).offer(found)
	}
}

// nearValues are the stored values most like the filter's, as literals.
func (a *analysis) nearValues(f filter) []string {
	choices, folded := slices.Clone(f.ref.Column.Values), words.Fold(f.value())
	if len(choices) == 0 && len(folded) < 100 {
		for _, value := range slices.Concat(a.Values.Find(folded), a.Values.Near(folded, 2), a.Values.WithPrefix(folded, 200)) {
			if value.ColumnRef == f.ref.Stored() && !slices.Contains(choices, value.Value) {
				choices = append(choices, value.Value)
			}
		}
	}
	near := words.Nearest(f.value(), choices, nearValuesShown)
	if len(near) == 0 {
		near = choices[:min(len(choices), nearValuesShown)]
	}
	for i, value := range near {
		near[i] = a.Dialect.Literal(value)
	}
	return near
}

// guessedKeys finds a key compared with a number that the question does not have, where the question names the thing instead.
func guessedKeys(a *analysis, s *scope) {
	for _, f := range a.filters(s) {
		number, err := strconv.ParseFloat(f.value(), 64)
		if a.Question == nil || err != nil || !f.Is("=", "<>") || !a.Graph.IsKey(f.ref.Table, f.ref.Column.Name) || a.Question.HasNumber(number) {
			continue
		}
		domain := a.Graph.Domain(f.ref.Stored())
		for _, mention := range a.unusedMentions() {
			holders := slices.DeleteFunc(slices.Clone(mention.Values), func(v kg.Value) bool { return v.Table != domain[len(domain)-1].Table })
			if found := (issue{code: "guessed_key"}); len(holders) > 0 {
				a.relocate(s, f, holders, &found)
				a.report(found)
			}
		}
	}
}

// unmatchedPatterns finds a LIKE that matches nothing, perhaps only because it heeds case.
func unmatchedPatterns(a *analysis, s *scope) {
	for _, f := range a.filters(s) {
		if !f.tests("like", "ilike") || f.function != "" || f.ref.Column.Kind != kg.Text {
			continue
		}
		name, pattern := a.Dialect.Ident(f.ref.Column.Name), a.Dialect.Literal(f.value())
		if a.exists(f.ref.Table, name+" "+f.operator+" "+pattern) != 0 {
			continue
		}
		found := issue{code: "unknown_value", severity: Warning, message: fmt.Sprintf("No value of %s is like %s.", f.ref.Stored(), pattern)}
		if a.exists(f.ref.Table, name+" ILIKE "+pattern) == 1 {
			found.edits = edits{{Span: sqlast.Span{Start: f.ref.Expr.Span.End, End: f.literal.Span.Start}, Text: " ILIKE "}}
			found.repair = fmt.Sprintf("Matched %s regardless of case.", pattern)
			if between := a.Text(found.edits[0].Span); !strings.EqualFold(strings.TrimSpace(between), "like") {
				found.edits = nil
			}
		} else if text := strings.Trim(f.value(), "%"); a.Question != nil && !strings.Contains(text, "%") {
			a.relocate(s, f, a.holders(text), &found)
		}
		a.report(found)
	}
}
