package duckdb

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// cataloguer makes one catalog.
type cataloguer struct {
	options Options
	request source.CatalogRequest
	cache   cache
	// instance starts only if some file is new or changed.
	instance func() (*sql.DB, error)
	// known is the stored index, and learnt the one that replaces it.
	known, learnt index
	stamps        map[string]string
	locked        []string
	namer         *namer
	// added gives the catalog's table for each listed one that stands alone in it.
	added   map[*kg.Table]*kg.Table
	catalog *source.Catalog
}

// Catalog finds the tables, and imports those that are new or changed. A file that cannot be read is reported and left out.
func (s *Source) Catalog(ctx context.Context, request source.CatalogRequest) (*source.Catalog, error) {
	found, err := s.scan()
	if err != nil {
		return nil, err
	}
	if selection := request.Selection; len(found) > source.MaxTables && len(selection.Include)+len(selection.Exclude) == 0 {
		if err := source.CheckTableCount(files.FewestTables(found, s.options.Settings)); err != nil {
			return nil, err
		}
	}
	c := &cataloguer{
		options: s.options, request: request, cache: cache(s.options.CacheDir), stamps: map[string]string{},
		learnt: index{map[string]*files.Listing{}, map[string]*load{}}, added: map[*kg.Table]*kg.Table{},
		catalog: &source.Catalog{Notes: s.options.Settings.Unused(found)},
	}
	unlock, err := c.cache.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if !request.Full {
		c.known = c.cache.readIndex()
	}
	var paths []string
	for _, file := range found {
		paths, c.stamps[file.Path] = append(paths, file.Path), file.Stamp
	}
	var db *sql.DB
	c.instance = sync.OnceValues(func() (_ *sql.DB, err error) {
		db, err = startConfined(ctx, s.options, paths, s.options.CacheDir)
		return db, err
	})
	defer func() {
		if db != nil {
			_ = db.Close()
		}
	}()
	if err := c.addAll(ctx, found); err != nil {
		return nil, err
	}
	return c.catalog, c.cache.keepOnly(c.learnt, c.locked)
}

func (c *cataloguer) addAll(ctx context.Context, found []files.File) error {
	listings, err := c.listAll(ctx, found)
	if err != nil {
		return err
	}
	var tables []*kg.Table
	for _, l := range listings {
		tables = append(tables, l.Tables...)
	}
	groups := files.Groups(tables, c.options.Settings)
	c.namer = newNamer(c.request.Previous, groups)
	for _, group := range groups {
		if group.Stacked != nil {
			c.namer.name(group.Stacked)
		}
		for _, member := range group.Members {
			if c.added[member] = member.Clone(); group.Stacked == nil {
				c.namer.name(c.added[member])
			}
		}
	}
	withheld := map[*kg.Table]bool{}
	for _, l := range listings {
		c.withholdViews(l, withheld)
	}
	for _, group := range groups {
		if withheld[group.Members[0]] {
			continue
		}
		if err := c.addGroup(ctx, group); err != nil {
			return err
		}
	}
	for _, l := range listings {
		c.addKeys(l)
	}
	return nil
}

// addGroup adds a stack, or else its members. A column hidden under the name of either is hidden in both, so that regrouping reveals nothing.
func (c *cataloguer) addGroup(ctx context.Context, group *files.Group) error {
	var aliases []string
	if stacked := group.Stacked; stacked != nil {
		for _, member := range group.Members {
			aliases = append(aliases, member.Name)
		}
		apart, err := c.add(ctx, stacked, group, aliases)
		if apart == "" || err != nil {
			return err
		}
		group.Note = group.Apart(apart)
		for _, member := range group.Members {
			c.namer.name(c.added[member])
		}
	}
	aliases = []string{group.Name}
	for _, member := range group.Members {
		if _, err := c.add(ctx, c.added[member], nil, aliases); err != nil {
			return err
		}
	}
	if first := c.added[group.Members[0]]; group.Note != "" && c.request.Selection.Includes(first.Name) {
		c.catalog.Notes = append(c.catalog.Notes, kg.Note{Subject: first.Name, Message: group.Note})
	}
	return nil
}

