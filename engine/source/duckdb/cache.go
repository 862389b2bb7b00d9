package duckdb

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

const (
	// cacheVersion changes whenever this package would import the same files differently.
	cacheVersion = 2
	importSuffix = ".import"
	indexFile    = "index"
	lockedFile   = "locked"
	lockFile     = "lock"
)

// cache is a folder of imported tables, each a Parquet file named after its fingerprint, and an index of what was learnt in reading them.
type cache string

// index spares reading a file that has not changed. It holds no value of a hidden column.
type index struct {
	Listings map[string]*files.Listing
	Loads    map[string]*load
}

// load is what came of reading a table's rows.
type load struct {
	Columns []source.Column
	// Omitted are the columns that were hidden, and so are not in the import.
	Omitted []string
	Notes   []kg.Note
	// Apart says why the files are not one table after all.
	Apart string
}

func fingerprint(parts ...any) string {
	encoded, _ := json.Marshal(append(parts, cacheVersion, files.ReaderVersion)) // they are strings and settings
	return fmt.Sprintf("%.12x", sha256.Sum256(encoded))
}

func (c cache) path(fingerprint string) string { return c.file(fingerprint + importSuffix) }
func (c cache) file(name string) string        { return filepath.Join(string(c), name) }

func (c cache) has(fingerprint string) bool {
	_, err := os.Stat(c.path(fingerprint))
	return err == nil
}

// lock admits one writer at a time, of any process.
func (c cache) lock(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(c.file(lockFile))
	if err = os.MkdirAll(string(c), 0o700); err == nil {
		_, err = lock.TryLockContext(ctx, 10*time.Millisecond)
	}
	if ctx.Err() != nil {
		_ = lock.Unlock()
		return nil, context.Cause(ctx)
	} else if err != nil {
		return nil, c.cannotWrite(err)
	}
	return func() { _ = lock.Unlock() }, nil
}

func (c cache) cannotWrite(err error) error {
	return fmt.Errorf("%w: cannot write to %s (choose another place with --store): %w", errCache, string(c), err)
}

var errCache = fmt.Errorf("%w: no cache", source.ErrUnavailable)

// readIndex gives an empty index in place of a missing or damaged one.
func (c cache) readIndex() index {
	var stored index
	if data, err := os.ReadFile(c.file(indexFile)); err != nil || json.Unmarshal(data, &stored) != nil {
		return index{}
	}
	return stored
}

// keepOnly saves the index, and removes everything else: old imports, and what a killed process left.
func (c cache) keepOnly(current index, locked []string) error {
	data, err := json.Marshal(current)
	if err == nil {
		err = os.WriteFile(c.file(indexFile), data, 0o600)
	}
	kept := []string{indexFile, lockFile}
	if err == nil && len(locked) > 0 {
		kept, err = append(kept, lockedFile), os.WriteFile(c.file(lockedFile), []byte(strings.Join(locked, "\x00")), 0o600)
	}
	if err != nil {
		return c.cannotWrite(err)
	}
	entries, err := os.ReadDir(string(c))
	for _, entry := range entries {
		if name := entry.Name(); !slices.Contains(kept, name) && current.Loads[strings.TrimSuffix(name, importSuffix)] == nil {
			_ = os.RemoveAll(c.file(name)) // Windows refuses while another process reads it, and the next catalog tries again
		}
	}
	return err
}

// lockedDatabases are those that the last catalog left out because another program was writing them.
func (c cache) lockedDatabases() []string {
	paths, err := os.ReadFile(c.file(lockedFile))
	if err != nil {
		return nil
	}
	return strings.Split(string(paths), "\x00")
}
