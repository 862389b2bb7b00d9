package conformance

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/engine/source"
	"joinery/kg"
)

// outline is what discovery must find alike on every engine.
func outline(t *testing.T, e *engine.Engine) []string {
	g, err := e.Graph(t.Context())
	must(t, err)
	var lines []string
	for _, r := range g.Relationships {
		lines = append(lines, fmt.Sprint(r, r.Origin, r.Cardinality, r.Matched))
	}
	for _, table := range g.Tables {
		lines = append(lines, fmt.Sprint(table.Name, table.Rows, table.PrimaryKey, table.Sampled))
		for _, c := range table.Columns {
			profile := fmt.Sprint(c.Kind, c.Nulls, c.Distinct, c.Unique, c.Indexed, c.Values, c.Counts, len(c.Fields))
			lines = append(lines, table.Name+"."+c.Name+" "+profile)
		}
	}
	if len(g.Relationships) != 5 {
		t.Errorf("the shop has 5 relationships, not %v", g.Relationships)
	}
	return slices.Sorted(slices.Values(lines))
}

func TestTheShopHasTheSameGraphEverywhere(t *testing.T) {
	want := outline(t, openShop(t, shopDir()))
	eachBackend(t, func(t *testing.T, b *backend) {
		if got := outline(t, openShop(t, b.address)); !slices.Equal(got, want) {
			t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}

var joins = []string{
	`SELECT c.name, sum(i.quantity * i.unit_price) AS spend FROM customers c JOIN orders o ON o.customer_id = c.customer_id
		JOIN order_items i ON i.order_id = o.order_id GROUP BY c.name ORDER BY spend DESC, c.name LIMIT 5;`,
	`SELECT categories.name, count(*) FROM order_items JOIN products USING (product_id)
		JOIN categories ON categories.category_id = products.category_id GROUP BY categories.name ORDER BY categories.name -- by category`,
	`SELECT c.customer_id, o.order_id FROM customers AS c LEFT JOIN orders AS o ON o.customer_id = c.customer_id
		WHERE o.order_id IS NULL ORDER BY c.customer_id`,
	`SELECT count(*) FROM orders o, customers c WHERE o.customer_id = c.customer_id AND c.country = 'United Kingdom' AND c.is_active`,
	`WITH orders AS (SELECT * FROM orders WHERE status = 'returned'),
			counted AS (SELECT customer_id, count(*) AS n FROM orders GROUP BY customer_id)
		SELECT name, n, rank() OVER (ORDER BY n DESC) AS place
		FROM counted JOIN "customers" ON counted.customer_id = customers.customer_id ORDER BY n DESC, name LIMIT 4`,
	`SELECT name, signed_up FROM customers WHERE customer_id NOT IN (SELECT customer_id FROM carts)
		AND EXTRACT(MONTH FROM signed_up) < 4 ORDER BY name`,
	`SELECT * FROM (SELECT country FROM customers UNION SELECT status FROM orders) AS u ORDER BY 1`,
	`SELECT sum(price), max(name), count(*) FROM products WHERE price < 0`,
	`SELECT name, price FROM products WHERE name = 'Crème Brûlée Wafers' OR price > (SELECT avg(price) * 2 FROM products) ORDER BY product_id`,
	`SELECT items FROM carts ORDER BY cart_id LIMIT 2`,
	`WITH RECURSIVE r AS (SELECT 1 AS n UNION ALL SELECT n + 1 FROM r WHERE n < 3)
		SELECT c.name FROM r JOIN categories c ON c.category_id = r.n ORDER BY c.name`,
	`SELECT order_id FROM orders ORDER BY shipping_fee DESC, order_id`,
}

func TestJoinsGiveTheSameRowsEverywhere(t *testing.T) {
	reference := openShop(t, shopDir())
	unnested := func(d *source.Dialect) string {
		return "SELECT item.product, sum(item.quantity) AS sold FROM carts " + fmt.Sprintf(d.Unnest, "items", "item") +
			" GROUP BY item.product ORDER BY sold DESC, item.product"
	}
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openShop(t, b.address)
		for i, sql := range append(joins, unnested(b.dialect)) {
			want := rowsOf(t, reference, append(joins, unnested(duckDB.dialect))[i])
			if got := rowsOf(t, e, sql); got != want || got == "[]" {
				t.Errorf("%s\n got %.300s\nwant %.300s", sql, got, want)
			}
		}
	})
}

func TestCellsHaveTheTypesOfRows(t *testing.T) {
	want := []any{
		int64(9007199254740993), json.Number("12345678901234567890.50"), json.Number("0.25"), "NaN", true,
		"2024-02-29", "2024-02-29T13:14:15.5Z", `it's \ é`, nil, []any{int64(1), int64(2)},
	}
	eachBackend(t, func(t *testing.T, b *backend) {
		sql := fmt.Sprintf("SELECT * FROM kinds WHERE %s = %s", b.dialect.Ident(`Odd "name`), b.dialect.Literal(`it's \ é`))
		result, err := openGuarded(t, b).Query(t.Context(), engine.QueryRequest{SQL: sql})
		must(t, err)
		if !reflect.DeepEqual(result.Rows.Rows, [][]any{want}) || result.Columns[7].Name != `Odd "name` {
			t.Errorf("got %#v of %v", result.Rows.Rows, result.Columns)
		}
	})
}

func TestAnEnginesOwnSyntaxRuns(t *testing.T) {
	eachServer(t, func(t *testing.T, b *backend) {
		e := openGuarded(t, b)
		for sql, want := range b.native {
			if got := rowsOf(t, e, sql); got != want {
				t.Errorf("%s\n got %s\nwant %s", sql, got, want)
			}
		}
	})
}

func TestSchemasAndComments(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openGuarded(t, b)
		g, err := e.Graph(t.Context())
		must(t, err)
		if names := slices.Sorted(slices.Values(g.TableNames())); !slices.Equal(names, []string{"archive.staff", "kinds", "staff"}) {
			t.Fatalf("tables are %v", names)
		}
		table := g.Table("staff")
		if table.Description != "People we employ" || table.DescribedBy != kg.Declared || table.Column("name").Description != "Given name" {
			t.Errorf("comments are %q and %q", table.Description, table.Column("name").Description)
		}
		const across = "SELECT archive.staff.name, s.name FROM archive.staff JOIN staff AS s ON archive.staff.id = s.id"
		if got := rowsOf(t, e, across); got != `[["Old Ana","Ana"]]` {
			t.Errorf("a join across schemas gave %s", got)
		}
	})
}

