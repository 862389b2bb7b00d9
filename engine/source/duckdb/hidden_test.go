package duckdb

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine/source"
)

// expectNoSecret looks for the secret in every row, in the catalog, and in the cache.
func (f *folder) expectNoSecret() {
	f.t.Helper()
	shown, err := json.Marshal(f.catalog)
	f.must(err)
	for _, table := range f.catalog.Tables {
		rows, err := f.query("SELECT to_json(t) FROM " + Dialect.Table(table) + " t")
		f.must(err)
		shown = fmt.Append(shown, rows.Rows)
	}
	for path := range f.digests(f.options.CacheDir) {
		content, _ := os.ReadFile(path)
		shown = append(shown, content...)
	}
	if at := strings.Index(string(shown), secret); at >= 0 {
		f.t.Errorf("the hidden value is in %q", shown[max(0, at-200):at+len(secret)])
	}
}

func withSecret(text string) string { return strings.ReplaceAll(text, "SECRET", secret) }

func TestHiddenFieldsOfEveryNestedType(t *testing.T) {
	nested := withSecret(`SELECT {'pin': 'SECRET', 'city': 'Oslo', 'deep': [[{'PIN': 'SECRET', 'n': 1}]], 'only': {'pin': 'SECRET'}} AS s,
		NULL::STRUCT(pin VARCHAR, n INT) AS none, [{'pin': 'SECRET'}] AS emptied, MAP {'Pin': 'SECRET', 'a': 'b'} AS m,
		MAP {'k': {'pin': 'SECRET', 'n': 2}} AS by_key, '{"a": [{"pin": "SECRET", "n": 1.10}]}'::JSON AS j,
		' {"pin": "SECRET", "n": 3}' AS text, '{''pin'': ''SECRET''}' AS loose, '{"spin": 1}' AS plain`)
	f := newFolder(t, nil)
	f.exec("duckdb", "d.duckdb", "CREATE TABLE d AS "+nested+"; COPY d TO '@/p.parquet'; CREATE VIEW peek AS SELECT s.pin AS code FROM d; "+
		withSecret(`CREATE TABLE v AS SELECT {'pin': 'SECRET', 'n': 1}::VARIANT AS v, union_value(a := {'pin': 'SECRET', 'n': 1}) AS u`))
	f.exec("sqlite", "s.sqlite", withSecret(`CREATE TABLE s (doc); INSERT INTO s VALUES ('{"pin": "SECRET", "n": 1}');
		CREATE VIEW pried AS SELECT doc ->> 'pin' AS code FROM s`))
	f.request.Selection.Hidden = []string{"*.pin"}
	for range 2 { // the second time from the index
		f.discover().expectTables("d", "p", "v", "s")
		for _, table := range []string{"d", "p"} {
			f.expect("SELECT to_json(s), none, m['a'], cardinality(m), to_json(by_key), j::VARCHAR, text, loose, plain FROM "+table,
				`{"city":"Oslo","deep":[[{"n":1}]]}|NULL|b|1|{"k":{"n":2}}|{"a":[{"n":1.10}]}|{"n":3}|NULL|{"spin": 1}`)
		}
		f.expect("FROM s", `{"n":1}`)
		f.expectNoSecret()
	}
	if f.table("p").Column("emptied") != nil || strings.Contains(strings.ToLower(f.table("p").Column("s").Type), "pin") {
		t.Errorf("the graph still has a hidden field: %v", f.table("p").Columns)
	}
}

func TestOneNestedFieldCanBeNamed(t *testing.T) {
	f := newFolder(t, map[string]string{"users.jsonl": withSecret(`
		{"pin":1,"home":{"pin":2},"cards":[{"pin":"SECRET","n":1}],"odd":{"pin":"SECRET"}}
		{"pin":1,"home":{"pin":2},"cards":[],"odd":[1,{"pin":"SECRET"}]}`)})
	f.request.Selection.Hidden = []string{"users.cards.pin", "users.odd.pin", "users.home.absent"}
	f.discover().expect("FROM users", `1|{"pin":2}|[{"n":1}]|{}; 1|{"pin":2}|[]|[1,{}]`)
	if !slices.Equal(f.catalog.Applied, f.request.Selection.Hidden[:2]) {
		t.Errorf("the entries that hid something are %q", f.catalog.Applied)
	}
	f.must(os.RemoveAll(f.options.CacheDir))
	f.expectNoSecret()
}

