package discover

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/infer"
)

// shortQueries are in DuckDB's syntax on every engine.
var shortQueries = &source.Dialect{Quote: source.DoubleQuote}

// understand finds each table's grain, and proposes metrics.
func (r *run) understand(ctx context.Context) error {
	p, schema := &prober{run: r, ctx: ctx}, &r.snapshot.Schema
	infer.Grains(schema, p)
	inner, err := infer.InnerKeys(schema, r.measurer(ctx))
	if err != nil {
		return err
	}
	schema.Relationships = append(schema.Relationships, inner...)
	schema.Metrics = infer.Metrics(schema, p, shortQueries.Ident)
	if p.untested != "" {
		schema.Metrics = nil // a formula that was not tested may have the discount in it twice
		r.note(p.untested, "its amounts could not be tested, so no metrics are proposed (see --discovery-budget)")
	}
	return p.err
}

// prober is the infer.Data of one run. After a failure it measures nothing more, and the run fails.
type prober struct {
	*run
	ctx context.Context
	err error
	// untested names a table of which a claim could not be tried.
	untested string
}

// numbers runs a query for one row of so many numbers, unless an earlier run did and its tables are unchanged.
// It gives nil if the engine cannot run the query, or not in time.
func (p *prober) numbers(sql string, count int, limit time.Duration, tables ...*kg.Table) []float64 {
	identity := sql
	for _, table := range tables {
		identity += "@" + table.Fingerprint
	}
	prefix := fmt.Sprintf("%.12x#", sha256.Sum256([]byte(identity)))
	_, known := p.Reusable.Evidence.Matched[prefix+"0"]
	numbers := make([]float64, count)
	if known && !slices.ContainsFunc(tables, func(table *kg.Table) bool { return p.fresh[table.Name] }) {
		for i := range numbers {
			numbers[i] = p.Reusable.Evidence.Matched[prefix+strconv.Itoa(i)]
		}
	} else if !p.read(sql, limit, numbers, tables) {
		return nil
	}
	for i, number := range numbers {
		p.snapshot.Evidence.Matched[prefix+strconv.Itoa(i)] = number
	}
	return numbers
}

func (p *prober) read(sql string, limit time.Duration, numbers []float64, tables []*kg.Table) bool {
	if p.err != nil {
		return false
	}
	rows, err := p.queryWithin(p.ctx, limit, sql, tables...)
	if _, rejected := errors.AsType[*source.QueryError](err); err != nil && !rejected && !errors.Is(err, errOutOfTime) {
		p.err = err
	}
	if err != nil || len(rows) == 0 {
		return false
	}
	for i, cell := range rows[0] {
		numbers[i], _ = strconv.ParseFloat(source.Text(cell), 64) // NULL is 0
	}
	return true
}
