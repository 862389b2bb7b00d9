package duckdb

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	_ "github.com/duckdb/duckdb-go/v2" // the engine

	"joinery/engine/source"
)

const (
	defaultMemoryLimit = "1500MB"
	defaultSpillLimit  = "20GB"
)

func (o Options) zone() *time.Location { return cmp.Or(o.Zone, time.UTC) }

// startConfined starts an in-memory DuckDB that can reach only the given files and folders, and locks its settings.
func startConfined(ctx context.Context, options Options, paths []string, folders ...string) (*sql.DB, error) {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false&allow_community_extensions=false")
	if err != nil {
		return nil, fmt.Errorf("starting DuckDB: %w", err)
	}
	db.SetMaxIdleConns(16)
	// DuckDB makes the spill folder when it needs it, and removes it again.
	spill := filepath.Join(os.TempDir(), "joinery-spill-"+rand.Text())
	settings := []string{
		"TimeZone = " + source.SingleQuote(options.zone().String()),
		"lambda_syntax = 'ENABLE_SINGLE_ARROW'",
		"parquet_metadata_cache = false",
		"enable_external_file_cache = false",
		"memory_limit = " + source.SingleQuote(cmp.Or(options.MemoryLimit, defaultMemoryLimit)),
		"temp_directory = " + source.SingleQuote(spill),
		"max_temp_directory_size = " + source.SingleQuote(cmp.Or(options.SpillLimit, defaultSpillLimit)),
		"allowed_paths = " + literalList(withGlobs(paths)),
		"allowed_directories = " + literalList(folders),
		"enable_external_access = false",
		"lock_configuration = true",
	}
	if _, err := db.ExecContext(ctx, "SET GLOBAL "+strings.Join(settings, "; SET GLOBAL ")); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("confining DuckDB: %w", err)
	}
	return db, nil
}

var globEscapes = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

// literalGlobs gives globs that match only the paths themselves, since DuckDB takes every path for a glob.
func literalGlobs(paths ...string) []string {
	globs := make([]string, len(paths))
	for i, path := range paths {
		globs[i] = globEscapes.Replace(path)
	}
	return globs
}

func withGlobs(paths []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(literalGlobs(paths...), paths...))))
}

func literalList(texts []string) string {
	literals := make([]string, len(texts))
	for i, text := range texts {
		literals[i] = source.SingleQuote(text)
	}
	return "[" + strings.Join(literals, ", ") + "]"
}

func quoteList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = source.DoubleQuote(name)
	}
	return strings.Join(quoted, ", ")
}

// session is an instance, or one of its connections.
type session interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}
