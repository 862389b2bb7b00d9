package duckdb

import (
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"joinery/engine/source/files"
	"joinery/kg"
)

// listed is a file with its tables.
type listed struct {
	files.File
	*files.Listing
	// key is that of the listing in the index.
	key string
	err error
}

// listAll finds the tables of every file, opening only those that the index does not know as they are.
func (c *cataloguer) listAll(ctx context.Context, found []files.File) ([]*listed, error) {
	all := make([]*listed, len(found))
	var work errgroup.Group
	work.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range found {
		l := &listed{File: file, key: fingerprint(file, c.options.Settings.Matching(file.Path))}
		all[i], c.files[file.Path], l.Listing = l, l, c.known.Listings[l.key]
		if l.Listing == nil {
			work.Go(func() error {
				l.Listing, l.err = c.list(ctx, file)
				return ctx.Err()
			})
		}
	}
	if work.Wait() != nil {
		return nil, context.Cause(ctx)
	}
	var readable []*listed
	for _, l := range all {
		inGraph := func(table *kg.Table) bool { return slices.Contains(table.Location.Files, l.Path) }
		switch {
		case l.err == nil:
			readable, c.learnt.Listings[l.key] = append(readable, l), l.Listing
			c.catalog.Unreadable = append(c.catalog.Unreadable, l.Unreadable...)
			continue
		case errors.Is(l.err, errLocked) && slices.ContainsFunc(c.request.Previous, inGraph):
			return nil, l.err // its tables are busy, not gone
		case errors.Is(l.err, errLocked):
			c.locked = append(c.locked, l.Path)
		}
		c.leaveOut(ctx, l.Path, l.err)
	}
	return readable, nil
}

func (c *cataloguer) list(ctx context.Context, file files.File) (*files.Listing, error) {
	if file.Problem != "" {
		return nil, errors.New(file.Problem)
	}
	format, err := files.Identify(file)
	switch {
	case err != nil:
		return nil, err
	case format == files.DuckDB:
		return listDatabase(ctx, c.options, file)
	case format != files.Parquet:
		return files.List(ctx, format, file.Path, c.options.Settings)
	}
	location := kg.Location{Format: format, Files: []string{file.Path}}
	table := &kg.Table{Name: files.Stem(file.Path), Location: location, Fingerprint: fingerprint(file)}
	db, err := c.session()
	if err != nil {
		return nil, err
	}
	columns, err := describe(ctx, db, readParquet(location))
	if err != nil {
		return nil, err
	}
	setColumns(table, columns)
	sum, err := checksum(file.Path)
	return &files.Listing{Tables: []*kg.Table{table}, Digests: map[string]string{table.Name: sum}}, err
}
