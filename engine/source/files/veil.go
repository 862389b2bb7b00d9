package files

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The values of a hidden partition key are in the paths of the files. So such paths are
// stored and shown with a mark in place of each value, and found again by scanning.
const veilMark = "(hidden)"

// Veil replaces the values of the partition keys wherever a text has them in a path.
func Veil(text string, keys []string) string { return veil(text, keys, veilMark) }

// Veiled is the file's path without the values of the keys. It is told from its neighbours by its stamp, which reveals nothing.
func (f File) Veiled(keys []string) string {
	return veil(f.Path, keys, fmt.Sprintf("%s%.6x", veilMark, sha256.Sum256([]byte(f.Stamp))))
}

var partitionFolder = regexp.MustCompile(fmt.Sprintf(`%[1]s[^%[1]s=\n]+=[^%[1]s\n]*`, regexp.QuoteMeta(string(filepath.Separator))))

func veil(text string, keys []string, mark string) string {
	return partitionFolder.ReplaceAllStringFunc(text, func(folder string) string {
		key, _, _ := strings.Cut(folder, "=")
		if slices.ContainsFunc(keys, func(hidden string) bool { return strings.EqualFold(hidden, key[1:]) }) {
			return key + "=" + mark
		}
		return folder
	})
}

// VeiledKeys are the partition keys whose values a path lacks.
func VeiledKeys(path string) []string {
	var keys []string
	if !strings.Contains(path, veilMark) {
		return nil
	}
	for _, folder := range partitionFolder.FindAllString(path, -1) {
		if key, value, _ := strings.Cut(folder[1:], "="); strings.HasPrefix(value, veilMark) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Unveil finds the files that veiled paths stand for. It fails if one has changed or gone.
func Unveil(veiled []string, found []File) ([]string, error) {
	keys := VeiledKeys(veiled[0])
	candidates := map[string][]string{}
	for _, file := range found {
		path := file.Veiled(keys)
		candidates[path] = append(candidates[path], file.Path)
	}
	paths := make([]string, len(veiled))
	for i, path := range veiled {
		if len(candidates[path]) == 0 {
			return nil, fmt.Errorf("%s has changed since it was read: try again", path)
		}
		paths[i], candidates[path] = candidates[path][0], candidates[path][1:]
	}
	return paths, nil
}

// WithoutPartitionValues is the same for the files of all partitions that have one name.
func WithoutPartitionValues(path string) string {
	return partitionFolder.ReplaceAllStringFunc(path, func(folder string) string {
		key, _, _ := strings.Cut(folder, "=")
		return key
	})
}
