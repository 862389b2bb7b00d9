package engine_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/kg"
)

// metric finds a metric by its exact name. Its name is empty if there is none.
func (f *fixture) metric(name string) engine.Metric {
	f.t.Helper()
	metrics, err := f.Metrics(f.t.Context(), engine.MetricsRequest{Search: name})
	must(f.t, err)
	if at := slices.IndexFunc(metrics, func(m engine.Metric) bool { return m.Name == name }); at >= 0 {
		return metrics[at]
	}
	return engine.Metric{}
}

// wantMetric compares a metric with plain SQL, to four decimal places.
func (f *fixture) wantMetric(name string, origin kg.Origin, plainSQL string) {
	f.t.Helper()
	m := f.metric(name)
	if !m.Computed || m.Origin != origin {
		f.t.Errorf("%s is %+v", name, m)
		return
	}
	wantIn(f.t, f.rows(fmt.Sprintf("SELECT abs((%s) - %s) < 0.0001", plainSQL, engine.CellText(m.Value))), "true")
}

func (f *fixture) file(name, text string) string {
	path := filepath.Join(f.dir, name)
	must(f.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	wantIn(t, fmt.Sprint(err), parts...)
}

const plainRevenue = "SELECT sum(quantity * unit_price) FROM order_items"

func TestAProposedMetricIsAcceptedChangedAndRemoved(t *testing.T) {
	f, ctx := shopAnd(t, ""), t.Context()
	f.wantMetric("revenue", kg.Proposed, plainRevenue)
	must(t, f.Amend(ctx, kg.Term{Name: "Revenue"}))
	f.wantMetric("revenue", kg.User, plainRevenue)

	must(t, f.Amend(ctx, kg.Term{Name: "revenue", SQL: "sum(quantity * unit_price) + sum(shipping_fee)"}))
	const withShipping = "(" + plainRevenue + ") + (SELECT sum(shipping_fee) FROM orders)"
	f.wantMetric("revenue", kg.User, withShipping)
	f.wantMetric("average order value", kg.Proposed, "("+withShipping+") / 600")
	wantIn(t, fmt.Sprint(f.metric("revenue").Synonyms), "sales")

	must(t, f.Define(ctx, kg.Term{Name: "half", SQL: "revenue / 2"}))
	_, err := f.RemoveTerm(ctx, "revenue")
	wantError(t, err, `"half" is built on "revenue"`)
	wantError(t, f.Amend(ctx, kg.Term{Name: "revenue", SQL: "half * 2"}), "not saved", "by itself")
	_, err = f.RemoveTerm(ctx, "half")
	must(t, err)
	removed, err := f.RemoveTerm(ctx, "revenue")
	must(t, err)
	wantIn(t, fmt.Sprint(removed), "revenue", "average order value")
	_, err = f.Refresh(ctx, engine.RefreshRequest{Full: true})
	must(t, err)
	if f.metric("revenue").Name != "" || f.metric("average order value").Name != "" || f.metric("units sold").Name == "" {
		t.Error("the wrong metrics were removed")
	}
	must(t, f.Amend(ctx, kg.Term{Name: "revenue"}))
	f.wantMetric("revenue", kg.User, plainRevenue)
	wantError(t, f.Amend(ctx, kg.Term{Name: "revenu"}), `did you mean "revenue"`)
}

func TestDefinitionsAreTestedWhenSavedAndAtRefresh(t *testing.T) {
	f, ctx := shopAnd(t, "CREATE TABLE tips AS SELECT n AS tip_id, n * 1.5 AS gift FROM range(9) r(n);"), t.Context()
	var notices []string
	f.options.Progress = func(event engine.Event) { notices = append(notices, event.Message) }
	f.reopen()
	for _, sql := range []string{"sum(no_such)", "sum(", "sum(status::INTEGER)", "1; DROP TABLE orders", "sum(gift) FROM tips"} {
		wantError(t, f.Define(ctx, kg.Term{Name: "bad", SQL: sql}), "not saved")
	}
	wantError(t, f.Define(ctx, kg.Term{Name: "month", SQL: "sum(gift)"}), "not saved")
	if f.metric("bad").Name != "" {
		t.Error("it was saved")
	}
	must(t, f.Define(ctx, kg.Term{Name: "lost fees", SQL: "filtered(sum(shipping_fee), status = 'mislaid')"}))
	must(t, f.Define(ctx, kg.Term{Name: "gifts", SQL: "sum(gift)"}))
	must(t, f.Define(ctx, kg.Term{Name: "generous", SQL: "gift > 6"}))
	wantIn(t, strings.Join(notices, "\n"), `Saved, but the term "lost fees"`)
	wantNotIn(t, strings.Join(notices, "\n"), `"gifts"`, `"generous"`)
	if f.metric("generous").Name != "" {
		t.Error("a condition is listed as a metric")
	}

	f.write("CREATE TABLE tips AS SELECT n AS tip_id FROM range(9) r(n);")
	report, err := f.Refresh(ctx, engine.RefreshRequest{})
	must(t, err)
	wantIn(t, strings.Join(report.Stale, "\n"), `"gifts" does not run`, `"generous" does not run`)
	wantIn(t, f.metric("gifts").Problem, "gift")
}

func TestNarrowingAMetricWithdrawsTheProposalsBuiltOnIt(t *testing.T) {
	f := shopAnd(t, "")
	var notices []string
	f.options.Progress = func(event engine.Event) { notices = append(notices, event.Message) }
	f.reopen()
	must(t, f.Amend(t.Context(), kg.Term{Name: "revenue", SQL: "filtered(sum(quantity * unit_price), status <> 'cancelled')"}))
	wantIn(t, strings.Join(notices, "\n"), `"average order value" is withdrawn`)
	if f.metric("average order value").Name != "" || f.metric("units sold").Name == "" {
		t.Error("the wrong metrics were withdrawn")
	}
}

func TestAPersonChoosesATablesDate(t *testing.T) {
	f := newFixture(t, `CREATE TABLE loans AS
		SELECT n AS loan_id, DATE '2020-01-01' + n::INT AS created_at, DATE '2022-01-01' + n::INT AS repaid_at,
			n % 3 AS grade FROM range(9) r(n);`)
	wantIn(t, f.rows("SELECT year, count(loans)"), "2020")
	must(t, f.SetDate(t.Context(), kg.ColumnRef{Table: "loans", Column: "repaid_at"}))
	wantIn(t, f.rows("SELECT year, count(loans)"), "2022")
	wantError(t, f.SetDate(t.Context(), kg.ColumnRef{Table: "loans", Column: "loan_id"}), "holds no dates")
}

func TestAModelsMetricsAreTestedAndProposed(t *testing.T) {
	f := shopAnd(t, "")
	describe := func(table string, metrics ...kg.Term) string {
		reply, err := json.Marshal(map[string]any{"description": "Rows.", "metrics": metrics})
		must(t, err)
		f.replies = append(f.replies, llmReply(string(reply)))
		report, err := f.Describe(t.Context(), engine.DescribeRequest{Tables: []string{table}, Again: true})
		must(t, err)
		return fmt.Sprint(report.Rejected)
	}
	wantIn(t, describe("orders",
		kg.Term{Name: "a", SQL: "sum(customer_id)"}, kg.Term{Name: "b", SQL: "shipping_fee"},
		kg.Term{Name: "c", SQL: "sum(products.price)"}, kg.Term{Name: "d", SQL: "count(*) FILTER (WHERE shipping_fee > 1000)"},
	), "{a it adds up customer_id", "{b it does not aggregate", "{c it reads another table", "{d ")
	wantIn(t, describe("order_items",
		kg.Term{Name: "Mean_Price", SQL: "avg(unit_price)", Synonyms: []string{"ticket", "price", "revenue"}, Origin: kg.User},
		kg.Term{Name: "revenue", SQL: "sum(unit_price)"}, kg.Term{Name: "volume", SQL: "SUM( order_items.quantity )"},
		kg.Term{Name: "revenue", Synonyms: []string{"top line"}},
	), "{price that name means products", `{revenue that name means the term "revenue"`)
	wantIn(t, f.said(1), "Known metric: revenue = ")

	f.reopen()
	f.wantMetric("mean price", kg.Proposed, "SELECT avg(unit_price) FROM order_items")
	f.wantMetric("revenue", kg.Proposed, plainRevenue)
	if f.rows("SELECT top_line, volume, ticket") != f.rows("SELECT revenue, units_sold, mean_price") || f.metric("a").Name != "" {
		t.Error("the synonyms do not lead to their metrics, or a bad metric was kept")
	}
	describe("order_items")
	if f.metric("mean price").Name != "" {
		t.Error("describing again kept the earlier metric")
	}
}

const shopInDBT = `
semantic_models:
  - name: orders
    model: ref('orders')
    defaults: {agg_time_dimension: ordered_at}
    entities: [{name: order, type: primary, expr: order_id}, {name: customer, type: foreign, expr: customer_id}]
    dimensions: [{name: ordered_at, type: time}, {name: status, type: categorical},
      {name: is_dear, type: categorical, expr: shipping_fee > 7}]
    measures:
      - {name: shipping_fee, agg: sum, create_metric: true}
      - {name: orders, agg: sum, expr: 1, create_metric: true}
      - {name: mine, agg: max, expr: shipping_fee, create_metric: true}
      - {name: usual_fee, agg: percentile, expr: shipping_fee, agg_params: {percentile: 0.7}, create_metric: true}
      - {name: words, agg: sum, expr: status, create_metric: true}
  - name: customers
    model: ref('customers')
    entities: [{name: customer, type: primary, expr: customer_id}]
    dimensions: [{name: country, type: categorical}]
  - name: lines
    model: ref('order_items')
    entities: [{name: order, type: foreign, expr: order_id}]
    measures: [{name: amount, agg: sum, expr: quantity * unit_price}]
metrics:
  - {name: takings, type: simple, type_params: {measure: amount}, filter: "{{ Dimension('order__status') }} <> 'cancelled'"}
  - {name: per_order, type: ratio, type_params: {numerator: takings, denominator: orders}}
  - name: french_orders
    type: simple
    type_params: {measure: orders}
    filter: "{{ Dimension('customer__country') }} = 'France' AND {{ TimeDimension('metric_time', 'month') }} = '2024-03-01'"
`

func TestImportedMetricsGiveWhatPlainSQLGives(t *testing.T) {
	f := shopAnd(t, "")
	must(t, f.Define(t.Context(), kg.Term{Name: "mine", SQL: "count(carts)"}))
	path := f.file("semantic.yml", shopInDBT)
	imported, err := f.ImportDBT(t.Context(), path)
	must(t, err)
	wantIn(t, strings.Join(imported.Skipped, "\n"), "mine: joinery.yaml has a term", "words: ")
	if len(imported.Skipped) != 2 || len(imported.Doubts) != 0 || !slices.Equal(imported.Terms, []string{"is_dear"}) {
		t.Errorf("got %+v", imported)
	}
	const takings = plainRevenue + " JOIN orders USING (order_id) WHERE status <> 'cancelled'"
	f.wantMetric("mine", kg.User, "80")
	f.wantMetric("takings", kg.Imported, takings)
	f.wantMetric("per_order", kg.Imported, "("+takings+") / 600")
	f.wantMetric("shipping_fee", kg.Imported, "SELECT sum(shipping_fee) FROM orders")
	f.wantMetric("usual_fee", kg.Imported, "SELECT quantile_cont(shipping_fee, 0.7) FROM orders")
	f.wantMetric("french_orders", kg.Imported,
		"SELECT count(*) FROM orders JOIN customers USING (customer_id) WHERE country = 'France' AND ordered_at::TEXT LIKE '2024-03%'")

	before, _ := os.ReadFile(f.options.Config)
	_, err = f.ImportDBT(t.Context(), path)
	if after, _ := os.ReadFile(f.options.Config); err != nil || string(after) != string(before) {
		t.Errorf("importing again gave %v, and\n%s", err, after)
	}
}

func TestAnImportKeepsItsDatesAndItsJoins(t *testing.T) {
	f := newFixture(t, `
		CREATE TABLE banks AS SELECT n AS bank_id, 'Bank ' || n AS name, n % 2 AS size FROM range(1, 6) r(n);
		CREATE TABLE loans AS SELECT n AS loan_id, n % 5 + 1 AS bank_id, n * 2.5 AS owed,
			DATE '2020-01-01' + n::INT AS created_at, DATE '2022-01-01' + n::INT AS repaid_at FROM range(1, 40) r(n);`)
	imported, err := f.ImportDBT(t.Context(), f.file("schema.yml", `
models:
  - name: loans
    semantic_model: true
    agg_time_dimension: repaid_at
    metrics:
      - {name: repaid, type: simple, agg: sum, expr: owed}
      - {name: lent, type: simple, agg: sum, expr: owed, agg_time_dimension: created_at}`))
	must(t, err)
	wantIn(t, fmt.Sprint(imported.Dates, imported.Metrics, imported.Skipped), "[loans.repaid_at] [repaid] [lent: it is dated by")
	wantIn(t, f.rows("SELECT year, repaid"), "2022")

	imported, err = f.ImportOssie(t.Context(), f.file("model.yml", `
datasets: [{name: l, source: loans}, {name: b, source: banks}]
metrics: [{name: weighted, expression: sum(l.owed * b.size)}]`))
	must(t, err)
	wantIn(t, fmt.Sprint(imported.Skipped), "weighted: joinery would join by loans.bank_id")
}

func TestAnOssieExportImportsWithTheSameValues(t *testing.T) {
	from, to := shopAnd(t, ""), shopAnd(t, "")
	must(t, from.configure(`context: "Yes: euros."
tables: {orders: {description: "007", synonyms: ["no"]}}
terms:
  - {name: large order, table: orders, sql: shipping_fee > 8}
  - {name: large share, sql: "filtered(count(orders), large_order) / count(orders)"}
  - {name: french revenue, sql: "filtered(revenue, country = 'France')"}
  - {name: bulk orders, sql: "filtered(count(orders), order_items.quantity > 3)"}
  - {name: rise, sql: growth(revenue)}
`))
	exported, err := from.ExportOssie(t.Context())
	must(t, err)
	wantIn(t, exported.Text, `version: "0.1.1"`, `description: "007"`, `- "no"`, "not yet accepted")
	wantIn(t, strings.Join(exported.Skipped, "\n"), "bulk orders: ", "rise: ")
	imported, err := to.ImportOssie(t.Context(), to.file("model.yaml", exported.Text))
	must(t, err)
	if len(imported.Skipped) != 0 || imported.Relationships != 5 || len(imported.Metrics) < 5 {
		t.Errorf("got %+v from\n%s", imported, exported.Text)
	}
	wantIn(t, fmt.Sprint(imported.Metrics, imported.Terms), "large_share", "french_revenue", "[large_order]")
	for _, name := range imported.Metrics {
		to.wantMetric(name, kg.Imported, engine.CellText(from.metric(strings.ReplaceAll(name, "_", " ")).Value))
	}
	wantIn(t, to.prompt("orders"), "Yes: euros.", "007")
}
