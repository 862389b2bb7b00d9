package files

import (
	"net/url"
	"path/filepath"
	"strings"

	"joinery/kg"
)

// commonFolder holds all the paths, and is not one partition.
func commonFolder(paths []string) string {
	folder := filepath.Dir(paths[0])
	for _, path := range paths {
		for (!isBelow(path, folder) || partition.MatchString(filepath.Base(folder))) && folder != filepath.Dir(folder) {
			folder = filepath.Dir(folder)
		}
	}
	return folder
}

// commonPattern is a glob that the names of all the files match.
func commonPattern(paths []string) string {
	first := []rune(filepath.Base(paths[0]))
	prefix, suffix := len(first), len(first)
	for _, path := range paths {
		name := filepath.Base(path)
		for !strings.HasPrefix(name, string(first[:prefix])) {
			prefix--
		}
		for !strings.HasSuffix(name, string(first[len(first)-suffix:])) {
			suffix--
		}
	}
	if prefix == len(first) {
		return string(first)
	}
	// Whole dates go, so that next year's files match too.
	const digits = "0123456789-"
	start, end := string(first[:prefix]), string(first[len(first)-min(suffix, len(first)-prefix):])
	return strings.TrimRight(start, digits) + "*" + strings.TrimLeft(end, digits)
}

// isBelow reports whether a path lies inside a folder.
func isBelow(path, folder string) bool {
	return strings.HasPrefix(path, folder+string(filepath.Separator))
}

// IsPartitioned reports whether a stack's folders are named key=value.
func IsPartitioned(location kg.Location) bool {
	return location.Root != "" && strings.Contains(filepath.Dir(strings.TrimPrefix(location.Files[0], location.Root)), "=")
}

// PartitionKeys are the columns that a stack's folders give.
func PartitionKeys(location kg.Location) []string {
	if !IsPartitioned(location) {
		return nil
	}
	keys, _ := pathColumns(location, location.Files[0])
	return keys
}

// IsSeries reports whether a stack's files differ in names that mean something, which then become a column.
func IsSeries(location kg.Location) bool {
	return location.Root != "" && !IsPartitioned(location) && !partName.MatchString(Stem(location.Files[0]))
}

// SourceFile is what FileColumn holds for the rows of one file of a stack.
func SourceFile(location kg.Location, file string) string {
	relative, _ := filepath.Rel(location.Root, file)
	return filepath.ToSlash(relative)
}

// pathColumns are the columns that a stacked file's path adds to its rows.
func pathColumns(location kg.Location, file string) (names []string, values []cell) {
	relative := SourceFile(location, file)
	if IsSeries(location) {
		return []string{FileColumn}, []cell{{relative, verbatim}}
	}
	for folder := range strings.SplitSeq(filepath.ToSlash(filepath.Dir(relative)), "/") {
		if key := partition.FindStringSubmatch(folder); key != nil {
			value, err := url.PathUnescape(key[2])
			if err != nil {
				value = key[2]
			}
			names, values = append(names, key[1]), append(values, cell{text: strings.TrimPrefix(value, "__HIVE_DEFAULT_PARTITION__")})
		}
	}
	return names, values
}
