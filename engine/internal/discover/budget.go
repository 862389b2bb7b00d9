package discover

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"joinery/engine/source"
	"joinery/kg"
)

const (
	// The share of the budget that profiling may use, so that some is left for relationships.
	profilingShare = 0.7
	// One step gets this share of the time left, so that a slow table does not starve the rest.
	stepShare = 0.25
	// A table too slow to read whole is sampled to this share of its rows.
	slowTableShare = 0.05
	// A server's estimate is believed, and not checked by counting, past this many times Dialect.WholeRows.
	countedMultiple = 50
	// Even when the budget is spent, the first rows of a link get this long to find their parents.
	lastChance = 5 * time.Second
)

var errOutOfTime = errors.New("out of time")

// budgeted says that tables may be sampled, and steps cut short.
func (r *run) budgeted() bool { return r.dialect.WholeRows > 0 }

// allowance is the time for one step of a phase that must end when a share of the budget is spent.
func (r *run) allowance(phase float64) time.Duration {
	return time.Duration((float64(r.Budget)*phase - float64(time.Since(r.started))) * stepShare)
}

// within gives errOutOfTime if a step of a budgeted run takes too long, or too much of the server.
func (r *run) within(ctx context.Context, limit time.Duration, step func(context.Context) error) error {
	if !r.budgeted() {
		return step(ctx)
	} else if limit <= 0 {
		return errOutOfTime
	}
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := step(limited)
	if ctx.Err() == nil && (errors.Is(err, context.DeadlineExceeded) || errors.Is(err, source.ErrExhausted)) {
		return errOutOfTime
	}
	return err
}

func (r *run) queryWithin(ctx context.Context, limit time.Duration, sql string, tables ...*kg.Table) (rows [][]any, err error) {
	err = r.within(ctx, limit, func(ctx context.Context) error { rows, err = r.query(ctx, sql, tables...); return err })
	return rows, err
}

// rowsOf is a FROM item, with an alias, for the rows that a table's profile is of.
func (r *run) rowsOf(table *kg.Table, alias string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	from := r.dialect.Table(table)
	if percent, random := r.percents[table.Name]; random {
		from = fmt.Sprintf(r.dialect.Sample, from, strconv.FormatFloat(percent, 'f', -1, 64))
	} else if table.Sampled {
		from = r.head(table, sampleRows)
	}
	return from + " AS " + alias
}

func (r *run) head(table *kg.Table, rows int) string {
	return fmt.Sprintf("(SELECT * FROM %s LIMIT %d)", r.dialect.Table(table), rows)
}

// profileWithinBudget profiles as much of a table as time allows: all of it, a random sample, or its first rows.
func (r *run) profileWithinBudget(ctx context.Context, table *kg.Table) error {
	var s *sample
	err := r.within(ctx, r.Timeout, func(ctx context.Context) (err error) { s, err = r.sample(ctx, table); return err })
	if err != nil {
		return r.tooSlow(err)
	}
	if !r.budgeted() || s.whole {
		return r.tooSlow(r.within(ctx, r.Timeout, func(ctx context.Context) error { return r.profile(ctx, table, s) }))
	}
	rows, err := r.countRows(ctx, table)
	if err != nil {
		return err
	}
	err = errOutOfTime
	if rows > 0 && rows <= r.dialect.WholeRows {
		err = r.attempt(ctx, r.allowance(profilingShare), table, s)
	}
	if !errors.Is(err, errOutOfTime) {
		return err
	}
	table.Sampled = true
	wanted, how := float64(r.dialect.WholeRows), "a random sample of"
	if rows <= r.dialect.WholeRows {
		wanted = float64(rows) * slowTableShare
	}
	if wanted > sampleRows && !table.View {
		r.setPercent(table, 100*wanted/float64(rows))
		err = r.attempt(ctx, r.allowance(profilingShare), table, s)
	}
	if errors.Is(err, errOutOfTime) || err == nil && table.Rows == 0 {
		r.setPercent(table, 0)
		err, how = r.attempt(ctx, r.Timeout, table, s), "its first"
	}
	if err == nil {
		r.note(table.Name, fmt.Sprintf("profiled from %s %d rows, so its counts, ranges and values are estimates", how, table.Rows))
		scale(table, max(rows, table.Rows))
	}
	return r.tooSlow(err)
}

func (r *run) tooSlow(err error) error {
	if errors.Is(err, errOutOfTime) {
		return &source.QueryError{Message: fmt.Sprintf("its first rows did not come within %s (see --timeout)", r.Timeout)}
	}
	return err
}

// countRows gives the server's estimate, which may be 0, if counting takes too long.
func (r *run) countRows(ctx context.Context, table *kg.Table) (int64, error) {
	rows := table.Rows
	if rows > countedMultiple*r.dialect.WholeRows {
		return rows, nil
	}
	var pass aggregates
	pass.add("count(*)", func(cell any) { rows = source.Count(cell) })
	count := func(ctx context.Context) error { return r.aggregate(ctx, pass, r.rowsOf(table, "t"), table) }
	err := r.within(ctx, r.allowance(profilingShare), count)
	if errors.Is(err, errOutOfTime) {
		return rows, nil
	}
	return rows, err
}

// attempt profiles a table, and leaves it as it was if that fails.
func (r *run) attempt(ctx context.Context, limit time.Duration, table *kg.Table, s *sample) error {
	before := table.Clone()
	err := r.within(ctx, limit, func(ctx context.Context) error { return r.profile(ctx, table, s) })
	if err != nil {
		table.PrimaryKey, table.KeyOrigin = before.PrimaryKey, before.KeyOrigin
		for i, column := range table.Columns {
			*column = *before.Columns[i]
		}
	}
	return err
}

func (r *run) setPercent(table *kg.Table, percent float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.percents[table.Name] = percent; percent == 0 {
		delete(r.percents, table.Name)
	}
}

func (r *run) note(subject, message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.snapshot.Notes = append(r.snapshot.Notes, kg.Note{Subject: subject, Message: message})
}

// scale turns the counts of a sample into estimates for a table of so many rows.
func scale(table *kg.Table, rows int64) {
	factor := float64(rows) / float64(max(table.Rows, 1))
	grown := func(count int64) int64 { return min(rows, int64(math.Round(float64(count)*factor))) }
	table.Rows = rows
	for _, column := range table.Columns {
		if column.Nulls = grown(column.Nulls); column.Unique {
			column.Distinct = rows - column.Nulls
		}
		for i, count := range column.Counts {
			column.Counts[i] = grown(count)
		}
	}
}
