package duckdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// addGroup adds a stack, or else what it was made of.
func (c *cataloguer) addGroup(ctx context.Context, group *files.Group) error {
	if group.Stacked == nil {
		return c.addMembers(ctx, group, true)
	}
	reason := c.whySelectedApart(group)
	loaded, err := &load{Apart: reason}, error(nil)
	if reason == "" {
		loaded, err = c.addStack(ctx, group)
	}
	if err != nil || loaded.Apart == "" {
		return err
	}
	c.namer.release(group.Stacked)
	if !slices.ContainsFunc(group.Parts, func(part *files.Group) bool { return part.Stacked != nil }) {
		group.Refuse(loaded.Apart, loaded.Key)
		group.Stacked = nil
		c.nameGroups([]*files.Group{group})
		return c.addMembers(ctx, group, reason == "")
	}
	c.nameGroups(group.Parts)
	for _, part := range group.Parts {
		if err := c.addGroup(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

// whySelectedApart says if the selection means single files of a series, which must then be tables of their own.
func (c *cataloguer) whySelectedApart(group *files.Group) string {
	selection := c.request.Selection
	anyMember := func(patterns []string) bool {
		return slices.ContainsFunc(group.Members, func(member *kg.Table) bool { return source.Matches(member.Name, patterns...) })
	}
	switch included := selection.Includes(group.Stacked.Name); {
	case !included && anyMember(selection.Include):
		return "joinery.yaml includes only some of them"
	case included && !group.Certain && anyMember(selection.Exclude):
		return "joinery.yaml excludes some of them"
	}
	return ""
}

// addStack adds a group's one table, unless the load says that its files must stay apart.
// What is hidden under the name of a member or part is hidden in it, so that regrouping reveals nothing.
func (c *cataloguer) addStack(ctx context.Context, group *files.Group) (*load, error) {
	table, sureOfOrder := group.Stacked, true
	hiding := c.hidingOf(table, group.Names()...)
	for _, key := range files.PartitionKeys(table.Location) {
		if hiding.Hides(key) {
			c.hiddenKeys[table] = append(c.hiddenKeys[table], key)
		}
	}
	if !c.request.Selection.Includes(table.Name) {
		return &load{}, nil
	}
	if location := &table.Location; len(location.Latest) > 0 && files.IsSeries(*location) {
		if slices.ContainsFunc(group.Members, func(member *kg.Table) bool { return member.Column(files.FileColumn) != nil }) {
			return &load{}, c.leaveOutTable(ctx, table, errors.New("latest cannot be used on files that have a column "+files.FileColumn))
		}
		location.Files, sureOfOrder = files.Chronological(location.Root, location.Files, c.options.Settings)
	}
	loaded, err := c.load(ctx, table, true, hiding)
	switch {
	case err != nil && !endsCatalog(ctx, err) && !group.Certain:
		return &load{Apart: "they cannot be read together: " + cause(ctx, err)}, nil
	case err != nil:
		return &load{}, c.leaveOutTable(ctx, table, err)
	case loaded.Apart == "":
		c.add(table, loaded, c.digestOf(group.Members...), slices.Concat(stackNotes(group, sureOfOrder), c.seriesCautions(table, group)))
	}
	return loaded, nil
}

func (c *cataloguer) addMembers(ctx context.Context, group *files.Group, warn bool) error {
	for _, member := range group.Members {
		table := c.added[member]
		if !c.request.Selection.Includes(table.Name) {
			continue
		}
		loaded, err := c.load(ctx, table, false, c.hidingOf(table, c.aliases[member]...))
		if err != nil {
			if err := c.leaveOutTable(ctx, table, err); err != nil {
				return err
			}
			continue
		}
		var notes []kg.Note
		if file := table.Location.Files[0]; len(group.Members) == 1 && group.Name != "" && !files.IsDated(table.Name, file) {
			notes = c.seriesCautions(table, group)
			if group.FirstOfSeries() && files.IsDated(member.Name, file) {
				notes = append(notes, kg.Note{Message: "this is " + filepath.Base(file) + ", named without its date so that later files can join it"})
			}
		}
		c.add(table, loaded, c.digestOf(member), notes)
	}
	c.noteRefusal(group, warn)
	return nil
}

// hidingOf gives the rules for a table's columns, under its own name, the given ones, and those that other graphs have for its files.
func (c *cataloguer) hidingOf(table *kg.Table, aliases ...string) source.Hiding {
	names := append([]string{table.Name}, aliases...)
	for _, path := range table.Location.Files {
		for _, alias := range c.request.Selection.Aliases[path] {
			object := table.Location.Object
			if sameObject := object == nil || alias.Object == nil || slices.Equal(object, alias.Object); sameObject {
				names = append(names, alias.Name)
			}
		}
	}
	return c.hiding.Within(slices.Compact(slices.Sorted(slices.Values(names)))...)
}

// add puts a table in the catalog, less what is hidden.
func (c *cataloguer) add(table *kg.Table, loaded *load, listedDigest string, notes []kg.Note) {
	if loaded.Visible != nil {
		for _, hidden := range loaded.Visible.Hidden {
			if hidden.Field == "" {
				c.catalog.HideColumn(table, hidden.Column, hidden.Entries...)
			} else {
				c.catalog.Hide(table.Name, hidden.Column+"."+hidden.Field, hidden.Entries...)
			}
		}
		setColumns(table, loaded.Visible.Columns)
		if len(loaded.Visible.Masks) > 0 {
			table.Location.Masks = loaded.Visible.Masks
		}
	}
	for _, column := range table.Columns {
		if description := loaded.Descriptions[column.Name]; description != "" {
			column.Meaning = source.Comment(description)
		}
	}
	c.catalog.Add(table, source.Selection{})
	if sum := cmp.Or(loaded.Digest, listedDigest); sum != "" {
		c.catalog.Digests[table.Name] = sum
	}
	for _, note := range slices.Concat(notes, loaded.Notes) {
		note.Subject = table.Name
		c.catalog.Notes = append(c.catalog.Notes, note)
	}
}

// endsCatalog reports whether an error is no fault of the file that was being read.
func endsCatalog(ctx context.Context, err error) bool {
	return ctx.Err() != nil || errors.Is(err, errCache) || errors.Is(err, errLocked)
}

// leaveOutTable reports a table that cannot be read. Its error ends the whole catalog.
func (c *cataloguer) leaveOutTable(ctx context.Context, table *kg.Table, err error) error {
	switch location := table.Location; {
	case endsCatalog(ctx, err):
		return cmp.Or(context.Cause(ctx), err)
	case location.Root != "":
		c.leaveOut(ctx, location.Root, err)
		last := &c.catalog.Unreadable[len(c.catalog.Unreadable)-1]
		*last = last.AlsoAbout([]string{table.Name})
	case location.Object != nil:
		c.leaveOut(ctx, location.Files[0], fmt.Errorf("%s: %s", strings.Join(location.Object, "."), cause(ctx, err)))
	default:
		c.leaveOut(ctx, location.Files[0], err)
	}
	return nil
}
