package short

import (
	"slices"

	"joinery/engine/internal/sqlast"
)

// subquery binds what a subquery takes from the rows around it, and compiles the short queries in it.
func (b binder) subquery(e *sqlast.Expr) *node {
	outer := those(outerReferences(e.Query, nil), func(column *sqlast.Expr) bool { return b.graph.Table(column.Path[0]) != nil })
	whole := e.Span
	if len(e.Args) > 0 {
		whole = b.comparisonSpan(e)
	}
	return b.template(whole, slices.Concat(e.Args, outer), b.nested(b.statement, e.Query, surroundings{expanding: b.expanding})...)
}

// comparisonSpan is the place of all of (x) IN (SELECT …) or x > ALL (SELECT …), of which the parser gives only a part.
func (b binder) comparisonSpan(e *sqlast.Expr) sqlast.Span {
	tokens, sought, operator := b.statement.Tokens, e.Args[0].Span, b.operatorOf(e)
	brackets := operator - sqlast.TokenAt(tokens, sought.End)
	opening := operator + slices.IndexFunc(tokens[operator:], func(token sqlast.Token) bool { return token.Is("(") })
	if opening < operator {
		return e.Span
	}
	return sqlast.Span{Start: tokens[sqlast.TokenAt(tokens, sought.Start)-brackets].Start, End: tokens[sqlast.Closing(tokens, opening)].End}
}

// operatorOf is the number of the token that follows an expression's first operand, and any brackets around that.
func (b binder) operatorOf(e *sqlast.Expr) int {
	tokens := b.statement.Tokens
	at := sqlast.TokenAt(tokens, e.Args[0].Span.End)
	for at < len(tokens) && tokens[at].Is(")") {
		at++
	}
	return at
}

// negation binds NOT e. The parser also puts a NOT around x NOT IN (SELECT …), x > ALL (SELECT …) and the like.
// Those are kept as they were written, which negates them already.
func (b binder) negation(e *sqlast.Expr) *node {
	n := b.bind(e)
	if n.kind == templateNode && len(e.Args) > 0 {
		operator := b.statement.Tokens[b.operatorOf(e):]
		if len(operator) > 1 && (operator[0].Is("NOT") || e.Kind == sqlast.SubqueryExpr && operator[1].Is("ALL")) {
			return n
		}
	}
	return call("not", n)
}
