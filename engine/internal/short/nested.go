package short

import (
	"cmp"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// surroundings are what a query inside another can see.
type surroundings struct {
	sources []*sqlast.From
	ctes    []string
	// expanding are the terms whose definitions it is in.
	expanding []*kg.Term
}

// nested gives the edits that put SQL in place of each short query in or under q.
func (c *compilation) nested(statement *sqlast.Statement, q *sqlast.Query, around surroundings) (edits []sqlast.Edit) {
	for _, cte := range q.CTEs {
		edits = append(edits, c.nested(statement, cte.Query, around)...)
		around.ctes = append(slices.Clip(around.ctes), strings.ToLower(cte.Name))
	}
	if c.isShort(q, around) {
		return append(edits, c.inPlace(statement, q, around))
	}
	for _, operand := range q.Operands {
		edits = append(edits, c.nested(statement, operand, around)...)
	}
	for _, from := range sourcesOf(q.From) {
		if from.Query != nil {
			edits = append(edits, c.nested(statement, from.Query, around)...)
		}
		around.sources = append(slices.Clip(around.sources), from)
	}
	for _, e := range expressionsOf(q) {
		if e.Query != nil {
			edits = append(edits, c.nested(statement, e.Query, around)...)
		}
	}
	return edits
}

func (c *compilation) inPlace(statement *sqlast.Statement, q *sqlast.Query, around surroundings) sqlast.Edit {
	// An ORDER BY after the last query of a UNION is the union's.
	span := q.Through(sqlast.QualifyClause)
	if len(q.OrderBy) > 0 || q.Limit != nil || q.Offset != nil {
		span = q.Through(sqlast.OffsetClause)
	}
	known := len(c.result.Tables)
	p := c.plan(statement, q, around)
	p.unordered = q != statement.Query
	sql := p.sql()
	c.readings, c.named, c.grouping = append(c.readings, p.reading()), nil, nil
	for _, table := range c.result.Tables[known:] {
		if slices.Contains(around.ctes, strings.ToLower(table.Name)) {
			fail(Unclear, "the short query needs the table %s, which a WITH query of that name hides: rename the WITH query", table.Name)
		}
	}
	first := sqlast.TokenAt(statement.Tokens, span.Start)
	next := sqlast.TokenAt(statement.Tokens, span.End)
	bracketed := first > 0 && statement.Tokens[first-1].Is("(") && next < len(statement.Tokens) && statement.Tokens[next].Is(")")
	switch rest, hasWith := strings.CutPrefix(sql, "WITH "); {
	case len(q.CTEs) > 0 && hasWith:
		sql = ", " + rest
	case bracketed:
		sql = "\n" + indent(sql) + "\n"
	case len(q.CTEs) == 0:
		sql = bracket(sql)
	}
	return sqlast.Edit{Span: span, Text: sql}
}

// isShort reports whether a SELECT leaves its tables to the graph. SQL that has a meaning without the graph keeps it.
func (c *compilation) isShort(q *sqlast.Query, around surroundings) bool {
	if q.SetOperation != "" || q.Clauses == nil {
		return false
	}
	all := expressionsOf(q)
	free := those(all, func(e *sqlast.Expr) bool { return isFreeName(e, q, all) })
	if q.From != nil {
		return len(around.sources) == 0 && c.hasNeedlessFrom(q, around, all, free)
	}
	// An aggregate of the rows around it would be an error in WHERE, where such a subquery usually stands.
	aggregates := slices.ContainsFunc(all, func(e *sqlast.Expr) bool {
		return e.IsAggregate() && e.Contains(func(arg *sqlast.Expr) bool { return len(arg.Path) > 0 && c.graph.Table(arg.Path[0]) != nil })
	})
	return aggregates || slices.ContainsFunc(free, func(e *sqlast.Expr) bool {
		return !slices.ContainsFunc(around.sources, func(from *sqlast.From) bool { return c.mayProvide(from, e, around) })
	})
}

// hasNeedlessFrom recognises SELECT month, revenue FROM orders, which names what only the graph has.
func (c *compilation) hasNeedlessFrom(q *sqlast.Query, around surroundings, all, free []*sqlast.Expr) bool {
	if c.readFrom(q.From, around) == nil {
		return false
	}
	return slices.ContainsFunc(all, func(e *sqlast.Expr) bool { return e.Kind == sqlast.CallExpr && analyses[e.Name].example != "" }) ||
		slices.ContainsFunc(free, func(e *sqlast.Expr) bool {
			isColumn := slices.ContainsFunc(sourcesOf(q.From), func(from *sqlast.From) bool { return c.mayProvide(from, e, around) })
			if len(e.Path) != 1 || isColumn || isUnitArgument(e, all) {
				return false
			}
			_, isTimeWord := timeWords[strings.ToLower(e.Path[0])]
			term := binder{compilation: c}.term(e.Path[0])
			return isTimeWord || term != nil && term.SQL != ""
		})
}

// isUnitArgument recognises the bare unit that some engines take, as in date_add(DAY, 1, d).
func isUnitArgument(name *sqlast.Expr, all []*sqlast.Expr) bool {
	return slices.ContainsFunc(all, func(e *sqlast.Expr) bool {
		isOfTime := e.Kind == sqlast.CallExpr && (strings.HasPrefix(e.Name, "date") || strings.HasPrefix(e.Name, "time"))
		return isOfTime && len(e.Args) == 3 && e.Args[0] == name
	})
}

func (c *compilation) tableOf(from *sqlast.From, around surroundings) *kg.Table {
	name := strings.Join(from.Path, ".")
	if from.Kind != sqlast.TableFrom || len(from.Columns) > 0 || slices.Contains(around.ctes, strings.ToLower(name)) {
		return nil
	}
	return c.graph.Table(name)
}

func aliasOf(from *sqlast.From) string {
	if len(from.Path) == 0 {
		return from.Alias
	}
	return cmp.Or(from.Alias, from.Path[len(from.Path)-1])
}

// mayProvide reports whether a name could be that of an item of FROM, or of one of its columns.
func (c *compilation) mayProvide(from *sqlast.From, name *sqlast.Expr, around surroundings) bool {
	path := name.Path
	if name.Kind == sqlast.StarExpr {
		path = []string{name.Name}
	}
	if slices.ContainsFunc(path[:max(len(path)-1, 1)], func(part string) bool { return strings.EqualFold(part, aliasOf(from)) }) {
		return true
	}
	if table := c.tableOf(from, around); table != nil {
		return table.Column(path[0]) != nil
	}
	return len(path) == 1 || c.graph.Table(path[0]) == nil
}

// isFreeName reports whether e is a name that the SELECT does not itself give a meaning.
func isFreeName(e *sqlast.Expr, q *sqlast.Query, all []*sqlast.Expr) bool {
	if e.Kind != sqlast.ColumnExpr {
		return e.Kind == sqlast.StarExpr && e.Name != ""
	}
	isAlias := slices.ContainsFunc(q.Select, func(item *sqlast.Expr) bool {
		return strings.EqualFold(item.Alias, e.Path[0]) && !item.Contains(func(inner *sqlast.Expr) bool { return inner == e })
	})
	inLambda := slices.ContainsFunc(all, func(outer *sqlast.Expr) bool {
		return outer.Kind == sqlast.LambdaExpr && outer.Contains(func(inner *sqlast.Expr) bool { return inner == e })
	})
	isUnit := q.From == nil && isUnitArgument(e, all)
	return !isAlias && !inLambda && !isUnit && !sqlWords[strings.ToLower(e.Path[0])]
}

func sourcesOf(from *sqlast.From) []*sqlast.From {
	switch {
	case from == nil:
		return nil
	case from.Kind == sqlast.JoinFrom:
		return append(sourcesOf(from.Left), sourcesOf(from.Right)...)
	}
	return []*sqlast.From{from}
}

func joinConditions(from *sqlast.From) []*sqlast.Expr {
	if from == nil {
		return nil
	}
	return slices.Concat([]*sqlast.Expr{from.On}, joinConditions(from.Left), joinConditions(from.Right))
}

// expressionsOf lists every expression of a query, but not those of its subqueries.
func expressionsOf(q *sqlast.Query) (all []*sqlast.Expr) {
	keys := mapped(q.OrderBy, func(key sqlast.Order) *sqlast.Expr { return key.Expr })
	for _, e := range slices.Concat(q.Select, []*sqlast.Expr{q.Where, q.Having, q.Qualify}, q.GroupBy, keys, joinConditions(q.From)) {
		if e != nil {
			all = slices.AppendSeq(all, e.All())
		}
	}
	return all
}

// outerReferences lists the qualified columns in an ordinary subquery that are of no table in it.
func outerReferences(q *sqlast.Query, bound []string) (found []*sqlast.Expr) {
	for _, operand := range q.Operands {
		found = append(found, outerReferences(operand, bound)...)
	}
	if q.From == nil {
		return found
	}
	for _, from := range sourcesOf(q.From) {
		bound = append(slices.Clip(bound), strings.ToLower(aliasOf(from)))
	}
	for _, e := range expressionsOf(q) {
		if e.Query != nil {
			found = append(found, outerReferences(e.Query, bound)...)
		} else if len(e.Path) == 2 && !slices.Contains(bound, strings.ToLower(e.Path[0])) {
			found = append(found, e)
		}
	}
	return found
}
