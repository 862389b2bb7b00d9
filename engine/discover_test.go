package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/kg"
)

func TestTheProfileIsOfAllRowsNotTheFirst(t *testing.T) {
	f := newFixture(t, `CREATE TABLE t AS SELECT CASE WHEN n = 8999 THEN 5 ELSE n END AS almost_id, if(n < 8000, 'early', 'late') AS era,
		'v' || n // 100 AS drift, nullif(n, 7000) AS gappy FROM range(9000) r(n);`)
	table, err := f.Table(t.Context(), "t")
	must(t, err)
	gappy := table.Column("gappy")
	got := fmt.Sprint(table.Column("almost_id").Unique, table.Column("era").Values, table.Column("drift").Values, gappy.Nulls, gappy.Max)
	if want := "false [early late] [] 18999"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestThePromptSaysWhatTypesHide(t *testing.T) {
	f := shopAnd(t, warehouse+"ALTER TABLE depots ADD cold VARCHAR; UPDATE depots SET cold = ['Y', 'N'][depot_id % 2 + 1];")
	wantIn(t, f.prompt("shipments"), "epoch seconds", "number as text", "date as text %d/%m/%Y", "cold ('N', 'Y')",
		"items (STRUCT(product VARCHAR, quantity INTEGER)[])", "FROM carts CROSS JOIN UNNEST(items) AS u(item)")
}

func TestWordsAreGivenToTheNamesThatTheyMean(t *testing.T) {
	f := newFixture(t, `
CREATE TABLE halls AS SELECT n AS hall_id, 'Hall ' || n AS name, n * 50 AS seats FROM range(1, 9) r(n);
CREATE TABLE shows AS SELECT n AS show_id, n % 8 + 1 AS hall_id, 'Play ' || n AS name, n % 7 AS share, n % 3 AS door_2,
	['Booked', 'Free'][n % 2 + 1] AS state, DATE '2024-01-01' + n::INT AS booked_from FROM range(1, 60) r(n);`)
	for question, want := range map[string]string{
		"Show the seats of the halls.":                           "(see halls.seats)",
		"Which halls are shared by 2 shows?":                     "?",
		"Which hall has the most shows? Give the name and seats": "(see halls.name, halls.seats)",
		"How many booked shows are there?":                       "('Booked' is a shows.state)",
	} {
		if prompt := f.prompt(question); !strings.HasSuffix(prompt, want+"\n") {
			t.Errorf("want %s: %s", want, prompt[strings.LastIndex(prompt, "[user]"):])
		}
	}
}

func TestAMonthOrQuarterNamedWithItsYearBecomesDates(t *testing.T) {
	f := shopAnd(t, "")
	for phrase, want := range map[string]string{
		"in Q4 2023": "2023-10-01", "in the second quarter of 2024": "2024-04-01", "in February 2024": "2024-02-01",
		"in Q1 and Q2 2024": "", "from March to May 2024": "", "on 3 May 2024": "", "in May 2024 against 2023": "",
	} {
		understood := strings.Join(f.askText("How many orders came "+phrase+"?", "CANNOT").Understood, "")
		if !strings.Contains(understood, want) || want == "" && understood != "" {
			t.Errorf("%q means %q, want %q", phrase, understood, want)
		}
	}
}

func TestValuesAreFoundRegardlessOfCaseAccentsTyposAndScript(t *testing.T) {
	f := newFixture(t, `CREATE TABLE places AS SELECT n AS id,
		coalesce(['São Paulo', 'Санкт-Петербург', '東京都', 'United Kingdom', 'Kristiansand'][n - 20000], 'Site ' || n) AS name
		FROM range(30000) r(n);`)
	for question, want := range map[string]string{
		"sales in sao paulo": "São Paulo", "продажи в САНКТ-ПЕТЕРБУРГ": "Санкт-Петербург", "東京都の売上は": "東京都",
		"sales in Kristainsand": "Kristiansand", "sales at site 29999": "Site 29999", "sales at site 99999": "",
	} {
		linked, err := f.Context(t.Context(), question)
		must(t, err)
		if got := strings.TrimSuffix(strings.TrimPrefix(fmt.Sprintf("%v", valuesOf(linked.Values)), "["), "]"); got != want {
			t.Errorf("%q found %q, want %q", question, got, want)
		}
	}
}

func valuesOf(values []kg.Value) (texts []string) {
	for _, value := range values {
		texts = append(texts, value.Value)
	}
	return texts
}

func TestALargeSchemaKeepsWhatTheQuestionNeedsWithItsBridges(t *testing.T) {
	more := ""
	for i := range 40 {
		more += fmt.Sprintf("CREATE TABLE filler%c%c AS SELECT 1.5 AS alpha, 2.5 AS beta, 3.5 AS gamma, 4.5 AS delta;", 'a'+i/26, 'a'+i%26)
	}
	f := shopAnd(t, more)
	f.options.PromptBudget = 500
	f.reopen()
	linked, err := f.Context(t.Context(), "Which products sold in Germany?")
	must(t, err)
	wantIn(t, fmt.Sprint(linked.Tables, linked.Joins), "products", "customers", "order_items.order_id -> orders.order_id")
	if wantNotIn(t, linked.Prompt, "filler"); linked.Tokens > 650 {
		t.Errorf("the prompt has %d tokens", linked.Tokens)
	}
}

func TestRefreshReadsOnlyWhatChangedAndReportsAllSinceTheLast(t *testing.T) {
	const orders = "CREATE TABLE orders AS SELECT n AS order_id, n % 4 + 1 AS shop_id, 'open' AS status FROM range(20) r(n);"
	f := newFixture(t, "CREATE TABLE shops AS SELECT n AS shop_id FROM range(1, 5) r(n); CREATE TABLE old AS SELECT 1 AS x;"+orders)
	refresh := func() string {
		report, err := f.Refresh(t.Context(), engine.RefreshRequest{})
		must(t, err)
		return fmt.Sprint(report.Profiled, report.Changes)
	}
	wantIn(t, refresh(), "[old orders shops] []")
	wantIn(t, refresh(), "[] []")

	must(t, os.Remove(filepath.Join(f.dir, "data", "old.parquet")))
	f.write(orders + "INSERT INTO orders VALUES (3, 77, 'lost'); ALTER TABLE orders ADD note INTEGER;")
	wantIn(t, f.rows("SELECT count(*) FROM orders WHERE note IS NULL"), "21")
	wantIn(t, refresh(), "[] [", "old is gone", "20 to 21 rows", "new values: lost",
		"new column orders.note", "orders.order_id no longer holds", "now has orphans")
	wantIn(t, refresh(), "[] []")

	f.write(orders)
	wantIn(t, refresh(), "[orders] [")
}
