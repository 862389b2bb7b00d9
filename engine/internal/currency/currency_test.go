package currency

import (
	"database/sql"
	"strings"
	"testing"

	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source/duckdb"
	"joinery/kg"
)

const shop = `
	CREATE TABLE orders AS FROM (VALUES (1, 'US', 'USD', 5.0, 5.0, 2, 1.0, 0.1), (2, 'US', 'USD', 7.0, 7.0, 1, 1.0, 0.1),
		(3, 'JP', 'JPY', 900.0, 6.0, 4, 0.007, 0.2)) AS t(id, land, unit, amount, amount_usd, quantity, fx_rate, tax_rate);
	CREATE TABLE lines AS FROM (VALUES (1, 'pen', 5.0), (2, 'pen', 7.0), (3, 'ink', 900.0)) AS t(order_id, item, price);
	CREATE TABLE rates AS FROM (VALUES ('USD', 1.0), ('JPY', 0.007)) AS t(code, worth);
	CREATE TABLE bills AS FROM (VALUES (1.0, 2, '$', 'EUR'), (2.0, 3, '€', 'EUR')) AS t(total, toll, toll_currency, currency);
	CREATE TABLE visits AS FROM (VALUES ('FR', 2.0), ('KR', 3.0)) AS t(land, cost)`

func shopGraph() *kg.Graph {
	text := func(name string, values ...string) *kg.Column {
		return &kg.Column{Name: name, Kind: kg.Text, Values: values}
	}
	decimal := func(name string) *kg.Column { return &kg.Column{Name: name, Kind: kg.Decimal} }
	whole := func(name string) *kg.Column { return &kg.Column{Name: name, Kind: kg.Integer} }
	link := kg.Link{Table: "lines", Columns: []string{"order_id"}, RefTable: "orders", RefColumns: []string{"id"}}
	return kg.New(kg.Schema{
		Tables: []*kg.Table{
			{Name: "orders", PrimaryKey: []string{"id"}, Columns: []*kg.Column{
				whole("id"), text("land", "US", "JP"), text("unit", "USD", "JPY"), decimal("amount"), decimal("amount_usd"),
				whole("quantity"), decimal("fx_rate"), decimal("tax_rate"),
			}},
			{Name: "lines", Columns: []*kg.Column{whole("order_id"), text("item", "pen", "ink"), decimal("price")}},
			{Name: "rates", Columns: []*kg.Column{text("code", "USD", "JPY"), decimal("worth")}},
			{Name: "bills", Columns: []*kg.Column{decimal("total"), whole("toll"), text("toll_currency", "$", "€"), text("currency", "EUR")}},
			{Name: "visits", Columns: []*kg.Column{text("land", "FR", "KR"), decimal("cost")}},
		},
		Relationships: []*kg.Relationship{{Link: link, Cardinality: kg.ManyToOne}},
	}, nil, kg.Knowledge{})
}

const (
	warned = `SELECT sum(amount) FROM orders
		SELECT avg(amount * quantity) FROM orders WHERE unit IN ('USD', 'JPY')
		SELECT max(amount * (1 + tax_rate)) FROM orders WHERE unit = 'USD' OR id > 2
		SELECT tax_rate > 0, sum(amount) FROM orders GROUP BY 1
		SELECT unit, sum(amount) FROM orders GROUP BY ROLLUP (unit)
		SELECT unit, sum(amount) / sum(sum(amount)) OVER () FROM orders GROUP BY unit
		WITH each AS (SELECT unit, sum(amount) AS n FROM orders GROUP BY 1) SELECT sum(n) FROM each
		SELECT sum(amount) FROM (SELECT * FROM orders)
		SELECT sum(n) FROM (SELECT 1 AS n UNION ALL SELECT amount FROM orders)
		SELECT sum(amount) OVER (ORDER BY unit) FROM orders
		SELECT sum(amount) FILTER (unit <> 'EUR') FROM orders
		SELECT sum(price) FROM lines
		SELECT sum(price) FROM lines JOIN orders ON id = order_id
		SELECT sum(toll) FROM bills GROUP BY currency`
	// These need no look at the data.
	evident = `SELECT unit, sum(amount) FROM orders GROUP BY ALL
		SELECT sum(amount) FROM orders WHERE unit = 'USD'
		SELECT sum(amount) FROM (SELECT * FROM orders WHERE unit IN ('JPY'))
		SELECT sum(amount) FILTER (unit = 'USD'), sum(CASE WHEN unit = 'JPY' THEN amount END) FROM orders
		SELECT sum(amount) OVER (PARTITION BY unit) FROM orders
		SELECT (SELECT avg(amount) FROM orders b WHERE b.unit = a.unit) FROM orders a
		SELECT sum(amount * fx_rate) FROM orders
		SELECT sum(amount * worth) FROM orders JOIN rates ON code = unit
		SELECT sum(amount_usd), sum(quantity), avg(tax_rate), count(amount), sum(CASE WHEN amount > 0 THEN 1 END) FROM orders
		SELECT order_id, sum(price) FROM lines GROUP BY 1
		SELECT unit, sum(price) FROM lines JOIN orders ON id = order_id GROUP BY 1
		SELECT sum(total) FROM bills
		SELECT sum(cost) FROM visits`
	provedByData = `SELECT land AS place, sum(amount) FROM orders GROUP BY place
		SELECT sum(amount) FILTER (land = 'US'), sum(amount) OVER (PARTITION BY land) FROM orders GROUP BY land, amount
		SELECT lower(unit), sum(amount) FROM orders GROUP BY ALL
		WITH us AS (SELECT * FROM orders WHERE land = 'US') SELECT sum(amount) FROM us
		SELECT sum(amount) FROM orders WHERE unit <> 'JPY'
		SELECT item, sum(price) FROM lines GROUP BY 1`
)

func TestCheck(t *testing.T) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if _, err := db.Exec(shop); err != nil {
		t.Fatal(err)
	}
	g := shopGraph()
	for _, group := range []string{warned, evident, provedByData} {
		for text := range strings.Lines(group) {
			statement, err := sqlast.Parse(t.Context(), text)
			if err != nil {
				t.Fatal(err)
			}
			findings := Check(query.Resolve(statement, g), g, duckdb.Dialect, func(probe string) (n int64) {
				if err := db.QueryRow(probe).Scan(&n); err != nil || group == evident {
					t.Errorf("%s: probe %s: %v", text, probe, err)
				}
				return n
			})
			if isWarned := len(findings) == 1 && findings[0].Code == Code; isWarned != (group == warned) || len(findings) > 1 {
				t.Errorf("%s: %v", text, findings)
			}
		}
	}
}
