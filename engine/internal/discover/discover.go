// Package discover profiles a source's tables and finds their keys and values.
// It is written once against source.Dialect.
package discover

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"joinery/engine/source"
	"joinery/kg"
)

// Options steer one discovery.
type Options struct {
	// Cutoff is the most distinct values that a categorical column has.
	Cutoff int
	// Reusable is an earlier snapshot, with its evidence, whose unchanged tables need not be read. It may be nil.
	Reusable *kg.Snapshot
	// Confirmed are people's relationships, to be measured.
	Confirmed []kg.Link
	// Budget is the time for all of a server's discovery, after which only the first rows of
	// each table are read. Timeout bounds reading those. Local files are always read whole.
	Budget, Timeout time.Duration
	Progress        func(message string, done, total int)
}

// run is one discovery.
type run struct {
	Options
	dialect *source.Dialect
	reader  source.Reader
	started time.Time

	mu       sync.Mutex
	snapshot *kg.Snapshot
	// tables are the snapshot's, by their names in lower case.
	tables map[string]*kg.Table
	// fresh are the tables profiled in this run.
	fresh map[string]bool
	// sampled are the values of the text columns that were read whole.
	sampled map[*kg.Column][]string
	// percents are the sizes of the random samples that tables were profiled from.
	percents map[string]float64
}

// Run profiles a catalog's tables. It also returns the names of those whose rows it had to read.
func Run(ctx context.Context, from source.Source, catalog *source.Catalog, options Options) (*kg.Snapshot, []string, error) {
	r := &run{
		Options: options, dialect: from.Dialect(), reader: from.Open(catalog.Tables), fresh: map[string]bool{},
		started: time.Now(), sampled: map[*kg.Column][]string{}, percents: map[string]float64{},
		snapshot: &kg.Snapshot{
			Cutoff: options.Cutoff, Notes: catalog.Notes, Unreadable: catalog.Unreadable, Hidden: catalog.Hidden,
			Evidence: &kg.Evidence{Sketches: map[kg.ColumnRef]kg.Sketch{}, Matched: map[string]float64{}},
		},
	}
	defer func() { _ = r.reader.Close() }()
	if r.Reusable == nil {
		r.Reusable = &kg.Snapshot{Values: &kg.ValueIndex{}, Evidence: &kg.Evidence{}}
	}
	if err := r.profileAll(ctx, catalog.Tables); err != nil {
		return nil, nil, err
	}
	work, ctx := errgroup.WithContext(ctx)
	var indexed map[kg.ColumnRef]bool
	work.Go(func() error {
		if err := r.relate(ctx, catalog.ForeignKeys); err != nil {
			return err
		}
		return r.understand(ctx)
	})
	work.Go(func() (err error) { indexed, err = r.indexValues(ctx); return err })
	if err := work.Wait(); err != nil {
		return nil, nil, err
	}
	r.markIndexed(indexed)
	describe(r.snapshot.Schema)
	profiled := []string{}
	for _, table := range r.snapshot.Tables {
		if r.fresh[table.Name] {
			profiled = append(profiled, table.Name)
		}
	}
	return r.snapshot, profiled, nil
}

func (r *run) profileAll(ctx context.Context, tables []*kg.Table) error {
	previous := map[string]*kg.Table{}
	for _, table := range r.Reusable.Tables {
		previous[table.Name] = table
	}
	profiled, failures := make([]*kg.Table, len(tables)), make([]error, len(tables))
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(runtime.GOMAXPROCS(0))
	for i, table := range tables {
		if old := previous[table.Name]; unchanged(old, table) {
			profiled[i] = r.reuse(old)
			continue
		}
		work.Go(func() error {
			r.Progress("Profiling "+table.Name, i, len(tables))
			err := r.profileWithinBudget(ctx, table)
			// One table that cannot be read, such as a view of a missing file, does not stop the rest.
			var unreadable *source.QueryError
			if errors.As(err, &unreadable) || errors.Is(err, source.ErrRefused) {
				failures[i] = err
				return nil
			}
			profiled[i] = table
			return err
		})
	}
	if err := work.Wait(); err != nil {
		return err
	}
	for i, err := range failures {
		if err != nil {
			r.snapshot.Unreadable = append(r.snapshot.Unreadable, kg.Note{Subject: tables[i].Name, Message: err.Error()})
		}
	}
	r.snapshot.Tables = slices.DeleteFunc(profiled, func(table *kg.Table) bool { return table == nil })
	r.tables = map[string]*kg.Table{}
	for _, table := range r.snapshot.Tables {
		r.tables[strings.ToLower(table.Name)] = table
	}
	return nil
}

// table finds a profiled table regardless of case, or returns nil.
func (r *run) table(name string) *kg.Table { return r.tables[strings.ToLower(name)] }

func unchanged(old, table *kg.Table) bool {
	sameColumn := func(a, b *kg.Column) bool { return a.Name == b.Name && a.Type == b.Type }
	return old != nil && table.Fingerprint != "" && old.Fingerprint == table.Fingerprint &&
		fmt.Sprint(old.Location) == fmt.Sprint(table.Location) && slices.EqualFunc(old.Columns, table.Columns, sameColumn)
}

func (r *run) reuse(old *kg.Table) *kg.Table {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, column := range old.Columns {
		ref := kg.ColumnRef{Table: old.Name, Column: column.Name}
		if sketch, ok := r.Reusable.Evidence.Sketches[ref]; ok {
			r.snapshot.Evidence.Sketches[ref] = sketch
		}
	}
	for _, note := range r.Reusable.Notes {
		if old.Sampled && note.Subject == old.Name {
			r.snapshot.Notes = append(r.snapshot.Notes, note)
		}
	}
	return old.Clone()
}

// query runs SQL written here, which reads only the given tables.
func (r *run) query(ctx context.Context, sql string, tables ...*kg.Table) ([][]any, error) {
	rows, err := r.reader.Query(ctx, source.Request{SQL: sql, OwnTables: tables})
	if err != nil {
		return nil, err
	}
	return rows.Rows, nil
}
