package check

import (
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
)

// filter compares a stored column with a literal.
type filter struct {
	*expr
	ref     *query.Ref
	literal *expr
	// operator reads from the column to the literal. The bounds of BETWEEN are two filters, with >= and <=.
	operator string
	// function is what the column is wrapped in, such as lower, or "".
	function string
}

var mirrored = map[string]string{"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// filters lists a scope's comparisons of a column with a literal, wherever they stand.
func (a *analysis) filters(s *scope) []filter {
	var filters []filter
	add := func(e, subject, literal *expr, operator string) {
		function := ""
		if subject.Calls("lower", "upper", "trim", "year") && len(subject.Args) == 1 {
			function, subject = subject.Name, subject.Args[0]
		} else if subject.Calls("date_part") && strings.EqualFold(subject.Args[0].Name, "year") {
			function, subject = "year", subject.Args[1]
		}
		if ref := a.stored(subject); ref != nil && literal.Uncast().IsLiteral() {
			filters = append(filters, filter{e, ref, literal, operator, function})
		}
	}
	for _, e := range s.Find(func(e *expr) bool { return e.Kind == sqlast.OperatorExpr && len(e.Args) >= 2 }) {
		switch {
		case mirrored[e.Name] != "":
			add(e, e.Args[0], e.Args[1], e.Name)
			add(e, e.Args[1], e.Args[0], mirrored[e.Name])
		case e.Is("between"):
			add(e, e.Args[0], e.Args[1], ">=")
			add(e, e.Args[0], e.Args[2], "<=")
		case e.Is("in", "not in", "like", "ilike", "not like", "not ilike"):
			for _, literal := range e.Args[1:] {
				add(e, e.Args[0], literal, e.Name)
			}
		}
	}
	return filters
}

func (f filter) value() string { return f.literal.Uncast().Name }

func (f filter) tests(operators ...string) bool { return slices.Contains(operators, f.operator) }

func (f filter) testsEquality() bool { return f.tests("=", "<>", "in", "not in") }
