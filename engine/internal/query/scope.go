// Package query resolves a parsed statement against the graph: which table and
// column each name means, through aliases, CTEs and subqueries, and how the tables are joined.
package query

import (
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// Resolved is a statement with its names resolved.
type Resolved struct {
	*sqlast.Statement
	Root *Scope
	// Scopes are all the SELECTs, innermost first.
	Scopes []*Scope

	graph *kg.Graph
	refs  map[*sqlast.Expr]*Ref
	inner map[*sqlast.Expr]*Scope
}

// Ref is what a column expression means, or nil if e is not one.
func (r *Resolved) Ref(e *sqlast.Expr) *Ref { return r.refs[e] }

// Inner is the scope of a subquery expression.
func (r *Resolved) Inner(e *sqlast.Expr) *Scope { return r.inner[e] }

// Refs are the columns within an expression, with select-list aliases followed.
func (r *Resolved) Refs(e *sqlast.Expr) []*Ref {
	var refs []*Ref
	for part := range e.All() {
		if ref := r.refs[part]; ref != nil && ref.Item != nil {
			refs = append(refs, r.Refs(ref.Item)...)
		} else if ref != nil {
			refs = append(refs, ref)
		}
	}
	return refs
}

// Sources are those whose columns an expression reads.
func (r *Resolved) Sources(e *sqlast.Expr) []*Source {
	var sources []*Source
	for _, ref := range r.Refs(e) {
		if ref.Source != nil && !slices.Contains(sources, ref.Source) {
			sources = append(sources, ref.Source)
		}
	}
	return sources
}

// Scope is one SELECT, or a set operation over Operands.
type Scope struct {
	*sqlast.Query
	Parent   *Scope
	Operands []*Scope
	Sources  []*Source
	// Refs are the columns named in the scope's own clauses, and in those of subqueries that refer back to it.
	Refs []*Ref
	// Conditions are the conjuncts of ON and WHERE.
	Conditions []Condition
	Equalities []Equality
	// Correlated says that the scope reads columns of one around it, so it cannot be run alone.
	Correlated bool

	ctes    []*cte
	outputs []output
	// open says that not all outputs are known.
	open bool
}

// Condition is a conjunct of a WHERE, or of the ON of the join that brings in Joined.
type Condition struct {
	*sqlast.Expr
	Joined *Source
}

// Equality equates columns of two sources. Expr is nil for USING and NATURAL.
type Equality struct {
	Left, Right *Ref
	Expr        *sqlast.Expr
}

// Source is an item of a FROM clause.
type Source struct {
	*sqlast.From
	Scope *Scope
	// Name is what qualifies its columns.
	Name string
	// Table is set for a table of the graph, and Inner for a subquery or CTE.
	Table *kg.Table
	Inner *Scope
	// Join brings it in. It is nil for the first.
	Join *sqlast.From
	// Optional says that an outer join may leave it NULL.
	Optional bool
	// Missing says that it names a table that does not exist.
	Missing bool

	outputs []output
	open    bool
}

// Filtering says that the source is only looked up, by a SEMI or ANTI join, and adds no rows.
func (s *Source) Filtering() bool {
	return s.Join != nil && (s.Join.JoinType == "SEMI" || s.Join.JoinType == "ANTI")
}

// Title is what a message calls the source.
func (s *Source) Title() string {
	switch {
	case s.Table != nil:
		return s.Table.Name
	case s.Kind == sqlast.FunctionFrom:
		return "the rows of " + s.Call.Name
	case s.Kind == sqlast.SubqueryFrom && s.Alias == "":
		return "the subquery"
	}
	return s.Name
}

// Size is a source's rows, as far as they are known. A subquery that groups counts as small.
func (s *Source) Size() (rows int64) {
	if s.Table != nil {
		return s.Table.Rows
	}
	if s.Inner != nil && !s.Inner.IsGrouped() && !s.Inner.Distinct {
		for _, within := range s.Inner.Sources {
			rows = max(rows, within.Size())
		}
	}
	return rows
}

// ColumnNames are those of the source that are known.
func (s *Source) ColumnNames() []string {
	names := make([]string, len(s.outputs))
	for i, column := range s.outputs {
		names[i] = column.name
	}
	return names
}

// Ref is a column as the SQL names it.
type Ref struct {
	Expr   *sqlast.Expr
	Clause sqlast.Clause
	// Scope is where it is written.
	Scope     *Scope
	Qualifier string
	Name      string
	// Source has the column. It is nil if none does, or if that cannot be known.
	Source *Source
	// Table and Column are where its values come from, unchanged. They are nil for a computed column.
	Table  *kg.Table
	Column *kg.Column
	// Item is the select-list item, for a reference to its alias.
	Item *sqlast.Expr
	// Unknown says that nothing in scope has the name. Rivals are set where several sources do.
	Unknown bool
	Rivals  []*Source
}

// Stored names the column that the values come from. Column must be set.
func (r *Ref) Stored() kg.ColumnRef { return kg.ColumnRef{Table: r.Table.Name, Column: r.Column.Name} }

// output is a column that a source or scope offers.
type output struct {
	name   string
	table  *kg.Table
	column *kg.Column
	// expr computes it. Without one it is passed on by a star, from the column at position of source.
	expr     *sqlast.Expr
	source   *Source
	position int
}

type cte struct {
	sqlast.CTE
	scope *Scope
}

// Source finds a source of the scope itself by its name.
func (s *Scope) Source(name string) *Source {
	for _, source := range s.Sources {
		if strings.EqualFold(source.Name, name) {
			return source
		}
	}
	return nil
}

// SourceOf is the scope's first source that is the table.
func (s *Scope) SourceOf(table *kg.Table) *Source {
	for _, source := range s.Sources {
		if source.Table == table {
			return source
		}
	}
	return nil
}

// Expressions lists the scope's top-level expressions with their clauses.
func (s *Scope) Expressions() (expressions []*sqlast.Expr, clauses []sqlast.Clause) {
	add := func(clause sqlast.Clause, list ...*sqlast.Expr) {
		for _, e := range list {
			if e != nil {
				expressions, clauses = append(expressions, e), append(clauses, clause)
			}
		}
	}
	add(sqlast.SelectClause, s.Select...)
	for _, source := range s.Sources {
		add(sqlast.FromClause, source.Call)
	}
	for _, condition := range s.Conditions {
		if condition.Joined != nil {
			add(sqlast.OnClause, condition.Expr)
		}
	}
	add(sqlast.WhereClause, s.Where)
	add(sqlast.GroupClause, s.GroupBy...)
	add(sqlast.HavingClause, s.Having)
	add(sqlast.QualifyClause, s.Qualify)
	for _, order := range s.OrderBy {
		add(sqlast.OrderClause, order.Expr)
	}
	return expressions, clauses
}

// Find lists the scope's expressions, at any depth short of subqueries, for which test holds.
func (s *Scope) Find(test func(*sqlast.Expr) bool) []*sqlast.Expr {
	var found []*sqlast.Expr
	expressions, _ := s.Expressions()
	for _, expression := range expressions {
		for e := range expression.All() {
			if test(e) {
				found = append(found, e)
			}
		}
	}
	return found
}

// Aggregates are the scope's own aggregate calls.
func (s *Scope) Aggregates() []*sqlast.Expr { return s.Find((*sqlast.Expr).IsAggregate) }
