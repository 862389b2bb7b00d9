//go:build browser

package web

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"joinery/cmd/joinery/internal/shoptest"
	"joinery/llm"
)

// unfold shows the query of the last card, which controls fold away.
func (b *tab) unfold() {
	b.Helper()
	b.see(".entry:last-child .written > summary", "SQL")
	evaluate[bool](b, "document.querySelector('.entry:last-child .written').open = true")
}

func (b *tab) run(sql string) {
	b.Helper()
	b.unfold()
	b.fill(".entry:last-child textarea.sql", sql)
	b.click(".entry:last-child .run.primary")
}

func TestPageEditsShortQueries(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Replying(shoptest.SQL)))
	b.ask(shoptest.Question)
	b.see(".grid td:first-child", "Coffee")
	b.run("SELECT year, revenue")
	b.see(".reading", "proposed")
	b.see(".sql-head h3", "Query")
	b.see(".made-sql pre", "order_items")
}

func TestPageAsksEditsDownloadsAndVerifies(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Replying(shoptest.SQL)))
	b.ask(shoptest.Question)
	b.see(".grid td:first-child", "Coffee|Equipment|Snacks|Tea")
	b.see(".chart figcaption", "products by name")
	b.see(".joins svg .name", "categories|products")
	b.click(".grid th button")
	b.click(".grid th[aria-sort=ascending] button")
	b.see(".grid td:first-child", "Tea|Snacks|Equipment|Coffee")

	b.run("SELECT missing FROM orders")
	b.see(".notice.error", "missing")
	b.run("SELECT order_id FROM orders ORDER BY 1")
	b.see(".actions", "Only the first 200 rows")
	b.click("[data-format=csv]")
	b.downloaded("how-many-products-are-in-each-category.csv", "5599\n5600\n")

	b.click(".start-verify")
	b.fill(".verify input", "Which orders are there?"+kb.Enter)
	b.see(".actions", "Verified")
	b.await("the knowledge file", "SELECT order_id FROM orders ORDER BY 1", b.knowledge)

	b.ask("Which orders are there?")
	b.see(".entry:nth-child(2) .working", "No model call")
	b.do(chromedp.Reload())
	b.see(".editor pre", "SELECT order_id FROM orders")
}

func TestPageFollowsUpOnTheSQLAsEdited(t *testing.T) {
	var prompt atomic.Value
	b := openTab(t, newShop(t, func(ctx context.Context, request llm.Request) (llm.Reply, error) {
		prompt.Store(fmt.Sprint(request.Messages))
		return shoptest.Replying("SELECT name FROM customers WHERE country = 'France'")(ctx, request)
	}))
	b.ask("Which customers are in France?")
	b.run("SELECT name, 'edited' FROM customers WHERE country = 'Austria'")
	b.see(".grid td", "edited")
	b.ask("How many orders did they place?")
	b.await("the prompt", "did they place", func() string { return prompt.Load().(string) })
	if sent := prompt.Load().(string); !strings.Contains(sent, "'edited'") || strings.Contains(sent, "country = 'France'") {
		t.Errorf("the follow-up's prompt is %s", sent)
	}
}

func TestPageOffersAndRemembersAChoice(t *testing.T) {
	s := newShop(t, shoptest.Replying("SELECT a.city, count(*) FROM trips t JOIN ports a ON t.origin_port_id = a.port_id GROUP BY 1"))
	s.addTable("ports", "SELECT i AS port_id, 'Town ' || i AS city FROM range(1, 9) r(i)")
	s.addTable("trips", "SELECT i + 100 AS trip_id, 1 + i % 8 AS origin_port_id, 1 + i % 7 AS destination_port_id FROM range(90) r(i)")
	b := openTab(t, s)
	b.ask("How many trips are there for each port?")
	b.see(".entry .starters button", "origin_port.city")
	b.click(".entry input[type=checkbox]")
	b.click(".entry .starters button")
	b.see(".grid td", "Town 1")
	b.await("the knowledge file", "sql: origin_port.city", b.knowledge)
}

func TestPageShowsStagesAndStops(t *testing.T) {
	model := newHeldModel()
	b := openTab(t, newShop(t, model.chat))
	b.ask(shoptest.Question)
	b.see(".stages", "Writing")
	<-model.called
	b.click("#stop")
	b.see(".entry", "Stopped.")
	<-model.cancelled
}

