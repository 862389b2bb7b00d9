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
	// Hidden is the fingerprint of the hidden entries.
	Hidden string
}

// load is what came of reading a table's rows.
type load struct {
	// Visible is nil if the columns are those that were listed.
	Visible *concealed
	// Hiding is the fingerprint of the rules that were applied.
	Hiding string
	Digest string
	Notes  []kg.Note
	// Descriptions say what the files show of a column, such as its unit.
	Descriptions map[string]string
	// Apart says why the files are not one table after all, and Key names the columns whose values recur in them.
	Apart string
	Key   []string
}

// fingerprint stands for what comes of some inputs, and so changes with the way of reading them.
func fingerprint(parts ...any) string {
	return digest(append(parts, cacheVersion, files.ReaderVersion))
}

func digest(value any) string {
	encoded, _ := json.Marshal(value) // it is made of strings and settings
	return fmt.Sprintf("%.12x", sha256.Sum256(encoded))
}

func (c cache) path(fingerprint string) string { return c.file(fingerprint + importSuffix) }
func (c cache) file(name string) string        { return filepath.Join(string(c), name) }

func (c cache) has(fingerprint string) bool {
	_, err := os.Stat(c.path(fingerprint))
	return err == nil
}

// pin keeps an import from being removed, by any process, until release is called. It reports whether the import is there.
func (c cache) pin(fingerprint string) (release func(), ok bool) {
	lock := flock.New(c.path(fingerprint), flock.SetFlag(os.O_RDONLY))
	release = func() { _ = lock.Unlock() }
	// An error means a missing file, or a file system without locks, where the import is read unpinned.
	if pinned, err := lock.TryRLock(); (pinned || err != nil) && c.has(fingerprint) {
		return release, true
	}
	release()
	return release, false
}

// removeUnlessPinned leaves an import that a query is reading for the next catalog.
func (c cache) removeUnlessPinned(name string) {
	lock := flock.New(c.file(name), flock.SetFlag(os.O_RDONLY))
	if free, err := lock.TryLock(); !free && err == nil {
		return
	}
	err := os.Remove(c.file(name))
	if _ = lock.Unlock(); err != nil { // Windows removes no file that is open, even by this process
		_ = os.Remove(c.file(name))
	}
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
// To purge is to spare none that is still being read, since it may hold what is now hidden.
func (c cache) keepOnly(current index, locked []string, purge bool) error {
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
		name := entry.Name()
		switch fingerprint, isImport := strings.CutSuffix(name, importSuffix); {
		case slices.Contains(kept, name) || current.Loads[fingerprint] != nil && current.Loads[fingerprint].Apart == "":
		case isImport && !purge:
			c.removeUnlessPinned(name)
		default:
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
