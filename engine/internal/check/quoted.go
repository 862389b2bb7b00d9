package check

import (
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg/words"
)

// quotedColumns finds a column's name in single quotes, where it is only text: SUM('Net amount').
func quotedColumns(a *analysis, s *scope) {
	suspects := slices.Concat(s.GroupBy, slices.DeleteFunc(slices.Clone(s.Select), func(item *expr) bool { return item.Alias != "" }))
	for _, aggregate := range s.Aggregates() {
		if len(aggregate.Args) == 1 {
			suspects = append(suspects, outcomes(aggregate.Args[0].Uncast())...)
		}
	}
	for _, e := range s.Find(func(e *expr) bool { return e.Kind == sqlast.OperatorExpr && len(e.Args) > 1 && e.Args[1].IsLiteral() }) {
		suspects = append(suspects, e.Args[0])
	}
	for _, literal := range suspects {
		for _, source := range s.Sources {
			at := slices.IndexFunc(source.ColumnNames(), func(name string) bool {
				return literal.Kind == sqlast.StringExpr && a.Dialect.Ident(name) != name && words.Squash(name) == words.Squash(literal.Name)
			})
			if at >= 0 && (s == a.Root || !slices.Contains(s.Select, literal)) {
				column := a.qualified(source, source.ColumnNames()[at])
				a.report(issue{
					code: "quoting", severity: Warning, message: a.text(literal) + " is text, not the column " + column + ".",
					edits: replace(literal, column), repair: "Read " + a.text(literal) + " as the column of that name.",
				})
			}
		}
	}
}

// outcomes are the results that a CASE can have, or else the expression itself.
func outcomes(e *expr) []*expr {
	if e.Kind != sqlast.CaseExpr {
		return []*expr{e}
	}
	var results []*expr
	for i, part := range e.Args {
		if i%2 == 1 || i == len(e.Args)-1 {
			results = append(results, part)
		}
	}
	return results
}

// quotedStrings reads "text" as a string where no column has that name, as SQLite and MySQL do.
func quotedStrings(a *analysis, s *scope) {
	var changes edits
	for _, e := range s.Find(func(e *expr) bool {
		return e.Kind == sqlast.OperatorExpr || e.Kind == sqlast.CaseExpr || e.Calls("strftime", "concat", "replace", "instr")
	}) {
		for i, arg := range e.Args {
			ref := a.Ref(arg)
			if ref == nil || !ref.Unknown || ref.Qualifier != "" || !strings.HasPrefix(a.text(arg), `"`) || e.Kind == sqlast.OperatorExpr && i == 0 && !e.Is("||") {
				continue
			}
			changes = append(changes, replace(arg, a.Dialect.Literal(ref.Name))...)
		}
	}
	a.mend("quoting", changes, "Read double-quoted values as text.")
}
