package query

import (
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
)

// Predicate compares a stored column with a literal.
type Predicate struct {
	*sqlast.Expr
	Ref     *Ref
	Literal *sqlast.Expr
	// Operator reads from the column to the literal. The bounds of BETWEEN are two predicates, with >= and <=.
	Operator string
	// Function is what the column is wrapped in, such as lower, or "".
	Function string
}

// Value is the literal's text.
func (p Predicate) Value() string { return p.Literal.Uncast().Name }

// Tests reports whether the operator is one of these.
func (p Predicate) Tests(operators ...string) bool { return slices.Contains(operators, p.Operator) }

// TestsEquality reports whether the column is compared with the literal as a whole value.
func (p Predicate) TestsEquality() bool { return p.Tests("=", "<>", "in", "not in") }

var mirrored = map[string]string{"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

var nullSafe = map[string]string{"is not distinct from": "=", "compare_distinct_from": "<>"}

// Predicates lists a scope's comparisons of a column with a literal, wherever they stand.
func (r *Resolved) Predicates(s *Scope) []Predicate {
	var predicates []Predicate
	add := func(e, subject, literal *sqlast.Expr, operator string) {
		function, column := unwrap(subject)
		if ref := r.Stored(column); ref != nil && literal.Uncast().IsLiteral() {
			predicates = append(predicates, Predicate{e, ref, literal, operator, function})
		}
	}
	for _, e := range s.Find(func(e *sqlast.Expr) bool { return e.Kind == sqlast.OperatorExpr && len(e.Args) >= 2 }) {
		switch {
		case mirrored[e.Name] != "":
			add(e, e.Args[0], e.Args[1], e.Name)
			add(e, e.Args[1], e.Args[0], mirrored[e.Name])
		case nullSafe[e.Name] != "":
			add(e, e.Args[0], e.Args[1], nullSafe[e.Name])
		case e.Is("between"):
			add(e, e.Args[0], e.Args[1], ">=")
			add(e, e.Args[0], e.Args[2], "<=")
		case e.Is("in", "not in", "like", "ilike", "not like", "not ilike"):
			for _, literal := range e.Args[1:] {
				add(e, e.Args[0], literal, e.Name)
			}
		}
	}
	return predicates
}

func unwrap(subject *sqlast.Expr) (function string, column *sqlast.Expr) {
	switch {
	case subject.Calls("lower", "upper", "trim", "year") && len(subject.Args) == 1:
		return subject.Name, subject.Args[0]
	case subject.Calls("date_part") && len(subject.Args) == 2 && strings.EqualFold(subject.Args[0].Name, "year"):
		return "year", subject.Args[1]
	}
	return "", subject
}
