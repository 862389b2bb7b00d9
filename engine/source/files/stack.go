package files

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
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

const monthNames = `jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?`

var (
	// serial is a date or part number in a name. Digits that end a word, as in address2, are not, unless they could be a year.
	serial = regexp.MustCompile(`(?i)\b((part|chunk|page|batch|week|month|day|fy|[qhwmp]) ?)?\d+(t\d+z?)?\b|\d{4,}|\b(` + monthNames + `)(\b|\d+)`)
	// partName is what Spark, Hive, Arrow and DuckDB call the pieces of one table.
	partName = regexp.MustCompile(`(?i)^(part[-.]([rm]-)?\d+([-.].*)?|\d{6}_\d+.*|[0-9a-f-]{32,}(\.\w+)*)$`)
	// copyWord marks files that each hold all the data again.
	copyWord  = regexp.MustCompile(`(?i)\b(old|new|copy|backup|bak|snapshots?|dump|ytd|mtd|cumulative|final|draft|v|ver|version|rev|asof|as of)\b`)
	partition = regexp.MustCompile(`^([^=]+)=(.*)$`)
	filler    = regexp.MustCompile(`[-_ .]*[#*?][-_ .#*?]*`)
)

// pattern replaces the serials of a name with #.
func pattern(name string) string {
	spaced, result, end := strings.ReplaceAll(name, "_", " "), "", 0
	for _, found := range serial.FindAllStringIndex(spaced, -1) {
		result, end = result+name[end:found[0]]+"#", found[1]
	}
	return result + name[end:]
}

func patternName(pattern string) string {
	return strings.Trim(filler.ReplaceAllString(pattern, "_"), "_")
}

// series is what the files of one table have in common.
type series struct {
	root, folders, name, format, sheet string
	certain                            bool
}

// seriesOf gives a table's series, if its path has a partition, a date or a part number.
func seriesOf(table *kg.Table, settings Settings) (series, bool) {
	location := table.Location
	path, given := location.Files[0], settings.For(location.Files[0], location.Object)
	s := series{root: filepath.Dir(path), name: strings.ToLower(pattern(Stem(path))), format: location.Format}
	if location.Object != nil && (s.format != Workbook || table.Name != Stem(path)) {
		s.sheet = location.Object[0]
	}
	switch {
	case s.format == DuckDB || s.format == SQLite || given.Stack != nil && !*given.Stack:
		return s, false
	case given.Stack != nil:
		s.root, s.name, s.certain = "", Stem(given.Match), true
		return s, true
	case partName.MatchString(Stem(path)):
		s.name, s.certain = "#", true
	}
	for folder := filepath.Base(s.root); ; folder = filepath.Base(s.root) {
		if key := partition.FindStringSubmatch(folder); key != nil {
			s.folders, s.certain = key[1]+"="+s.folders, true
		} else if patternName(pattern(folder)) == "" && !partName.MatchString(Stem(path)) && folder != filepath.Dir(folder) {
			s.folders = "#/" + s.folders
		} else {
			return s, s.folders != "" || strings.Contains(s.name, "#")
		}
		s.root = filepath.Dir(s.root)
	}
}

// seriesOfFile is the series that a file's path alone puts it in.
func seriesOfFile(path string, settings Settings) (series, bool) {
	ext, _ := extension(path)
	return seriesOf(&kg.Table{Location: kg.Location{Format: formats[ext], Files: []string{path}}}, settings)
}

// FewestTables counts the tables that the files make if all stack that may. It opens none.
func FewestTables(found []File, settings Settings) int {
	count, seen := 0, map[series]bool{}
	for _, file := range found {
		if s, inSeries := seriesOfFile(file.Path, settings); file.Problem == "" && (!inSeries || !seen[s]) {
			count, seen[s] = count+1, inSeries
		}
	}
	return count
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

// tableName is what is left of a member's name without its serials, or else the folder's name.
func (s series) tableName(member *kg.Table) string {
	path := member.Location.Files[0]
	name := patternName(pattern(Stem(path)))
	if s.root == "" || s.name == "#" {
		name = patternName(s.name)
	}
	// DuckDB calls the pieces of a partition data_0, data_1 and so on.
	if name == "" || name == "data" && s.folders != "" {
		name = strings.TrimSuffix(filepath.Base(cmp.Or(s.root, filepath.Dir(path))), "."+s.format)
	}
	if member.Name != Stem(path) {
		name += "_" + s.sheet
	}
	return name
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
