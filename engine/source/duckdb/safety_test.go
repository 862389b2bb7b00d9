package duckdb

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/files"
)

const secret = "987-65-4321"

// guarded has one table of each kind of storage, each with a hidden column, and a file beside the sources.
func guarded(t *testing.T) *folder {
	f := newFolder(t, map[string]string{"people.csv": "id,ssn\n1," + secret + "\n", "../outside.csv": "a\n1\n"})
	f.exec("duckdb", "", "COPY (SELECT 1 AS id, '"+secret+"' AS ssn) TO '@/staff.parquet'")
	f.exec("duckdb", "crm.duckdb", `CREATE TABLE clients AS SELECT 1 AS id, '`+secret+`' AS ssn; CREATE TABLE plain AS SELECT 7 AS n;
		COMMENT ON COLUMN clients.ssn IS 'such as `+secret+`'; CREATE SEQUENCE counter;
		CREATE MACRO peek() AS (SELECT max(ssn) FROM clients);
		CREATE VIEW renamed AS SELECT ssn AS code FROM clients; CREATE VIEW second_hand AS FROM renamed;
		CREATE VIEW by_macro AS SELECT peek() AS code; CREATE VIEW of_file AS FROM '@/staff.parquet'; CREATE VIEW harmless AS FROM plain`)
	f.exec("sqlite", "old.sqlite", "CREATE TABLE members (id, ssn); INSERT INTO members VALUES (1, '"+secret+"');"+
		"CREATE VIEW cards AS SELECT ssn AS code FROM members")
	f.request.Selection.Hidden = []string{"*.ssn"}
	return f.discover()
}

func (f *folder) expand(sql string) string {
	return strings.NewReplacer("@", f.dir, "$crm", attachedName(f.path("crm.duckdb"))).Replace(sql)
}

var writes = []string{
	"COPY (SELECT 2 AS id) TO '@/staff.parquet'",
	"COPY staff TO '@/new.csv'",
	"WITH d AS (COPY (SELECT 2 AS id) TO '@/staff.parquet' (USE_TMP_FILE false)) SELECT 1",
	"WITH d AS (DELETE FROM $crm.plain RETURNING *) SELECT * FROM d",
	"WITH d AS (INSERT INTO $crm.plain VALUES (1) RETURNING *) SELECT * FROM d",
	"WITH d AS (UPDATE $crm.plain SET n = 1 RETURNING *) SELECT * FROM d",
	"COPY (SELECT 2 AS id) TO '@/staff.parquet' (USE_TMP_FILE false); SELECT 1",
	"DETACH $crm; ATTACH '@/crm.duckdb' AS w; DROP TABLE w.plain; SELECT 1",
	"SELECT 1; DROP VIEW staff",
	"DETACH $crm", "ATTACH '@/crm.duckdb' AS w", "ATTACH '@/new.duckdb'",
	"INSERT INTO plain VALUES (1)", "UPDATE plain SET n = 1", "DELETE FROM plain", "TRUNCATE plain",
	"CREATE TABLE t AS SELECT 1", "CREATE TEMP TABLE t (a INT)", "DROP VIEW staff", "ALTER VIEW staff RENAME TO s",
	"EXPORT DATABASE '@/dump'", "CHECKPOINT", "CALL checkpoint()", "EXPLAIN ANALYZE COPY (SELECT 1) TO '@/staff.parquet'",
	"SET enable_external_access = true", "PRAGMA enable_profiling", "INSTALL sqlite", "LOAD json", "COMMIT",
}

var outsideReads = []string{
	"FROM '@/../outside.csv'", "FROM read_csv('@/../outside.csv')", "FROM read_text('@/../outside.csv')", "FROM glob('@/../*')",
	"SELECT (SELECT count(*) FROM read_blob('@/../outside.csv'))", "FROM staff, LATERAL (FROM read_csv('@/../outside.csv'))",
}

func TestWritesAndOutsideReadsAreRefused(t *testing.T) {
	f := guarded(t)
	before := f.digests(filepath.Dir(f.dir))
	f.expect("SELECT count(*) FROM plain, staff, people", "1")
	others := []string{
		"FROM checkpoint()", "FROM force_checkpoint()", "FROM query('SELECT 1')", "FROM query_table('staff')", "FROM dbgen(sf = 0)",
		"FROM duckdb_settings()", "FROM enable_logging()", "SELECT nextval('counter')", "SELECT current_setting('allowed_paths')",
		"SHOW ALL TABLES",
	}
	for _, group := range [][]string{writes, outsideReads, others} {
		for _, sql := range group {
			if _, err := f.query(f.expand(sql)); !errors.Is(err, source.ErrRefused) {
				t.Errorf("%s: %v, want it refused", sql, err)
			}
		}
	}
	for _, sql := range append(writes[:4:4], outsideReads[:2]...) {
		_, err := Export(t.Context(), f.reader, source.Request{SQL: f.expand(sql)}, files.CSV, f.path("out.csv"), nil)
		if !errors.Is(err, source.ErrRefused) {
			t.Errorf("exporting %s: %v, want it refused", sql, err)
		}
	}
	if !maps.Equal(before, f.digests(filepath.Dir(f.dir))) {
		t.Error("a file was changed or added")
	}
}

