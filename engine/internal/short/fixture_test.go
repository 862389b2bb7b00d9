package short

import (
	"database/sql"
	"fmt"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"joinery/kg"
)

// failer is what *testing.T and *rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func openDatabase(t *testing.T) *sql.DB {
	db, err := sql.Open("duckdb", "?threads=1")
	must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// rowsOf runs SQL, and gives each cell as text.
func rowsOf(t failer, db *sql.DB, query string) (names []string, rows [][]string) {
	t.Helper()
	cursor, err := db.Query(query)
	if err != nil {
		t.Fatalf("%v\n%s", err, query)
	}
	defer func() { _ = cursor.Close() }()
	names, err = cursor.Columns()
	must(t, err)
	for cursor.Next() {
		cells := mapped(names, func(string) any { return new(any) })
		must(t, cursor.Scan(cells...))
		rows = append(rows, mapped(cells, func(cell any) string { return cellText(*cell.(*any)) }))
	}
	must(t, cursor.Err())
	return names, rows
}

func cellText(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return "NULL"
	case time.Time:
		return strings.TrimSuffix(cell.UTC().Format(time.DateTime), " 00:00:00")
	case float64:
		// Adding zero drops the sign of a negative zero.
		return strconv.FormatFloat(cell+0, 'g', 7, 64)
	case *big.Int:
		return cell.String()
	}
	return fmt.Sprint(cell)
}

// profile reads a table's columns as discovery would.
func profile(t *testing.T, db *sql.DB, table *kg.Table) {
	kinds := map[string]kg.Kind{"INTEGER": kg.Integer, "BIGINT": kg.Integer, "VARCHAR": kg.Text, "DATE": kg.Date, "TIMESTAMP": kg.Timestamp}
	_, described := rowsOf(t, db, "DESCRIBE "+table.Name)
	for _, row := range described {
		query := fmt.Sprintf("SELECT count(*), count(%s), count(DISTINCT %[1]s), min(%[1]s), max(%[1]s) FROM %s", row[0], table.Name)
		_, rows := rowsOf(t, db, query)
		counts := mapped(rows[0][:3], func(text string) int64 { count, _ := strconv.ParseInt(text, 10, 64); return count })
		table.Rows = counts[0]
		table.Columns = append(table.Columns, &kg.Column{Name: row[0], Kind: kinds[row[1]], Nulls: counts[0] - counts[1],
			Distinct: counts[2], Unique: counts[1] == counts[2], Min: rows[0][3], Max: rows[0][4]})
	}
}

func link(child, parent string) *kg.Relationship {
	table, column, _ := strings.Cut(child, ".")
	refTable, refColumn, _ := strings.Cut(parent, ".")
	return &kg.Relationship{Table: table, Columns: []string{column}, RefTable: refTable, RefColumns: []string{refColumn},
		Origin: kg.Inferred, Cardinality: kg.ManyToOne, Confidence: 1}
}

func shopTables() []*kg.Table {
	table := func(name, key string, grain kg.Grain) *kg.Table {
		return &kg.Table{Name: name, PrimaryKey: strings.Fields(key), Grain: grain}
	}
	named := kg.Grain{Label: []string{"name"}}
	return []*kg.Table{
		table("employees", "employee_id", kg.Grain{Label: []string{"first_name", "last_name"}}),
		table("cities", "city_id", named), table("customers", "customer_id", named),
		table("categories", "category_id", named), table("products", "product_id", named),
		table("orders", "order_id", kg.Grain{Date: "ordered_at"}), table("order_items", "order_id product_id", kg.Grain{Header: "orders"}),
		table("payments", "payment_id", kg.Grain{Date: "paid_on"}), table("carts", "cart_id", kg.Grain{}), table("reviews", "", kg.Grain{}),
		table("sheet", "", kg.Grain{Date: "sold", Things: []kg.Thing{
			{Name: "tickets", Key: []string{"ticket"}, Columns: []string{"sold", "buyer_id", "postage", "region"}, Sparse: []string{"region"}},
			{Name: "buyers", Key: []string{"buyer_id"}, Label: []string{"buyer_name"}, Columns: []string{"buyer_name"}},
		}}),
		table("returns", "return_id", kg.Grain{Date: "returned_on"}),
		table("calendar", "day_key", kg.Grain{Date: "day_date", Calendar: true}),
		table("stock", "day_key depot", kg.Grain{Date: "day_key", Balances: []string{"on_hand"}}),
		table("accounts", "account_no valid_from",
			kg.Grain{History: &kg.History{Key: []string{"account_no"}, From: "valid_from", To: "valid_to"}}),
		table("charges", "charge_id", kg.Grain{Date: "charged"}),
	}
}

// shop loads testdata/shop.sql, and describes it by hand.
func shop(t *testing.T) (*sql.DB, kg.Schema) {
	db := openDatabase(t)
	script, err := os.ReadFile("testdata/shop.sql")
	must(t, err)
	_, err = db.Exec("SET TimeZone = 'UTC';" + string(script))
	must(t, err)
	schema := kg.Schema{Tables: shopTables(), Metrics: []kg.Term{
		{Name: "revenue", Synonyms: []string{"sales"}, Table: "order_items", SQL: "sum(quantity * unit_price)", Origin: kg.Proposed},
		{Name: "average order value", SQL: "revenue / count(orders)", Origin: kg.Proposed},
		{Name: "takings", Table: "sheet", SQL: "sum(takings)", Origin: kg.Proposed},
	}}
	for _, table := range schema.Tables {
		profile(t, db, table)
	}
	column := func(table, name string) *kg.Column {
		return schema.Tables[slices.IndexFunc(schema.Tables, func(t *kg.Table) bool { return t.Name == table })].Column(name)
	}
	column("customers", "active").Form, column("order_items", "quantity").Role = kg.Flag, kg.Measure
	column("sheet", "sold").Form, column("sheet", "sold").Layout = kg.DateAsText, "%d/%m/%Y"
	column("charges", "charged").Form, column("charges", "logged").Form = kg.DateAsNumber, kg.EpochSeconds
	for line := range strings.Lines(`employees.manager_id employees.employee_id
		products.category_id categories.category_id
		orders.customer_id customers.customer_id
		orders.employee_id employees.employee_id
		orders.billing_city_id cities.city_id
		orders.shipping_city_id cities.city_id
		order_items.order_id orders.order_id
		order_items.product_id products.product_id
		payments.order_id orders.order_id
		carts.customer_id customers.customer_id
		reviews.customer_id customers.customer_id
		reviews.product_id products.product_id
		returns.order_id orders.order_id
		returns.product_id products.product_id
		stock.day_key calendar.day_key
		charges.account_no accounts.account_no`) {
		schema.Relationships = append(schema.Relationships, link(strings.Fields(line)[0], strings.Fields(line)[1]))
	}
	return db, schema
}

var shopTerms = []kg.Term{
	{Name: "large order", Table: "orders", SQL: "shipping_fee > 8"},
	{Name: "size", Table: "orders", SQL: "CASE WHEN large_order THEN 'large' ELSE 'small' END"},
	{Name: "shopper", Table: "customers", SQL: "EXISTS (SELECT 1 FROM carts c WHERE c.customer_id = customers.customer_id)"},
	{Name: "repeat customer", Table: "customers", SQL: "count(orders) > 1"},
	{Name: "chicken", SQL: "egg + 1"}, {Name: "egg", SQL: "chicken - 1"}, {Name: "churn", Meaning: "customers who leave"},
}