func TestPageKeepsNumbersExactAndDataAsText(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	const markup = "<img src=x onerror=alert(1)>"
	s.addTable("odd", fmt.Sprintf(`SELECT '%s' AS "%[1]s"`, markup))
	b := openTab(t, s)
	b.click("#write-sql")
	b.run("SELECT * FROM (VALUES (9007199254740993, 0.12345678901234567891), (9007199254740992, 2)) v(a, b), odd")
	b.see(".grid td", "9007199254740993|0.12|"+markup)
	b.see(".grid td[title='0.12345678901234567891']", "0.12")
	b.click(".grid th button")
	b.see(".grid td:first-child", "9007199254740992|9007199254740993")
	b.click("nav a[href='#/schema']")
	b.see(".canvas .column", markup)
	b.click(".canvas [data-table=odd]")
	b.click(".panel summary")
	b.see(".bars th", markup)
	if images := evaluate[int](b, "document.querySelectorAll('main img').length"); images > 0 {
		t.Errorf("the data made %d images", images)
	}
}

func TestPageCuratesTheGraphWithoutAModel(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.ask("Which products sold in Germany?")
	b.see(".entry", "“Germany” is stored in customers.country")

	b.do(chromedp.KeyEvent(kb.Escape), chromedp.KeyEvent("6"))
	b.fill(".relationships input", "carts")
	b.see("#used h3", "In use · 1")
	b.click("#used .reject")
	b.see("#rejected", "carts.customer_id")
	b.expect(http.StatusOK, `"routes":[]`, "/api/path", `{"from": "carts", "to": "customers"}`)
	b.click("#rejected .accept")
	b.see("#used", "confirmed")

	b.click("nav a[href='#/schema']")
	b.fill(".tables input", "shipping"+kb.Enter)
	b.see(".panel h2", "orders")
	b.click(".panel > .description button")
	b.fill(".describe textarea", "One row a sale")
	b.click(".describe .primary")
	b.see(".panel > .description", "One row a sale")
	b.await("the knowledge file", "One row a sale", b.knowledge)

	b.addTable("returns", "SELECT 1 AS parcel")
	b.click("#refresh")
	b.see("dialog", "new table returns")
	b.see(".canvas .name", "returns")
}

func TestPagePansAndZoomsTheDiagram(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("nav a[href='#/schema']")
	b.see(".canvas .name", "orders")
	place := func() string { return evaluate[string](b, "document.querySelector('.plane').style.transform") }
	b.click("[aria-label='Zoom in']")
	b.await("the diagram", "scale(1.4", place)
	zoomed := place()
	b.do(chromedp.DragAndDropXY(400, 200, 500, 260))
	b.await("the diagram", "true", func() string { return fmt.Sprint(place() != zoomed) })
	b.do(chromedp.KeyEvent("0"))
	b.await("the diagram", "scale(1.15)", place)
}

func TestPageAsksForTheToken(t *testing.T) {
	b := openTab(t, newSite(t, shoptest.Options(t, shoptest.Absent), Options{Token: "sesame"}))
	b.fill("input[type=password]", "sesame"+kb.Enter)
	b.see(".welcome", "6 tables")
}

func TestPageDrawsTheChartThatTheServerChose(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("#write-sql")
	for _, c := range []struct{ sql, cell, drawn string }{
		{"SELECT month, AVG(orders.shipping_fee) WHERE month IN ('2024-01', '2024-03')", "Mar 2024", "line Jan 2024,Feb 2024,Mar 2024 gap"},
		{"SELECT year, orders.status, COUNT(orders)", "2024", "bar 2024,2025 stacked"},
		{"SELECT categories.name, share(COUNT(products)) ORDER BY 1", "25.0%", "bar Coffee,Equipment,Snacks,Tea"},
		{"SELECT sum(quantity), avg(unit_price) FROM order_items GROUP BY product_id", ".00", "scatter"},
	} {
		b.run(c.sql)
		b.see(".grid td", c.cell)
		b.await(c.sql, c.drawn, func() string {
			return evaluate[string](b, `(({ config, data, options } = {}) => !data ? '' : [config.type, data.labels,
				data.datasets[0].data.includes(NaN) ? 'gap' : options.scales.y.stacked ? 'stacked' : ''].join(' ')
			)(Chart.getChart(document.querySelector('canvas')))`)
		})
	}
	b.click("[data-format=png]")
	b.downloaded("result.png", "PNG")
	b.run("SELECT count(*) * 10 AS things FROM orders")
	b.see(".figures dd", "6,000")
	b.ask("Why did revenue change in June 2024?")
	b.see(".chart:has([data-kind=waterfall]) figcaption", "from May 2024 to June 2024")
}
