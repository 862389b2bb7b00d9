package duckdb

import (
	"context"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// load finds a table's visible columns and its fingerprint, reading its rows only if the cache does not know them as they are.
func (c *cataloguer) load(ctx context.Context, table *kg.Table, isStack bool, hiding source.Hiding) (*load, error) {
	location, imported := table.Location, isImported(table.Location)
	if !imported && !isStack && len(hiding) == 0 {
		return &load{}, nil
	}
	key := fingerprint(table.Fingerprint, location)
	if imported || isStack {
		stamps := make([]string, len(location.Files))
		for i, path := range location.Files {
			stamps[i] = c.files[path].Stamp
		}
		table.Fingerprint = fingerprint(location, stamps, c.options.Settings.Matching(location.Files...))
		key = table.Fingerprint
	}
	loaded := c.known.Loads[key]
	if loaded == nil || loaded.Hiding != fingerprint(hiding) || imported && loaded.Apart == "" && !c.cache.has(key) {
		var err error
		if loaded, err = c.read(ctx, table, isStack, hiding); err != nil {
			return nil, err
		}
		loaded.Hiding = fingerprint(hiding)
	}
	c.learnt.Loads[key] = loaded
	return loaded, nil
}

func (c *cataloguer) read(ctx context.Context, table *kg.Table, isStack bool, hiding source.Hiding) (*load, error) {
	location := table.Location
	if !isImported(location) && !isStack {
		return c.readInPlace(ctx, table, hiding)
	}
	db, err := c.instance()
	if err != nil {
		return nil, err
	}
	if c.request.Progress != nil {
		c.request.Progress("Reading " + table.Name)
	}
	compare := isStack && c.options.Settings.For(location.Files[0], location.Object).Stack == nil
	if isImported(location) {
		// An import is masked once, so it costs little to mask all that could ever hold a hidden key.
		choose := func(ctx context.Context, rows *importRows) (*concealed, error) {
			return concealer{c.session, rows.from, hiding, rows.spellings, keyedTypes}.conceal(ctx, rows.columns)
		}
		return importer{db.db, c.cache, c.options.Settings, compare, choose}.importTable(ctx, location, table.Fingerprint)
	}
	loaded, from := &load{}, readParquet(location)
	columns, err := describe(ctx, db.db, from)
	if err == nil && compare {
		err = compareFiles(ctx, db.db, from, columns, location, loaded)
	}
	if err == nil && loaded.Apart == "" {
		loaded.Visible, err = concealer{c.session, from, hiding, parquetSpellings(ctx, c.session, location), structsOnly}.conceal(ctx, columns)
	}
	return loaded, err
}

// readInPlace applies the hiding to a table whose listing already has its columns.
func (c *cataloguer) readInPlace(ctx context.Context, table *kg.Table, hiding source.Hiding) (loaded *load, err error) {
	location := table.Location
	columns := make([]source.Column, len(table.Columns))
	for i, column := range table.Columns {
		columns[i] = source.Column{Name: column.Name, Type: column.Type}
	}
	from := concealer{c.session, readParquet(location), hiding, parquetSpellings(ctx, c.session, location), structsOnly}
	if location.Format == files.DuckDB {
		attached, err := c.instance()
		if err != nil {
			return nil, err
		}
		release, err := attached.hold(ctx, location.Files)
		if err != nil {
			return nil, err
		}
		defer release()
		from.from, from.spellings = attachedTable(location), ownName
	}
	loaded = &load{}
	loaded.Visible, err = from.conceal(ctx, columns)
	return loaded, err
}

func (c *cataloguer) session() (session, error) {
	attached, err := c.instance()
	if err != nil {
		return nil, err
	}
	return attached.db, nil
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

// digestOf sums up the contents of a group's one table from those of its listed members. It is empty if any is unknown.
func (c *cataloguer) digestOf(members ...*kg.Table) string {
	digests := make([]string, len(members))
	for i, member := range members {
		if digests[i] = c.digests[member]; digests[i] == "" {
			return ""
		}
	}
	return digest(digests)
}
