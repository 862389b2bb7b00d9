package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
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
	tables map[string]*kg.Table
	start  func() (*attachments, error)

	mu sync.Mutex
	db *sql.DB
	// views are made on first use: binding a thousand files would take seconds.
	views map[*kg.Table]bool
}

func newReader(options Options, tables []*kg.Table) *reader {
	r := &reader{tables: map[string]*kg.Table{}, views: map[*kg.Table]bool{}}
	var paths []string
	for _, table := range tables {
		r.tables[strings.ToLower(quotePath(table.Path()...))] = table
		paths = append(paths, readablePaths(table.Location)...)
	}
	r.start = sync.OnceValues(func() (*attachments, error) {
		db, err := startConfined(context.Background(), options, paths)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.db = db
		return &attachments{db: db}, err
	})
	return r
}

func readablePaths(location kg.Location) []string {
	if location.Format == files.DuckDB {
		return databaseFiles(location.Files[0])
	}
	return location.Files
}

// relation is the FROM item that gives all of a table's rows.
func relation(location kg.Location) string {
	if location.Format == files.DuckDB {
		return attachedName(location.Files[0]) + "." + quotePath(location.Object...)
	}
	return "read_parquet(" + literalList(location.Files) + ", hive_partitioning = false)"
}

func (r *reader) Query(ctx context.Context, request source.Request) (*source.Rows, error) {
	tables := request.OwnTables
	if tables == nil {
		var err error
		if tables, err = r.vet(ctx, request.SQL); err != nil {
			return nil, err
		}
	}
	release, err := r.expose(ctx, tables)
	if err != nil {
		return nil, err
	}
	defer release()
	rows, err := r.runReadOnly(ctx, request)
	return rows, classify(ctx, err)
}

// expose makes the tables queryable, with only the graph's columns, until release is called.
func (r *reader) expose(ctx context.Context, tables []*kg.Table) (release func(), err error) {
	attached, err := r.start()
	if err != nil {
		return nil, err
	}
	var databases []string
	for _, table := range tables {
		if table.Location.Format == files.DuckDB {
			databases = append(databases, table.Location.Files[0])
		}
	}
	if release, err = attached.hold(ctx, databases); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, table := range tables {
		if r.views[table] {
			continue
		}
		if _, err := r.db.ExecContext(ctx, createView(table)); err != nil {
			release()
			return nil, classify(ctx, err)
		}
		r.views[table] = true
	}
	return release, nil
}

func createView(table *kg.Table) string {
	columns := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		columns[i] = source.DoubleQuote(column.Name)
	}
	create := fmt.Sprintf("CREATE VIEW IF NOT EXISTS memory.%s AS SELECT %s FROM %s", quotePath(table.Path()...), strings.Join(columns, ", "), relation(table.Location))
	if table.Schema != "" {
		create = "CREATE SCHEMA IF NOT EXISTS " + source.DoubleQuote(table.Schema) + "; " + create
	}
	return create
}

func (r *reader) runReadOnly(ctx context.Context, request source.Request) (*source.Rows, error) {
	conn, err := r.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		if _, err := conn.ExecContext(context.WithoutCancel(ctx), "ROLLBACK"); err != nil {
			_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // keeps it out of the pool
		}
		_ = conn.Close()
	}()
	if _, err := conn.ExecContext(ctx, "BEGIN TRANSACTION READ ONLY"); err != nil {
		return nil, err
	}
	// DuckDB materialises a whole result, so the cut must be part of the query.
	wrapped := "SELECT * FROM query(?)"
	if request.ColumnsOnly {
		wrapped += " LIMIT 0"
	} else if request.MaxRows > 0 {
		wrapped += fmt.Sprintf(" LIMIT %d", request.MaxRows+1)
	}
	rows, err := conn.QueryContext(ctx, wrapped, request.SQL)
	if err != nil {
		return nil, err
	}
	return readRows(rows, request.MaxRows)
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
	message, _, _ := strings.Cut(failure.Msg, "\n\nLINE ")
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
	if r.db == nil {
		return nil
	}
	return r.db.Close()
}
