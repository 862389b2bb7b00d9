package files

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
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
	// Note says what some of the stacked files lack, and Refusal why files that look like a series are not stacked.
	Note, Refusal string
	// Parts are the groups that were joined to make this one, though their files differ in format or in how they are named.
	Parts []*Group
	// Outside are files that look as if they belonged, and are not members.
	Outside []string
	series  series
	// open says that nothing but names and contents decides whether the members join others.
	open bool
}

// Groups sorts tables into those that stand alone, and those whose names and columns allow stacking.
func Groups(tables []*kg.Table, settings Settings) []*Group {
	var groups []*Group
	bySeries := map[series]*Group{}
	for _, table := range tables {
		s, inSeries := seriesOf(table, settings)
		if group := bySeries[s]; group != nil && inSeries {
			group.Members = append(group.Members, table)
			continue
		}
		given := settings.For(table.Location.Files[0], table.Location.Object)
		group := &Group{Members: []*kg.Table{table}, series: s, open: given.Stack == nil && mayStack(table.Location, given)}
		if inSeries {
			group.Name, group.Certain, bySeries[s] = s.tableName(table), s.certain, group
		}
		groups = append(groups, group)
	}
	for _, group := range groups {
		if len(group.Members) > 1 || group.Certain {
			group.stack()
		}
		if group.Stacked != nil {
			group.Stacked.Location.Latest = settings.For(group.Stacked.Location.Files[0], group.Stacked.Location.Object).Latest
		}
	}
	return gatherKin(groups)
}

// SeriesNames are what the group and its parts are called as series.
func (g *Group) SeriesNames() []string {
	var names []string
	for _, part := range append([]*Group{g}, g.Parts...) {
		if part.Name != "" {
			names = append(names, part.Name)
		}
	}
	return names
}

// Names are all that the group's rows would be called if it were put together in another way.
func (g *Group) Names() []string {
	names := g.SeriesNames()
	for _, member := range g.Members {
		names = append(names, member.Name)
	}
	return names
}

func (g *Group) paths() []string {
	paths := make([]string, len(g.Members))
	for i, member := range g.Members {
		paths[i] = member.Location.Files[0]
	}
	return paths
}

func sharedColumns(a, b *kg.Table) int {
	shared := 0
	for _, column := range a.Columns {
		if b.Column(column.Name) != nil {
			shared++
		}
	}
	return shared
}

// stack makes the one table, unless the members' names or columns speak against it.
func (g *Group) stack() {
	widest := slices.MaxFunc(g.Members, func(a, b *kg.Table) int { return cmp.Compare(len(a.Columns), len(b.Columns)) })
	if !g.Certain && !g.fits(widest) {
		return
	}
	location := kg.Location{Format: Parquet, Root: cmp.Or(g.series.root, commonFolder(g.paths())), Files: g.paths()}
	for _, member := range g.Members {
		if location.Format == Parquet { // a stack is read in place only if all its files can be
			location.Format = member.Location.Format
		}
		if sharedColumns(member, widest) < len(widest.Columns) {
			g.Note = filepath.Base(member.Location.Files[0]) + " lacks some of the columns, which are missing in its rows"
		}
	}
	if g.series.root == "" && g.series.folders != "" && g.series.sheet == "" {
		g.Name = strings.TrimSuffix(filepath.Base(location.Root), "."+location.Format)
	}
	if g.series.sheet != "" {
		location.Object = []string{g.series.sheet}
	}
	g.Stacked = &kg.Table{Name: g.Name, Location: location}
}

// fits reports whether the members may be one table. If they look like one and are not, it sets the refusal.
func (g *Group) fits(widest *kg.Table) bool {
	for _, member := range g.Members {
		switch shared := sharedColumns(member, widest); {
		case shared*2 <= len(widest.Columns):
			return false // they have only their names in common
		case shared < len(member.Columns):
			odd, usual := filepath.Base(member.Location.Files[0]), filepath.Base(widest.Location.Files[0])
			g.Refuse(fmt.Sprintf("%s and %s have different columns", odd, usual), nil)
			return false
		case member.Column(FileColumn) != nil:
			g.Refuse("they already have a column "+FileColumn, nil)
			return false
		}
	}
	if copyWord.MatchString(strings.Join(g.series.words(), " ")) {
		g.Refuse("their names suggest copies or snapshots", nil)
		return false
	}
	return true
}

// Refuse words the reason why the members stay separate tables. A key is one whose values recur in them.
func (g *Group) Refuse(reason string, key []string) {
	match := commonPattern(g.paths())
	remedy := "to make them one, " + advice(match, "stack: true")
	if len(key) > 0 {
		quoted := make([]string, len(key))
		for i, name := range key {
			quoted[i] = strconv.Quote(name)
		}
		remedy = fmt.Sprintf("for one table with the latest row for each %s, %s, or stack: true to keep every row",
			strings.Join(key, " and "), advice(match, "latest: ["+strings.Join(quoted, ", ")+"]"))
	}
	g.Refusal = fmt.Sprintf("the %d files %s stay separate tables, because %s; %s; stack: false ends this warning",
		len(g.Members), match, reason, remedy)
}

// FirstOfSeries reports whether the group is one file dated by month or day, which later ones are likely to join.
func (g *Group) FirstOfSeries() bool {
	member := g.Members[0]
	stem := Stem(member.Location.Files[0])
	isLone := g.open && g.Name != "" && g.Stacked == nil && len(g.Members) == 1 && member.Name == stem
	return isLone && serialsOf(stem).hasMonth() && len(g.series.words()) > 0 && !copyWord.MatchString(strings.Join(g.series.words(), " "))
}

// Lacking words the warning about the files outside, if there are any.
func (g *Group) Lacking() string {
	if len(g.Outside) == 0 {
		return ""
	}
	outside := g.Outside[0]
	name, _ := filepath.Rel(g.series.root, outside)
	if more := len(g.Outside) - 1; more > 0 {
		name += fmt.Sprintf(" and %d more", more)
	}
	match := commonPattern(append(g.paths(), g.Outside...))
	return fmt.Sprintf("it lacks the rows of %s, which may belong to it by name and columns; to take them in, %s, "+
		"or latest: [KEY] where they repeat or replace rows; to keep them out, give them stack: false", name, advice(match, "stack: true"))
}
