package learn

import (
	"context"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/kg"
)

// asExpression reads a formula as a spreadsheet has it: after an equals sign, and with names bare or in square brackets.
func asExpression(ctx context.Context, v *workspace.View, formula string) string {
	const start = "SELECT "
	sql := start + strings.TrimSpace(strings.TrimPrefix(formula, "="))
	if _, err := sqlast.Parse(ctx, start+"("+sql[len(start):]+"\n)"); err != nil {
		for _, rule := range []string{"foreign_quotes", "unquoted_name"} {
			for _, issue := range execute.IssuesOf(ctx, v, rule, sql) {
				sql = sqlast.Apply(sql, issue.Edits...)
			}
		}
	}
	return sql[len(start):]
}

// withStoredValues gives a term's SQL with each value as the data spells it, where the data proves the spelling.
// It fails if such a value is left, since a test of it would pick out no row. Any other fault is for testDefinition to find.
func withStoredValues(ctx context.Context, v *workspace.View, term kg.Term) (string, error) {
	for _, wrong := range misspelt(ctx, v, term) {
		// A value that is written twice may be right in one of its places.
		places := slices.DeleteFunc(sqlast.Tokenize(term.SQL), func(token sqlast.Token) bool { return token.Text != wrong.written })
		if len(places) == 1 {
			term.SQL = sqlast.Apply(term.SQL, sqlast.Edit{Span: places[0].Span, Text: wrong.stored})
		}
	}
	if left := misspelt(ctx, v, term); len(left) > 0 {
		return "", failure.Invalid("%q was not saved: %s Write it so, here and in any term that this one names", term.Name, left[0].message)
	}
	return term.SQL, nil
}

// misspelling is a literal that no row has, and the one other spelling of it that is stored.
type misspelling struct{ written, stored, message string }

func misspelt(ctx context.Context, v *workspace.View, term kg.Term) (found []misspelling) {
	t, err := compileTerm(ctx, v, v.Graph, term)
	if err != nil {
		return nil
	}
	sql := t.compiled.SQL
	for _, issue := range execute.IssuesOf(ctx, v, "value_case", sql) {
		for _, edit := range issue.Edits {
			found = append(found, misspelling{sql[edit.Span.Start:edit.Span.End], edit.Text, issue.Message})
		}
	}
	return found
}
