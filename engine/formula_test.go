package engine_test

import (
	"cmp"
	"context"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/kg"
	"joinery/llm"
)

const staysSQL = `CREATE TABLE stays AS SELECT n + 100 AS stay_id, DATE '2024-01-01' + n::INT AS "Arrival Date",
	['North', 'South'][n % 2 + 1] AS site, ['Kept', 'Kept', 'Cancelled'][n % 3 + 1] AS status, ['cancelled', 'sent'][n % 5 // 4 + 1] AS letter,
	n * 1.5 AS "Total Charged", n * 0.5 AS "Total Miles", n % 7 + 1 AS "Number of Guests", n % 11 * 1.5 AS "Average Age",
	n * 2.5 AS "Total Weight", n * 0.25 AS weight FROM range(90) r(n);`

func TestAColumnThatIsNamedAsATotalNeedsNoModel(t *testing.T) {
	f := newFixture(t, staysSQL)
	for request, want := range map[string]string{
		"total charged by site in February 2024": `SELECT site, sum("Total Charged") WHERE month = '2024-02'`,
		"total miles by site":                    `SELECT site, sum("Total Miles")`,
		"average total miles":                    `SELECT avg("Total Miles") FROM stays`,
		"number of guests by month":              `SELECT month, sum("Number of Guests")`,
		"top 1 site by total miles":              `SELECT site, sum("Total Miles") ORDER BY 2 DESC LIMIT 1`,
	} {
		f.wantRows(f.askText(request), want)
	}
	for _, request := range []string{"total weight by site", "average age by site", "stays by number of guests", "weight by site"} {
		if answer := f.askText(request, "CANNOT"); answer.Usage.ModelCalls != 1 {
			t.Errorf("%q was read as %s", request, answer.Query)
		}
	}
	// The proposed metric has the column's name, and does not hide it.
	f.wantMetric("total charged", kg.Proposed, `SELECT sum("Total Charged") FROM stays`)
	wantIn(t, f.rows("SELECT count(stays), max(total_charged) WHERE total_charged < 3"), "[[2 1.5]]")
}

func TestWithNoModelAnUndefinedMetricIsNamed(t *testing.T) {
	f := newFixture(t, staysSQL)
	f.options.Model = llm.Func(func(context.Context, llm.Request) (llm.Reply, error) { return llm.Reply{}, llm.ErrNoServer })
	f.reopen()
	failure := f.askText("revenue by site").Error
	wantIn(t, failure.Code+failure.Message, "no_ollama", `nothing defines "revenue"`, "Metrics")
	must(t, f.Define(t.Context(), kg.Term{Name: "revenue", SQL: "sum(total_charged)"}))
	for _, question := range []string{"revenue of the busiest site", "which site is busiest"} {
		wantNotIn(t, f.askText(question).Error.Message, "nothing defines")
	}
}

func TestAFormulaIsSavedAsTheDataSpellsIt(t *testing.T) {
	f := newFixture(t, staysSQL)
	var notices []string
	f.options.Progress = func(event engine.Event) { notices = append(notices, event.Message) }
	f.reopen()
	for _, c := range []struct{ written, saved string }{
		{"=SUM(Total Charged)", `SUM("Total Charged")`},
		{"= sum([Total Miles]) / sum(Number of Guests)", `sum("Total Miles") / sum("Number of Guests")`},
		{"filtered(sum(weight), status <> 'cancelled')", "filtered(sum(weight), status <> 'Cancelled')"},
		{"filtered(sum(weight), site NOT IN ('north', 'SOUTH'))", "filtered(sum(weight), site NOT IN ('North', 'South'))"},
		{"filtered(sum(weight), status IS DISTINCT FROM 'kept')", "filtered(sum(weight), status IS DISTINCT FROM 'Kept')"},
		{"filtered(sum(weight), letter <> 'cancelled')", ""},
		{"filtered(sum(weight), lower(status) <> 'cancelled')", ""},
		{"filtered(sum(weight), status <> 'Total Charged')", ""},
	} {
		notices = nil
		must(t, f.Define(t.Context(), kg.Term{Name: "mine", SQL: c.written}))
		isTold := strings.Contains(strings.Join(notices, "\n"), "Saved as the data spells it: "+c.saved)
		if got := f.metric("mine").SQL; got != cmp.Or(c.saved, c.written) || isTold != (c.saved != "") {
			t.Errorf("%s was saved as %s, with %q", c.written, got, notices)
		}
	}
	err := f.Define(t.Context(), kg.Term{Name: "both", SQL: "filtered(sum(weight), status <> 'cancelled' AND letter <> 'cancelled')"})
	wantError(t, err, "not saved", "stored as 'Cancelled'")
	wantError(t, f.Define(t.Context(), kg.Term{Name: "empty", SQL: "="}), "not saved")
}

func TestTwoNamesSideBySideAreOnePhrase(t *testing.T) {
	f := newFixture(t, `
		CREATE TABLE families AS SELECT n + 10 AS family_id, 'Family ' || n AS name FROM range(3) r(n);
		CREATE TABLE plants AS SELECT n + 50 AS plant_id, 'Plant ' || n AS name, n % 3 + 10 AS family_id FROM range(9) r(n);
		CREATE TABLE orders AS SELECT n + 100 AS order_id, DATE '2024-01-01' + n::INT AS date, n % 9 + 50 AS plant_id,
			['web', 'shop'][n % 2 + 1] AS channel, n * 1.5 AS amount FROM range(90) r(n);`)
	for request, want := range map[string]string{
		"What were our sales by plant family in 2024?": "SELECT families.name, revenue WHERE year = 2024",
		"revenue by plant, family":                     "SELECT plants.name, families.name, revenue",
		"revenue by plant and family":                  "SELECT plants.name, families.name, revenue",
	} {
		f.wantRows(f.askText(request), want)
	}
	for _, request := range []string{
		"revenue by family plant", "revenue by plant channel", "how many plant orders", "sales orders by channel",
	} {
		if answer := f.askText(request, "CANNOT"); answer.Usage.ModelCalls != 1 {
			t.Errorf("%q was read as %s", request, answer.Query)
		}
	}
}
