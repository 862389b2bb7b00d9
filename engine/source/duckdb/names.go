package duckdb

import (
	"fmt"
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
	given   map[*kg.Table]bool
}

// placeOf identifies a table by one of its files. A stack stays the same table while files come and go.
func placeOf(location kg.Location, file string) string {
	return fmt.Sprint(file, "\x00", location.Object, location.Root != "")
}

func newNamer(previous []*kg.Table, groups []*files.Group) *namer {
	n := &namer{previous: map[string]*kg.Table{}, holders: map[string]string{}, given: map[*kg.Table]bool{}}
	for _, table := range previous {
		for _, file := range table.Location.Files {
			n.previous[placeOf(table.Location, file)] = table
		}
	}
	for _, group := range groups {
		for _, table := range append([]*kg.Table{group.Stacked}, group.Members...) {
			if old := n.find(table); old != nil {
				n.holders[strings.ToLower(old.Name)] = old.Location.Files[0]
			}
		}
	}
	return n
}

func (n *namer) find(table *kg.Table) *kg.Table {
	if table == nil {
		return nil
	}
	for _, file := range table.Location.Files {
		if old := n.previous[placeOf(table.Location, file)]; old != nil && !n.given[old] {
			return old
		}
	}
	return nil
}

func (n *namer) name(table *kg.Table) {
	if old := n.find(table); old != nil {
		table.Name, table.Schema, n.given[old] = old.Name, old.Schema, true
		return
	}
	file := table.Location.Files[0]
	if holder, taken := n.holders[strings.ToLower(table.Name)]; taken {
		prefixed := qualified(table.Schema, prefixFor(table, holder)+"_"+table.BareName())
		table.Name = prefixed
		for i := 2; n.holders[strings.ToLower(table.Name)] != ""; i++ {
			table.Name = fmt.Sprintf("%s_%d", prefixed, i)
		}
	}
	n.holders[strings.ToLower(table.Name)] = file
}

// prefixFor is what best tells a table from the one that has its name: its database, its folder, or its format.
func prefixFor(table *kg.Table, holder string) string {
	file := table.Location.Files[0]
	switch {
	case table.Location.Object != nil && files.Stem(file) != files.Stem(holder) && files.Stem(file) != table.Name:
		return files.Stem(file)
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
