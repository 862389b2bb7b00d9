package main

import (
	"fmt"
	"slices"
	"time"

	"joinery/engine"
)

// shopTables make a shop of %[1]d orders over three years, each of one to three lines.
var shopTables = map[string]string{
	"customers": `SELECT n AS customer_id, 'Customer ' || n AS name, ['Germany', 'France', 'Spain', 'Japan', 'Brazil'][n %% 5 + 1] AS country
		FROM range(1, %[1]d // 10 + 2) r(n)`,
	"products": `SELECT n AS product_id, 'Product ' || n AS name, 'Range ' || n %% 12 AS category FROM range(1, least(%[1]d, 1000) + 1) r(n)`,
	"orders": `SELECT n AS order_id, (hash(n) %% (%[1]d // 10 + 1) + 1)::BIGINT AS customer_id,
		TIMESTAMP '2022-01-01' + to_seconds((n - 1) * 94694400 // %[1]d) AS ordered_at,
		['delivered', 'shipped', 'cancelled'][(hash(n + 3) %% 3)::INTEGER + 1] AS status,
		(hash(n + 7) %% 900 / 100)::DECIMAL(10, 2) AS shipping_fee
		FROM range(1, %[1]d + 1) r(n)`,
	"order_items": `SELECT n AS order_id, ((hash(n) + line) %% least(%[1]d, 1000) + 1)::BIGINT AS product_id,
		(hash(n * 3 + line) %% 5 + 1)::INTEGER AS quantity, (hash(n * 5 + line) %% 5000 / 100)::DECIMAL(10, 2) AS unit_price
		FROM range(1, %[1]d + 1) r(n), range(3) l(line) WHERE line <= n %% 3 ORDER BY 1`,
}

var (
	opened  = step{"", "loaded('#build')"}
	newCard = step{"", "click('#build', '.entry:last-child .metrics:not(:has(.part))')"}
	// A run leaves an empty conversation for the next.
	cleared = step{"", "click('#new-conversation', '.thread:not(:has(.entry))')"}
)

func spelt(took time.Duration) string { return figure{median: took}.String() }

func picking(label, control, text string) []step {
	return []step{{"", "open('" + control + "')"}, {"", "search('" + text + "')"}, {label, "choose()"}}
}

// changes build a query on a metric, and change each kind of control.
func changes(metric string) []step {
	return slices.Concat(
		[]step{opened, {"", "loaded('.overview:not(:has(.spinner))')"}, newCard},
		picking("Show "+metric, ".metrics .add", metric),
		picking("By month", ".groups .add", "month"),
		picking("In 2024", ".period .add", "2024"),
		[]step{
			{"Compare with a year earlier", "set('Compare with', 'a year earlier')"},
			{"Compare with nothing", "set('Compare with', 'nothing')"},
		},
		picking("By country in place of month", ".groups .part button", "country"),
		[]step{
			{"", "open('.filters .add')"}, {"", "search('status')"}, {"", "take('.filter-form [role=option]')"},
			{"Where status is cancelled", "choose()"}, {"", "click('.popup .primary', '.controls:not(:has(.popup))')"},
			{"The first 3", "set('Rows', 'first 3')"},
			{"Over all time", "remove('.period')"},
			{"With no filter", "remove('.filters')"},
			cleared,
		})
}

// page times changed controls in the real page, beside the SQL that each ran in DuckDB alone.
func (b *bench) page() error {
	orders := max(1, int(b.scale*1e6))
	data, err := b.generate(fmt.Sprintf("lines-%d", orders), func(dir string) (script string) {
		for table, sql := range shopTables {
			script += fmt.Sprintf("COPY (%s) TO %s\n", engine.OneLineSQL(fmt.Sprintf(sql, orders)), parquetPath(dir, table))
		}
		return script
	})
	if err != nil {
		return err
	}
	var views string
	for table := range shopTables {
		views += "CREATE VIEW " + table + " AS FROM " + parquetPath(data, table) + ";"
	}
	for _, metric := range []string{"total orders.shipping_fee", "revenue"} {
		visits, err := b.browse(data, changes(metric))
		if err != nil {
			return err
		}
		printHeading(fmt.Sprintf("From a changed control to its painted result: %d orders, %d lines", orders, 2*orders),
			"Change", "Page", "Slowest run", "The same SQL in DuckDB, running")
		for _, v := range visits {
			plain, err := b.warm([]string{b.plainduck}, true, sending(views, engine.OneLineSQL(v.sql)))
			if err != nil {
				return err
			}
			printRow(v.label, spelt(v.median()), spelt(slices.Max(v.times)), spelt(plain.median))
		}
	}
	return nil
}

var wideSteps = []step{
	{"Open the page", opened.call},
	{"The same, until the overview has its figures", "loaded('.tiles')"},
	{"Complete a question", "type('#question', 'orders by coun', '.composer [role=option]')"},
	{"Start a query", newCard.call},
	{"List metrics", "open('.metrics .add')"},
	{"Search them", "search('orders.amount')"},
	{"Show one", "choose()"},
	{"List groups", "open('.groups .add')"},
	{"Search them", "search('country')"},
	{"Group by one", "choose()"},
	{"Complete SQL", "type('.entry:last-child textarea', 'SELECT sta', '.editor [role=option]')"},
	cleared,
	{"Open the schema", `click('nav a[href="#/schema"]', '.canvas svg')`},
	{"Open the relationships", `click('nav a[href="#/relationships"]', '#used')`},
}

// widePage times the page on very many tables, beside the same steps on the usual number.
func (b *bench) widePage() error {
	var columns [][]visit
	for _, tables := range []int{b.wide, b.usual.tables} {
		data, err := b.generateShape(shape{b.usual.rows, tables, 20})
		if err != nil {
			return err
		}
		visits, err := b.browse(data, wideSteps)
		if err != nil {
			return err
		}
		columns = append(columns, visits)
	}
	printHeading("The page, on tables of 20 columns", "", fmt.Sprint(b.wide, " tables"), fmt.Sprint(b.usual.tables, " tables"))
	for i, v := range columns[0] {
		printRow(v.label, spelt(v.median()), spelt(columns[1][i].median()))
	}
	return nil
}
