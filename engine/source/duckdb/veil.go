package duckdb

import (
	"errors"
	"fmt"
	"slices"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// veilPartitions takes the values of hidden partition keys out of every path that is stored or shown.
func (c *cataloguer) veilPartitions() {
	var all []string
	for table, keys := range c.hiddenKeys {
		table.Location.Files = slices.Clone(table.Location.Files)
		for i, path := range table.Location.Files {
			table.Location.Files[i] = c.files[path].Veiled(keys)
		}
		all = append(all, keys...)
	}
	if len(all) == 0 {
		return
	}
	for path, file := range c.files {
		if files.Veil(path, all) != path {
			delete(c.learnt.Listings, file.key)
		}
	}
	veilNotes(c.catalog.Notes, all)
	veilNotes(c.catalog.Unreadable, all)
	for _, loaded := range c.learnt.Loads {
		veilNotes(loaded.Notes, all)
	}
}

func veilNotes(notes []kg.Note, keys []string) {
	for i, note := range notes {
		notes[i].Subject, notes[i].Message = files.Veil(note.Subject, keys), files.Veil(note.Message, keys)
	}
}

func veiledKeys(location kg.Location) []string {
	if location.Root == "" {
		return nil
	}
	return files.VeiledKeys(location.Files[0])
}

// unveil gives a location with the true paths of its files.
func unveil(options Options, location kg.Location) (kg.Location, error) {
	if len(veiledKeys(location)) == 0 {
		return location, nil
	}
	found, err := New(options).scan()
	if err != nil {
		return location, err
	}
	paths, err := files.Unveil(location.Files, found)
	if err != nil {
		return location, fmt.Errorf("%w: %w", source.ErrUnavailable, err)
	}
	location.Files = paths
	return location, nil
}

// veilError takes the values of the tables' hidden partition keys out of an error, since DuckDB's name the file.
func veilError(err error, tables []readable) error {
	var keys []string
	for _, table := range tables {
		keys = append(keys, veiledKeys(table.Location)...)
	}
	if err == nil || files.Veil(err.Error(), keys) == err.Error() {
		return err
	}
	message := files.Veil(err.Error(), keys)
	if errors.As(err, new(*source.QueryError)) {
		return &source.QueryError{Message: message}
	}
	return &veiledError{message, err}
}

type veiledError struct {
	message string
	cause   error
}

func (e *veiledError) Error() string        { return e.message }
func (e *veiledError) Is(target error) bool { return errors.Is(e.cause, target) }
