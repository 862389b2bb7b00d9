package duckdb

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joinery/engine/source"
	"joinery/kg"
)

// folder is a folder of data with a source that reads it.
type folder struct {
	t       *testing.T
	dir     string
	options Options
	request source.CatalogRequest
	catalog *source.Catalog
	reader  source.Reader
	// read are the tables whose rows the last catalog read.
	read []string
}

func newFolder(t *testing.T, contents map[string]string) *folder {
	t.Helper()
	f := &folder{t: t, dir: filepath.Join(t.TempDir(), "exports")}
	f.options = Options{Paths: []string{f.dir}, CacheDir: filepath.Join(t.TempDir(), "cache")}
	f.must(os.Mkdir(f.dir, 0o755))
	for name, content := range contents {
		f.write(name, content)
	}
	return f
}

func (f *folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, name) }

func (f *folder) write(name, content string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o644))
}

// exec runs a script, in which @ is the folder, with a driver on a database file, or in memory if there is no name.
func (f *folder) exec(driver, name, script string) {
	f.t.Helper()
	if name != "" {
		name = f.path(name)
	}
	db, err := sql.Open(driver, name)
	f.must(err)
	_, err = db.Exec(strings.ReplaceAll(script, "@", f.dir))
	f.must(err)
	f.must(db.Close())
}

// discover makes the catalog, as a refresh of the last one.
func (f *folder) discover() *folder {
	f.t.Helper()
	if f.read = nil; f.catalog != nil {
		f.request.Previous = f.catalog.Tables
		f.must(f.reader.Close())
	}
	f.request.Progress = func(message string) { f.read = append(f.read, strings.TrimPrefix(message, "Reading ")) }
	catalog, err := New(f.options).Catalog(f.t.Context(), f.request)
	f.must(err)
	reader := New(f.options).Open(catalog.Tables)
	f.t.Cleanup(func() { _ = reader.Close() })
	f.catalog, f.reader = catalog, reader
	return f
}

func (f *folder) query(sql string) (*source.Rows, error) {
	return f.reader.Query(f.t.Context(), source.Request{SQL: sql})
}

// expect compares a result with its rows, spelt as "1|a; 2|NULL".
func (f *folder) expect(sql, want string) {
	f.t.Helper()
	rows, err := f.query(sql)
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", sql, err, f.remarks())
	}
	var lines []string
	for _, row := range rows.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = source.Text(cell); cell == nil {
				cells[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	if got := strings.Join(lines, "; "); got != want {
		f.t.Errorf("%s\n got %s\nwant %s\n%s", sql, got, want, f.remarks())
	}
}

func (f *folder) expectTables(want ...string) {
	f.t.Helper()
	var names []string
	for _, table := range f.catalog.Tables {
		names = append(names, table.Name)
	}
	if !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(want))) {
		f.t.Fatalf("tables %q, want %q\n%s", names, want, f.remarks())
	}
}

func (f *folder) table(name string) *kg.Table {
	f.t.Helper()
	at := slices.IndexFunc(f.catalog.Tables, func(table *kg.Table) bool { return table.Name == name })
	if at < 0 {
		f.t.Fatalf("no table %s\n%s", name, f.remarks())
	}
	return f.catalog.Tables[at]
}

// remarks are the notes and the unreadable files, one a line.
func (f *folder) remarks() string {
	text := ""
	for _, note := range f.catalog.Notes {
		text += fmt.Sprintf("%s %s: %s\n", map[bool]string{true: "caution", false: "note"}[note.Caution], note.Subject, note.Message)
	}
	for _, note := range f.catalog.Unreadable {
		text += fmt.Sprintf("unreadable %s: %s\n", filepath.Base(note.Subject), note.Message)
	}
	return text
}

// expectRemark wants one remark that has all the pieces, or with no piece no remark.
func (f *folder) expectRemark(pieces ...string) {
	f.t.Helper()
	found := len(pieces) == 0 && f.remarks() == ""
	for line := range strings.Lines(f.remarks()) {
		found = found || len(pieces) > 0 && !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(line, piece) })
	}
	if !found {
		f.t.Errorf("want a remark with %q, got:\n%s", pieces, f.remarks())
	}
}

// digests are the checksums of every file beneath a folder.
func (f *folder) digests(dir string) map[string][32]byte {
	f.t.Helper()
	sums := map[string][32]byte{}
	f.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		sums[path] = sha256.Sum256(content)
		return err
	}))
	return sums
}
