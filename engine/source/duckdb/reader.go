package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/duckdb/duckdb-go/v2"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// reader is read-only in four layers, none of which is enough alone: a
// confined instance, the gate on the parse tree, a read-only transaction, and
// the SQL bound as a parameter of query() so that it can only be one SELECT.
type reader struct {
	options Options
	tables  map[string]*kg.Table
	start   func() (*attachments, error)

	mu       sync.Mutex
	attached *attachments
	// views are made on first use: binding a thousand files would take seconds.
	views map[*kg.Table]bool
}

// newReader makes a reader whose instance can reach the tables' files, and the extra paths.
func newReader(options Options, tables []*kg.Table, extraPaths ...string) *reader {
	r := &reader{options: options, tables: map[string]*kg.Table{}, views: map[*kg.Table]bool{}}
	for _, table := range tables {
		r.tables[strings.ToLower(source.QuotePath(table.Path()...))] = table
	}
	r.start = sync.OnceValues(func() (*attachments, error) {
		paths := extraPaths
		for _, table := range tables {
			paths = append(paths, r.readablePaths(table)...)
		}
		db, err := startConfined(context.Background(), options, paths)
		if err != nil {
			return nil, err
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		r.attached = &attachments{db: db}
		return r.attached, nil
	})
	return r
}

// readablePaths leaves out the original of an imported table, which has the hidden columns too.
func (r *reader) readablePaths(table *kg.Table) []string {
	switch table.Location.Format {
	case files.DuckDB:
		return databaseFiles(table.Location.Files[0])
	case files.Parquet:
		return table.Location.Files
	}
	return []string{cache(r.options.CacheDir).path(table.Fingerprint)}
}

// relation is the FROM item that gives all of a table's rows.
func (r *reader) relation(table *kg.Table) string {
	switch location := table.Location; location.Format {
	case files.DuckDB:
		return attachedTable(location)
	case files.Parquet:
		return readParquet(location)
	}
	return readParquet(kg.Location{Files: r.readablePaths(table)})
}

func (r *reader) Query(ctx context.Context, request source.Request) (*source.Rows, error) {
	return source.Collect(ctx, r, request)
}

// withTables vets a request, and calls run in a read-only transaction that sees the tables it reads.
func (r *reader) withTables(ctx context.Context, request source.Request, run func(*sql.Conn) error) (err error) {
	tables := request.OwnTables
	if tables == nil {
		// The instance starts while the SQL is parsed: in a new process, each takes longer than most queries.
		var starting sync.WaitGroup
		starting.Go(func() { _, _ = r.start() })
		tables, err = r.vet(ctx, request.SQL)
		if starting.Wait(); err != nil {
			return classify(ctx, err)
		}
	}
	defer func() { err = blameVanished(err, tables) }()
	attached, err := r.start()
	if err != nil {
		return err
	}
	var databases []string
	for _, table := range tables {
		if table.Location.Format == files.DuckDB {
			databases = append(databases, table.Location.Files[0])
		} else if err := restoreImport(ctx, r.options, table); err != nil {
			return err
		}
	}
	release, err := attached.hold(ctx, databases)
	if err != nil {
		return err
	}
	defer release()
	if err := r.expose(ctx, attached.db, tables); err != nil {
		return classify(ctx, err)
	}
	return classify(ctx, readOnly(ctx, attached.db, run))
}

// blameVanished names a file that has gone. DuckDB takes its path for a folder's, and reports that it may not look there.
func blameVanished(err error, tables []*kg.Table) error {
	if !errors.Is(err, source.ErrRefused) {
		return err
	}
	for _, table := range tables {
		for _, path := range table.Location.Files {
			if _, gone := os.Stat(path); gone != nil {
				return fmt.Errorf("%w: %w", source.ErrUnavailable, gone)
			}
		}
	}
	return err
}

// expose makes the tables queryable, with only the graph's columns.
func (r *reader) expose(ctx context.Context, db *sql.DB, tables []*kg.Table) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, table := range tables {
		if r.views[table] {
			continue
		}
		create := fmt.Sprintf("CREATE VIEW IF NOT EXISTS memory.%s AS SELECT %s FROM %s",
			source.QuotePath(table.Path()...), quoteList(table.ColumnNames()), r.relation(table))
		if table.Schema != "" {
			create = "CREATE SCHEMA IF NOT EXISTS memory." + source.DoubleQuote(table.Schema) + "; " + create
		}
		if _, err := db.ExecContext(ctx, create); err != nil {
			return err
		}
		r.views[table] = true
	}
	return nil
}

func readOnly(ctx context.Context, db *sql.DB, run func(*sql.Conn) error) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() {
		if _, err := conn.ExecContext(context.WithoutCancel(ctx), "ROLLBACK"); err != nil {
			_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // keeps it out of the pool
		}
		_ = conn.Close()
	}()
	if _, err := conn.ExecContext(ctx, "BEGIN TRANSACTION READ ONLY"); err != nil {
		return err
	}
	return run(conn)
}

// classify tells a mistake in the SQL from a failure that no other SQL would avoid.
func classify(ctx context.Context, err error) error {
	var failure *duckdb.Error
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if !errors.As(err, &failure) {
		return err
	}
	// The line that DuckDB quotes is the wrapper's, not the user's.
	message, _, _ := strings.Cut(failure.Msg, "\n\nLINE ")
	message, _, _ = strings.Cut(message, "\n\tCandidate functions:")
	switch failure.Type {
	case duckdb.ErrorTypePermission:
		return source.Refuse("%s", message)
	case duckdb.ErrorTypeIO:
		return fmt.Errorf("%w: %s", source.ErrUnavailable, message)
	case duckdb.ErrorTypeOutOfMemory:
		message, _, _ = strings.Cut(message, "\n")
		message += " (see --memory-limit and --spill-limit)"
	}
	return &source.QueryError{Message: message}
}

func (r *reader) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.attached == nil {
		return nil
	}
	return r.attached.close()
}
