package duckdb

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"joinery/engine/source"
	"joinery/kg"
)

func TestSeriesAreStackedByColumnName(t *testing.T) {
	f := newFolder(t, map[string]string{
		"sales_2024-01.csv": "id,day,amount\n1,05/01/2024,10\n", "sales_2024-02.csv": "Amount;id;day;code\n2;1;25/02/2024;007\n",
		"2023/costs.csv": "id,n\n1,5\n", "2024/costs.csv": "id,n\n2,5\n",
		"Visits Jan.csv": "id,n\n1,5\n", "Visits Feb.csv": "id,n\n2,6\n",
		"logs/day=2024-01-01/part-0.csv": "n\n1\n", "logs/day=__HIVE_DEFAULT_PARTITION__/part-0.csv": "n\n1\n",
		"spark/_SUCCESS": "", "spark/.part-00000-ab.parquet.crc": "x", "spark/_temporary/0/part-00009.csv": "n\n9\n",
		"~$open.xlsx": "x", ".hidden.csv": "a\n1\n", "notes.md": "x",
	})
	f.exec("duckdb", "", `COPY (SELECT 1 AS n) TO '@/spark/part-00000-ab.snappy.parquet';
		COPY (SELECT 'x' AS added, 1 AS n) TO '@/spark/part-00001-ab.snappy.parquet';
		COPY (SELECT 2020 + i % 2 AS year, 'a/b' AS land, i FROM range(4) r(i)) TO '@/events' (FORMAT parquet, PARTITION_BY (year, land));
		COPY (SELECT 1 AS id) TO '@/trips_1.parquet'; COPY (SELECT 2 AS id) TO '@/trips_2.parquet'`)
	f.discover().expectTables("sales", "costs", "Visits", "logs", "spark", "events", "trips")
	f.expect("FROM sales", "1|2024-01-05|10|sales_2024-01.csv|NULL; 1|2024-02-25|2|sales_2024-02.csv|007")
	f.expect("FROM costs", "1|5|2023/costs.csv; 2|5|2024/costs.csv")
	f.expect("FROM logs", "1|2024-01-01; 1|NULL")
	f.expect("FROM spark", "1|NULL; 1|x")
	f.expect("SELECT year, land, sum(i) FROM events GROUP BY ALL ORDER BY 1", "2020|a/b|2; 2021|a/b|4")
	f.expect("FROM trips", "1|trips_1.parquet; 2|trips_2.parquet")
	f.expectRemark("note sales", "2 files", "one table")
	f.expectRemark("note sales", "lacks some of the columns")
	if len(f.catalog.Unreadable) > 0 {
		t.Error(f.remarks())
	}
}

func TestStackingNeverDoublesATotal(t *testing.T) {
	contents := map[string]string{
		"budget.csv": "id,n\n1,5\n", "actual.csv": "id,n\n2,6\n", "customers.csv": "id,n\n1,5\n", "customers_old.csv": "id,n\n2,6\n",
		"running_2024-01.csv": "day,n\n2024-01-05,5\n", "running_2024-02.csv": "day,n\n2024-01-05,5\n2024-02-05,6\n",
		"stock_2024-01.csv": "sku,n\na,5\nb,6\n", "stock_2024-02.csv": "sku,n\na,4\nb,9\n",
		"debts_01.csv": "as_of,id,n\n2024-01-31,1,5\n", "debts_02.csv": "as_of,id,n\n2024-02-29,1,6\n",
		"plan_v1.csv": "id,n\n1,5\n", "plan_v2.csv": "id,n\n2,6\n", "list (1).csv": "id,n\n1,5\n", "list (2).csv": "id,n\n2,6\n",
		"backup_2023.csv": "id,n\n1,5\n", "backup_2024.csv": "id,n\n2,6\n",
		"fees_2023.csv": "id,day,net\n1,a,5\n", "fees_2024.csv": "id,day,gross\n2,b,6\n",
	}
	f := newFolder(t, contents)
	f.write("lake/_delta_log/0.json", "{}")
	f.exec("duckdb", "", "COPY (SELECT 1 AS id) TO '@/same_1.parquet'; COPY (SELECT 1 AS id) TO '@/same_2.parquet'")
	f.exec("duckdb", "", "COPY (SELECT 1 AS id) TO '@/lake/part-0.parquet'")
	names := []string{"same_1", "same_2"}
	for name := range contents {
		names = append(names, strings.TrimSuffix(name, ".csv"))
	}
	f.discover().expectTables(names...)
	f.expectRemark("running_*.csv", "repeat each other's rows", "stack: true")
	f.expectRemark("stock_*.csv", "same values of sku")
	f.expectRemark("backup_*.csv", "copies or snapshots")
	f.expectRemark("fees_*.csv", "different columns")
	f.expectRemark("unreadable lake", "Delta")
}