func TestRowLimits(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openShop(t, b.address)
		for limit, truncated := range map[int]bool{3: true, 4: false} {
			const sql = "SELECT category_id FROM categories ORDER BY category_id DESC"
			result, err := e.Query(t.Context(), engine.QueryRequest{SQL: sql, Limit: limit})
			must(t, err)
			if len(result.Rows.Rows) != limit || result.Truncated != truncated || result.Rows.Rows[0][0] != int64(4) {
				t.Errorf("limit %d gave %+v", limit, result.Rows)
			}
		}
		empty, err := e.Query(t.Context(), engine.QueryRequest{SQL: "SELECT name FROM categories WHERE category_id < 0"})
		must(t, err)
		if len(empty.Columns) != 1 || empty.Columns[0].Name != "name" || empty.Columns[0].Type == "" || asJSON(empty.Rows.Rows) != "[]" {
			t.Errorf("an empty result is %+v", empty.Rows)
		}
	})
}

func TestMistakesAreErrorsThatNameTheCause(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openShop(t, b.address)
		for sql, cause := range map[string]string{
			"SELECT colour FROM products": "colour", "SELECT * FROM producks": "producks",
			"SELECT no_such(name) FROM products": "no_such", "SELECT name FROM products WHERE AND 1 2": "yntax error",
		} {
			_, err := e.Query(t.Context(), engine.QueryRequest{SQL: sql})
			if codeOf(err) != engine.CodeSQL || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "joinery_") {
				t.Errorf("%s: %s: %v", sql, codeOf(err), err)
			}
		}
	})
}
