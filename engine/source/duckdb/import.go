package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// Nested values whose structure is longer than this use their keys as data, and stay JSON.
const maxStructureBytes = 8 << 10

// importer copies tables that DuckDB would misread, or parse at every query, into the cache. Its user holds the cache's lock.
type importer struct {
	db       *sql.DB
	cache    cache
	settings files.Settings
}

// importTable writes a table's wanted columns under its fingerprint, unless compare is set and finds that its files repeat each other.
func (m importer) importTable(ctx context.Context, table *kg.Table, wanted func(column string) bool, compare bool) (*load, error) {
	work, err := os.MkdirTemp(string(m.cache), "work-")
	if err != nil {
		return nil, m.cache.cannotWrite(err)
	}
	defer func() { _ = os.RemoveAll(work) }()
	staged, err := files.Stage(ctx, table.Location, m.settings, filepath.Join(work, "rows"))
	var unwritable *fs.PathError
	if errors.As(err, &unwritable) && strings.HasPrefix(unwritable.Path, work) {
		return nil, m.cache.cannotWrite(err)
	} else if err != nil {
		return nil, err
	}
	loaded := &load{Columns: staged.Columns}
	if compare {
		if err := compareFiles(ctx, m.db, readStaged(staged), table.Location, loaded); loaded.Apart != "" || err != nil {
			return loaded, err
		}
	}
	loaded.Notes = append(loaded.Notes, slices.DeleteFunc(staged.Notes, func(note kg.Note) bool { return note.Column != "" && !wanted(note.Column) })...)
	draft := filepath.Join(work, "table")
	loaded.Columns, err = m.copyIn(ctx, staged, wanted, draft)
	if err != nil && ctx.Err() == nil && staged.Rewrite != nil {
		if staged, err = staged.Rewrite(); err == nil {
			loaded.Columns, err = m.copyIn(ctx, staged, wanted, draft)
		}
	}
	if err != nil {
		return nil, err
	}
	return loaded, errors.Join(os.Chmod(draft, 0o600), os.Rename(draft, m.cache.path(table.Fingerprint)))
}

// copyIn writes the wanted columns as Parquet, and gives all the columns.
func (m importer) copyIn(ctx context.Context, staged *files.Staged, wanted func(string) bool, path string) ([]source.Column, error) {
	columns := slices.Clone(staged.Columns)
	var selected []string
	for i, column := range columns {
		name := source.DoubleQuote(column.Name)
		if !wanted(column.Name) {
			continue
		}
		if column.Type == "JSON" {
			name, columns[i].Type = m.structure(ctx, staged, name)
		}
		selected = append(selected, name+" AS "+source.DoubleQuote(column.Name))
	}
	if len(selected) == 0 {
		selected = []string{"true"}
	}
	var copied int64
	err := m.db.QueryRowContext(ctx, fmt.Sprintf("COPY (SELECT %s FROM %s) TO %s (FORMAT parquet, USE_TMP_FILE false)",
		strings.Join(selected, ", "), readStaged(staged), source.SingleQuote(path))).Scan(&copied)
	if err == nil && copied != staged.Rows {
		err = fmt.Errorf("only %d of its %d rows could be read", copied, staged.Rows)
	}
	return columns, err
}

// structure gives the expression and type that make a column of JSON into lists and structs. It stays JSON if its values have no one shape.
func (m importer) structure(ctx context.Context, staged *files.Staged, name string) (expression, sqlType string) {
	var shape string
	from := readStaged(staged)
	err := m.db.QueryRowContext(ctx, fmt.Sprintf("SELECT json_group_structure(%s)::VARCHAR FROM %s", name, from)).Scan(&shape)
	if err != nil || len(shape) > maxStructureBytes {
		return name, "JSON"
	}
	// Unsigned numbers cannot be subtracted, and Parquet has no HUGEINT.
	for _, integer := range []string{`"BIGINT"`, `"DECIMAL(38,0)"`} {
		exact := strings.NewReplacer(`"NULL":`, `"NULL":`, `"UBIGINT"`, integer, `"HUGEINT"`, integer, `"NULL"`, `"VARCHAR"`).Replace(shape)
		expression = fmt.Sprintf("json_transform(%s, %s)", name, source.SingleQuote(exact))
		// What the structure cannot hold becomes NULL, so there must be as many values afterwards as before.
		values := `len(list_filter(json_type(%s, '$..*'), lambda kind: kind <> 'NULL'))`
		var lossless bool
		err := m.db.QueryRowContext(ctx, fmt.Sprintf("SELECT any_value(typeof(%s)), bool_and(%s = %s) FROM %s",
			expression, fmt.Sprintf(values, name), fmt.Sprintf(values, "to_json("+expression+")"), from)).Scan(&sqlType, &lossless)
		if err == nil && lossless {
			return expression, sqlType
		}
	}
	return name, "JSON"
}

// restoreImport imports a table again if its copy has gone from the cache.
func restoreImport(ctx context.Context, options Options, table *kg.Table) error {
	c := cache(options.CacheDir)
	if table.Location.Format == files.Parquet || c.has(table.Fingerprint) {
		return nil
	}
	unlock, err := c.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if c.has(table.Fingerprint) {
		return nil
	}
	db, err := startConfined(ctx, options, table.Location.Files, options.CacheDir)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	_, err = importer{db, c, options.Settings}.importTable(ctx, table, func(column string) bool { return table.Column(column) != nil }, false)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return fmt.Errorf("%w: cannot read %s again: %w", source.ErrUnavailable, table.Location.Files[0], err)
	}
	return nil
}
