package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// isImported reports whether a table's rows are read from a copy in the cache.
func isImported(location kg.Location) bool {
	return location.Format != files.Parquet && location.Format != files.DuckDB || len(location.Latest) > 0
}

// importer copies tables that DuckDB would misread, or parse at every query, into the cache. Its user holds the cache's lock.
type importer struct {
	db       *sql.DB
	cache    cache
	settings files.Settings
	// compare asks for the files to be searched for rows that they repeat.
	compare bool
	// choose says which of the columns are copied, and how.
	choose func(context.Context, *importRows) (*concealed, error)
}

// importTable writes a table's rows under its fingerprint, unless its files must stay apart.
func (m importer) importTable(ctx context.Context, location kg.Location, fingerprint string) (*load, error) {
	work, err := os.MkdirTemp(string(m.cache), "work-")
	if err != nil {
		return nil, m.cache.cannotWrite(err)
	}
	defer func() { _ = os.RemoveAll(work) }()
	draft, before := filepath.Join(work, "table"), stampsOf(location)
	loaded, err := m.read(ctx, location, draft)
	// A file is read more than once, so one that was replaced meanwhile is read again from a copy that holds still.
	if ctx.Err() == nil && !slices.Equal(before, stampsOf(location)) {
		if location, err = holdStill(location, filepath.Join(work, "still")); err == nil {
			loaded, err = m.read(ctx, location, draft)
		}
	}
	if unwritable, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(unwritable.Path, work) {
		return nil, m.cache.cannotWrite(err)
	}
	if err != nil || loaded.Apart != "" {
		return loaded, err
	}
	return loaded, errors.Join(os.Chmod(draft, 0o600), os.Rename(draft, m.cache.path(fingerprint)))
}

func stampsOf(location kg.Location) []string {
	stamps := make([]string, len(location.Files))
	for i, path := range location.Files {
		stamps[i] = files.Stamp(path)
	}
	return stamps
}

// holdStill copies a table's files into a folder, with their whole paths so that settings still match.
// A database is not whole without its log.
func holdStill(location kg.Location, folder string) (kg.Location, error) {
	if location.Format == files.SQLite {
		return location, nil
	}
	moved := func(path string) string {
		return filepath.Join(folder, strings.TrimPrefix(path, filepath.VolumeName(path)))
	}
	if location.Root != "" {
		location.Root = moved(location.Root)
	}
	location.Files = slices.Clone(location.Files)
	for i, path := range location.Files {
		location.Files[i] = moved(path)
		if err := copyFile(path, moved(path)); err != nil {
			return location, err
		}
	}
	return location, nil
}

func copyFile(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	copied, err := os.Create(to)
	if err != nil {
		return err
	}
	return errors.Join(readInto(copied, from), copied.Close())
}

func readInto(writer io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(writer, file)
	return errors.Join(err, file.Close())
}

