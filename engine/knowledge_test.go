package engine_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/kg"
)

// learnt checks that what was just learnt has its effect both now and after a full refresh.
func (f *fixture) learnt(err error, effect func()) {
	f.t.Helper()
	must(f.t, err)
	effect()
	_, err = f.Refresh(f.t.Context(), engine.RefreshRequest{Full: true})
	must(f.t, err)
	f.reopen()
	effect()
}

func (f *fixture) configure(text string) error {
	return os.WriteFile(f.options.Config, []byte(text), 0o600)
}

func TestDescriptionsSynonymsAndContextReachThePrompt(t *testing.T) {
	f := shopAnd(t, "")
	const question = "What postage did patrons pay?"
	wantNotIn(t, f.prompt(question), "postage)", "Charged once.")
	must(t, f.Annotate(t.Context(), kg.ColumnRef{Table: "customers"}, kg.Notes{Synonyms: []string{"patrons"}}))
	fee := kg.ColumnRef{Table: "orders", Column: "shipping_fee"}
	must(t, f.Annotate(t.Context(), fee, kg.Notes{Description: "Charged once.", Synonyms: []string{"postage"}}))
	f.learnt(f.AddContext(t.Context(), "Amounts are in euros."), func() {
		wantIn(t, f.prompt(question), "Charged once.", "Amounts are in euros.", "postage", "patrons")
	})
}

func TestATermIsToldAndChecked(t *testing.T) {
	f := shopAnd(t, "")
	f.learnt(f.Define(t.Context(), kg.Term{Name: "big order", Table: "orders", SQL: "shipping_fee > 7"}), func() {
		const bigOrders = countOrders + " WHERE shipping_fee > 7"
		f.wantRows(f.askText("How many big orders are there?", countOrders, bigOrders), bigOrders)
		wantIn(t, f.said(0), "shipping_fee > 7")
	})
	if err := f.Define(t.Context(), kg.Term{Name: "x", Table: "orders", SQL: "no_such > 1"}); err == nil {
		t.Error("a term over a missing column was accepted")
	}
}

func TestPeopleOverruleRelationships(t *testing.T) {
	f := shopAnd(t, "CREATE TABLE notes AS SELECT n AS line, n % 3 + 1 AS who FROM range(9) r(n);")
	who := kg.Link{Table: "notes", Columns: []string{"who"}, RefTable: "customers", RefColumns: []string{"customer_id"}}
	carts := kg.Link{Table: "carts", Columns: []string{"customer_id"}, RefTable: "customers", RefColumns: []string{"customer_id"}}
	wantIn(t, f.relationships(), carts.String())
	wantNotIn(t, f.relationships(), who.String())
	must(t, f.Reject(t.Context(), carts))
	f.learnt(f.Confirm(t.Context(), who), func() {
		wantNotIn(t, f.relationships(), carts.String())
		routes, err := f.Routes(t.Context(), "notes", "customers")
		if err != nil || len(routes) != 1 || routes[0].Joins[0].Origin != kg.User || routes[0].Joins[0].Matched != 1 {
			t.Errorf("got %+v, %v", routes, err)
		}
	})
	f.learnt(f.Confirm(t.Context(), carts), func() { wantIn(t, f.relationships(), carts.String()) })
}

func TestSelectionAndCalendar(t *testing.T) {
	f := shopAnd(t, "")
	const settings = "include: [order*, products]\nexclude: [order_items]\ncalendar: {fiscal_year_start: april, week_start: sunday}\n"
	f.learnt(f.configure(settings), func() {
		prompt := f.prompt("Orders this fiscal year and this week")
		wantIn(t, prompt, "\norders", "\nproducts", "BETWEEN '2024-04-01'", "BETWEEN '2025-02-09'")
		wantNotIn(t, prompt, "\ncustomers", "\norder_items")
	})
}

func TestEntriesForWhatIsGoneAreKeptAndReported(t *testing.T) {
	f := shopAnd(t, "")
	must(t, f.configure("tables:\n  orders:\n    columns:\n      gone: {description: x}\n"))
	report, err := f.Refresh(t.Context(), engine.RefreshRequest{})
	if err != nil || len(report.Stale) != 1 {
		t.Errorf("got %+v, %v", report, err)
	}
	must(t, f.configure("hidden:\n  - customers.name\n  - customers.nmae\n"))
	if _, err := f.Graph(t.Context()); err == nil {
		t.Fatal("a hidden entry that matches nothing was accepted")
	} else {
		wantIn(t, err.Error(), "line 3", "customers.nmae")
	}
}

