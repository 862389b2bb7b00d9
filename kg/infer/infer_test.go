package infer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/kg"
)

// Inference on real rows is tested with the SQL that measures them, in engine/internal/discover.

// unmeasured is data about which nothing can be found out, as on a server that is out of time.
type unmeasured struct{}

func (unmeasured) Holds(_ Rows, claims []Formula) []float64                  { return make([]float64, len(claims)) }
func (unmeasured) Repetition(*kg.Table, string, []string, bool) []Repetition { return nil }
func (unmeasured) Dates(*kg.Table, string, []string) (int64, bool)           { return 0, true }
func (unmeasured) Succession(*kg.Table, kg.History) Succession               { return Succession{} }

const testRows = 200

var testKinds = map[string]kg.Kind{"#": kg.Integer, "$": kg.Decimal, "@": kg.Date, "'": kg.Text}

// table reads columns such as "#id! 'name 'city:9": a mark for the kind, and ! for unique or the number of distinct values.
func table(name, columns string) *kg.Table {
	t := &kg.Table{Name: name, Rows: testRows}
	for spec := range strings.FieldsSeq(columns) {
		name, distinct, _ := strings.Cut(strings.TrimSuffix(spec[1:], "!"), ":")
		column := &kg.Column{Name: name, Kind: testKinds[spec[:1]], Unique: strings.HasSuffix(spec, "!"), Distinct: testRows * 6 / 10}
		if count, err := strconv.Atoi(distinct); err == nil {
			column.Distinct = int64(count)
			for i := range count {
				column.Values, column.Counts = append(column.Values, fmt.Sprint("v", i)), append(column.Counts, int64(testRows/count))
			}
		}
		if column.Unique {
			column.Distinct = testRows
		}
		if column.Kind.IsNumber() {
			column.Min, column.Max = "1", "500"
		}
		t.Columns = append(t.Columns, column)
	}
	if t.Columns[0].Unique {
		t.PrimaryKey = []string{t.Columns[0].Name}
	}
	return t
}

func understand(data Data, tables ...*kg.Table) *kg.Schema {
	schema := &kg.Schema{Tables: tables}
	Grains(schema, data)
	schema.Metrics = Metrics(schema, data, func(path ...string) string { return strings.Join(path, ".") })
	return schema
}

func TestRoles(t *testing.T) {
	for spec, want := range map[string]kg.Role{
		"$amount": kg.Measure, "#years_employed": kg.Measure, "#vacation_hours": kg.Measure, "#days_per_week": kg.Measure,
		"#number_of_rooms": kg.Measure, "#model_year": kg.Group, "#status:4": kg.Group, "'segment:4": kg.Group, "'city": kg.Group,
		"'country_code:9": kg.Group, "#zip": kg.Identifier, "#ticket_no": kg.Identifier, "'phone": kg.Identifier, "@sent": kg.Time,
		"$latitude": "", "'email": "", "'remark": "",
	} {
		subject := table("things", "#id! "+spec)
		understand(unmeasured{}, subject)
		if got := subject.Columns[1].Role; got != want {
			t.Errorf("%s is %q, want %q", spec, got, want)
		}
	}
}

func TestALabelNamesTheRowItself(t *testing.T) {
	for _, c := range []struct{ name, columns, want string }{
		{"products", "#id! 'code! 'product_name!", "product_name"},
		{"cities", "#id! 'mayor! 'city!", "city"},
		{"employees", "#id! 'title! 'lastname 'firstname", "firstname lastname"},
		{"authors", "#id! 'au_fname 'au_lname!", "au_fname au_lname"},
		{"customers", "#id! 'contact_first_name 'contact_last_name 'customer_name!", "customer_name"},
		{"sales", "#id! 'product_name", ""},
		{"orders", "#id! 'first_name 'last_name", ""},
		{"expenses", "#id! 'name:9", ""},
		{"logins", "#id! 'password_hash!", ""},
	} {
		subject := table(c.name, c.columns)
		understand(unmeasured{}, subject)
		if got := strings.Join(subject.Label, " "); got != c.want {
			t.Errorf("%s (%s) is known by %q, want %q", c.name, c.columns, got, c.want)
		}
	}
}

func TestOnlyANameThatIsWhollyUnderstoodIsRevenue(t *testing.T) {
	for columns, want := range map[string]string{
		"$total": "sum(total)", "$tax $subtotal $grand_total": "sum(subtotal)", "$gross_sales $sales": "sum(sales)",
		"#qty $list_price $sale_price": "sum(qty * sale_price)", "#amount_cents": "sum(amount_cents) / 100.0",
		"$tax_amount": "", "$refund_amount": "", "$sales_ytd": "", "$total_weight": "", "#units_in_stock $shipping_price": "",
		"#amount $price": "", "#nights $price": "", "$price": "sum(price)",
	} {
		got := ""
		if metrics := understand(unmeasured{}, table("orders", "#id! @date "+columns)).Metrics; len(metrics) > 0 {
			got = metrics[0].SQL
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", columns, got, want)
		}
	}
}