// checksum sums up the bytes of some files.
func checksum(paths ...string) (string, error) {
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	for _, path := range paths {
		if err := readInto(sum, path); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%08x", sum.Sum32()), nil
}

// read stages the files that need it, and writes the table as Parquet.
func (m importer) read(ctx context.Context, location kg.Location, draft string) (*load, error) {
	toStage, inPlace := location, location
	toStage.Files = slices.DeleteFunc(slices.Clone(location.Files), files.IsParquet)
	inPlace.Files = slices.DeleteFunc(slices.Clone(location.Files), func(path string) bool { return !files.IsParquet(path) })
	if len(toStage.Files) == 0 {
		return m.write(ctx, location, &files.Staged{}, inPlace, draft)
	}
	staged, err := files.Stage(ctx, toStage, m.settings, draft+".rows")
	if err != nil {
		return nil, err
	}
	loaded, err := m.write(ctx, location, staged, inPlace, draft)
	if err == nil || ctx.Err() != nil || staged.Rewrite == nil {
		return loaded, err
	}
	if staged, err = staged.Rewrite(); err != nil {
		return nil, err
	}
	return m.write(ctx, location, staged, inPlace, draft)
}

func (m importer) write(ctx context.Context, location kg.Location, staged *files.Staged, inPlace kg.Location, draft string) (*load, error) {
	rows, err := m.gather(ctx, staged, inPlace)
	if err != nil {
		return nil, err
	}
	loaded := &load{}
	if m.compare {
		if err := compareFiles(ctx, m.db, rows.from, rows.columns, location, loaded); loaded.Apart != "" || err != nil {
			return loaded, err
		}
	}
	if len(location.Latest) > 0 {
		if rows.from, err = latestRows(rows.from, rows.columns, location); err != nil {
			return nil, err
		}
	}
	if loaded.Visible, err = m.choose(ctx, rows); err != nil {
		return nil, err
	}
	// What is said of a column may quote its values.
	isHidden := func(column string) bool {
		return slices.ContainsFunc(loaded.Visible.Hidden, func(hidden hiddenPath) bool { return hidden.Column == column })
	}
	notes := slices.DeleteFunc(slices.Clone(staged.Notes), func(note kg.Note) bool { return isHidden(note.Column) })
	loaded.Notes = append(loaded.Notes, notes...)
	loaded.Descriptions = maps.Clone(staged.Descriptions)
	maps.DeleteFunc(loaded.Descriptions, func(name, _ string) bool { return isHidden(name) })
	var summing errgroup.Group
	summing.Go(func() (err error) {
		loaded.Digest, err = checksum(rows.paths...)
		return err
	})
	copied, err := m.copyOut(ctx, rows.from, loaded.Visible, draft)
	if isAllStaged := len(inPlace.Files)+len(location.Latest) == 0; err == nil && isAllStaged && copied != staged.Rows {
		err = fmt.Errorf("only %d of its %d rows could be read", copied, staged.Rows)
	}
	return loaded, errors.Join(err, summing.Wait())
}

func (m importer) copyOut(ctx context.Context, from string, chosen *concealed, path string) (copied int64, err error) {
	rows := maskedRows(from, columnNames(chosen.Columns), chosen.Masks)
	statement := fmt.Sprintf("COPY %s TO %s (FORMAT parquet, USE_TMP_FILE false)", rows, source.SingleQuote(path))
	err = m.db.QueryRowContext(ctx, statement).Scan(&copied)
	return copied, err
}

// pinImport keeps a table's import in the cache until release is called, and first makes it again if it has gone.
func pinImport(ctx context.Context, options Options, table *kg.Table) (release func(), err error) {
	c := cache(options.CacheDir)
	if release, ok := c.pin(table.Fingerprint); ok {
		return release, nil
	}
	unlock, err := c.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if !c.has(table.Fingerprint) {
		err = restoreImport(ctx, options, table)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, fmt.Errorf("%w: cannot read %s again: %s", source.ErrUnavailable, table.Name, cause(ctx, err))
	}
	release, _ = c.pin(table.Fingerprint)
	return release, nil
}

func restoreImport(ctx context.Context, options Options, table *kg.Table) error {
	location, err := unveil(options, table.Location)
	if err != nil {
		return err
	}
	db, err := startScrubbing(ctx, options, location.Files, options.CacheDir)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	asBefore := func(ctx context.Context, rows *importRows) (*concealed, error) {
		columns, err := describe(ctx, db, maskedRows(rows.from, table.ColumnNames(), location.Masks))
		for i, column := range columns {
			// A field that was not there before has not been held against what is hidden.
			if old := table.Columns[i]; column.Type != old.Type && !newColumn(column.Name, column.Type).Kind.IsScalar() {
				return nil, fmt.Errorf("its column %s has changed: try again", old.Name)
			}
		}
		return &concealed{Columns: columns, Masks: location.Masks}, err
	}
	m := importer{db: db, cache: cache(options.CacheDir), settings: options.Settings, choose: asBefore}
	_, err = m.importTable(ctx, location, table.Fingerprint)
	return err
}
