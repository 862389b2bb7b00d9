package files

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A lake table's log says which of its files, and which rows of them, still count. Without reading it, no sum of the files is right.

var (
	icebergMetadata = regexp.MustCompile(`(?i)^(v\d+|\d+-[^.]+)(\.gz)?\.metadata\.json(\.gz)?$|^snap-\d+-.*\.avro$|^version-hint\.text$`)
	// lakeFileName is what Iceberg and Hudi call their data files, which are sometimes copied without the log.
	lakeFileName = regexp.MustCompile(`(?i)^\d{5}-\d+-[0-9a-f-]{36}(-\d+)?-\d{5}(-deletes)?$|^[0-9a-f-]{36,}_\d+-\d+-\d+_\d{14,17}$`)
)

// lakeFormat names the kind of lake table that a folder is, if it is one.
func lakeFormat(folder string) string {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	}
	switch {
	case has("_delta_log"):
		return "a Delta"
	case has(".hoodie") || has(".hoodie_partition_metadata") || has(".hoodie_partition_metadata.parquet"):
		return "a Hudi"
	}
	entries, _ := os.ReadDir(filepath.Join(folder, "metadata"))
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return icebergMetadata.MatchString(entry.Name()) }) {
		return "an Iceberg"
	}
	return ""
}

// lakeAround gives the outermost lake table that a folder is, or lies in. Its Path is empty if there is none.
func (s *scanner) lakeAround(folder string) File {
	lake, known := s.lakes[folder]
	if known {
		return lake
	}
	if parent := filepath.Dir(folder); parent != folder {
		lake = s.lakeAround(parent)
	}
	if format := lakeFormat(folder); lake.Path == "" && format != "" {
		lake = File{Path: folder, Problem: format + " table keeps replaced and deleted rows in its files, which would be counted: " +
			"export its current rows as plain Parquet"}
	}
	s.lakes[folder] = lake
	return lake
}

// skipsLake reports the lake table around a folder, once, and says whether there is one.
func (s *scanner) skipsLake(folder string) bool {
	lake := s.lakeAround(folder)
	if lake.Path != "" && !s.seen[lake.Path] {
		s.found, s.seen[lake.Path] = append(s.found, lake), true
	}
	return lake.Path != ""
}

// HasLakeNames reports whether any of the files is named as Iceberg or Hudi name theirs.
func HasLakeNames(paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return lakeFileName.MatchString(strings.TrimSuffix(Stem(path), ".gz")) })
}
