// Package files turns files as people save them into tables: it finds them,
// decides which belong together, and reads those that DuckDB cannot be left to guess at.
package files

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The formats that can be read.
const (
	Parquet  = "parquet"
	DuckDB   = "duckdb"
	CSV      = "csv"
	JSON     = "json"
	Workbook = "xlsx"
	SQLite   = "sqlite"
	// Database is DuckDB or SQLite: only the contents tell.
	Database = "db"
)

var formats = map[string]string{
	".parquet": Parquet, ".pq": Parquet, ".parq": Parquet, ".duckdb": DuckDB, ".ddb": DuckDB, ".db": Database,
	".sqlite": SQLite, ".sqlite3": SQLite, ".db3": SQLite, ".xlsx": Workbook, ".xlsm": Workbook,
	".csv": CSV, ".tsv": CSV, ".tab": CSV, ".psv": CSV, ".json": JSON, ".jsonl": JSON, ".ndjson": JSON,
}

// otherData are extensions of data that cannot be read. To pass over such a file in silence would mislead.
var otherData = []string{".xls", ".xlsb", ".ods", ".numbers", ".orc", ".avro", ".feather", ".arrow", ".mdb", ".accdb"}

// File is a data file.
type File struct {
	Path   string
	Format string
	// Stamp changes when the file does.
	Stamp string
	// Problem says why the file cannot be read, if that is known without opening it.
	Problem string
}

// IsDatabase reports whether the file is named as a DuckDB or SQLite database is.
func (f File) IsDatabase() bool {
	return f.Format == Database || f.Format == SQLite || f.Format == DuckDB
}

// extension is that of the format, in lower case. A text format may have .gz after it.
func extension(path string) (ext string, gzipped bool) {
	name, gzipped := strings.CutSuffix(strings.ToLower(filepath.Base(path)), ".gz")
	return filepath.Ext(name), gzipped
}

// formatOf is the format that a file's extension stands for, if any.
func formatOf(path string) string {
	ext, _ := extension(path)
	return formats[ext]
}

// IsParquet reports whether a file is named as Parquet is.
func IsParquet(path string) bool { return formatOf(path) == Parquet }

// Stem is a file's name less its extensions.
func Stem(path string) string {
	name := filepath.Base(path)
	if _, gzipped := extension(path); gzipped {
		name = name[:len(name)-len(".gz")]
	}
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Scan lists the data files of each file, folder or glob, in order and each once. It opens none, and stays out of the graphs in the store.
func Scan(paths []string, store string) ([]File, error) {
	s := &scanner{seen: map[string]bool{}, walked: map[string]bool{}, lakes: map[string]File{}, store: store}
	for _, path := range paths {
		roots := []string{path}
		if _, err := os.Stat(path); err != nil {
			if roots, _ = filepath.Glob(path); len(roots) == 0 {
				return s.found, fmt.Errorf("no file, folder or match for %s", path)
			}
		}
		for _, root := range roots {
			if root == path || !isClutter(filepath.Base(root)) {
				s.visitTarget(root, root == path || filepath.Ext(root) == filepath.Ext(path))
			}
		}
	}
	if len(s.found) == 0 {
		return nil, fmt.Errorf("no data files in %s", strings.Join(paths, ", "))
	}
	return s.found, nil
}

type scanner struct {
	found  []File
	seen   map[string]bool
	walked map[string]bool
	// lakes remembers the lake table around each folder that was asked about.
	lakes map[string]File
	store string
}

var storeFolder = regexp.MustCompile(`^[0-9a-f]{16}$`)

// isClutter recognises hidden files, lock files, and the working folders of other programs.
func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") ||
		slices.Contains([]string{"_temporary", "_spark_metadata", "__MACOSX", "node_modules", "Thumbs.db"}, name)
}

// visitTarget is visit for a path that may lead anywhere, and so into the middle of a lake table: a source, or a link.
func (s *scanner) visitTarget(path string, named bool) {
	if !s.skipsLake(filepath.Dir(RealPath(path))) {
		s.visit(path, named)
	}
}

// visit adds a file or folder. A file that was named is read as text if its extension says nothing.
func (s *scanner) visit(path string, named bool) {
	ext, gzipped := extension(path)
	file := File{Path: path, Format: formats[ext]}
	if s.seen[path] {
		return
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		s.visitFolder(path)
		return
	case slices.Contains(otherData, ext) || gzipped && file.Format != "" && file.Format != CSV && file.Format != JSON:
		file.Problem = "this format cannot be read: save it as .xlsx, .csv or .parquet"
	case file.Format == "" && !named:
		return
	case err != nil:
		file.Problem = err.Error()
	case info.Size() == 0 && partName.MatchString(Stem(path)):
		return // Spark writes a piece even for no rows
	case !info.Mode().IsRegular():
		file.Problem = "it is not an ordinary file"
	default:
		file.Format, file.Stamp = cmp.Or(file.Format, CSV), stampOf(path, info)
	}
	s.found, s.seen[path] = append(s.found, file), true
}

func (s *scanner) visitFolder(path string) {
	// A link such as "latest", or one that leads back up, would give the same rows again.
	target := RealPath(path)
	if s.walked[target] || s.skipsLake(target) {
		return
	}
	s.walked[target] = true
	entries, err := os.ReadDir(path)
	if err != nil {
		s.found = append(s.found, File{Path: path, Problem: err.Error()})
		return
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return isClutter(entry.Name()) || path == s.store && storeFolder.MatchString(entry.Name())
	})
	// Files come before folders and links, so that on a clash the nearer one keeps its name.
	for _, kind := range []fs.FileMode{0, fs.ModeDir, fs.ModeSymlink} {
		visit := s.visit
		if kind == fs.ModeSymlink {
			visit = s.visitTarget
		}
		for _, entry := range entries {
			if entry.Type()&(fs.ModeDir|fs.ModeSymlink) == kind {
				visit(filepath.Join(path, entry.Name()), false)
			}
		}
	}
}

// RealPath is a path with its links followed, or the path itself if that fails.
func RealPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// Stamp changes whenever a file does. It is empty if there is no such file.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return stampOf(path, info)
}

func stampOf(path string, info fs.FileInfo) string {
	stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Mode(), ChangeTime(path).UnixNano())
	if !(File{Format: formatOf(path)}).IsDatabase() {
		return stamp
	}
	// A database's log lies beside the file itself, not beside a link to it. SQLite's readers alter the log's change time.
	for _, suffix := range []string{".wal", "-wal"} {
		if log, err := os.Stat(RealPath(path) + suffix); err == nil && log.Size() > 0 {
			stamp += fmt.Sprint(" ", log.Size(), log.ModTime().UnixNano())
		}
	}
	return stamp
}

// Contains reports whether the file at target is among those that the paths lead to, under any name.
func Contains(paths []string, target string) bool {
	wanted, err := os.Stat(target)
	if err != nil {
		return false
	}
	found, _ := Scan(paths, "")
	return slices.ContainsFunc(found, func(file File) bool {
		info, err := os.Stat(file.Path)
		return err == nil && os.SameFile(info, wanted)
	})
}