func TestPartitionsThatAreSnapshotsWarn(t *testing.T) {
	f := newFolder(t, map[string]string{
		"people/dt=2024-01-01/part-0.csv": "id,n\n1,5\n", "people/dt=2024-01-02/part-0.csv": "id,n\n1,5\n2,6\n",
	})
	f.exec("duckdb", "", `COPY (SELECT 2020 + i % 2 AS year, i AS id, 5 AS n FROM range(4) r(i))
		TO '@/events' (FORMAT parquet, PARTITION_BY year)`)
	f.discover().expectRemark("caution people", "one value of dt")
	if strings.Contains(f.remarks(), "caution events") {
		t.Error(f.remarks())
	}
}

func TestStackSetting(t *testing.T) {
	yes, no := true, false
	f := newFolder(t, map[string]string{"shop_north.csv": "n\n1\n", "shop_south.csv": "n\n1\n", "a_1.csv": "n\n1\n", "a_2.csv": "n\n2\n"})
	f.options.Settings = []kg.FileSettings{{Match: "shop_*.csv", Stack: &yes}, {Match: "exports/a_?.csv", Stack: &no}, {Match: "typo.csv"}}
	f.discover().expectTables("shop", "a_1", "a_2")
	f.expect("FROM shop", "1|shop_north.csv; 1|shop_south.csv")
	f.expectRemark("typo.csv", "matches no file")
}

func TestAStackWithAnUnreadableFileWarns(t *testing.T) {
	f := newFolder(t, map[string]string{"s_1.csv": "n\n1\n", "s_2.csv": "n\n2\n", "s_3.csv": "n\n\xff\n"}).discover()
	f.expect("SELECT sum(n) FROM s", "3")
	f.expectRemark("caution s:", "lacks the rows of", "s_3.csv")
}

func TestRegroupingRevealsNoHiddenColumn(t *testing.T) {
	f := newFolder(t, map[string]string{"pay_1.csv": "id,wage\n1,5\n"})
	f.request.Selection.Hidden = []string{"pay_1.wage"}
	f.discover().write("pay_2.csv", "id,wage\n2,6\n")
	f.discover().expect("FROM pay", "1|pay_1.csv; 2|pay_2.csv")
	f.request.Selection.Hidden = []string{"pay.wage"}
	f.write("pay_2.csv", "id,wage\n1,5\n3,7\n")
	f.discover().expect("FROM pay_2", "1; 3")
}

func TestNamesAreDistinctAndStable(t *testing.T) {
	f := newFolder(t, map[string]string{"west/orders.csv": "n\n1\n"}).discover()
	f.write("east/Orders.csv", "n\n2\n")
	f.write("west/orders.json", `[{"n":3}]`)
	f.exec("sqlite", "crm.db", `CREATE TABLE orders (id INTEGER PRIMARY KEY); INSERT INTO orders VALUES (4);
		CREATE TABLE lines (order_id REFERENCES ORDERS)`)
	for range 2 {
		f.discover().expect("FROM orders, east_Orders, json_orders, crm_orders", "1|2|3|4")
	}
	want := []kg.Link{{Table: "lines", Columns: []string{"order_id"}, RefTable: "crm_orders", RefColumns: []string{"id"}}}
	if keys := fmt.Sprint(f.catalog.ForeignKeys); keys != fmt.Sprint(want) {
		t.Errorf("keys %s", keys)
	}
}

