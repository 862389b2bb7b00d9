package workspace

import (
	"database/sql"
	"errors"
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

// desk is a folder with some files and a store.
type desk struct {
	t   *testing.T
	dir string
}

func newDesk(t *testing.T, contents map[string]string) *desk {
	d := &desk{t, t.TempDir()}
	for name, content := range contents {
		d.write(name, content)
	}
	d.write("elsewhere.yaml", "version: 1\n")
	return d
}

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *desk) write(name, content string) {
	d.t.Helper()
	d.must(errors.Join(os.MkdirAll(filepath.Dir(d.path(name)), 0o700), os.WriteFile(d.path(name), []byte(content), 0o600)))
}

// open uses a knowledge file with the given source, or with its own if that is empty.
func (d *desk) open(config, data string) *Workspace {
	d.t.Helper()
	options := Options{Config: d.path(config), Store: d.path("store")}
	if data != "" {
		options.Sources = []string{d.path(data)}
	}
	w, _, err := Open(options)
	d.must(err)
	d.t.Cleanup(w.Close)
	return w
}

// run gives a query's rows followed by its cautions, or its error.
func (d *desk) run(w *Workspace, sql string) string {
	text, err := w.With(d.t.Context(), func(v *View) (string, error) {
		rows, err := v.Run(d.t.Context(), source.Request{SQL: sql})
		if err != nil {
			return "", v.WithCauses(sql, err)
		}
		text := fmt.Sprint(rows.Rows)
		for _, caution := range v.Cautions(sql, rows.Columns...) {
			text += " caution " + caution.Message
		}
		return text, nil
	})
	if err != nil {
		return err.Error()
	}
	return text
}

func (d *desk) expect(w *Workspace, sql, want string) {
	d.t.Helper()
	if got := d.run(w, sql); got != want {
		d.t.Errorf("%s\n got %s\nwant %s", sql, got, want)
	}
}

func (d *desk) expectPart(w *Workspace, sql, want string) {
	d.t.Helper()
	if got := d.run(w, sql); !strings.Contains(got, want) {
		d.t.Errorf("%s\n got %s\nwant %s", sql, got, want)
	}
}

const hidingConfig = "sources: [data]\nhidden: [staff.pin]\n"

func TestAHiddenColumnStaysHiddenByEveryPathToItsFile(t *testing.T) {
	const staff = "id,pin\n1,4711\n"
	d := newDesk(t, map[string]string{"joinery.yaml": hidingConfig, "data/staff.csv": staff, "other/staff.csv": staff})
	d.must(errors.Join(os.Symlink(d.path("data/staff.csv"), d.path("soft.csv")), os.Link(d.path("data/staff.csv"), d.path("hard.csv"))))
	d.expect(d.open("joinery.yaml", ""), "FROM staff", "[[1]]")
	for path, table := range map[string]string{"data/staff.csv": "staff", "d*/*.csv": "staff", "soft.csv": "soft", "hard.csv": "hard"} {
		d.expect(d.open("elsewhere.yaml", path), "FROM "+table, "[[1]]")
	}
	d.expect(d.open("elsewhere.yaml", "other"), "FROM staff", "[[1 4711]]")

	lone := d.open("elsewhere.yaml", "data/staff.csv")
	if err := lone.Unhide(t.Context(), "staff.pin"); err == nil || !strings.Contains(err.Error(), d.path("joinery.yaml")) {
		t.Errorf("unhiding from another graph gave %v", err)
	}
	d.must(d.open("joinery.yaml", "").Unhide(t.Context(), "staff.pin"))
	d.expect(lone, "FROM staff", "[[1 4711]]")
}