func TestAMetricHidesNoTableOrOtherColumn(t *testing.T) {
	sales, shops := table("sales", "#id! @date $amount #quantity"), table("shops", "#id! #units_sold $turnover")
	metrics := understand(unmeasured{}, sales, shops).Metrics
	for _, metric := range metrics {
		if metric.IsCalled("sales") || metric.IsCalled("turnover") || metric.IsCalled("units_sold") {
			t.Errorf("proposed %+v", metric)
		}
	}
	if len(metrics) == 0 || !metrics[0].IsCalled("revenue") {
		t.Errorf("got %+v", metrics)
	}
}

// firstRowsOnly has constant columns in its first rows, and cannot be read whole.
type firstRowsOnly struct{ unmeasured }

func (firstRowsOnly) Repetition(_ *kg.Table, _ string, columns []string, all bool) []Repetition {
	if all {
		return nil
	}
	return slices.Repeat([]Repetition{{Groups: 50, Filled: 50, Repeats: 150}}, len(columns))
}

func TestASampleProvesNothingConstantButCastsDoubt(t *testing.T) {
	sales := table("sales", "#order_id @date $total")
	sales.Sampled = true
	schema := understand(firstRowsOnly{}, sales)
	if len(sales.Things) != 1 || len(sales.Things[0].Columns) > 0 || len(schema.Metrics) > 0 {
		t.Errorf("got %+v and %+v", sales.Things, schema.Metrics)
	}
}

// agreeable is data of which everything is true.
type agreeable struct{ firstRowsOnly }

func (agreeable) Holds(_ Rows, claims []Formula) []float64 {
	return slices.Repeat([]float64{1}, len(claims))
}
func (a agreeable) Repetition(t *kg.Table, key string, columns []string, _ bool) []Repetition {
	return a.firstRowsOnly.Repetition(t, key, columns, false)
}
func (agreeable) Dates(*kg.Table, string, []string) (int64, bool) { return 2, false }
func (agreeable) Succession(*kg.Table, kg.History) Succession     { return Succession{Pairs: 9, Meet: 9} }

func drawSchema(t *rapid.T) *kg.Schema {
	names := strings.Fields("orders order_items products sales web_sales store_sales payments returns inventory price_history _")
	specs := strings.Fields(`#id! #order_id #product_id 'customer_id 'name 'customer_name @date @valid_from @valid_to #quantity $price $amount
		$total $discount $tax $cost $profit $balance $shipping 'currency:2 'first_name 'last_name $% #7`)
	same := func(s string) string { return s }
	schema := &kg.Schema{}
	for _, name := range rapid.SliceOfNDistinct(rapid.SampledFrom(names), 1, 5, same).Draw(t, "tables") {
		columns := rapid.SliceOfNDistinct(rapid.SampledFrom(specs), 1, 10, same).Draw(t, name)
		schema.Tables = append(schema.Tables, table(name, strings.Join(columns, " ")))
	}
	for _, child := range schema.Tables {
		for _, parent := range schema.Tables {
			if column := child.Column(parent.Noun() + "_id"); column != nil && parent.PrimaryKey != nil {
				link := kg.Link{Table: child.Name, Columns: []string{column.Name}, RefTable: parent.Name, RefColumns: parent.PrimaryKey}
				schema.Relationships = append(schema.Relationships, &kg.Relationship{Link: link, Cardinality: kg.ManyToOne, Matched: 1})
			}
		}
	}
	return schema
}

// A refresh infers again from tables that already have a grain, so that must change nothing.
func TestInferenceIsRepeatableAndNamesOnlyWhatExists(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		schema := drawSchema(t)
		data := rapid.SampledFrom([]Data{unmeasured{}, firstRowsOnly{}, agreeable{}}).Draw(t, "data")
		infer := func() string {
			Grains(schema, data)
			metrics := Metrics(schema, data, func(path ...string) string { return strings.Join(path, ".") })
			checkMetrics(t, metrics)
			summary := fmt.Sprint(metrics)
			for _, table := range schema.Tables {
				summary += fmt.Sprint(checkGrain(t, table))
			}
			return summary
		}
		if first, second := infer(), infer(); first != second {
			t.Fatalf("first %s\nthen %s", first, second)
		}
	})
}

func checkGrain(t *rapid.T, table *kg.Table) []string {
	named := slices.Concat(table.Label, table.Balances, strings.Fields(table.Date))
	owned := map[string]bool{}
	for _, thing := range table.Things {
		named = slices.Concat(named, thing.Key, thing.Columns)
		for _, column := range thing.Columns {
			if owned[column] {
				t.Fatalf("%s belongs to two things", column)
			}
			owned[column] = true
		}
	}
	for _, name := range named {
		if table.Column(name) == nil {
			t.Fatalf("%s has no %s", table.Name, name)
		}
	}
	return named
}

func checkMetrics(t *rapid.T, metrics []kg.Term) {
	for i, metric := range metrics {
		if slices.ContainsFunc(metrics[:i], func(earlier kg.Term) bool { return earlier.IsCalled(metric.Name) }) {
			t.Fatalf("%s is proposed twice", metric.Name)
		}
		needsRevenue := strings.Contains(metric.SQL, "revenue")
		if strings.Contains(metric.SQL, "%!") || needsRevenue && metrics[0].Name != "revenue" {
			t.Fatalf("%s is %s", metric.Name, metric.SQL)
		}
	}
}
