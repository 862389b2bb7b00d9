package duckdb

import (
	"context"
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
	hiding  source.Hiding
	// instance starts only if some file is new or changed.
	instance func() (*attachments, error)
	// known is the stored index, and learnt the one that replaces it.
	known, learnt index
	files         map[string]*listed
	locked        []string
	namer         *namer
	// For each listed table: the catalog's table if it stands alone, its names in other groupings, and the digest of its contents.
	added   map[*kg.Table]*kg.Table
	aliases map[*kg.Table][]string
	digests map[*kg.Table]string
	// hiddenKeys are each stack's hidden partition keys.
	hiddenKeys map[*kg.Table][]string
	catalog    *source.Catalog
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
		options: s.options, request: request, cache: cache(s.options.CacheDir), hiding: source.NewHiding(request.Selection.Hidden...),
		learnt: index{Listings: map[string]*files.Listing{}, Loads: map[string]*load{}, Hidden: fingerprint(request.Selection.Hidden)},
		files:  map[string]*listed{}, added: map[*kg.Table]*kg.Table{}, aliases: map[*kg.Table][]string{}, digests: map[*kg.Table]string{},
		hiddenKeys: map[*kg.Table][]string{}, catalog: &source.Catalog{Notes: s.options.Settings.Unused(found), Digests: map[string]string{}},
	}
	unlock, err := c.cache.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	if !request.Full {
		c.known = c.cache.readIndex()
	}
	var started *attachments
	c.instance = sync.OnceValues(func() (*attachments, error) {
		db, err := startScrubbing(ctx, s.options, allPaths(found), s.options.CacheDir)
		if err == nil {
			started = &attachments{db: db}
		}
		return started, err
	})
	defer func() {
		if started != nil {
			_ = started.close()
		}
	}()
	if err := c.addAll(ctx, found); err != nil {
		return nil, err
	}
	c.veilPartitions()
	return c.catalog, c.cache.keepOnly(c.learnt, c.locked, c.learnt.Hidden != c.known.Hidden)
}

// allPaths are those that DuckDB may open to read the files.
func allPaths(found []files.File) []string {
	var paths []string
	for _, file := range found {
		if paths = append(paths, file.Path); file.IsDatabase() {
			paths = append(paths, databaseFiles(file.Path)...)
		}
	}
	return paths
}

func (c *cataloguer) addAll(ctx context.Context, found []files.File) error {
	listings, err := c.listAll(ctx, found)
	if err != nil {
		return err
	}
	var tables []*kg.Table
	// Whether a view may be shown depends on what is found hidden in the tables, so views wait for them.
	waiting := map[*kg.Table]bool{}
	for _, l := range listings {
		tables = append(tables, l.Tables...)
		for _, table := range l.Tables {
			c.added[table], c.digests[table], waiting[table] = table.Clone(), l.Digests[table.Name], len(c.hiding) > 0 && l.isDerived(table)
		}
	}
	groups := files.Groups(tables, c.options.Settings)
	c.namer = newNamer(c.request.Previous, groups)
	c.nameGroups(groups)
	if err := c.addGroups(ctx, groups, func(table *kg.Table) bool { return !waiting[table] }); err != nil {
		return err
	}
	withheld := map[*kg.Table]bool{}
	for _, l := range listings {
		c.withholdViews(l, withheld)
		c.addKeys(l)
	}
	return c.addGroups(ctx, groups, func(table *kg.Table) bool { return waiting[table] && !withheld[table] })
}

func (c *cataloguer) addGroups(ctx context.Context, groups []*files.Group, wanted func(first *kg.Table) bool) error {
	for _, group := range groups {
		if !wanted(group.Members[0]) {
			continue
		}
		if err := c.addGroup(ctx, group); err != nil {
			return err
		}
	}
	return nil
}

// nameGroups names each stack, and the members of the other groups. The first file of a series comes last, and so takes no other's name.
func (c *cataloguer) nameGroups(groups []*files.Group) {
	var first []*files.Group
	for _, group := range groups {
		for _, member := range group.Members {
			c.aliases[member] = append(c.aliases[member], group.SeriesNames()...)
			if group.Name != "" {
				c.aliases[member] = append(c.aliases[member], member.Name)
			}
		}
		switch {
		case group.Stacked != nil:
			c.namer.nameStack(group)
		case group.FirstOfSeries() && !c.isAskedForByName(group.Members[0]):
			first = append(first, group)
		default:
			for _, member := range group.Members {
				c.namer.nameMember(c.added[member], group)
			}
		}
	}
	for _, group := range first {
		c.namer.nameFirst(c.added[group.Members[0]], group)
	}
}

// isAskedForByName reports whether the user has named a table's file as a source, or the table in a setting.
func (c *cataloguer) isAskedForByName(table *kg.Table) bool {
	selection := c.request.Selection
	return slices.Contains(c.options.Paths, table.Location.Files[0]) ||
		source.Matches(table.Name, slices.Concat(c.request.Named, selection.Include, selection.Exclude)...)
}

// addKeys adds a database's foreign keys, under the names that its tables were given.
func (c *cataloguer) addKeys(l *listed) {
	names := map[string]string{}
	for _, table := range l.Tables {
		names[strings.ToLower(table.Name)] = c.added[table].Name
	}
	for _, key := range l.ForeignKeys {
		key.Table, key.RefTable = names[strings.ToLower(key.Table)], names[strings.ToLower(key.RefTable)]
		if key.Table != "" && key.RefTable != "" {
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
