package infer

import (
	"strings"
	"testing"

	"joinery/kg"
)

func TestMoneyOfDatedEventsGetsATotal(t *testing.T) {
	// A column that starts with a capital had a currency sign in its values.
	for _, c := range []struct{ name, columns, want string }{
		{"bookings", "@date $total_charged", "revenue"},
		{"orders", "@date $Takings", "revenue"},
		{"orders", "@date $billed", ""},
		{"orders", "@date $Cost", "total cost"},
		{"expenses", "@date $amount", "total amount"},
		{"repairs", "@date $Parts $Total_Labour $weight", "total parts, total labour"},
		{"repairs", "@date $Total", "repairs total"},
		{"visits", "@date $tip_(€)", "total tip"},
		{"repairs", "$Parts", ""},
		{"repairs", "@date $Unit_Cost $Day_Rate $Price $Balance", ""},
		{"repairs", "@date #quantity $Cost", ""},
		{"repairs", "@date $Parts 'currency:3", ""},
		{"readings", "@date $value $total_weight", ""},
		{"share_prices", "@date $Last", ""},
		{"expenses_backup", "@date $amount", ""},
	} {
		subject := table(c.name, "#id! "+c.columns)
		for _, column := range subject.Columns {
			if column.Name != strings.ToLower(column.Name) {
				column.Description = "In £."
			}
		}
		if got := metricNames(understand(unmeasured{}, subject)); got != c.want && !strings.HasPrefix(got, c.want+", ") {
			t.Errorf("%s (%s) gives %q, want %q", c.name, c.columns, got, c.want)
		}
	}
}

func TestTotalsOfOneNameAreToldApartByTheirTables(t *testing.T) {
	schema := understand(unmeasured{}, table("expenses", "#id! @date $amount"), table("grants", "#id! @date $amount"))
	if got := metricNames(schema); got != "expenses total amount, grants total amount" {
		t.Errorf("got %q", got)
	}
}

func metricNames(schema *kg.Schema) string {
	var names []string
	for _, metric := range schema.Metrics {
		names = append(names, metric.Name)
	}
	return strings.Join(names, ", ")
}
