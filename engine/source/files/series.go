package files

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"joinery/kg"
)

const monthNames = `jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?`

var (
	// serial is a date or part number in a name. Digits that end a word, as in address2, are not, unless they could be a year.
	serial = regexp.MustCompile(`(?i)\b((part|chunk|page|batch|week|month|day|fy|[qhwmp]) ?)?\d+(t\d+z?)?\b` +
		`|\d{4,}|\b(` + monthNames + `)(\b|\d+)`)
	// partName is what Spark, Hive, Arrow and DuckDB call the pieces of one table.
	partName = regexp.MustCompile(`(?i)^(part[-.]([rm]-)?\d+([-.].*)?|\d{6}_\d+.*|[0-9a-f-]{32,}(\.\w+)*)$`)
	// copyWord marks files that each hold all the data again.
	copyWord  = regexp.MustCompile(`(?i)\b(old|new|copy|backup|bak|snapshots?|dump|ytd|mtd|cumulative|draft|v|ver|version|rev|asof|as of)\b`)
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
	case !mayStack(location, given):
		return s, false
	case given.Stack != nil:
		s.root, s.name, s.format, s.certain = "", Stem(given.Match), "", true
		if patternName(s.name) == "" { // only its folders tell such a match from another
			s.folders = filepath.Dir(given.Match)
		}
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

func mayStack(location kg.Location, given kg.FileSettings) bool {
	return location.Format != DuckDB && location.Format != SQLite && (given.Stack == nil || *given.Stack)
}

// seriesOfFile is the series that a file's path alone puts it in.
func seriesOfFile(path string, settings Settings) (series, bool) {
	return seriesOf(&kg.Table{Location: kg.Location{Format: formatOf(path), Files: []string{path}}}, settings)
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

// tableName is what is left of a member's name without its serials, or else the folder's name.
func (s series) tableName(member *kg.Table) string {
	path := member.Location.Files[0]
	name := patternName(pattern(Stem(path)))
	if s.root == "" || s.name == "#" {
		name = patternName(s.name)
	}
	// DuckDB calls the pieces of a partition data_0, data_1 and so on.
	if name == "" || name == "data" && s.folders != "" {
		name = strings.TrimSuffix(filepath.Base(cmp.Or(s.root, filepath.Dir(path))), "."+member.Location.Format)
	}
	if member.Name != Stem(path) {
		name += "_" + s.sheet
	}
	return name
}

// IsDated reports whether a table's name has the date or number of one of its files, and so cannot stand for a series.
func IsDated(name, file string) bool {
	stem := Stem(file)
	return strings.Contains(name, stem) && pattern(stem) != stem
}

// FileNamed gives the dated file of a table that would have this name as a table of its own, or else "".
func FileNamed(table *kg.Table, name string) string {
	location := table.Location
	named := slices.DeleteFunc(slices.Clone(location.Files), func(file string) bool { return !strings.EqualFold(Stem(file), name) })
	if len(named) != 1 || !IsDated(Stem(named[0]), named[0]) {
		return ""
	}
	undated := patternName(pattern(Stem(named[0])))
	isWhole := location.Root == "" && strings.HasSuffix(table.Name, undated) && mayStack(location, kg.FileSettings{})
	isPart := IsSeries(location) && location.Object == nil && len(location.Latest) == 0 && table.Column(FileColumn) != nil
	if isWhole || isPart {
		return named[0]
	}
	return ""
}
