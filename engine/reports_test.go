package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"joinery/engine"
	"joinery/engine/sample/testshop"
)

func shopReports(t *testing.T) (*engine.Engine, *engine.Reports) {
	dir := t.TempDir()
	options := engine.Options{Sources: []string{dir + "/shop"}, Store: dir + "/store", Config: dir + "/joinery.yaml"}
	must(t, testshop.WriteShop(t.Context(), options.Sources[0]))
	must(t, os.WriteFile(options.Config, nil, 0o600))
	e, err := engine.Open(options)
	must(t, err)
	t.Cleanup(func() { must(t, e.Close()) })
	reports, err := e.Reports("")
	must(t, err)
	return e, reports
}

// Each answer is pinned to a report on June 2024, which is then run for September.
var pinnedQueries = []struct{ title, query, remark, laterTitle, laterQuery string }{
	{
		"Revenue in June 2024?", "SELECT revenue, growth(revenue) WHERE month = '2024-06' AND status <> 'cancelled'", "It follows",
		"Revenue in September 2024?", "SELECT revenue, growth(revenue) WHERE month = '2024-09' AND status <> 'cancelled'",
	},
	{
		"Sales in april", "SELECT revenue WHERE year = 2024 AND month = 4", "It was for April 2024, and now follows",
		"Sales in September 2024", "SELECT revenue WHERE month = '2024-09'",
	},
	{
		"Up to June 2024", "SELECT month, revenue WHERE month BETWEEN '2024-02' AND '2024-06'", "the 5 months",
		"Up to September 2024", "SELECT month, revenue WHERE month BETWEEN '2024-05' AND '2024-09'",
	},
	{"All 2024", "SELECT revenue WHERE year = 2024", "the year of", "All 2024", "SELECT revenue WHERE year = 2024"},
	{
		"Unlike 2023", "SELECT count(*) FROM orders WHERE ordered_at >= DATE '2024-06-01' AND ordered_at < '2024-07-01'", `title says "2023"`,
		"Unlike 2023", "SELECT COUNT(orders) WHERE month = '2024-09'",
	},
	{
		"Big", "SELECT customers.name WHERE month = '2024-06' HAVING revenue < 2000 ORDER BY 1", "It follows",
		"Big", "SELECT customers.name WHERE month = '2024-09' HAVING revenue < 2000 ORDER BY 1",
	},
	{title: "{start} for ever", query: "SELECT COUNT(orders) WHERE status <> '{start}'", remark: "has no period"},
	{title: "June 2024", query: "SELECT revenue, filtered(revenue, date < '2024-06-10') WHERE month = '2024-06'", remark: "cannot follow"},
	{title: "Onwards", query: "SELECT revenue WHERE month >= '2024-06'", remark: "cannot follow"},
	{title: "Two", query: "SELECT revenue WHERE month IN ('2024-03', '2024-06')", remark: "cannot follow"},
	{title: "Named", query: "SELECT revenue AS sold_2024 WHERE year = 2024", remark: "cannot follow"},
	{title: "Or", query: "SELECT count(*) FROM orders WHERE ordered_at < '2024-06-01' OR ordered_at >= '2024-07-01'", remark: "cannot follow"},
	{title: "Made", query: "SELECT revenue WHERE month = '2024-06' AND ordered_at < make_date(2024, 6, 9)", remark: "cannot follow"},
}

func TestPinnedAnswersFollowThePeriodOrSayWhyNot(t *testing.T) {
	e, reports := shopReports(t)
	for _, c := range pinnedQueries {
		pinned, err := reports.Pin(t.Context(), engine.Pin{Name: "monthly", Title: c.title, Query: c.query})
		must(t, err)
		if !strings.Contains(pinned.Remark, c.remark) || pinned.Follows != (c.laterQuery != "") {
			t.Errorf("%s: %+v", c.query, pinned)
		}
	}
	text, err := os.ReadFile(filepath.Join(reports.Path(), "monthly.md"))
	must(t, err)
	later, err := e.Report(t.Context(), engine.ReportRequest{Text: string(text), Period: "2024-09"})
	must(t, err)
	for i, c := range pinnedQueries {
		if c.laterQuery == "" {
			c.laterTitle, c.laterQuery = c.title, c.query
		}
		want, err := e.Query(t.Context(), engine.QueryRequest{SQL: c.laterQuery})
		must(t, err)
		if got := later.Figures[i]; got.Title != c.laterTitle || fmt.Sprint(got.Rows.Rows) != fmt.Sprint(want.Rows.Rows) {
			t.Errorf("%s became %q, %s: %v; want %v", c.query, got.Title, got.Query, got.Rows.Rows, want.Rows.Rows)
		}
	}
}

