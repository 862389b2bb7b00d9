package files

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"joinery/kg"
)

// FileColumn holds the name of the file that each row of a stacked series came from.
const FileColumn = "source_file"

// Group is a table, or several that may be one.
type Group struct {
	Members []*kg.Table
	// Name is what the members would be called as one table, if they are named like a series.
	Name string
	// Stacked is the one table, or nil.
	Stacked *kg.Table
	// Certain says that the files' writer or the user made them one table, so that their rows need no comparing.
	Certain bool
	// Note says why files that look like a series are not stacked, or what some of them lack.
	Note   string
	series series
}

// Groups sorts tables into those that stand alone, and those whose names and columns allow stacking.
func Groups(tables []*kg.Table, settings Settings) []*Group {
	var groups []*Group
	bySeries := map[series]*Group{}
	for _, table := range tables {
		s, inSeries := seriesOf(table, settings)
		group := bySeries[s]
		if group == nil || !inSeries {
			group = &Group{Certain: inSeries && s.certain}
			if groups = append(groups, group); inSeries {
				group.series, group.Name, bySeries[s] = s, s.tableName(table), group
			}
		}
		group.Members = append(group.Members, table)
	}
	for _, group := range groups {
		if len(group.Members) > 1 || group.Certain {
			group.stack()
		}
	}
	return groups
}

func (g *Group) stack() {
	s := g.series
	widest := slices.MaxFunc(g.Members, func(a, b *kg.Table) int { return cmp.Compare(len(a.Columns), len(b.Columns)) })
	stacked := &kg.Table{Name: g.Name, Location: kg.Location{Format: s.format, Root: s.root}}
	for _, member := range g.Members {
		path := member.Location.Files[0]
		stacked.Location.Files = append(stacked.Location.Files, path)
		shared := 0
		for _, column := range member.Columns {
			if widest.Column(column.Name) != nil {
				shared++
			}
		}
		switch {
		case !g.Certain && shared*2 <= len(widest.Columns):
			g.Note = ""
			return
		case !g.Certain && shared < len(member.Columns):
			g.Note = g.Apart(fmt.Sprintf("%s and %s have different columns", filepath.Base(path), filepath.Base(widest.Location.Files[0])))
			return
		case !g.Certain && member.Column(FileColumn) != nil:
			g.Note = g.Apart("they already have a column " + FileColumn)
			return
		case shared < len(widest.Columns):
			g.Note = fmt.Sprintf("%s lacks some of the columns, which are missing in its rows", filepath.Base(path))
		}
	}
	if !g.Certain && copyWord.MatchString(strings.NewReplacer("_", " ", "(#)", " copy ").Replace(s.name)) {
		g.Note = g.Apart("their names suggest copies or snapshots")
		return
	}
	if s.root == "" {
		stacked.Location.Root = commonFolder(stacked.Location.Files)
	}
	if s.sheet != "" {
		stacked.Location.Object = []string{s.sheet}
	}
	g.Stacked = stacked
}

// WouldInclude reports whether a file is named like the members.
func (g *Group) WouldInclude(path string, settings Settings) bool {
	s, inSeries := seriesOfFile(path, settings)
	s.sheet = g.series.sheet
	return inSeries && s == g.series
}

// Apart words the reason why the members stay separate tables.
func (g *Group) Apart(reason string) string {
	var paths []string
	for _, member := range g.Members {
		paths = append(paths, member.Location.Files[0])
	}
	return fmt.Sprintf("the %d files %s stay separate tables, because %s; to make them one, %s", len(paths), commonPattern(paths), reason, advice(commonPattern(paths), "stack: true"))
}
