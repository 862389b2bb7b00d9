package conformance

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/engine/source"
)

// odd holds what the shop lacks: a missing parent, dates stored in other ways, no key, and names that need quoting.
const odd = `CREATE TABLE IF NOT EXISTS "visit_log" TABLE_KIND AS
	SELECT 1 AS customer_id, '31/01/2024' AS "Seen On", 20240131 AS booked_date, 1706702400 AS logged_at, 2 AS "order"
	UNION ALL SELECT 1, '31/01/2024', 20240131, 1706702400, 2
	UNION ALL SELECT 2, '01/02/2024', 20240201, 1706788800, 7
	UNION ALL SELECT 999, '15/04/2024', 20240415, 1713182400, 1
	UNION ALL SELECT NULL, NULL, 20240416, 1713268800, 4`

const shortConfig = `
calendar: {week_start: sunday, fiscal_year_start: february, time_zone: UTC}
include: [categories, products, customers, orders, order_items, carts, visit_log]
relationships:
  confirmed: [{table: visit_log, columns: [customer_id], ref_table: customers, ref_columns: [customer_id]}]
`

// shortRows spells a result so that engines which differ only in how many digits they keep agree.
func shortRows(t *testing.T, e *engine.Engine, query string) string {
	result, err := e.Query(t.Context(), engine.QueryRequest{SQL: query, Limit: engine.AllRows})
	if err != nil {
		t.Errorf("%s: %v", query, err)
		return ""
	}
	var text strings.Builder
	for _, column := range result.Columns {
		text.WriteString(column.Name + " ")
	}
	for _, row := range result.Rows.Rows {
		text.WriteString("\n")
		for _, cell := range row {
			if exact, isNumber := cell.(json.Number); isNumber {
				number, _ := exact.Float64()
				cell = strconv.FormatFloat(number, 'g', 9, 64)
			}
			// The zone is UTC, and some engines have no timestamp without one.
			text.WriteString(strings.TrimSuffix(source.Text(cell), "Z") + " | ")
		}
	}
	if len(result.Rows.Rows) == 0 {
		t.Errorf("%s: no rows to compare", query)
	}
	return text.String()
}

func openForShortQueries(t *testing.T, b *backend) *engine.Engine {
	kind := map[*backend]string{clickHouse: "ENGINE = Log", sparkSQL: "USING parquet"}[b]
	statement := strings.Replace(odd, "TABLE_KIND", kind, 1)
	if b == sparkSQL {
		statement = strings.ReplaceAll(statement, `"`, "`")
	}
	must(t, b.admin(b.address, statement))
	return open(t, b.address, shortConfig, engine.Options{})
}

func TestShortQueriesGiveTheSameRowsEverywhere(t *testing.T) {
	text, err := os.ReadFile("testdata/short.sql")
	must(t, err)
	var queries []string
	for line := range strings.Lines(string(text)) {
		if strings.HasPrefix(line, "SELECT") || strings.HasPrefix(line, "WITH") {
			queries = append(queries, strings.TrimSpace(line))
		}
	}
	want := map[string]string{}
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openForShortQueries(t, b)
		for _, query := range queries {
			got := shortRows(t, e, query)
			if b == duckDB {
				want[query] = got
			} else if got != "" && got != want[query] {
				t.Errorf("%s\ngot %.600s\nwant %.600s", query, got, want[query])
			}
		}
	})
}
