// Package files turns paths, folders and globs into the data files they hold.
package files

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The formats that can be read.
const (
	Parquet  = "parquet"
	DuckDB   = "duckdb"
	CSV      = "csv"
	Workbook = "xlsx"
)

var formats = map[string]string{".parquet": Parquet, ".pq": Parquet, ".duckdb": DuckDB, ".ddb": DuckDB, ".db": DuckDB}

// File is a data file.
type File struct {
	Path   string
	Format string
	// Stamp changes when the file does.
	Stamp string
}

// Stem is the file's name less its extension.
func (f File) Stem() string { return strings.TrimSuffix(filepath.Base(f.Path), filepath.Ext(f.Path)) }

// Scan lists the data files of each file, folder or glob, in order and each once.
func Scan(paths []string) ([]File, error) {
	var found []File
	seen := map[string]bool{}
	for _, path := range paths {
		roots := []string{path}
		if _, err := os.Stat(path); err != nil {
			if roots, _ = filepath.Glob(path); len(roots) == 0 {
				return nil, fmt.Errorf("no file, folder or match for %s", path)
			}
		}
		for _, root := range roots {
			files, err := walk(root)
			if err != nil {
				return nil, err
			}
			for _, file := range slices.DeleteFunc(files, func(f File) bool { return seen[f.Path] }) {
				found, seen[file.Path] = append(found, file), true
			}
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no data files in %s", strings.Join(paths, ", "))
	}
	return found, nil
}

func walk(root string) ([]File, error) {
	var found []File
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if path != root && strings.HasPrefix(entry.Name(), ".") && entry.IsDir() {
			return filepath.SkipDir
		}
		format := formats[strings.ToLower(filepath.Ext(path))]
		if entry.IsDir() || format == "" || strings.HasPrefix(entry.Name(), ".") {
			return nil
		}
		found = append(found, File{Path: path, Format: format, Stamp: stamp(path) + stamp(path+".wal")})
		return nil
	})
	return found, err
}

func stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%d@%d;", info.Size(), info.ModTime().UnixNano())
}

// Contains reports whether the file at target is among those that the paths lead to, under any name.
func Contains(paths []string, target string) bool {
	wanted, err := os.Stat(target)
	if err != nil {
		return false
	}
	found, _ := Scan(paths)
	return slices.ContainsFunc(found, func(file File) bool {
		info, err := os.Stat(file.Path)
		return err == nil && os.SameFile(info, wanted)
	})
}