func TestAColumnHiddenAfterDiscoveryIsNowhere(t *testing.T) {
	f := shopAnd(t, "ALTER TABLE customers ADD secret VARCHAR; UPDATE customers SET secret = 'xyzzy' || customer_id % 2;")
	f.replies = append(f.replies, llmReply(`{"description": "Has xyzzy0.", "synonyms": [], "columns": {}}`),
		llmReply("SELECT count(*) FROM customers WHERE secret = 'xyzzy0'"))
	_, err := f.Describe(t.Context(), engine.DescribeRequest{Tables: []string{"customers"}})
	must(t, err)
	_, err = f.Continue(t.Context(), "talk", engine.Question{Text: "How many customers have the secret xyzzy0?"})
	must(t, err)
	absent := func() {
		wantNotIn(t, f.prompt("What do customers have?")+f.rows("SELECT *, c FROM customers c"), "xyzzy", "secret")
		must(t, filepath.WalkDir(f.options.Store, func(path string, _ fs.DirEntry, err error) error {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("xyzzy")) {
				t.Errorf("%s still has a hidden value", path)
			}
			return err
		}))
	}
	wantIn(t, f.prompt("What do customers have?"), "xyzzy")
	f.learnt(f.Hide(t.Context(), "customers.secret"), absent)

	f.options.Config = filepath.Join(t.TempDir(), "elsewhere.yaml")
	must(t, f.configure("version: 1\n"))
	f.reopen()
	absent()
}

func TestUnhidingBringsAColumnBack(t *testing.T) {
	f := shopAnd(t, "")
	must(t, f.Hide(t.Context(), "*.country"))
	wantNotIn(t, f.rows("FROM customers"), "France")
	must(t, f.Unhide(t.Context(), "*.country"))
	wantIn(t, f.rows("FROM customers"), "France")
}

func TestDBTImportKeepsWhatPeopleWrote(t *testing.T) {
	f := shopAnd(t, "CREATE TABLE notes AS SELECT n AS line, n % 3 + 1 AS who FROM range(9) r(n);")
	must(t, f.configure("# mine\ntables:\n  orders: {description: Mine.}\n"))
	schema := filepath.Join(f.dir, "schema.yml")
	must(t, os.WriteFile(schema, []byte(`version: 2
models:
  - {name: orders, description: Theirs.}
  - {name: absent, description: Not here.}
  - name: notes
    description: Remarks.
    columns:
      - name: who
        description: The author.
        data_tests: [not_null, {relationships: {arguments: {to: "ref('customers')", field: customer_id}}}]
`), 0o600))
	imported, err := f.ImportDBT(t.Context(), schema)
	f.learnt(err, func() { wantIn(t, f.prompt("notes"), "Mine.", "Remarks.", "The author.", "see customers") })
	wantIn(t, strings.Join(imported.Skipped, "\n"), "absent: ", "description of orders: ", "not_null tests (1)")
	if imported.Descriptions != 2 || imported.Relationships != 1 || len(imported.Skipped) != 3 {
		t.Errorf("got %+v", imported)
	}
}

func TestInitWritesAFileThatWorksAndOverwritesNothing(t *testing.T) {
	f := shopAnd(t, "")
	options := engine.Options{Sources: f.options.Sources, Config: filepath.Join(f.dir, "new.yaml")}
	path, err := engine.Init(options)
	must(t, err)
	f.options.Config, f.options.Sources = path, nil
	f.reopen()
	wantIn(t, f.rows(countOrders), "600")
	if _, err := engine.Init(options); err == nil {
		t.Error("init overwrote a file")
	}
}

func TestModelDescriptionsAreMarkedResumedAndDropped(t *testing.T) {
	f := newFixture(t, "CREATE TABLE a AS SELECT 1 AS x; CREATE TABLE b AS SELECT 2 AS y;")
	describe := func(replies ...string) *engine.DescribeReport {
		for _, text := range replies {
			f.replies = append(f.replies, llmReply(text))
		}
		report, err := f.Describe(t.Context(), engine.DescribeRequest{})
		must(t, err)
		return report
	}
	const written = `{"description": "Apples.", "synonyms": ["fruit"], "columns": {"x": {"description": "Weight."}}}`
	if report := describe(written, "not JSON"); len(report.Described) != 1 || len(report.Failed) != 1 {
		t.Errorf("got %+v", report)
	}
	if report := describe(`{"description": "Bees."}`); len(report.Kept) != 1 || report.Described[0] != "b" {
		t.Errorf("got %+v", report)
	}
	f.learnt(nil, func() {
		if table, _ := f.Table(t.Context(), "a"); table.Credited() != "Apples. (model-written)" || table.Columns[0].Description != "Weight." {
			t.Errorf("got %+v", table)
		}
	})
	f.write("CREATE TABLE a AS SELECT 1 AS x, 2 AS z;")
	wantNotIn(t, f.prompt("fruit"), "Apples.")
}
