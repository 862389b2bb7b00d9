package duckdb

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// load gives a table its columns and fingerprint, reading its rows only if the cache does not know them as they are.
func (c *cataloguer) load(ctx context.Context, table *kg.Table, stack *files.Group, wanted func(column string) bool) (*load, error) {
	location := table.Location
	stamps := make([]string, len(location.Files))
	for i, file := range location.Files {
		stamps[i] = c.stamps[file]
	}
	table.Fingerprint = fingerprint(location, stamps, c.options.Settings.Matching(location.Files...))
	loaded, imported := c.known.Loads[table.Fingerprint], location.Format != files.Parquet
	if imported && loaded != nil && !slices.Equal(loaded.Omitted, omitted(loaded.Columns, wanted)) {
		loaded = nil
	}
	if loaded == nil || imported && loaded.Apart == "" && !c.cache.has(table.Fingerprint) {
		db, err := c.instance()
		if err != nil {
			return nil, err
		}
		if c.request.Progress != nil {
			c.request.Progress("Reading " + table.Name)
		}
		compare := stack != nil && c.options.Settings.For(location.Files[0], location.Object).Stack == nil
		if imported {
			loaded, err = importer{db, c.cache, c.options.Settings}.importTable(ctx, table, wanted, compare)
		} else {
			loaded, err = loadParquetStack(ctx, db, location, compare)
		}
		if err != nil {
			return nil, err
		}
		loaded.Omitted = omitted(loaded.Columns, wanted)
	}
	c.learnt.Loads[table.Fingerprint] = loaded
	setColumns(table, loaded.Columns)
	return loaded, nil
}

func loadParquetStack(ctx context.Context, db *sql.DB, location kg.Location, compare bool) (loaded *load, err error) {
	loaded = &load{}
	if loaded.Columns, err = describe(ctx, db, readParquet(location)); err == nil && compare {
		err = compareFiles(ctx, db, readParquet(location), location, loaded)
	}
	return loaded, err
}

func omitted(columns []source.Column, wanted func(string) bool) []string {
	var names []string
	for _, column := range columns {
		if !wanted(column.Name) {
			names = append(names, column.Name)
		}
	}
	return names
}

// setColumns gives a table its typed columns, keeping what the file declared of them.
func setColumns(table *kg.Table, columns []source.Column) {
	typed := make([]*kg.Column, len(columns))
	for i, column := range columns {
		typed[i] = newColumn(column.Name, column.Type)
		if declared := table.Column(column.Name); declared != nil {
			typed[i].Nullable, typed[i].Meaning = declared.Nullable, declared.Meaning
		}
	}
	table.Columns = typed
}

// stackNotes say what a stack is made of, and warn of a file that belongs with it but could not be read.
func (c *cataloguer) stackNotes(stack *files.Group) []kg.Note {
	if stack == nil {
		return nil
	}
	location := stack.Stacked.Location
	notes := []kg.Note{{Message: fmt.Sprintf("the %d files in %s are one table", len(location.Files), location.Root)}}
	if len(location.Files) == 1 {
		notes = nil
	} else if files.IsSeries(location) {
		notes[0].Message = fmt.Sprintf("the %d files from %s to %s are one table, and %s says which each row came from",
			len(location.Files), filepath.Base(location.Files[0]), filepath.Base(location.Files[len(location.Files)-1]), files.FileColumn)
	}
	if stack.Note != "" {
		notes = append(notes, kg.Note{Message: stack.Note})
	}
	for _, unreadable := range c.catalog.Unreadable {
		if stack.WouldInclude(unreadable.Subject, c.options.Settings) {
			notes = append(notes, kg.Note{Caution: true, Message: fmt.Sprintf("it lacks the rows of %s, which cannot be read: %s", unreadable.Subject, unreadable.Message)})
		}
	}
	return notes
}