// add puts a table in the catalog, unless it is a stack whose files must stay apart. Its error ends the whole catalog.
func (c *cataloguer) add(ctx context.Context, table *kg.Table, stack *files.Group, aliases []string) (apart string, err error) {
	selection := c.request.Selection
	if !selection.Includes(table.Name) {
		// The selection may mean one file of a series.
		if stack != nil && slices.ContainsFunc(aliases, func(name string) bool { return source.Matches(name, selection.Include...) }) {
			return "joinery.yaml includes only some of them", nil
		}
		return "", nil
	}
	if stack != nil && !stack.Certain && slices.ContainsFunc(aliases, func(name string) bool { return source.Matches(name, selection.Exclude...) }) {
		return "joinery.yaml excludes some of them", nil
	}
	hiddenAs := func(column string) []kg.ColumnRef {
		var refs []kg.ColumnRef
		for _, name := range append([]string{table.Name}, aliases...) {
			if ref := (kg.ColumnRef{Table: name, Column: column}); name != "" && selection.Hides(ref) {
				refs = append(refs, ref)
			}
		}
		return refs
	}
	loaded := &load{}
	if stack != nil || table.Location.Format != files.Parquet && table.Location.Format != files.DuckDB {
		loaded, err = c.load(ctx, table, stack, func(column string) bool { return len(hiddenAs(column)) == 0 })
	}
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case errors.Is(err, errCache):
		return "", err
	case err != nil && stack != nil && !stack.Certain:
		return "they cannot be read together: " + cause(ctx, err), nil
	case err != nil && table.Location.Object != nil:
		c.leaveOut(ctx, table.Location.Files[0], fmt.Errorf("%s: %s", table.Location.Object[0], cause(ctx, err)))
		return "", nil
	case err != nil:
		c.leaveOut(ctx, cmp.Or(table.Location.Root, table.Location.Files[0]), err)
		return "", nil
	case loaded.Apart != "":
		return loaded.Apart, nil
	}
	table.Columns = slices.DeleteFunc(table.Columns, func(column *kg.Column) bool {
		refs := hiddenAs(column.Name)
		if len(refs) == 0 || refs[0].Table == table.Name {
			return false // the catalog removes it
		}
		c.catalog.Hidden = append(append(c.catalog.Hidden, kg.ColumnRef{Table: table.Name, Column: column.Name}), refs...)
		return true
	})
	c.catalog.Add(table, selection)
	for _, note := range slices.Concat(c.stackNotes(stack), loaded.Notes) {
		note.Subject = table.Name
		c.catalog.Notes = append(c.catalog.Notes, note)
	}
	return "", nil
}

// addKeys adds a database's foreign keys, under the names that its tables were given.
func (c *cataloguer) addKeys(l *listed) {
	names := map[string]string{}
	for _, table := range l.Tables {
		names[strings.ToLower(table.Name)] = c.added[table].Name
	}
	for _, key := range l.ForeignKeys {
		if key.Table, key.RefTable = names[strings.ToLower(key.Table)], names[strings.ToLower(key.RefTable)]; key.Table != "" && key.RefTable != "" {
			c.catalog.ForeignKeys = append(c.catalog.ForeignKeys, key)
		}
	}
}

func (c *cataloguer) leaveOut(ctx context.Context, subject string, err error) {
	c.catalog.Unreadable = append(c.catalog.Unreadable, kg.Note{Subject: subject, Message: cause(ctx, err)})
}

// cause is the first line of an error. DuckDB's later lines quote the row, which may have a hidden column.
func cause(ctx context.Context, err error) string {
	message, _, _ := strings.Cut(classify(ctx, err).Error(), "\n")
	return strings.TrimPrefix(message, source.ErrUnavailable.Error()+": ")
}
