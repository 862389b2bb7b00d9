// Package duckdb reads local files through an embedded DuckDB that can only read them.
package duckdb

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// Options say which files to read and with what resources.
type Options struct {
	// Paths are absolute files, folders and globs.
	Paths []string
	// CacheDir is private to this set of paths, and kept between runs.
	CacheDir string
	// Store holds the graphs, which are not data even if they lie among it.
	Store string
	// Settings say how to read files whose contents leave it open.
	Settings files.Settings
	// MemoryLimit and SpillLimit are sizes such as "2GB".
	MemoryLimit string
	SpillLimit  string
	// Zone is where days begin. Nil means UTC.
	Zone *time.Location
}

// Source is a set of local files.
type Source struct{ options Options }

// New makes a source. It touches no file.
func New(options Options) *Source { return &Source{options} }

// Dialect is DuckDB's for every local format.
func (s *Source) Dialect() *source.Dialect { return Dialect }

// Stamp covers the name, size and time of every file, the way of reading them, and whether a database that was locked still is.
func (s *Source) Stamp(ctx context.Context) (string, error) {
	found, err := s.scan()
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, cacheVersion, files.ReaderVersion)
	for _, file := range found {
		_, _ = sum.Write([]byte(file.Path + "\x00" + file.Stamp + file.Problem + "\x00"))
	}
	for _, path := range cache(s.options.CacheDir).lockedDatabases() {
		if isLocked(ctx, s.options, path) {
			_, _ = sum.Write([]byte(path))
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}

func (s *Source) scan() ([]files.File, error) {
	found, err := files.Scan(s.options.Paths, s.options.Store)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", source.ErrUnavailable, err)
	}
	return found, nil
}

// Open gives a reader of the tables.
func (s *Source) Open(tables []*kg.Table) source.Reader { return newReader(s.options, tables) }
