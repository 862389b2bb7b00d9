package duckdb

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"joinery/engine/source"
)

func TestAFileRewrittenWithItsSizeAndTimeIsReadAgain(t *testing.T) {
	f := newFolder(t, map[string]string{"a.csv": "n\n10\n"}).discover()
	before, err := os.Stat(f.path("a.csv"))
	f.must(err)
	f.write("a.csv", "n\n90\n")
	f.must(os.Chtimes(f.path("a.csv"), before.ModTime(), before.ModTime()))
	f.discover().expect("FROM a", "90")
}

func TestTheLogOfALinkedDatabaseIsRead(t *testing.T) {
	f := newFolder(t, nil)
	elsewhere := t.TempDir()
	lite, err := sql.Open("sqlite", filepath.Join(elsewhere, "s.sqlite"))
	f.must(err)
	defer func() { _ = lite.Close() }()
	_, err = lite.Exec("PRAGMA journal_mode = WAL; CREATE TABLE s AS SELECT 1 AS n; PRAGMA wal_checkpoint(TRUNCATE)")
	f.must(err)
	duck, _ := filepath.Rel(f.dir, filepath.Join(elsewhere, "d.duckdb"))
	f.exec("duckdb", duck, "CREATE TABLE d AS SELECT 1 AS n")
	for _, name := range []string{"s.sqlite", "d.duckdb"} {
		f.must(os.Symlink(filepath.Join(elsewhere, name), f.path(name)))
	}
	before := f.discover().table("d").Fingerprint
	_, err = lite.Exec("INSERT INTO s VALUES (2)")
	f.must(err)
	f.exec("duckdb", duck, "PRAGMA disable_checkpoint_on_shutdown; INSERT INTO d VALUES (2)")
	stamp, _ := New(f.options).Stamp(t.Context())
	f.discover().expect("SELECT (SELECT sum(n) FROM s), (SELECT sum(n) FROM d)", "3|3")
	if after, _ := New(f.options).Stamp(t.Context()); f.table("d").Fingerprint == before || after != stamp {
		t.Error("the log did not change the fingerprint, or reading it changed the stamp")
	}
}

func TestAnImportStaysWhileAQueryReadsIt(t *testing.T) {
	f := newFolder(t, map[string]string{"a.csv": "n,ssn\n1,2\n"}).discover()
	c, old := cache(f.options.CacheDir), f.table("a").Fingerprint
	release, _ := c.pin(old)
	defer release()
	f.write("a.csv", "n,ssn\n22,2\n")
	if f.discover(); !c.has(old) {
		t.Error("an import was removed under its reader")
	}
	f.request.Selection.Hidden = []string{"a.ssn"}
	if f.discover(); c.has(old) {
		t.Error("an import with a hidden column was spared")
	}
}

func TestQueriesAnswerWhileTheirFileIsReplacedAndImported(t *testing.T) {
	version := func(n int) string { return "n\n" + strings.Repeat(fmt.Sprintln(n), n*500) }
	f := newFolder(t, map[string]string{"a.csv": version(1)}).discover()
	replace := func(n int) {
		f.write(".next", version(n))
		f.must(os.Rename(f.path(".next"), f.path("a.csv")))
	}
	done := make(chan struct{})
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			for running := true; running; {
				select {
				case <-done:
					running = false
				default:
				}
				rows, err := f.reader.Query(t.Context(), source.Request{SQL: "SELECT count(*) = 500 * min(n) FROM a"})
				if err != nil || rows.Rows[0][0] != true {
					t.Errorf("got %v, %v", rows, err)
					return
				}
			}
		})
	}
	for n := 2; n < 7; n++ {
		replace(n)
		if _, err := New(f.options).Catalog(t.Context(), source.CatalogRequest{}); err != nil {
			t.Error(err)
		}
	}
	close(done)
	readers.Wait()
}
