// Package duckdb reads local files through an embedded DuckDB that can only read them.
package duckdb

import (
	"context"
	"crypto/sha256"
	"fmt"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// Dialect is DuckDB's SQL.
var Dialect = &source.Dialect{
	Name:           "DuckDB",
	Quote:          source.DoubleQuote,
	Literal:        source.SingleQuote,
	AsText:         "CAST(%s AS VARCHAR)",
	ApproxDistinct: "approx_count_distinct(%s)",
	Unnest:         "CROSS JOIN UNNEST(%[1]s) AS u(%[2]s)",
}

// Options say which files to read and with what resources.
type Options struct {
	// Paths are absolute files, folders and globs.
	Paths []string
	// CacheDir is private to this set of paths, and kept between runs.
	CacheDir string
	// MemoryLimit and SpillLimit are sizes such as "2GB".
	MemoryLimit string
	SpillLimit  string
}

// Source is a set of local files.
type Source struct{ options Options }

// New makes a source. It touches no file.
func New(options Options) *Source { return &Source{options} }

// Dialect is DuckDB's for every local format.
func (s *Source) Dialect() *source.Dialect { return Dialect }

// Stamp covers the name, size and time of every file.
func (s *Source) Stamp(context.Context) (string, error) {
	found, err := files.Scan(s.options.Paths)
	if err != nil {
		return "", fmt.Errorf("%w: %w", source.ErrUnavailable, err)
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, found))), nil
}

// Open gives a reader of the tables.
func (s *Source) Open(tables []*kg.Table) source.Reader { return newReader(s.options, tables) }