func TestAHiddenNameIsHiddenHoweverItIsSpelt(t *testing.T) {
	f := newFolder(t, map[string]string{
		"twice.csv":  withSecret("id,email,EMAIL, email ,email.1\n1,SECRET,SECRET,SECRET,SECRET\n"),
		"second.csv": withSecret("email,email_2,STRASSE,Ｅmail,price [€]\nSECRET,kept,SECRET,SECRET,SECRET\n"),
		"cased.json": withSecret(`[{"id":1,"email":"SECRET"},{"id":2,"Email":"SECRET"}]`),
	})
	f.exec("sqlite", "s.sqlite", withSecret(`CREATE TABLE "in/out" (id, email); INSERT INTO "in/out" VALUES (1, 'SECRET')`))
	// DuckDB writes no Parquet with a repeated name, so one is patched in.
	f.exec("duckdb", "", withSecret("COPY (SELECT 'SECRET' AS email, 'SECRET' AS Qmail, 'kept' AS email_7) TO '@/p.parquet'"))
	content, err := os.ReadFile(f.path("p.parquet"))
	f.must(err)
	f.write("p.parquet", strings.ReplaceAll(string(content), "Qmail", "Email"))
	f.request.Selection.Hidden = []string{"*.email", "second.straße", "*.price [€]"}
	f.discover().expect("FROM twice, second, p", "1|kept|kept")
	f.expectNoSecret()
}

func TestAHiddenPartitionKeyIsNotStored(t *testing.T) {
	f := newFolder(t, map[string]string{
		withSecret("notes/ssn=SECRET/part-0.csv"): "n\n1\n", "notes/ssn=2/part-0.csv": "n\n2\n",
		withSecret("visits/ssn=SECRET/year=2020/broken.parquet"): "x",
	})
	f.exec("duckdb", "", withSecret(`COPY (SELECT ['SECRET', 'b'][i] AS ssn, 2020 AS year, i FROM range(1, 3) r(i))
		TO '@/visits' (FORMAT parquet, PARTITION_BY (ssn, year), OVERWRITE_OR_IGNORE)`))
	f.request.Selection.Hidden = []string{"*.ssn"}
	for range 2 {
		f.discover().expectTables("notes", "visits")
		f.expect("FROM visits ORDER BY i", "1|2020; 2|2020")
		f.expectNoSecret()
	}
	f.must(os.RemoveAll(f.options.CacheDir))
	f.expect("SELECT sum(n) FROM notes", "3")
	f.write(withSecret("visits/ssn=SECRET/year=2020/data_0.parquet"), "damaged")
	if _, err := f.query("FROM visits"); err == nil || strings.Contains(err.Error(), secret) {
		t.Errorf("a damaged partition gave %v", err)
	}
}

func TestScrubbingRemovesJustTheHiddenMembers(t *testing.T) {
	hiding := source.NewHiding("*.pin").Within("t").Within("column")
	// draw gives a value, and the same less its hidden members.
	var draw func(t *rapid.T, depth int) (whole, visible any)
	draw = func(t *rapid.T, depth int) (whole, visible any) {
		switch rapid.IntRange(0, min(depth, 2)).Draw(t, "kind") {
		case 1:
			item, kept := draw(t, depth-1)
			return []any{item, 1}, []any{kept, 1}
		case 2:
			all, kept := map[string]any{}, map[string]any{}
			for _, key := range rapid.SliceOf(rapid.SampledFrom([]string{"pin", "PIN", "spin", "a/b", ""})).Draw(t, "keys") {
				if all[key], kept[key] = draw(t, depth-1); strings.EqualFold(key, "pin") {
					delete(kept, key)
				}
			}
			return all, kept
		}
		return `{"pin": 1}`, `{"pin": 1}`
	}
	rapid.Check(t, func(t *rapid.T) {
		whole, visible := draw(t, 3)
		text, _ := json.Marshal(whole)
		want, _ := json.Marshal(visible)
		if got := scrub(string(text), hiding); got != string(want) {
			t.Fatalf("%s became %s", text, got)
		}
	})
}
