package rule

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/query"
	"joinery/engine/source"
	"joinery/kg"
)

// MaxProbeRows bounds a probe's result. Probes return counts or a few values.
const MaxProbeRows = 1001

// A note is not worth another pass over larger tables than this.
const maxRowsForNotes = 500_000

// Data is what SQL is held against. It remembers what it has asked, and is not safe for concurrent use.
type Data struct {
	Graph  *kg.Graph
	Values *kg.ValueIndex
	Engine *source.Dialect
	Run    func(context.Context, source.Request) (*source.Rows, error)

	outcomes map[string]outcome
}

type outcome struct {
	rows *source.Rows
	err  error
}

func (d *Data) ask(ctx context.Context, request source.Request) outcome {
	key := fmt.Sprint(request.ColumnsOnly, request.SQL)
	if d.outcomes == nil {
		d.outcomes = map[string]outcome{}
	}
	if _, known := d.outcomes[key]; !known {
		rows, err := d.Run(ctx, request)
		d.outcomes[key] = outcome{rows, err}
	}
	return d.outcomes[key]
}

// Bind gives the engine's objection to SQL, without running it.
func (d *Data) Bind(ctx context.Context, sql string) error {
	return d.ask(ctx, source.Request{SQL: sql, ColumnsOnly: true}).err
}

// Probe asks the data. It gives nil if the query fails.
func (a *Analysis) Probe(format string, args ...any) [][]any {
	asked := a.ask(a.Context, source.Request{SQL: fmt.Sprintf(format, args...), MaxRows: MaxProbeRows})
	if asked.err != nil {
		return nil
	}
	return asked.rows.Rows
}

// Count is the number that a probe gives, or -1 if it fails.
func (a *Analysis) Count(format string, args ...any) int64 {
	if rows := a.Probe(format, args...); len(rows) > 0 {
		return source.Count(rows[0][0])
	}
	return -1
}

// Any is 1 if a FROM clause, with its conditions, has a row, 0 if not, and -1 if that could not be found out.
func (a *Analysis) Any(with, from string) int64 {
	return a.Count("%sSELECT count(*) FROM (SELECT 1 AS one %s LIMIT 1) AS probed", with, from)
}

// Exists is Any for the rows of a table that meet a condition.
func (a *Analysis) Exists(table *kg.Table, condition string) int64 {
	return a.Any("", "FROM "+a.Dialect.Table(table)+" WHERE "+condition)
}

// IsSmall reports whether the statement's tables are small enough to be read again for a mere note.
func (a *Analysis) IsSmall() bool {
	return !slices.ContainsFunc(a.TableNames(), func(name string) bool { return a.Graph.Table(name).Rows > maxRowsForNotes })
}

// Groupings counts the combinations of values among a scope's rows, or gives -1 if it cannot.
func (a *Analysis) Groupings(s *query.Scope, values []string) int64 {
	return a.Count("%sSELECT count(*) FROM (SELECT 1 AS one %s GROUP BY %s) AS probed", a.With(s), a.Rows(s), strings.Join(values, ", "))
}

// GivesSameRows reports whether other SQL has just the rows of the result, which must be whole and not empty.
func (a *Analysis) GivesSameRows(sql string) bool {
	isWhole := a.Result != nil && len(a.Result.Rows) > 0 && !a.Result.Truncated
	return isWhole && a.IsSmall() && fmt.Sprint(a.Probe("%s", sql)) == fmt.Sprint(a.Result.Rows)
}
