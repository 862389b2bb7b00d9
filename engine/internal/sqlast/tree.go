// Package sqlast gives DuckDB's own parse of a query as a typed tree whose
// nodes know their place in the text. Changes are edits to that text, so
// syntax that the tree does not model is never lost.
package sqlast

import (
	"iter"
	"slices"
	"strings"
)

// Statement is one parsed query.
type Statement struct {
	SQL    string
	Tokens []Token
	Query  *Query
	Uses   Uses
}

// Text is the SQL within a span.
func (s *Statement) Text(span Span) string { return s.SQL[span.Start:span.End] }

// Query is a SELECT, or a set operation over Operands.
type Query struct {
	CTEs []CTE
	// Distinct is set for DISTINCT ON too.
	Distinct, DistinctOn bool
	Select               []*Expr
	From                 *From
	Where                *Expr
	GroupBy              []*Expr
	GroupAll             bool
	// Subtotals says that ROLLUP, CUBE or GROUPING SETS add rows for coarser groups.
	Subtotals bool
	Having    *Expr
	Qualify   *Expr
	OrderBy   []Order
	Limit     *Expr
	Offset    *Expr
	// SetOperation is UNION, EXCEPT or INTERSECT.
	SetOperation string
	KeepsRepeats bool
	Operands     []*Query
	// Pivot marks a PIVOT, given as its aggregates over its source, and Unpivot an UNPIVOT, of which only the source is given.
	Pivot, Unpivot bool
	// Places locates each clause, keyword included. It is nil if they could not be told apart.
	Places map[Clause]Span
	// Clauses is Places if SELECT comes first, as edits of whole clauses expect.
	Clauses map[Clause]Span
}

// CTE is a named query of a WITH clause.
type CTE struct {
	Name    string
	Columns []string
	Query   *Query
	// Span covers the parenthesised query. It is empty if it could not be found.
	Span Span
}

// Order is one key of an ORDER BY.
type Order struct {
	Expr       *Expr
	Descending bool
}

// FromKind tells the items of a FROM clause apart.
type FromKind int

// The kinds of FROM item.
const (
	OtherFrom FromKind = iota
	TableFrom
	JoinFrom
	SubqueryFrom
	FunctionFrom
)

// From is an item of a FROM clause, or a join of two.
type From struct {
	Kind FromKind
	// Span covers the table's name, the subquery or the call.
	Span    Span
	Path    []string
	Alias   string
	Columns []string
	Query   *Query
	Call    *Expr

	Left, Right *From
	// JoinType is INNER, LEFT, RIGHT, FULL, SEMI or ANTI.
	JoinType string
	// JoinForm is REGULAR, CROSS, NATURAL, ASOF or POSITIONAL.
	JoinForm string
	// Comma says that the join was written as a list of tables.
	Comma bool
	On    *Expr
	Using []string
}

// ExprKind tells expressions apart.
type ExprKind int

// The kinds of expression.
const (
	OtherExpr ExprKind = iota
	ColumnExpr
	StarExpr
	StringExpr
	NumberExpr
	// ConstantExpr is NULL, true or false.
	ConstantExpr
	CallExpr
	WindowExpr
	// OperatorExpr has the operator in Name: = <> < <= > >= and or not in between like ilike "is null" + - and so on.
	OperatorExpr
	CastExpr
	CaseExpr
	// SubqueryExpr is named scalar, exists or any. IN is any, with the value sought in Args.
	SubqueryExpr
	LambdaExpr
)

// Expr is an expression.
type Expr struct {
	Kind ExprKind
	Span Span
	// Name is a function, operator or cast type in lower case, or a literal's value.
	Name     string
	Path     []string
	Alias    string
	Args     []*Expr
	Distinct bool
	// Modifiers are the expressions of FILTER, OVER and an aggregate's ORDER BY.
	Modifiers []*Expr
	// Filter and Partition are those of FILTER and PARTITION BY. Running says that a window has an ORDER BY.
	Filter    *Expr
	Partition []*Expr
	Running   bool
	Query     *Query
	// Renames holds a star's RENAME, and its EXCLUDE as empty names, by the old name in lower case. Its REPLACE is in Args.
	Renames map[string]string
	// Dynamic marks a star that is COLUMNS(...).
	Dynamic bool
}

// Is reports whether e is one of the named operators.
func (e *Expr) Is(operators ...string) bool {
	return e != nil && e.Kind == OperatorExpr && slices.Contains(operators, e.Name)
}

// Calls reports whether e calls one of the named functions.
func (e *Expr) Calls(functions ...string) bool {
	return e != nil && e.Kind == CallExpr && slices.Contains(functions, e.Name)
}

// IsLiteral reports whether e is a string or a number.
func (e *Expr) IsLiteral() bool { return e.Kind == StringExpr || e.Kind == NumberExpr }

// Uncast is e without the casts around it.
func (e *Expr) Uncast() *Expr {
	for e.Kind == CastExpr {
		e = e.Args[0]
	}
	return e
}

// All yields e and every expression within it, but does not enter subqueries.
func (e *Expr) All() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { e.visit(yield) }
}

func (e *Expr) visit(yield func(*Expr) bool) bool {
	if e == nil {
		return true
	}
	stops := func(child *Expr) bool { return !child.visit(yield) }
	return yield(e) && !slices.ContainsFunc(e.Args, stops) && !slices.ContainsFunc(e.Modifiers, stops)
}

// Contains reports whether test holds for e or an expression within it.
func (e *Expr) Contains(test func(*Expr) bool) bool {
	return !e.visit(func(inner *Expr) bool { return !test(inner) })
}

// Conjuncts splits a condition at its ANDs.
func (e *Expr) Conjuncts() []*Expr {
	if e == nil {
		return nil
	}
	if !e.Is("and") {
		return []*Expr{e}
	}
	var conjuncts []*Expr
	for _, arg := range e.Args {
		conjuncts = append(conjuncts, arg.Conjuncts()...)
	}
	return conjuncts
}

var aggregates = strings.Fields(`count count_star count_if countif sum fsum kahan_sum sumkahan avg favg mean min max
	median mode product any_value arbitrary first last arg_min arg_max argmin argmax min_by max_by bool_and bool_or
	string_agg group_concat listagg list array_agg stddev stddev_pop stddev_samp variance var_pop var_samp corr
	covar_pop covar_samp quantile quantile_cont quantile_disc approx_quantile approx_count_distinct approx_top_k
	histogram entropy mad skewness kurtosis bit_and bit_or bit_xor regr_slope regr_intercept regr_r2 geomean`)

// IsAggregate reports whether e folds many rows into one value.
func (e *Expr) IsAggregate() bool { return e.Calls(aggregates...) }

// Folds reports whether e is one of the named aggregates, with or without OVER.
func (e *Expr) Folds(functions ...string) bool {
	return e != nil && (e.Kind == CallExpr || e.Kind == WindowExpr) && slices.Contains(functions, e.Name)
}

// Outcomes are the results that a CASE can have, or else e itself.
func (e *Expr) Outcomes() []*Expr {
	if e.Kind != CaseExpr {
		return []*Expr{e}
	}
	var results []*Expr
	for i, part := range e.Args {
		if i%2 == 1 || i == len(e.Args)-1 {
			results = append(results, part)
		}
	}
	return results
}
