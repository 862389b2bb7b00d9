package discover

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinery/engine/source"
	"joinery/engine/source/duckdb"
	"joinery/kg"
)

// pick(n, salt, k) is a fixed but patternless number from 0 to k-1.
const macros = `CREATE MACRO pick(n, salt, k) AS (('0x' || left(md5(n || '/' || salt), 7))::INT % k)::INT;
CREATE MACRO nth(n, salt, list) AS list[pick(n, salt, len(list)) + 1];
CREATE MACRO day_of(n) AS DATE '2024-01-01' + n::INT;`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeTables runs SQL and saves each table that it makes as a Parquet file.
func writeTables(t *testing.T, dir, setUp string) {
	db, err := sql.Open("duckdb", "")
	must(t, err)
	defer func() { must(t, db.Close()) }()
	_, err = db.ExecContext(t.Context(), macros+setUp)
	must(t, err)
	var names string
	must(t, db.QueryRowContext(t.Context(), "SELECT string_agg(table_name, '/') FROM duckdb_tables() WHERE NOT temporary").Scan(&names))
	for name := range strings.SplitSeq(names, "/") {
		file := source.SingleQuote(filepath.Join(dir, name+".parquet"))
		_, err = db.ExecContext(t.Context(), "COPY "+source.DoubleQuote(name)+" TO "+file)
		must(t, err)
	}
}

// watched is a source that lists the tables that its queries read.
type watched struct {
	source.Source
	source.Reader
	mu   sync.Mutex
	read []string
}

func (w *watched) Open(tables []*kg.Table) source.Reader {
	w.Reader = w.Source.Open(tables)
	return w
}

func (w *watched) Query(ctx context.Context, request source.Request) (*source.Rows, error) {
	w.mu.Lock()
	for _, table := range request.OwnTables {
		w.read = append(w.read, table.Name)
	}
	w.mu.Unlock()
	return w.Reader.Query(ctx, request)
}

func discoverFolder(t *testing.T, dir string, previous *kg.Snapshot) (snapshot *kg.Snapshot, read []string) {
	s := &watched{Source: duckdb.New(duckdb.Options{Paths: []string{dir}, CacheDir: t.TempDir()})}
	catalog, err := s.Catalog(t.Context(), source.CatalogRequest{Progress: func(string) {}})
	must(t, err)
	snapshot, _, err = Run(t.Context(), s, catalog, Options{Cutoff: 50, Reusable: previous, Progress: func(string, int, int) {}})
	must(t, err)
	slices.Sort(s.read)
	return snapshot, slices.Compact(s.read)
}

// TestDiscovery runs the files in testdata. The input of "discover" makes tables, and its arguments say what to show.
func TestDiscovery(t *testing.T) {
	files, err := filepath.Glob("testdata/*")
	must(t, err)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			datadriven.RunTest(t, file, func(t *testing.T, d *datadriven.TestData) string {
				dir := t.TempDir()
				writeTables(t, dir, d.Input)
				snapshot, _ := discoverFolder(t, dir, nil)
				var lines []string
				for _, arg := range d.CmdArgs {
					lines = append(lines, show(snapshot.Schema, arg.Key)...)
				}
				if lines == nil {
					return "none"
				}
				return strings.Join(lines, "\n")
			})
		})
	}
}

func show(schema kg.Schema, what string) (lines []string) {
	for _, table := range schema.Tables {
		if line := showTable(table, what); line != "" {
			lines = append(lines, table.Name+": "+line)
		}
	}
	for _, r := range schema.Relationships {
		if what == "keys" {
			lines = append(lines, fmt.Sprintf("%s (%s)", r.Link, r.Cardinality))
		}
	}
	for _, metric := range schema.Metrics {
		if what == "metrics" || what == "revenue" && strings.HasSuffix(metric.Name, "revenue") {
			lines = append(lines, fmt.Sprintf("%s = %s [%s]", metric.Name, metric.SQL, metric.Table))
		}
		if what == "evidence" && metric.Name == "revenue" {
			lines = slices.Concat(lines, []string{metric.Meaning}, metric.Evidence)
		}
	}
	return lines
}