func TestHidingPurgesTheOtherGraphsOfTheFile(t *testing.T) {
	const secret = "correct horse"
	const staff = `[{"id":1,"login":{"pin":"` + secret + `","n":2}}]`
	d := newDesk(t, map[string]string{"joinery.yaml": "sources: [data]\n", "data/staff.json": staff})
	other := d.open("elsewhere.yaml", "data/staff.json")
	d.expectPart(other, "SELECT login.pin FROM staff", secret)
	d.must(other.AddTurn(t.Context(), "chat", Turn{Question: secret, Tables: []string{"staff"}}))
	w := d.open("joinery.yaml", "")
	if err := w.Hide(t.Context(), "staff.login.typo"); err == nil {
		t.Error("a field that does not exist was hidden")
	}
	d.must(w.Hide(t.Context(), "staff.login.pin"))
	d.must(filepath.WalkDir(d.path("store"), func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), secret) {
			t.Errorf("%s holds the hidden value", path)
		}
		return err
	}))
	d.expect(other, "SELECT to_json(login)::VARCHAR FROM staff", `[[{"n":2}]]`)
}

func TestCautionsReachJustTheQueriesThatDependOnThem(t *testing.T) {
	d := newDesk(t, map[string]string{
		"data/visits.csv": "id,seen\n1,03/04/2024\n", "data/%.csv": "id,\"#\"\"\"\n1,03/04/2024\n",
		"data/fine.csv":    "id,seen,visits,stock\n1,2,3,4\n",
		"data/stock_1.csv": "sku,n\na,1\n", "data/stock_2.csv": "sku,n\na,2\n",
	})
	w := d.open("elsewhere.yaml", "data")
	for _, sql := range []string{
		"FROM visits", "SELECT max(SEEN) FROM main.Visits", "SELECT to_json(v) FROM visits v", "SELECT visits FROM visits",
		"SELECT #2 AS x FROM visits",
		"WITH x(a, b) AS (FROM visits) SELECT b FROM x", "SELECT to_json(s) AS j FROM (SELECT * FROM visits) s",
		"SELECT b FROM visits AS v(a, b)", "SELECT count(*) FROM (SELECT DISTINCT * FROM visits)", "SELECT id, id FROM fine UNION FROM visits",
		"SELECT max(COLUMNS('^s')) AS x FROM visits", `SELECT max("#""") AS x FROM "%"`, "SELECT count(*) FROM stock_2", "FROM 'stock_1'",
	} {
		d.expectPart(w, sql, "caution")
	}
	for sql, want := range map[string]string{
		"SELECT count(*) FROM visits": "[[1]]", "SELECT v.id FROM visits v JOIN fine ON fine.id = v.id -- seen": "[[1]]",
		"WITH v AS (SELECT * FROM visits) SELECT id * 2 FROM v": "[[2]]", "SELECT seen, visits, stock FROM fine": "[[2 3 4]]",
	} {
		d.expect(w, sql, want)
	}
	d.expectPart(w, "FROM stock", "stay separate tables")
}

func (d *desk) changes(w *Workspace) string {
	d.t.Helper()
	report, err := w.Refresh(d.t.Context(), RefreshRequest{})
	d.must(err)
	var changes []string
	for _, change := range report.Changes {
		changes = append(changes, change.Kind+" "+change.Table)
	}
	return strings.Join(slices.Sorted(slices.Values(changes)), ", ")
}

func (d *desk) exec(driver, name, script string) {
	d.t.Helper()
	db, err := sql.Open(driver, d.path(name))
	d.must(err)
	_, err = db.Exec(strings.ReplaceAll(script, "@", d.dir))
	d.must(errors.Join(err, db.Close()))
}

func TestRefreshReportsChangedContents(t *testing.T) {
	// Two values change places, so no profile changes.
	d := newDesk(t, map[string]string{"data/text.csv": "a,b\n1,x\n2,y\n", "data/same.csv": "c\n1\n"})
	const create = "CREATE TABLE %s AS SELECT 1 AS a, 'x' AS b UNION SELECT 2, 'y'; CREATE TABLE %[1]s_same AS SELECT 1 AS c"
	const swap = "UPDATE %s SET a = 3 - a"
	const toParquet = "; COPY duck TO '@/data/columns.parquet'"
	d.exec("sqlite", "data/s.sqlite", fmt.Sprintf(create, "lite"))
	d.exec("duckdb", "data/d.duckdb", fmt.Sprintf(create, "duck")+toParquet)
	w := d.open("elsewhere.yaml", "data")
	d.changes(w)
	d.write("data/text.csv", "a,b\n2,x\n1,y\n")
	d.write("data/same.csv", "c\n1\n")
	d.exec("sqlite", "data/s.sqlite", fmt.Sprintf(swap, "lite"))
	d.exec("duckdb", "data/d.duckdb", fmt.Sprintf(swap, "duck")+toParquet)
	const want = "contents_changed columns, contents_changed duck, contents_changed lite, contents_changed text"
	if got := d.changes(w); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := d.changes(w); got != "" {
		t.Errorf("the next refresh reported %s", got)
	}
}

