// Package repair has the rules that make SQL run. They see only SQL that the engine rejects.
package repair

import (
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

type (
	analysis = rule.Analysis
	scope    = query.Scope
	expr     = sqlast.Expr
)

// ForeignQuotes works on tokens, like the other rules of this file, since the SQL may not parse.
func ForeignQuotes(a *analysis) {
	var edits rule.Edits
	for i, token := range a.Tokens {
		if len(token.Text) > 1 && token.Text[0] == '`' {
			edits = append(edits, sqlast.Edit{Span: token.Span, Text: a.Dialect.Ident(strings.Trim(token.Text, "`"))})
		}
		// A bracket that touches a name is an index into a list.
		if before := tokenAt(a, i-1); token.Is("[") && (before.End < token.Start || before.Is(".", "(", ",")) {
			closing := a.Tokens[sqlast.Closing(a.Tokens, i)]
			if name := a.SQL[token.End:max(token.End, closing.Start)]; isName(a.Graph, name) {
				edits = append(edits, sqlast.Edit{Span: sqlast.Span{Start: token.Start, End: closing.End}, Text: a.Dialect.Ident(name)})
			}
		}
	}
	a.Mend(edits, "Quoted names as %s does.", a.Dialect.Name)
}

func tokenAt(a *analysis, i int) sqlast.Token {
	if i < 0 || i >= len(a.Tokens) {
		return sqlast.Token{}
	}
	return a.Tokens[i]
}

func isName(g *kg.Graph, name string) bool {
	return g.Table(name) != nil || slices.ContainsFunc(g.Tables, func(table *kg.Table) bool { return table.Column(name) != nil })
}

// UnquotedNames quotes names such as order and net amount.
func UnquotedNames(a *analysis) {
	var awkward []string
	for _, table := range a.Graph.Tables {
		for _, name := range append(table.ColumnNames(), table.BareName()) {
			if a.Dialect.Ident(name) != name && strings.Trim(name, "0123456789.") != "" {
				awkward = append(awkward, name)
			}
		}
	}
	slices.SortStableFunc(awkward, func(x, y string) int { return len(y) - len(x) })
	var edits rule.Edits
	for i, token := range a.Tokens {
		if at := slices.IndexFunc(awkward, func(name string) bool { return i > 0 && standsAt(a, name, i) }); at >= 0 {
			span := sqlast.Span{Start: token.Start, End: token.Start + len(awkward[at])}
			edits = append(edits, sqlast.Edit{Span: span, Text: a.Dialect.Quote(awkward[at])})
		}
	}
	a.Mend(edits, "Quoted the names that need it.")
}

// standsAt reports whether a name is written at a token. A keyword counts only where no keyword could stand.
func standsAt(a *analysis, name string, i int) bool {
	token := a.Tokens[i]
	end := token.Start + len(name)
	if end > len(a.SQL) || !strings.EqualFold(a.SQL[token.Start:end], name) {
		return false
	}
	next := sqlast.TokenAt(a.Tokens, end)
	if next == i || a.Tokens[next-1].End != end {
		return false
	}
	before, after := a.Tokens[i-1], tokenAt(a, next)
	operandFollows := before.Is("SELECT", "DISTINCT", "FROM", "JOIN", "BY", "WHERE", "AND", "OR", "ON", ",", "(")
	opensOperand := after.Is("(", "BY") || token.Is("SELECT", "DISTINCT", "CASE", "NOT", "NULL", "TRUE", "FALSE", "ALL", "INTERVAL")
	return next > i+1 || operandFollows && !opensOperand || after.Is(".") || before.Is(".") && token.Text != name
}

// ForeignLimits translates TOP n and LIMIT a, b.
func ForeignLimits(a *analysis) {
	var edits rule.Edits
	for i, token := range a.Tokens {
		number := tokenAt(a, i+1)
		if number.Text == "" || strings.Trim(number.Text, "0123456789") != "" {
			continue
		}
		if count := tokenAt(a, i+3); token.Is("LIMIT") && tokenAt(a, i+2).Is(",") {
			span := sqlast.Span{Start: number.Start, End: count.End}
			edits = append(edits, sqlast.Edit{Span: span, Text: count.Text + " OFFSET " + number.Text})
		}
		if token.Is("TOP") && tokenAt(a, i-1).Is("SELECT", "DISTINCT") && token.Depth == 0 {
			end := len(strings.TrimRight(a.SQL, "; \t\r\n"))
			top := sqlast.Span{Start: token.Start, End: tokenAt(a, i+2).Start}
			edits = append(edits, sqlast.Edit{Span: top}, sqlast.Insert(end, " LIMIT "+number.Text))
		}
	}
	a.Mend(edits, "Wrote the row limit as %s does.", a.Dialect.Name)
}

// DoubleQuotedText reads "text" as a string where no column has that name, as SQLite and MySQL do.
func DoubleQuotedText(a *analysis, s *scope) {
	var edits rule.Edits
	for _, e := range s.Find(func(e *expr) bool { return e.Kind != sqlast.CastExpr && !e.IsAggregate() }) {
		operands := e.Args
		if e.Kind == sqlast.OperatorExpr && !e.Is("||") {
			operands = e.Args[1:] // what is tested is a column, however it is misspelt
		} else if e.Kind == sqlast.CallExpr && len(e.Args) < 2 {
			continue
		}
		for _, operand := range operands {
			if ref := a.Ref(operand); ref != nil && ref.Unknown && ref.Qualifier == "" && strings.HasPrefix(a.Written(operand), `"`) {
				edits = append(edits, rule.Replace(operand, a.Dialect.Literal(ref.Name))...)
			}
		}
	}
	a.Mend(edits, "Read double-quoted values as text.")
}
