package short

import (
	"cmp"
	"slices"
	"strconv"
)

// value is what an expression is known to be. It is NULL if it has no number, and true is 1.
type value struct {
	number *float64
	known  bool
}

func numeric(number float64) value { return value{&number, true} }

func truth(holds bool) value {
	if holds {
		return numeric(1)
	}
	return numeric(0)
}

func (v value) is(number float64) bool { return v.number != nil && *v.number == number }

func (v value) mayHold() bool { return !v.known || v.is(1) }

// evaluate works out as much of an expression as it can, given the values of what is not a number or an operator.
func evaluate(n *node, leaf func(*node) value) value {
	if number, err := strconv.ParseFloat(n.op, 64); err == nil && (n.kind == numberNode || n.kind == keywordNode) {
		return numeric(number)
	}
	if n.kind != callNode {
		return leaf(n)
	}
	args := mapped(n.args, func(arg *node) value { return evaluate(arg, leaf) })
	switch n.op {
	case "and":
		return decide(args, 0)
	case "or":
		return decide(args, 1)
	case "same":
		return args[0]
	}
	if !every(args, func(v value) bool { return v.known }) {
		return value{}
	}
	if _, isOperator := precedence[n.op]; !isOperator || n.op == "is not distinct from" || n.op == "compare_distinct_from" {
		return value{}
	}
	if n.calls("is null", "is not null") {
		return truth((args[0].number == nil) == (n.op == "is null"))
	}
	if slices.ContainsFunc(args, func(v value) bool { return v.number == nil }) {
		return value{known: true}
	}
	return operate(n.op, mapped(args, func(v value) float64 { return *v.number }))
}

// decide is AND if 0 settles it, and OR if 1 does.
func decide(args []value, settling float64) value {
	switch {
	case slices.ContainsFunc(args, func(v value) bool { return v.is(settling) }):
		return numeric(settling)
	case every(args, func(v value) bool { return v.is(1 - settling) }):
		return numeric(1 - settling)
	}
	return value{known: every(args, func(v value) bool { return v.known })}
}

func operate(op string, args []float64) value {
	a, b := args[0], args[len(args)-1]
	order := cmp.Compare(a, b)
	switch {
	case op == "not":
		return truth(a == 0)
	case len(args) == 1:
		return value{}
	case op == "/" && b == 0:
		return value{known: true}
	}
	return map[string]value{
		"+": numeric(a + b), "-": numeric(a - b), "*": numeric(a * b), "/": numeric(a / b),
		"=": truth(order == 0), "<>": truth(order != 0),
		"<": truth(order < 0), "<=": truth(order <= 0), ">": truth(order > 0), ">=": truth(order >= 0),
		"between": truth(args[1] <= a && a <= b), "in": truth(slices.Contains(args[1:], a)),
	}[op]
}

// whenEmpty is the value of a metric, or of a condition on one, in a group that has no rows.
func whenEmpty(n *node) value {
	return evaluate(n, func(leaf *node) value {
		switch {
		case leaf.isZeroWhenEmpty():
			return numeric(0)
		case leaf.kind == analysisNode && leaf.op == "filtered":
			return whenEmpty(leaf.args[0])
		case leaf.kind == analysisNode && leaf.op != "rank_in" && whenEmpty(leaf.args[0]).is(0):
			if leaf.op == "growth" || leaf.op == "share_where" {
				return value{known: true}
			}
			return numeric(0)
		}
		return value{known: leaf.kind == aggregateNode}
	})
}