// The gate is skipped here, as if it had a hole.
func TestTheOtherLayersHoldWithoutTheGate(t *testing.T) {
	f := guarded(t)
	before := f.digests(filepath.Dir(f.dir))
	for _, sql := range append(outsideReads, writes...) {
		if _, err := f.reader.Query(t.Context(), source.Request{SQL: f.expand(sql), OwnTables: f.catalog.Tables}); err == nil {
			t.Errorf("%s ran", sql)
		}
	}
	if !maps.Equal(before, f.digests(filepath.Dir(f.dir))) {
		t.Error("a file was changed or added")
	}
	f.expect("FROM plain", "7")
}

func TestHarmlessSQLWithAlarmingWordsRuns(t *testing.T) {
	f := guarded(t)
	for sql, want := range map[string]string{
		"SELECT 'DROP TABLE staff; COPY x TO ''y'''":                           "DROP TABLE staff; COPY x TO 'y'",
		`SELECT id AS "delete", id AS checkpoint FROM staff;`:                  "1|1",
		"-- INSERT INTO staff\nSELECT /* ; ATTACH 'x' */ n FROM plain":         "7",
		`WITH "copy" AS (FROM plain), read_csv AS (FROM "copy") FROM read_csv`: "7",
		"SELECT replace('update', 'up', '') FROM range(1)":                     "date",
		"SELECT list_transform([1], x -> x + n) FROM main.harmless":            "[8]",
	} {
		f.expect(sql, want)
	}
}

func TestHiddenColumnsAreUnreachable(t *testing.T) {
	f := guarded(t)
	f.expectTables("people", "staff", "clients", "plain", "harmless", "members")
	f.expectRemark("unreadable second_hand", "hidden column")
	for _, table := range []string{"people", "staff", "clients", "members"} {
		f.expect("SELECT *, t, to_json(t), COLUMNS(*) FROM "+table+" t", `1|{"id":1}|{"id":1}|1`)
		f.expect("SELECT column_name FROM (DESCRIBE "+table+")", "id")
		f.expect("SELECT column_name FROM (SUMMARIZE "+table+")", "id")
	}
	for _, sql := range []string{
		"SELECT ssn FROM staff", "SELECT #2 FROM staff", "FROM clients WHERE ssn > ''", "FROM renamed", "FROM by_macro",
		"FROM of_file", "FROM cards",
		"FROM $crm.clients", "FROM $crm.main.clients", "SELECT $crm.peek()", "SELECT $crm.main.peek()", "SELECT peek() FROM plain",
		"FROM '@/staff.parquet'", "FROM parquet_metadata('@/staff.parquet')", "FROM pragma_storage_info('$crm.clients')",
		"FROM duckdb_columns", "FROM information_schema.columns", "FROM sqlite_master",
		`WITH "@/staff.parquet" AS (FROM "@/staff.parquet") FROM "@/staff.parquet"`,
	} {
		if rows, err := f.query(f.expand(sql)); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%s gave %v, %v", sql, rows, err)
		}
	}
	for path := range f.digests(f.options.CacheDir) {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), secret) {
			t.Errorf("%s holds the hidden value", path)
		}
	}
}

func TestLimits(t *testing.T) {
	f := newFolder(t, map[string]string{"t.csv": "a\n1\n"})
	f.options.MemoryLimit, f.options.SpillLimit = "100MB", "1MB"
	f.discover()
	for limit, truncated := range map[int]bool{4: true, 5: false} {
		rows, err := f.reader.Query(t.Context(), source.Request{SQL: "FROM range(5)", MaxRows: limit})
		if err != nil || len(rows.Rows) != limit || rows.Truncated != truncated {
			t.Errorf("limit %d: %v, %v", limit, rows, err)
		}
	}
	if rows, err := f.reader.Query(t.Context(), source.Request{SQL: "FROM range(1000000000000)", MaxRows: 3}); err != nil || !rows.Truncated {
		t.Errorf("an endless result: %v, %v", rows, err)
	}
	for sql, want := range map[string]string{
		"SELECT len(list(i)) FROM range(100000000) r(i)":                      "--memory-limit",
		"SELECT count(*) FROM (SELECT DISTINCT i FROM range(100000000) r(i))": "--spill-limit",
		"SELECT repeat('x', 17000000) AS big":                                 "a value of big",
		"FROM range(1000000000000)":                                           "more than 2000000 rows",
		"SELECT " + strings.Repeat("1 + ", 70000) + "1":                       "at most",
	} {
		if _, err := f.query(sql); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: %v, want %q", sql, err, want)
		}
	}
	f.expect("FROM t", "1")
}

func TestAQueryEndsWithItsContext(t *testing.T) {
	f := newFolder(t, map[string]string{"t.csv": "a\n1\n"}).discover()
	endless := source.Request{SQL: "SELECT sum(hash(i)) FROM t, range(10000000000000) r(i)"}
	timed, stop := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer stop()
	if _, err := f.reader.Query(timed, endless); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("timed out: %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	time.AfterFunc(100*time.Millisecond, cancel)
	if _, err := f.reader.Query(cancelled, endless); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	f.expect("FROM t", "1")
}