func showTable(table *kg.Table, what string) string {
	switch what {
	case "grain":
		text, _ := json.Marshal(table.Grain)
		return strings.ReplaceAll(string(text[1:len(text)-1]), `"`, "")
	case "roles":
		var roles []string
		for _, column := range table.Columns {
			roles = append(roles, column.Name+"="+string(column.Role))
		}
		return strings.Join(roles, " ")
	case "description":
		return table.Description
	case "primary":
		return strings.Join(table.PrimaryKey, ", ")
	}
	return ""
}

func TestARefreshKeepsGrainAndMetricsWithoutReadingUnchangedTables(t *testing.T) {
	dir := t.TempDir()
	lines := func(fee string) string {
		return `CREATE TABLE sales AS SELECT n // 3 AS order_id, n % 4 + 1 AS quantity, 2.5 + n % 9 AS price, n % 3 * 0.1 AS discount,
			quantity * price * (1 - discount) AS total, ` + fee + ` AS shipping FROM range(90) r(n);`
	}
	writeTables(t, dir, lines("order_id % 7 + 0.5")+"CREATE TABLE notes AS SELECT 1.5 AS note;")
	summary := func(s *kg.Snapshot) string { return fmt.Sprint(show(s.Schema, "grain"), show(s.Schema, "evidence")) }
	first, _ := discoverFolder(t, dir, nil)
	if got := summary(first); !strings.Contains(got, "columns:[shipping]") || !strings.Contains(got, "100% of the rows tested") {
		t.Fatal(got)
	}
	must(t, os.Remove(filepath.Join(dir, "notes.parquet")))
	second, read := discoverFolder(t, dir, first)
	third, readAgain := discoverFolder(t, dir, second)
	if summary(third) != summary(first) || len(read)+len(readAgain) > 0 {
		t.Errorf("read %v and %v, and found %s", read, readAgain, summary(third))
	}
	writeTables(t, dir, lines("n % 7 + 0.5"))
	if changed, _ := discoverFolder(t, dir, third); strings.Contains(summary(changed), "columns:[shipping]") {
		t.Errorf("shipping now differs by line: %s", summary(changed))
	}
}

func TestARelationshipIsCompleteOnlyWhileEveryRowHasAParent(t *testing.T) {
	dir := t.TempDir()
	writeTables(t, dir, "CREATE TABLE depots AS SELECT n AS depot_id FROM range(10) r(n);")
	var snapshot *kg.Snapshot
	for _, lastDepot := range []string{"3", "NULL", "4", "77"} {
		writeTables(t, dir, "CREATE TABLE vans AS SELECT n AS van_id, if(n < 99, n % 10, "+lastDepot+") AS depot_id FROM range(100) r(n);")
		// The second discovery reuses what the first measured.
		for range 2 {
			snapshot, _ = discoverFolder(t, dir, snapshot)
			if got, want := snapshot.Relationships[0].Complete, lastDepot == "3" || lastDepot == "4"; got != want {
				t.Errorf("with a van at depot %s, complete is %t", lastDepot, got)
			}
		}
	}
}

func TestALargeExportWithNothingToMultiplyIsNotReadAgain(t *testing.T) {
	dir := t.TempDir()
	writeTables(t, dir, `CREATE TABLE orders AS SELECT n AS order_id, n % 9000 AS customer_id, day_of(n % 900) AS ordered_on,
		'SKU-' || n % 500 AS sku, n % 9 + 1 AS quantity, n % 700 + 0.5 AS amount FROM range(200001) r(n);`)
	snapshot, _ := discoverFolder(t, dir, nil)
	if measured := snapshot.Evidence.Matched; len(measured) > 0 || len(snapshot.Tables[0].Things) != 2 || len(snapshot.Metrics) == 0 {
		t.Errorf("measured %v, and found %v and %v", measured, snapshot.Tables[0].Things, snapshot.Metrics)
	}
}
