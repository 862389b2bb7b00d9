// Package store keeps graphs in Badger, and small documents beside them.
//
// Badger is never held open. A save writes what changed into new folders and
// then renames one small file, so any number of processes can share a store,
// a killed one leaves the previous graph, and what a save leaves out is gone
// from the disk.
package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Format is the version of what this package writes.
const Format = 2

var (
	// ErrDamaged marks a graph that cannot be read. Discovering again replaces it.
	ErrDamaged = errors.New("the stored graph is damaged")
	// ErrNewer marks a store written by a later release.
	ErrNewer = errors.New("the store was written by a newer joinery")
)

// Store is the part of a store that belongs to one set of sources.
type Store struct{ dir string }

// DefaultRoot is joinery's folder in the user's data directory.
func DefaultRoot() (string, error) {
	if data := os.Getenv("XDG_DATA_HOME"); data != "" {
		return filepath.Join(data, "joinery"), nil
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		data, err := os.UserConfigDir()
		return filepath.Join(data, "joinery"), err
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "joinery"), err
}

// For gives the store of a set of sources under root. It touches no file.
func For(root string, sources []string) *Store {
	sorted := slices.Compact(slices.Sorted(slices.Values(sources)))
	return &Store{filepath.Join(root, fmt.Sprintf("%.8x", sha256.Sum256([]byte(strings.Join(sorted, "\x00")))))}
}

// Dir is the store's folder.
func (s *Store) Dir() string { return s.dir }

// CacheDir is where a source may keep what it can make again.
func (s *Store) CacheDir() string { return filepath.Join(s.dir, "cache") }

// Lock waits until no other process or goroutine holds the named lock.
func (s *Store) Lock(ctx context.Context, name string) (unlock func(), err error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, s.cannotWrite(err)
	}
	lock := flock.New(filepath.Join(s.dir, name+".lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, s.cannotWrite(err)
	}
	return func() { _ = lock.Unlock() }, nil
}

func (s *Store) cannotWrite(err error) error {
	return fmt.Errorf("cannot write to the store %s (choose another with --store): %w", filepath.Dir(s.dir), err)
}

func (s *Store) cannotRead(err error) error {
	return fmt.Errorf("cannot read the store %s (choose another with --store): %w", filepath.Dir(s.dir), err)
}
