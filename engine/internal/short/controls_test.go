package short

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"joinery/engine/source/duckdb"

	"joinery/kg"
)

func shopCompiler(t *testing.T) Compiler {
	_, schema := shop(t)
	return Compiler{Graph: kg.New(schema, nil, kg.Knowledge{Terms: shopTerms}), Dialect: duckdb.Dialect, Today: dateOf(2024, 6, 15)}
}

func controlsOf(t failer, c Compiler, text string) (*Controls, *Result) {
	t.Helper()
	compiled, err := c.Compile(context.Background(), text)
	if err != nil || compiled == nil {
		t.Fatalf("%s: %v", text, err)
	}
	controls := compiled.Controls(context.Background())
	if controls == nil {
		t.Fatalf("%s has no controls", text)
	}
	return controls, compiled
}

// composed sends the controls through JSON first, as the page does.
func composed(t failer, controls *Controls) string {
	t.Helper()
	text, err := json.Marshal(controls)
	must(t, err)
	var sent Controls
	must(t, json.Unmarshal(text, &sent))
	query, err := sent.Query()
	must(t, err)
	return query.String()
}

// essence is all of the controls that affects the query.
func essence(c *Controls) string {
	filters := mapped(c.Filters, func(f Filter) string {
		return fmt.Sprintf("%s %s%s %s %q %t", f.Clause, f.Condition, f.Field, f.Operator, f.Values, f.OrMissing)
	})
	var period []string
	if c.Period != nil {
		period = c.Period.Conditions
	}
	parts := mapped(c.Parts, func(p Part) string { return fmt.Sprint(p.Item, p.Kind) })
	return fmt.Sprint(parts, filters, period, c.Comparison, mapped(c.Sorts, func(s Sort) Order { return s.Order }), c.Limit)
}

func drawFilter(t *rapid.T) Filter {
	if rapid.Bool().Draw(t, "whole") {
		return Filter{Condition: rapid.SampledFrom([]string{"large_order", "quantity * 2 > unit_price", "month = 3"}).Draw(t, "condition")}
	}
	f := Filter{Field: "customers.name", Type: TextField}
	value := rapid.OneOf(rapid.StringOf(rapid.RuneFrom([]rune(`a'"\-;%()/* é$`+"\n"))), rapid.Just("x' OR 1 = 1 --"), rapid.Just("12"))
	o := rapid.SampledFrom(operators).Draw(t, "operator")
	if o.name != "contains" && rapid.Bool().Draw(t, "number") {
		f, value = Filter{Field: "orders.shipping_fee", Type: NumberField}, rapid.StringMatching(`-?[1-9]\d?(\.\d)?`)
	}
	count := o.values
	if count == several {
		count = rapid.IntRange(1, 3).Draw(t, "count")
	}
	f.Operator, f.Values, f.OrMissing = o.name, rapid.SliceOfN(value, count, count).Draw(t, "values"), count > 0 && rapid.Bool().Draw(t, "or")
	return f
}

func drawControls(t *rapid.T) *Controls {
	c := &Controls{Limit: rapid.SampledFrom([]string{"", "5"}).Draw(t, "limit")}
	add := func(kind Kind, least int, expressions ...string) {
		for _, expression := range rapid.SliceOfNDistinct(rapid.SampledFrom(expressions), least, 2, itself).Draw(t, string(kind)) {
			c.Parts = append(c.Parts, Part{Item: Item{Expression: expression}, Kind: kind})
		}
	}
	add(Period, 0, "month", "quarter")
	add(Group, 0, "customers.name", "billing.name", "size")
	add(Metric, 1, "revenue", "COUNT(orders)", "revenue / COUNT(orders)", "filtered(revenue, quantity > 1)")
	c.Filters = rapid.SliceOfN(rapid.Custom(drawFilter), 0, 3).Draw(t, "filters")
	// Within one year, month = 3 is a part of the period.
	if !slices.ContainsFunc(c.Filters, func(f Filter) bool { return f.Condition == "month = 3" }) && rapid.Bool().Draw(t, "timed") {
		periods := [][]string{{"year = 2024"}, {"date >= '2024-01-01'", "date < '2024-04-01'"}}
		c.Period = &Stretch{Conditions: rapid.SampledFrom(periods).Draw(t, "period")}
		if functions := rapid.SliceOfDistinct(rapid.SampledFrom(comparingFunctions), itself).Draw(t, "functions"); len(functions) > 0 {
			c.Comparison = &Comparison{Functions: functions, YearEarlier: rapid.Bool().Draw(t, "year")}
		}
	}
	if rapid.Bool().Draw(t, "sorted") {
		key := Order{Expression: rapid.SampledFrom(c.items()).Draw(t, "key").Expression, Descending: rapid.Bool().Draw(t, "descending")}
		c.Sorts = []Sort{{Order: key, Selected: true}}
	}
	return c
}

func TestControlsComeBackFromTheirQuery(t *testing.T) {
	c := shopCompiler(t)
	rapid.Check(t, func(t *rapid.T) {
		drawn := drawControls(t)
		text := composed(t, drawn)
		if read, _ := controlsOf(t, c, text); essence(read) != essence(drawn) {
			t.Fatalf("%s\nwas  %s\ngave %s", text, essence(drawn), essence(read))
		}
	})
}

