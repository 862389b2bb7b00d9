package duckdb

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"joinery/engine/source"
	"joinery/kg"
)

func TestDuckDBFile(t *testing.T) {
	f := newFolder(t, map[string]string{"../gone.csv": "a\n1\n"})
	f.exec("duckdb", "shop.db", `CREATE SCHEMA sales; CREATE TABLE sales.orders (id INT, part INT, PRIMARY KEY (id, part));
		CREATE TABLE sales.lines (id INT NOT NULL, part INT, FOREIGN KEY (id, part) REFERENCES sales.orders (id, part));
		INSERT INTO sales.orders VALUES (1, 2); COMMENT ON TABLE sales.orders IS 'Placed orders'; COMMENT ON COLUMN sales.lines.id IS 'The order';
		CREATE VIEW everything AS FROM sales.orders; CREATE VIEW counted AS SELECT count(*) AS n FROM everything;
		COMMENT ON VIEW counted IS 'How many';
		CREATE TABLE growing (a INT); CREATE VIEW grown AS FROM growing; ALTER TABLE growing ADD b INT;
		CREATE TABLE dropped (a INT); CREATE VIEW orphan AS FROM dropped; DROP TABLE dropped; CREATE VIEW of_file AS FROM '@/../gone.csv'`)
	f.must(os.Remove(f.path("../gone.csv")))
	f.discover().expectTables("sales.orders", "sales.lines", "everything", "counted", "growing", "grown")
	f.expect("FROM sales.orders, counted", "1|2|1")
	f.expect("SELECT count(b) FROM grown", "0")
	f.expectRemark("unreadable orphan", "dropped")
	f.expectRemark("unreadable of_file", "outside its database")
	orders, id := f.table("sales.orders"), f.table("sales.lines").Column("id")
	counted := f.table("counted")
	got := fmt.Sprint(orders.Description, orders.PrimaryKey, orders.KeyOrigin, id.Description, id.Nullable, counted.Description, counted.View)
	if want := fmt.Sprint("Placed orders", []string{"id", "part"}, kg.Declared, "The order", false, "How many", true); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	keys := f.catalog.ForeignKeys
	if len(keys) != 1 || keys[0].Table != "sales.lines" || keys[0].RefTable != "sales.orders" || len(keys[0].RefColumns) != 2 {
		t.Errorf("keys %v", keys)
	}
}

func TestOnlyTheChangedTableOfADatabaseGetsANewFingerprint(t *testing.T) {
	f := newFolder(t, nil)
	f.exec("duckdb", "d.duckdb", `CREATE TABLE still AS SELECT i, i::VARCHAR AS s FROM range(200000) r(i);
		CREATE TABLE busy AS SELECT i, hash(i) % 100 AS n, 'x' || i AS s FROM range(5000) r(i)`)
	f.discover()
	for _, change := range []string{
		"UPDATE busy SET n = (n + 1) % 100 WHERE i = 70", "UPDATE busy SET n = (n + 1) % 100 WHERE i = 71",
		"UPDATE busy SET s = 'x17' WHERE i = 18",
		"DELETE FROM busy WHERE i = 7", "INSERT INTO busy VALUES (7, 1, 'x')", "COMMENT ON COLUMN busy.n IS 'new'",
	} {
		still, busy := f.table("still").Fingerprint, f.table("busy").Fingerprint
		f.exec("duckdb", "d.duckdb", change)
		f.discover()
		stillChanged, busyChanged := f.table("still").Fingerprint != still, f.table("busy").Fingerprint != busy
		if stillChanged || !busyChanged {
			t.Errorf("after %s, still changed: %t, busy changed: %t", change, stillChanged, busyChanged)
		}
	}
}

const holdVariable = "JOINERY_TEST_HOLD"

// TestMain lets the test binary be the other program, since a lock does not bind the process that holds it.
func TestMain(m *testing.M) {
	path := os.Getenv(holdVariable)
	if path == "" {
		m.Run()
		return
	}
	db, err := sql.Open("duckdb", path)
	fmt.Println(err)
	if _, _ = io.Copy(io.Discard, os.Stdin); err == nil {
		_ = db.Close()
	}
}

// holdForWriting opens a database in another process, as soon as it can.
func (f *folder) holdForWriting(name string) (pid int, release func()) {
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); {
		writer := exec.Command(os.Args[0])
		writer.Env = append(os.Environ(), holdVariable+"="+f.path(name))
		in, _ := writer.StdinPipe()
		out, _ := writer.StdoutPipe()
		f.must(writer.Start())
		release = sync.OnceFunc(func() { _, _ = in.Close(), writer.Wait() })
		f.t.Cleanup(release)
		if said, _ := bufio.NewReader(out).ReadString('\n'); said == "<nil>\n" {
			return writer.Process.Pid, release
		}
		release()
	}
	f.t.Fatal("the file was never released")
	return 0, nil
}

