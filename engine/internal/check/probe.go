package check

import (
	"context"
	"fmt"

	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
	"joinery/kg"
)

// probed is the outcome of a query that the checker ran.
type probed struct {
	rows *source.Rows
	err  error
}

// Probes return counts or a few values.
const maxProbeRows = 1001

func (c *Checker) remember(ctx context.Context, request source.Request) probed {
	key := fmt.Sprint(request.ColumnsOnly, request.SQL)
	outcome, known := c.probes[key]
	if !known {
		if outcome.rows, outcome.err = c.Run(ctx, request); c.probes == nil {
			c.probes = map[string]probed{}
		}
		c.probes[key] = outcome
	}
	return outcome
}

func (c *Checker) bind(ctx context.Context, sql string) error {
	return c.remember(ctx, source.Request{SQL: sql, ColumnsOnly: true}).err
}

// probe asks the data. It gives nil if the query fails.
func (a *analysis) probe(format string, args ...any) [][]any {
	if outcome := a.remember(a.ctx, source.Request{SQL: fmt.Sprintf(format, args...), MaxRows: maxProbeRows}); outcome.err == nil {
		return outcome.rows.Rows
	}
	return nil
}

// count is the number that a probe gives, or -1 if it fails.
func (a *analysis) count(format string, args ...any) int64 {
	if rows := a.probe(format, args...); len(rows) > 0 {
		return source.Count(rows[0][0])
	}
	return -1
}

// exists is 1 if a table has a row that meets a condition, 0 if not, and -1 if that could not be found out.
func (a *analysis) exists(table *kg.Table, condition string) int64 {
	return a.count("SELECT count(*) FROM (SELECT 1 AS one FROM %s WHERE %s LIMIT 1) AS found", a.Dialect.Table(table), condition)
}

// rowsOf gives the WITH clause and the FROM and WHERE of a scope, for a probe of its rows. It fails if the scope cannot run alone.
func (a *analysis) rowsOf(s *scope) (with, from string, ok bool) {
	with, ok = a.With(s, a.Dialect.Quote)
	if !ok || s.Correlated || s.Clauses == nil || s.From == nil {
		return "", "", false
	}
	from = a.Text(s.Clauses[sqlast.FromClause])
	if s.Where != nil {
		from += " WHERE " + a.expanded(s.Where)
	}
	return with, from, true
}

// expanded is an expression's text with select-list aliases spelt out, for use away from that list.
func (a *analysis) expanded(e *expr) string {
	var changes edits
	for part := range e.All() {
		if ref := a.Ref(part); ref != nil && ref.Item != nil {
			changes = append(changes, replace(part, "("+a.expanded(ref.Item)+")")...)
		}
	}
	return sqlast.ApplyWithin(a.SQL, e.Span, changes...)
}
