// Package store keeps graphs in Badger, and small documents beside them.
//
// Badger is never held open. A save writes a new generation in a folder of its
// own and then renames one small file, so any number of processes can share a
// store, a killed one leaves the previous graph, and what a save leaves out is
// gone from the disk.
package store

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Format is the version of what this package writes.
const Format = 1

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

// head names the generation in use.
type head struct {
	Format     int    `json:"format"`
	Generation string `json:"generation"`
	// Tables are the checksums of the generation's table files.
	Tables map[string]uint32 `json:"tables"`
}

// Generation names the stored graph, or is empty if there is none. It is cheap enough to ask at every request.
func (s *Store) Generation() (string, error) {
	current, err := s.readHead()
	return current.Generation, err
}

func (s *Store) readHead() (head, error) {
	data, err := os.ReadFile(filepath.Join(s.dir, headFile))
	if errors.Is(err, fs.ErrNotExist) {
		return head{}, nil
	}
	if err != nil {
		return head{}, s.cannotRead(err)
	}
	// The format is filled in even when a later release has changed the type of another field.
	var current head
	switch err := json.Unmarshal(data, &current); {
	case current.Format > Format:
		return head{}, fmt.Errorf("%w (format %d, and this one reads up to %d): upgrade, or choose another --store", ErrNewer, current.Format, Format)
	case err != nil || !strings.HasPrefix(current.Generation, generationPrefix):
		return head{}, s.damaged(errors.New(headFile + " is unreadable"))
	}
	return current, nil
}

func (s *Store) damaged(cause error) error {
	return fmt.Errorf("%w in %s (%w); `joinery refresh --full` rebuilds it, and keeps conversations and joinery.yaml", ErrDamaged, s.dir, cause)
}
