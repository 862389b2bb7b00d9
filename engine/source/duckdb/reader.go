package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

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
	// located is filled by start, by the tables' names.
	located map[string]kg.Location

	mu       sync.Mutex
	attached *attachments
	// views are made on first use: binding a thousand files would take seconds.
	views map[string]bool
}

// readable is a table as some SQL names it.
type readable struct {
	*kg.Table
	// file is set if the SQL has the name of one of the table's files, and so means only its rows.
	file string
}

// newReader makes a reader whose instance can reach the tables' files, and the extra paths.
func newReader(options Options, tables []*kg.Table, extraPaths ...string) *reader {
	r := &reader{options: options, tables: map[string]*kg.Table{}, views: map[string]bool{}, located: map[string]kg.Location{}}
	for _, table := range tables {
		r.tables[strings.ToLower(source.QuotePath(table.Path()...))] = table
	}
	r.start = sync.OnceValues(func() (*attachments, error) {
		paths, start := extraPaths, startConfined
		for _, table := range tables {
			location := r.locate(table)
			if len(location.Masks) > 0 {
				start = startScrubbing
			}
			if location.Format == files.DuckDB {
				paths = append(paths, databaseFiles(location.Files[0])...)
			} else {
				paths = append(paths, location.Files...)
			}
			r.located[table.Name] = location
		}
		db, err := start(context.Background(), options, paths)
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

// locate says where a table's rows are read. It leaves out the original of an imported table, which has the hidden columns too.
func (r *reader) locate(table *kg.Table) kg.Location {
	if isImported(table.Location) {
		return kg.Location{Format: files.Parquet, Files: []string{cache(r.options.CacheDir).path(table.Fingerprint)}}
	}
	location, _ := unveil(r.options, table.Location) // a path that stays veiled is reported as gone if its table is queried
	return location
}

func (r *reader) Query(ctx context.Context, request source.Request) (*source.Rows, error) {
	return source.Collect(ctx, r, request)
}

// withTables vets a request, and calls run in a read-only transaction that sees the tables it reads.
func (r *reader) withTables(ctx context.Context, request source.Request, run func(*sql.Conn) error) (err error) {
	var tables []readable
	for _, table := range request.OwnTables {
		tables = append(tables, readable{Table: table})
	}
	if request.OwnTables == nil {
		// The instance starts while the SQL is parsed: in a new process, each takes longer than most queries.
		var starting sync.WaitGroup
		starting.Go(func() { _, _ = r.start() })
		tables, err = r.vet(ctx, request.SQL)
		if starting.Wait(); err != nil {
			return classify(ctx, err)
		}
	}
	attached, err := r.start()
	if err != nil {
		return err
	}
	for attempt := 1; ; attempt++ {
		started := time.Now()
		err = r.runOn(ctx, attached, tables, run)
		// DuckDB opens a Parquet file more than once, and fails before it gives a row if the file is replaced in between.
		if _, isDuckDBs := errors.AsType[*duckdb.Error](err); !isDuckDBs || attempt == maxAttempts || !r.changedSince(started, tables) {
			return veilError(r.blameVanished(classify(ctx, err), tables), tables)
		}
	}
}

const maxAttempts = 3

func (r *reader) runOn(ctx context.Context, attached *attachments, tables []readable, run func(*sql.Conn) error) error {
	var databases []string
	for _, table := range tables {
		if table.Location.Format == files.DuckDB {
			databases = append(databases, table.Location.Files[0])
		} else if isImported(table.Location) {
			unpin, err := pinImport(ctx, r.options, table.Table)
			if err != nil {
				return err
			}
			defer unpin()
		}
	}
	release, err := attached.hold(ctx, databases)
	if err != nil {
		return err
	}
	defer release()
	if err := r.expose(ctx, attached.db, tables); err != nil {
		return err
	}
	return readOnly(ctx, attached.db, run)
}

func (r *reader) changedSince(moment time.Time, tables []readable) bool {
	return slices.ContainsFunc(tables, func(table readable) bool {
		return slices.ContainsFunc(r.located[table.Name].Files, func(path string) bool { return files.ChangeTime(path).After(moment) })
	})
}

// blameVanished names a file that has gone. DuckDB takes its path for a folder's, and reports that it may not look there.
func (r *reader) blameVanished(err error, tables []readable) error {
	if !errors.Is(err, source.ErrRefused) {
		return err
	}
	for _, table := range tables {
		for _, path := range r.located[table.Name].Files {
			if _, gone := os.Stat(path); gone != nil {
				return fmt.Errorf("%w: %w", source.ErrUnavailable, gone)
			}
		}
	}
	return err
}

// expose makes the tables queryable, with only the graph's columns.
func (r *reader) expose(ctx context.Context, db *sql.DB, tables []readable) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, table := range tables {
		name := table.viewName()
		if r.views[name] {
			continue
		}
		create := fmt.Sprintf("CREATE VIEW IF NOT EXISTS memory.%s AS %s", name, table.selectFrom(r.located[table.Name]))
		if table.Schema != "" {
			create = "CREATE SCHEMA IF NOT EXISTS memory." + source.DoubleQuote(table.Schema) + "; " + create
		}
		if _, err := db.ExecContext(ctx, create); err != nil {
			return err
		}
		r.views[name] = true
	}
	return nil
}

func (table readable) viewName() string {
	if table.file != "" {
		return source.DoubleQuote(files.Stem(table.file))
	}
	return source.QuotePath(table.Path()...)
}

func (table readable) selectFrom(location kg.Location) string {
	columns, from := table.ColumnNames(), readParquet(location)
	if location.Format == files.DuckDB {
		from = attachedTable(location)
	}
	if table.file != "" && table.Location.Root != "" {
		columns = slices.DeleteFunc(columns, func(column string) bool { return column == files.FileColumn })
		from += " WHERE " + files.FileColumn + " = " + source.SingleQuote(files.SourceFile(table.Location, table.file))
	}
	return maskedRows(from, columns, location.Masks)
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
		message += " " + source.MemoryAdvice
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
