package duckdb

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"

	"joinery/engine/source/files"
	"joinery/kg"
)

// namer gives tables distinct names. One that the stored graph has keeps its name, and on a clash the newcomer is prefixed.
type namer struct {
	previous map[string]*kg.Table
	// holders are the files of the tables that have a name, or have it reserved, by that name in lower case.
	holders map[string]string
	// given maps each stored table whose name was passed on to the table that got it.
	given map[*kg.Table]*kg.Table
}

// placeOf identifies a table by one of its files. A stack stays the same table while files and partitions come and go.
func placeOf(location kg.Location, file string) string {
	if location.Root != "" {
		file = files.WithoutPartitionValues(file)
	}
	return fmt.Sprint(file, "\x00", location.Object, location.Root != "")
}

func newNamer(previous []*kg.Table, groups []*files.Group) *namer {
	n := &namer{previous: map[string]*kg.Table{}, holders: map[string]string{}, given: map[*kg.Table]*kg.Table{}}
	for _, table := range previous {
		for _, file := range table.Location.Files {
			n.previous[placeOf(table.Location, file)] = table
		}
	}
	for _, group := range groups {
		n.reserve(n.formerStack(group))
		for _, member := range group.Members {
			n.reserve(n.formerMember(member, group))
		}
	}
	return n
}

func (n *namer) isTaken(name string) bool { return n.holders[strings.ToLower(name)] != "" }

func (n *namer) reserve(old *kg.Table) {
	if old != nil {
		n.holders[strings.ToLower(old.Name)] = old.Location.Files[0]
	}
}

func (n *namer) find(location kg.Location) *kg.Table {
	for _, file := range location.Files {
		if old := n.previous[placeOf(location, file)]; old != nil && n.given[old] == nil {
			return old
		}
	}
	return nil
}

// formerStack is the stored table that a stack continues: a stack of some of its files, or a first file that had a name fit for them all.
func (n *namer) formerStack(group *files.Group) *kg.Table {
	if group.Stacked == nil {
		return nil
	}
	if old := n.find(group.Stacked.Location); old != nil {
		return old
	}
	var formers []*kg.Table
	for _, member := range group.Members {
		if old := n.find(member.Location); old != nil {
			formers = append(formers, old)
		}
	}
	if len(formers) == 1 && !files.IsDated(formers[0].Name, formers[0].Location.Files[0]) && !group.Certain {
		return formers[0]
	}
	return nil
}

// formerMember is the stored table that a member continues. The last file of a series keeps the series' name, but one of several cannot.
func (n *namer) formerMember(member *kg.Table, group *files.Group) *kg.Table {
	old := n.find(member.Location)
	if len(group.Members) == 1 && old == nil && group.Stacked == nil {
		return n.find(kg.Location{Files: member.Location.Files, Object: member.Location.Object, Root: "any"})
	}
	if old != nil && len(group.Members) > 1 && old.Name == group.Name && member.Name != group.Name {
		return nil
	}
	return old
}

func (n *namer) nameStack(group *files.Group) {
	old := n.formerStack(group)
	// A member that now lies in the stack has no more use for the stack's name.
	for _, member := range group.Members {
		if former := n.find(member.Location); former != nil && former != old && strings.EqualFold(former.Name, group.Name) {
			delete(n.holders, strings.ToLower(former.Name))
		}
	}
	n.name(group.Stacked, old)
}

func (n *namer) nameMember(table *kg.Table, group *files.Group) {
	n.name(table, n.formerMember(table, group))
}

// nameFirst gives the first file of a series the series' name, if it is new and that name is free.
func (n *namer) nameFirst(table *kg.Table, group *files.Group) {
	old := n.formerMember(table, group)
	if !n.isTaken(group.Name) {
		table.Name = group.Name
	}
	n.name(table, old)
}

// release frees the name of a stack that was not made after all.
func (n *namer) release(stack *kg.Table) {
	delete(n.holders, strings.ToLower(stack.Name))
	maps.DeleteFunc(n.given, func(_, heir *kg.Table) bool { return heir == stack })
}

// name gives a table the name of the stored one that it continues, or else a name that is free.
func (n *namer) name(table, old *kg.Table) {
	if old != nil {
		table.Name, table.Schema, n.given[old] = old.Name, old.Schema, table
	} else if holder, taken := n.holders[strings.ToLower(table.Name)]; taken {
		prefixed := qualified(table.Schema, prefixFor(table, holder)+"_"+table.BareName())
		table.Name = prefixed
		for i := 2; n.isTaken(table.Name); i++ {
			table.Name = fmt.Sprintf("%s_%d", prefixed, i)
		}
	}
	n.holders[strings.ToLower(table.Name)] = table.Location.Files[0]
}

// prefixFor is what best tells a table from the one that has its name: its database, its folder, or its format.
func prefixFor(table *kg.Table, holder string) string {
	file := table.Location.Files[0]
	switch {
	case table.Location.Object != nil && files.Stem(file) != files.Stem(holder) && files.Stem(file) != table.Name:
		return files.Stem(file)
	case files.IsPartitioned(table.Location): // the folder of one partition is a value, and may be a hidden one
		return filepath.Base(filepath.Dir(table.Location.Root))
	case filepath.Dir(file) != filepath.Dir(holder):
		return filepath.Base(filepath.Dir(file))
	case table.Location.Root != "":
		return "stacked"
	}
	return table.Location.Format
}

func qualified(schema, name string) string {
	if schema == "" || schema == "main" {
		return name
	}
	return schema + "." + name
}