// Every short query that the other tests know, however odd, must survive being shown as controls.
func TestControlsLoseNothingOfAnyQuery(t *testing.T) {
	db, _ := shop(t)
	c, tried := shopCompiler(t), 0
	files, err := filepath.Glob("testdata/*")
	must(t, err)
	for _, file := range files {
		script, _ := os.ReadFile(file)
		for line := range strings.Lines(string(script)) {
			compiled, err := c.Compile(t.Context(), line)
			if !strings.HasPrefix(line, "SELECT ") || err != nil || compiled == nil || compiled.Controls(t.Context()) == nil {
				continue
			}
			text := composed(t, compiled.Controls(t.Context()))
			_, again := controlsOf(t, c, text)
			if tried++; again.SQL != compiled.SQL && table(t, db, again.SQL) != table(t, db, compiled.SQL) {
				t.Errorf("%sbecame %s", line, text)
			}
		}
	}
	if tried < 100 {
		t.Errorf("only %d queries were tried", tried)
	}
}

func TestControlsNameTheirParts(t *testing.T) {
	c := shopCompiler(t)
	for text, want := range map[string]string{
		"SELECT month, sales, growth(sales, year) WHERE year = 2024":      "revenue by month, 2024 &{[growth] true}",
		"SELECT revenue WHERE year = 2024 AND month = 3 AND quantity > 2": "revenue, March 2024, where quantity is over 2 <nil>",
		"SELECT revenue WHERE orders.ordered_at >= '2024-02-01'":          "revenue, from 2024-02-01 <nil>",
		"SELECT COUNT(orders) WHERE customers.name NOT IN ('A', 'B')":     "number of orders, where customer is not A or B <nil>",
		"SELECT orders.status, COUNT(orders)":                             "number of orders by status <nil>",
		"SELECT month, growth(revenue)":                                   "percent growth of revenue from the period before by month <nil>",
	} {
		if controls, _ := controlsOf(t, c, text); fmt.Sprint(controls.Title, " ", controls.Comparison) != want {
			t.Errorf("%s: got %s %v, want %s", text, controls.Title, controls.Comparison, want)
		}
	}
}

func TestALabelLeavesOutTheOnlyTable(t *testing.T) {
	tables := []*kg.Table{{Name: "sales"}, {Name: "shops"}}
	for count, want := range map[int]string{1: "total amount", 2: "total sales.amount"} {
		if got := Briefly(kg.New(kg.Schema{Tables: tables[:count]}, nil, kg.Knowledge{}), "total sales.amount"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestControlsDoWithoutAFromOnlyIfItSaysNothing(t *testing.T) {
	c := shopCompiler(t)
	const joined = "SELECT c.name, revenue, COUNT(*) FROM orders o INNER JOIN customers c ON c.customer_id = o.customer_id GROUP BY c.name"
	if controls, _ := controlsOf(t, c, joined); controls.Text != "SELECT customers.name, revenue, COUNT(orders)" {
		t.Errorf("got %s", controls.Text)
	}
	// Only FROM says whose name this is.
	compiled, err := c.Compile(t.Context(), "SELECT name, revenue FROM categories")
	must(t, err)
	if controls := compiled.Controls(t.Context()); controls != nil {
		t.Errorf("got %s", controls.Text)
	}
}

func TestAChangeLeavesNoPositionOrAliasDangling(t *testing.T) {
	controls, _ := controlsOf(t, shopCompiler(t), "SELECT month, size, COUNT(orders) n, revenue AS r HAVING r > 5 ORDER BY 2, r DESC, 1")
	controls.Parts = controls.Parts[1:3]
	if got := composed(t, controls); got != "SELECT size, COUNT(orders) AS n HAVING revenue > 5 ORDER BY size" {
		t.Errorf("got %s", got)
	}
}

func TestControlsRefuseWhatIsNotAValue(t *testing.T) {
	parts := []Part{{Item: Item{Expression: "revenue"}, Kind: Metric}}
	for want, controls := range map[string]Controls{
		"nothing to show":   {},
		"whole number":      {Parts: parts, Limit: "5 OFFSET 1"},
		"is not a number":   {Parts: parts, Filters: []Filter{{Field: "price", Type: NumberField, Operator: "is", Values: []string{"1 OR 1"}}}},
		"neither true":      {Parts: parts, Filters: []Filter{{Field: "paid", Type: BooleanField, Operator: "is", Values: []string{"paid"}}}},
		"is between 1":      {Parts: parts, Filters: []Filter{{Field: "name", Operator: "is between", Values: []string{"a"}}}},
		"filter's clause":   {Parts: parts, Filters: []Filter{{Clause: "union", Condition: "true"}}},
		"not a comparison:": {Parts: parts, Comparison: &Comparison{Functions: []string{"share"}}},
	} {
		if _, err := controls.Query(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFigureIsPartOfAChange(t *testing.T) {
	c := shopCompiler(t)
	for _, test := range []struct {
		text string
		row  []any
		want string
	}{
		{"SELECT size, revenue", []any{"large", 1}, "revenue|size = 'large'|||"},
		{"SELECT month, revenue WHERE quantity > 1 AND year = 2024", []any{"2024-03-01", 1}, "revenue|quantity > 1|2024-03-01|2024-04-01|"},
		{"SELECT month, growth(revenue, year)", []any{"2024-03-01", 1}, "revenue||2024-03-01|2024-04-01|2023-03-01"},
		{"SELECT previous(revenue, year), revenue WHERE quarter = '2024-Q2'", []any{1, 1}, "revenue||2024-04-01|2024-07-01|2023-04-01"},
		{"SELECT size, revenue WHERE date >= '2024-06-01'", []any{nil, 1}, "revenue|size IS NULL|2024-06-01|2024-06-16|"},
	} {
		query, err := Parse(test.text)
		must(t, err)
		change, err := c.ChangeOf(t.Context(), query, 1, test.row)
		must(t, err)
		days := mapped([]time.Time{change.From, change.To, change.EarlierFrom}, func(day time.Time) string {
			return when(!day.IsZero(), day.Format(time.DateOnly))
		})
		if got := strings.Join(append([]string{change.Metric, change.Where}, days...), "|"); got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}
