package repair

import (
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

var (
	dateFunctions = strings.Fields(`strftime year month day quarter week dayofweek dayname monthname
		date_part date_trunc date_diff datediff date_sub age epoch`)
	textFunctions   = strings.Fields("substr substring left right length instr like ilike")
	numberFunctions = strings.Fields("+ - * / sum avg round median abs")
	comparisons     = strings.Fields("= <> < <= > >= between in")
)

// MistypedArguments casts what a function or operator cannot take as it is stored.
func MistypedArguments(a *analysis, s *scope) {
	for _, e := range s.Find(func(e *expr) bool { return e.Kind == sqlast.CallExpr || e.Kind == sqlast.OperatorExpr }) {
		for i, arg := range e.Args {
			if format, as := conversion(a, e, i); format != "" {
				a.Mend(a.Wrap(arg, format), "Read %s as %s.", a.Written(arg), as)
			}
		}
	}
	for _, lookup := range a.Lookups(s) {
		for _, sides := range [][2]*query.Ref{{lookup.Left, lookup.Right}, {lookup.Right, lookup.Left}} {
			if sides[0].Column.Form == kg.NumberAsText && sides[1].Column.Kind.IsNumber() {
				a.Mend(a.Wrap(sides[0].Expr, a.AsNumber()), "Read %s as a number.", sides[0].Stored())
			}
		}
	}
}

// conversion is the format that an argument needs, and what it makes of it, or "".
func conversion(a *analysis, e *expr, position int) (format, as string) {
	arg, other := e.Args[position], e.Args[len(e.Args)-1-position]
	isText := other.Uncast().Kind == sqlast.StringExpr && other.Kind != sqlast.CastExpr || isStoredText(a, other)
	comparedWithValue := slices.Contains(comparisons, e.Name) && !isText
	needsNumber := slices.Contains(numberFunctions, e.Name)
	ref := a.Stored(arg)
	switch {
	case arg.Calls("strftime") && (needsNumber || comparedWithValue && other.Kind == sqlast.NumberExpr):
		return "CAST(%s AS INTEGER)", "a number"
	case arg.Kind == sqlast.NumberExpr && position > 0 && (e.Is("like", "ilike") || e.Is("=", "<>", "in") && isWords(a, e.Args[0])):
		return "'%s'", "text"
	case ref == nil:
		return "", ""
	case a.AsMoment(ref.Column) != "" && (slices.Contains(dateFunctions, e.Name) || comparesDates(e, ref.Column, other)):
		return a.AsMoment(ref.Column), "a date"
	case ref.Column.Form == kg.NumberAsText && (needsNumber || comparedWithValue):
		return a.AsNumber(), "a number"
	case position == 0 && ref.Column.Kind != kg.Text && slices.Contains(textFunctions, strings.TrimPrefix(e.Name, "not ")):
		return a.Dialect.AsText, "text"
	}
	return "", ""
}

func isStoredText(a *analysis, e *expr) bool {
	return a.Stored(e) != nil && a.Stored(e).Column.Kind == kg.Text
}

func isWords(a *analysis, e *expr) bool {
	return isStoredText(a, e) && a.Stored(e).Column.Form != kg.NumberAsText
}

// comparesDates reports whether a column that holds dates in disguise is compared with something that is not in that disguise.
func comparesDates(e *expr, column *kg.Column, other *expr) bool {
	disguised := other.Kind == sqlast.ColumnExpr || other.Kind == sqlast.NumberExpr || other.IsLiteral() && column.Kind == kg.Text
	return slices.Contains(comparisons, e.Name) && !disguised
}