func TestADatabaseIsReleasedWhenIdleAndItsHolderIsNamed(t *testing.T) {
	f := newFolder(t, map[string]string{"other.csv": "a\n1\n"})
	f.exec("duckdb", "d.duckdb", "CREATE TABLE t AS SELECT 1 AS n")
	_, release := f.holdForWriting("d.duckdb")
	f.discover().expectTables("other")
	f.expectRemark("unreadable d.duckdb", "open for writing")
	held, _ := New(f.options).Stamp(t.Context())
	release()
	if free, _ := New(f.options).Stamp(t.Context()); free == held {
		t.Error("the stamp does not show that the file can be read now")
	}
	f.discover().expect("FROM t", "1")
	pid, release := f.holdForWriting("d.duckdb")
	if _, err := f.query("FROM t"); !errors.Is(err, source.ErrUnavailable) || !strings.Contains(err.Error(), fmt.Sprint("PID ", pid)) {
		t.Errorf("got %v, want the holder named", err)
	}
	f.expect("FROM other", "1")
	release()
	f.expect("FROM t", "1")
}

func TestQueriesDoNotRaceWithRelease(t *testing.T) {
	f := newFolder(t, nil)
	f.exec("duckdb", "d.duckdb", "CREATE TABLE t AS SELECT 1 AS n")
	f.discover()
	var users sync.WaitGroup
	for user := range 4 {
		users.Go(func() {
			for range 4 {
				if _, err := f.query("FROM t"); err != nil {
					t.Error(err)
				}
				time.Sleep(releaseAfter + time.Duration(user)*time.Millisecond)
			}
		})
	}
	users.Wait()
}

func TestSQLiteLosesNothing(t *testing.T) {
	f := newFolder(t, nil)
	f.exec("sqlite", "s.sqlite", `PRAGMA journal_mode = WAL;
		CREATE TABLE t (id INTEGER PRIMARY KEY, mixed INT, wide NUMERIC, day DATE, bad DATE, code TEXT, data BLOB, ok BOOLEAN, real REAL);
		INSERT INTO t VALUES (1, 5, 9007199254740993, '2024-01-02', '2024-01-02', '12', x'00ff5c', 1, 0.1 + 0.2),
		(2, 'N/A', 0.5, NULL, 'soon', '', x'', 0, 1e300);
		CREATE TABLE none (id INTEGER, day DATE); CREATE VIEW doubled AS SELECT id * 2 AS n FROM t; CREATE VIEW broken AS SELECT * FROM missing`)
	before := f.digests(f.dir)
	f.discover().expectTables("t", "none", "doubled")
	f.expect("FROM t", `1|5|9007199254740993.0|2024-01-02|2024-01-02|12|\x00\xFF\x5C|true|0.30000000000000004; `+
		`2|N/A|0.5|NULL|soon|||false|1e+300`)
	f.expect("SELECT column_type FROM (DESCRIBE none)", "BIGINT; DATE")
	f.expect("SELECT sum(n) FROM doubled", "6")
	f.expectRemark("caution t", "column mixed", "N/A")
	f.expectRemark("unreadable broken", "missing")
	if key := f.table("t").PrimaryKey; fmt.Sprint(key) != "[id]" || !maps.Equal(before, f.digests(f.dir)) {
		t.Errorf("the key is %v, or the folder changed", key)
	}
}

func TestWorkbook(t *testing.T) {
	f := newFolder(t, nil)
	book := excelize.NewFile()
	f.must(book.SetSheetName("Sheet1", "Orders"))
	for i, cells := range [][]any{
		{"Quarterly orders"}, {}, {"region", "rate", "day", "at", "zip", "ok", "typed", "length"},
		{"North", 0.123456789012345, 45306, 45306.4375, 1234, true, "1,5", 1.5},
		{nil, 1.234, 45307, 45307, 55555, false, 2, 0.25},
		{"Total", 1.357456789012345},
	} {
		f.must(book.SetSheetRow("Orders", fmt.Sprint("A", i+1), &cells))
	}
	formats := map[string]string{"B": `0.0 "days"`, "C": "d mmm yy", "D": "[$-409]m/d/yy h:mm AM/PM", "E": "00000", "H": "[h]:mm"}
	for column, format := range formats {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		f.must(errors.Join(err, book.SetCellStyle("Orders", column+"4", column+"6", style)))
	}
	_, _ = book.NewSheet("Blank")
	_, _ = book.NewSheet("Sums")
	f.must(errors.Join(book.MergeCell("Orders", "A4", "A5"), book.SetSheetRow("Sums", "A1", &[]any{"a", "b"}),
		book.SetCellValue("Sums", "A2", 1),
		book.SetCellFormula("Sums", "B2", "A2*2"), book.SaveAs(f.path("book.xlsx"))))
	f.discover().expectTables("Orders", "Sums")
	f.expect("FROM Orders", "North|0.123456789012345|2024-01-15|2024-01-15T10:30:00|01234|true|1.5|36; "+
		"North|1.234|2024-01-16|2024-01-16T00:00:00|55555|false|2.0|6")
	f.expectRemark("caution Sums", "formula with no saved result")
}

func TestMonthlyWorkbooksAreStacked(t *testing.T) {
	f := newFolder(t, nil)
	for i, month := range []string{"Jan", "Feb"} {
		book, from1904 := excelize.NewFile(), i == 1
		f.must(errors.Join(book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}), book.SetSheetName("Sheet1", month),
			book.SetSheetCol(month, "A1", &[]any{"day", time.Date(2024, time.Month(i+1), 9, 0, 0, 0, 0, time.UTC)}),
			book.SaveAs(f.path("sales "+month+".xlsx"))))
	}
	f.discover().expect("SELECT day::DATE, source_file FROM sales ORDER BY 1", "2024-01-09|sales Jan.xlsx; 2024-02-09|sales Feb.xlsx")
}