func TestPinsKeepDoubtsAndComparisons(t *testing.T) {
	e, reports := shopReports(t)
	const trend = "SELECT month, revenue WHERE date >= '2024-02-01' AND date < '2025-03-01'"
	for _, pin := range []engine.Pin{
		{Title: "Trend", Query: trend, Doubts: []string{"It leaves\nout {France}."}},
		{Title: "On the year", Why: &engine.WhyRequest{Metric: "revenue", Period: "2025-02", Versus: "2024-02", Where: "country = 'France'"}},
		{Title: "Odd", Why: &engine.WhyRequest{Metric: "revenue", Period: "2025-02", Versus: "2024-07"}},
		{Title: "Kept", Overview: &engine.OverviewRequest{Period: "2024-05"}, KeepPeriod: true},
	} {
		pin.Name = "r"
		_, err := reports.Pin(t.Context(), pin)
		must(t, err)
	}
	draft, err := reports.Open(t.Context(), "r")
	must(t, err)
	report, err := e.Report(t.Context(), engine.ReportRequest{Text: draft.Text, Period: draft.Earlier})
	must(t, err)
	var written strings.Builder
	must(t, report.Write(&written, "md"))
	for _, want := range []string{
		"Some figures are doubtful", "doubtful when it was given. It leaves out {France}.", "| Jan 2024 |",
		"From January 2024 to January 2025, revenue where country = 'France'", "From July 2024 to February 2025", "May 2024, against April",
	} {
		if !strings.Contains(written.String(), want) {
			t.Errorf("no %q in the report of:\n%s", want, draft.Text)
		}
	}
}

func TestAStaleChangeIsRefusedAndNoPinIsLost(t *testing.T) {
	_, reports := shopReports(t)
	stale, err := reports.Change(t.Context(), engine.ReportChange{Name: "r", Action: "write", Text: "# Mine\n"})
	must(t, err)
	var pinning sync.WaitGroup
	for i := range 8 {
		pinning.Go(func() {
			_, _ = reports.Pin(t.Context(), engine.Pin{Name: "r", Title: "T", Query: fmt.Sprint("SELECT ", i)})
		})
	}
	pinning.Wait()
	for _, action := range []string{"write", "delete", "add"} {
		_, err := reports.Change(t.Context(), engine.ReportChange{Name: "r", Version: stale.Version, Action: action})
		if err == nil || engine.FailureOf(err).Code != engine.CodeStale {
			t.Errorf("a stale %s gave %v", action, err)
		}
	}
	if _, err := reports.Change(t.Context(), engine.ReportChange{Name: "r", Action: "write"}); err == nil {
		t.Error("a new report took the place of an old one")
	}
	draft, err := reports.Open(t.Context(), "r")
	if err != nil || len(draft.Sections) != 9 {
		t.Errorf("the report is %+v (%v)", draft, err)
	}
}

func TestASentPageSaysEachThingOnceAndWithoutSQL(t *testing.T) {
	e, _ := shopReports(t)
	run := func(text string, block int) *engine.Document {
		report, err := e.Report(t.Context(), engine.ReportRequest{Text: fences.Replace(text), Period: "2025-02", Block: block})
		must(t, err)
		return report
	}
	const overview, sentence = "~~~overview\n~~~\n", "From January 2025 to February 2025, revenue"
	for why, want := range map[string]int{"Revenue": 1, "revenue\nversus: 2024-02": 1, "revenue\nwhere: country = 'France'": 2} {
		if got := strings.Count(written(t, run(overview+"~~~why\n"+why+"\n~~~\n", 0), "md"), sentence); got != want {
			t.Errorf("with %q it is explained %d times", why, got)
		}
	}
	if strings.Contains(written(t, run(overview+"~~~why\nrevenue\n~~~\n", 1), "md"), sentence) {
		t.Error("the overview, run alone, repeats another block")
	}
	page := written(t, run(`~~~sql
SELECT customers.name, filtered(revenue, quantity < 0) AS refunded ORDER BY refunded DESC LIMIT 2
~~~
~~~sql
SELECT customers.name, revenue ORDER BY filtered(revenue, quantity < 0) DESC LIMIT 3
~~~
~~~sql
SELECT nullif(customers.country, 'France') AS country, revenue
~~~
`, 0), "html")
	shown, folded, _ := strings.Cut(page, "<details>")
	holdsAll(t, shown, "row 2, but the next row has the same refunded", "row 3, but the next row has the same", "<td>(no value)</td>")
	holdsAll(t, folded, "How the figures were made", "CASE WHEN")
	if strings.Contains(shown, "CASE WHEN") || strings.Contains(shown, "NULL") {
		t.Errorf("the page shows SQL:\n%s", shown)
	}
}