func TestAnyNameWorks(t *testing.T) {
	names := []string{"my data", "a.b", `it's "so"`, "select", "1st", "売上", "a[b]", "ab", "q?x*", "50%#"}
	f := newFolder(t, nil)
	for _, name := range names {
		f.write(name+".csv", source.DoubleQuote(name)+",x,X,\n1,2,3,4\n")
		path := source.SingleQuote("@/" + name + "p.parquet")
		f.exec("duckdb", "", fmt.Sprintf("COPY (SELECT %s AS %s) TO %s", source.SingleQuote(name), source.DoubleQuote(name), path))
	}
	f.exec("sqlite", "plain.sqlite", `CREATE TABLE "o""d d" ("a b"); INSERT INTO "o""d d" VALUES (1)`)
	f.must(os.Rename(f.path("plain.sqlite"), f.path("50% #?.sqlite")))
	f.discover().expect(`SELECT "a b" FROM "o""d d"`, "1")
	for _, name := range names {
		f.expect(fmt.Sprintf("SELECT %s, x, X_2, column4 FROM %[1]s", source.DoubleQuote(name)), "1|2|3|4")
		f.expect(fmt.Sprintf("SELECT %s FROM %s", source.DoubleQuote(name), source.DoubleQuote(name+"p")), name)
	}
}

func TestOnlyChangedFilesAreReadAndOldImportsGo(t *testing.T) {
	f := newFolder(t, map[string]string{"a.csv": "n\n1\n", "b.csv": "Title\n\nn,m\n1,2\n", "c_1.csv": "n\n1\n", "c_2.csv": "n\n1\n"})
	f.discover()
	stamp, _ := New(f.options).Stamp(t.Context())
	remarks, cached := f.remarks(), f.digests(f.options.CacheDir)
	if f.discover(); len(f.read) > 0 || f.remarks() != remarks || !maps.Equal(cached, f.digests(f.options.CacheDir)) {
		t.Errorf("with nothing changed, read %v and said:\n%s", f.read, f.remarks())
	}
	f.write("a.csv", "n\n22\n")
	f.must(os.Mkdir(filepath.Join(f.options.CacheDir, "work-left-by-a-crash"), 0o700))
	if changed, _ := New(f.options).Stamp(t.Context()); changed == stamp {
		t.Error("the stamp missed a change")
	}
	f.discover().expect("FROM a", "22")
	if entries, _ := os.ReadDir(f.options.CacheDir); !slices.Equal(f.read, []string{"a"}) || len(entries) != len(cached) {
		t.Errorf("read %v, and the cache has %v", f.read, entries)
	}
}

func TestAMissingImportIsRebuilt(t *testing.T) {
	f := newFolder(t, map[string]string{"a.csv": "n,ssn\n1," + secret + "\n"})
	f.request.Selection.Hidden = []string{"a.ssn"}
	f.discover().expect("FROM a", "1")
	f.must(os.RemoveAll(f.options.CacheDir))
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			other := New(f.options).Open(f.catalog.Tables)
			defer func() { _ = other.Close() }()
			if rows, err := other.Query(t.Context(), source.Request{SQL: "FROM a"}); err != nil || fmt.Sprint(rows.Rows) != "[[1]]" {
				t.Errorf("%v, %v", rows, err)
			}
		})
	}
	users.Wait()
	f.expect("FROM a", "1")
	content, err := os.ReadFile(cache(f.options.CacheDir).path(f.table("a").Fingerprint))
	if err != nil || strings.Contains(string(content), secret) {
		t.Errorf("the rebuilt import is missing, or has the hidden value: %v", err)
	}
}

func BenchmarkThousandFiles(b *testing.B) {
	dir := b.TempDir()
	db, err := startConfined(b.Context(), Options{}, nil, dir)
	for i := 0; i < 1000 && err == nil; i++ {
		_, err = db.Exec(fmt.Sprintf("COPY (SELECT 1 AS id, 'a' AS name) TO '%s/table%d.parquet'", dir, i))
	}
	if err != nil {
		b.Fatal(err)
	}
	_ = db.Close()
	s := New(Options{Paths: []string{dir}, CacheDir: b.TempDir()})
	b.Run("stamp", func(b *testing.B) {
		for b.Loop() {
			if _, err := s.Stamp(b.Context()); err != nil {
				b.Fatal(err)
			}
		}
	})
	for _, name := range []string{"full", "unchanged"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if catalog, err := s.Catalog(b.Context(), source.CatalogRequest{Full: name == "full"}); err != nil || len(catalog.Tables) != 1000 {
					b.Fatal(err)
				}
			}
		})
	}
}