func TestAGraphOfAnEarlierVersionIsMadeAgainWithItsNames(t *testing.T) {
	d := newDesk(t, map[string]string{"data/orders.csv": "id\n1\n2\n"})
	w := d.open("elsewhere.yaml", "data")
	d.changes(w)
	old, _, err := w.store.Load(t.Context(), true)
	d.must(err)
	old.Version, old.Tables[0].Name, old.Tables[0].Rows = 0, "east_orders", 99
	_, err = w.store.Save(old)
	d.must(err)
	g, err := w.Graph(t.Context())
	if d.must(err); !slices.ContainsFunc(g.Tables, func(table *kg.Table) bool { return table.Name == "east_orders" && table.Rows == 2 }) {
		t.Errorf("the table is now %+v", g.Tables[0])
	}
}

func TestPivotWithoutIn(t *testing.T) {
	const sales = "shop,year,kind,n\na,2023,it's,1\na,2024,b,2\nb,2024,b,4\nb,,b,8\n"
	d := newDesk(t, map[string]string{"data/sales.csv": sales})
	w := d.open("elsewhere.yaml", "data")
	plain, err := sql.Open("duckdb", "")
	d.must(err)
	defer func() { _ = plain.Close() }()
	_, err = plain.Exec("CREATE TABLE sales AS FROM " + source.SingleQuote(d.path("data/sales.csv")))
	d.must(err)
	// Each must give what an unconfined DuckDB does.
	for _, pivot := range []string{
		"PIVOT sales ON year USING sum(n) GROUP BY shop", "pivot_wider sales on kind",
		"PIVOT sales ON year, kind IN ('b') USING sum(n), max(n) AS m",
		"PIVOT sales ON kind || year USING sum(n)", "PIVOT (FROM sales WHERE n > 1) ON year > 2023, shop USING sum(n)",
		"WITH s AS (FROM sales), p AS (PIVOT s ON year USING sum(n)), q AS (FROM p) PIVOT q ON shop USING sum(\"2024\")",
		"PIVOT (PIVOT sales ON year USING sum(n)) ON kind USING sum(\"2024\")",
		"PIVOT sales ON year IN (SELECT max(year) FROM sales) USING sum(n)",
		"PIVOT sales s JOIN (SELECT 'a' AS shop) USING (shop) ON kind USING sum(n)", "FROM sales PIVOT (sum(n) FOR year IN (2024))",
		"PIVOT sales ON make_date(year, 1, 1) USING sum(n)", "SELECT 'PIVOT sales ON year' AS \"pivot\"",
	} {
		query := "SELECT string_agg(to_json(t)::VARCHAR ORDER BY to_json(t)::VARCHAR) FROM (" + pivot + ") t"
		var want string
		d.must(plain.QueryRow(query).Scan(&want))
		d.expect(w, query, "[["+want+"]]")
	}
	for sql, want := range map[string]string{
		"PIVOT read_csv('data/sales.csv') ON year": "refused", "PIVOT sales ON current_setting('allowed_paths')": "refused",
		"PIVOT sales ON year; DROP VIEW sales": "refused", "WITH d AS (DELETE FROM sales RETURNING *) PIVOT d ON year": "refused",
		"CREATE TABLE t AS (PIVOT sales ON year)": "refused", "PIVOT range(2000) ON range": "more than 1000 columns",
		"PIVOT (FROM sales LIMIT 0) ON year": "no values", "PIVOT sales ON": "Parser Error", "PIVOT sales ON , IN": "Parser Error",
		"WITH PIVOT": "Parser Error", "PIVOT sales JOIN x": "Parser Error",
	} {
		d.expectPart(w, sql, want)
	}
}
