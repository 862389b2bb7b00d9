package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Shelf is a kind of document. Documents are JSON files outside Badger, so they outlive a damaged graph.
type Shelf string

// The shelves.
const (
	Conversations Shelf = "conversations"
	Memory        Shelf = "memory"
)

// Path is the file that holds a document.
func (s *Store) Path(shelf Shelf, name string) string {
	return filepath.Join(s.dir, string(shelf), url.QueryEscape(name)+".json")
}

// Read fills into from a document, and leaves it alone if there is none.
func (s *Store) Read(shelf Shelf, name string, into any) error {
	data, err := os.ReadFile(s.Path(shelf, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return s.cannotRead(err)
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("cannot read %s (delete it to start afresh): %w", s.Path(shelf, name), err)
	}
	return nil
}

// Write replaces a document.
func (s *Store) Write(shelf Shelf, name string, document any) error {
	data, err := json.Marshal(document)
	if err != nil {
		return err
	}
	if err := replaceFile(s.Path(shelf, name), data, 0o600); err != nil {
		return s.cannotWrite(err)
	}
	return nil
}

// Delete removes a document.
func (s *Store) Delete(shelf Shelf, name string) error { return os.Remove(s.Path(shelf, name)) }

// List names the documents on a shelf.
func (s *Store) List(shelf Shelf) []string {
	entries, _ := os.ReadDir(filepath.Join(s.dir, string(shelf)))
	var names []string
	for _, entry := range entries {
		escaped, isDocument := strings.CutSuffix(entry.Name(), ".json")
		if name, err := url.QueryUnescape(escaped); isDocument && err == nil {
			names = append(names, name)
		}
	}
	return names
}

const unfinishedPrefix = ".writing-"

// replaceFile writes a file so that a reader, or a crash, sees either the old or the new content.
func replaceFile(path string, data []byte, mode fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), unfinishedPrefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = file.Write(data)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	// The rename must reach the disk before the caller deletes what the old content referred to. Not every system can sync a folder.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = dir.Sync(), dir.Close()
	}
	return nil
}
