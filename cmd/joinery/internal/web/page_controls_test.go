//go:build browser

package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"joinery/cmd/joinery/internal/shoptest"
)

const (
	lastCard = ".entry:last-child "
	// The figures that the page must show are worked out by SQL that is written out in full.
	sold       = "sum(quantity * unit_price)"
	soldOrders = " FROM order_items JOIN orders USING (order_id) JOIN customers USING (customer_id) "
)

// cellsOf runs SQL, and gives its cells as people read them, joined by |.
func (b *tab) cellsOf(sql string) string {
	b.Helper()
	var result struct{ Display drawn }
	reply := b.expect(http.StatusOK, `"cells"`, "/api/sql", fmt.Sprintf(`{"sql": %q, "display": true}`, sql))
	shoptest.Must(b, json.Unmarshal([]byte(reply.body), &result))
	var cells []string
	for _, row := range result.Display.Cells {
		cells = append(cells, row...)
	}
	return strings.Join(cells, "|")
}

// shows waits until the last card has come to rest on exactly the figures of some SQL.
func (b *tab) shows(sql string) {
	b.Helper()
	b.await(sql, "["+b.cellsOf(sql)+"]", func() string {
		return evaluate[string](b, `'[' + [...document.querySelectorAll('.entry:last-child .result[aria-busy=false] .rows :is(td, dd)')]
			.map(cell => cell.textContent).join('|') + ']'`)
	})
}

// change opens a control of the last card, and chooses the first offer that matches a text.
func (b *tab) change(control, text string) {
	b.Helper()
	b.click(lastCard + control)
	b.choose(text)
	b.lacks(".popup > div > .picker")
}

func (b *tab) choose(text string) {
	b.Helper()
	b.fill(".popup [role=combobox]", text)
	b.enter()
}

// enter presses Enter as a keyboard does. With kb.Enter, its character is typed even if the page has taken the key.
func (b *tab) enter() {
	b.Helper()
	key := input.DispatchKeyEventParams{Type: kb.KeyDown, Key: "Enter", Code: "Enter", WindowsVirtualKeyCode: 13, Text: "\r"}
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, key)
	shoptest.Must(b, err)
}

func (b *tab) set(selector, option string) {
	b.Helper()
	b.see(selector+":enabled option", option)
	evaluate[bool](b, fmt.Sprintf(
		"Object.assign(document.querySelector(%q), { value: %q }).dispatchEvent(new Event('change'))", selector, option))
}

func (b *tab) lacks(selector string) {
	b.Helper()
	b.until(fmt.Sprintf("![...document.querySelectorAll(%q)].some(element => element.checkVisibility())", selector))
}

func TestPageBuildsAQueryFromNothingWithNoSQLInSight(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("#build")
	b.change(".metrics .add", "revenue")
	b.shows("SELECT " + sold + soldOrders)
	b.change(".groups .add", "country")
	const byCountry = "SELECT country, " + sold + soldOrders
	b.shows(byCountry + "GROUP BY 1 ORDER BY 2 DESC")
	b.change(".period .add", "2024-Q2")
	const inQuarter = "WHERE ordered_at >= '2024-04-01' AND ordered_at < '2024-07-01' "
	b.shows(byCountry + inQuarter + "GROUP BY 1 ORDER BY 2 DESC")

	b.change(".filters .add", "status")
	b.see(".filter-form strong", "orders.status")
	b.choose("cancel")
	b.shows(byCountry + inQuarter + "AND status = 'cancelled' GROUP BY 1 ORDER BY 2 DESC")
	b.choose("returned")
	b.see(".filter-form .part", "cancelled ×|returned ×")
	b.set(".popup select", "is not")
	b.click(".popup .primary")
	const kept = inQuarter + "AND status IN ('delivered', 'shipped') "
	b.shows(byCountry + kept + "GROUP BY 1 ORDER BY 2 DESC")
	b.see(".filters .part", "orders.status is not cancelled or returned")

	b.set("select[name=Order]", "revenue, lowest first")
	b.set("select[name=Rows]", "first 3")
	b.shows(byCountry + kept + "GROUP BY 1 ORDER BY 2 LIMIT 3")
	b.change(".metrics .part button", "total quantity")
	b.shows("SELECT country, sum(quantity)" + soldOrders + kept + "GROUP BY 1 ORDER BY 2 LIMIT 3")
	b.click(".undo")
	b.shows(byCountry + kept + "GROUP BY 1 ORDER BY 2 LIMIT 3")
	b.lacks(".sql, .notice.warning, .notice.error")
}

func TestPageShowsAnAnswerAsControlsAndKeepsWhatTheyCannotEdit(t *testing.T) {
	const odd = "quantity * unit_price > 20"
	b := openTab(t, newShop(t, shoptest.Replying("SELECT month, revenue WHERE quarter = '2024-Q4' AND "+odd)))
	b.ask("Chart the monthly takings from lines worth over 20 in Q4 2024")
	b.see(".controls .part > :first-child", "revenue|month|order_items.quantity × order_items.unit_price is over 20|Q4 2024")
	b.click(".groups .remove")
	within := func(from, to string) string {
		return fmt.Sprintf("%s FILTER (ordered_at >= '%s' AND ordered_at < '%s')", sold, from, to)
	}
	const oddLines = soldOrders + "WHERE " + odd
	b.shows("SELECT " + within("2024-10-01", "2025-01-01") + oddLines)

	b.set("select[name='Compare with']", "the period before")
	b.set("select[name=Showing]", "value")
	b.shows("SELECT " + within("2024-10-01", "2025-01-01") + ", " + within("2024-07-01", "2024-10-01") + oddLines)
	b.change(".period .add", "January 2025")
	b.set("select[name='Compare with']", "a year earlier")
	b.shows("SELECT " + within("2025-01-01", "2025-02-01") + ", " + within("2024-01-01", "2024-02-01") + oddLines)
	b.click(".period .remove")
	b.shows("SELECT " + sold + oddLines)

	// Figures never stay beside controls that they are not of.
	b.change(".filters .add", "shipping")
	b.fill(".popup input[aria-label=Value]", "six"+kb.Enter)
	b.see(".result > .notice", `"six" is not a number`)
	b.lacks(".rows")
	b.click(".filters .part:nth-of-type(3) button")
	b.fill(".popup input[aria-label=Value]", "6"+kb.Enter)
	b.shows("SELECT " + sold + oddLines + " AND shipping_fee >= 6")
}

func TestPageKeepsAFiltersValuesAsText(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	s.addTable("notes", "SELECT ['x'' OR 1 = 1 --', '<img src=x>', NULL][1 + i % 3] AS topic FROM range(10) r(i)")
	b := openTab(t, s)
	b.ask("Which topics trouble people?")
	b.click(".entry .build")
	b.see(".entry:nth-child(2) .metrics", "Add a metric")
	b.change(".metrics .add", "number of notes")
	b.shows("SELECT 10")
	b.change(".filters .add", "topic")
	b.see(".popup [role=option]", "<img src=x>|x' OR 1 = 1 --")
	b.click(".popup [role=option]:last-child")
	b.shows("SELECT 4")
	b.set(".popup select", "is not")
	b.shows("SELECT 6")
	b.click(".popup [type=checkbox]")
	b.shows("SELECT 3")
	b.lacks("main img")
}

func TestPageDropsALateReply(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("#write-sql")
	b.run("SELECT products.name, SUM(quantity) ORDER BY 1")
	const units = "SELECT name, sum(quantity) FROM order_items JOIN products USING (product_id) GROUP BY 1 ORDER BY 1"
	b.shows(units)
	// The server answers the first change, and the reply is then held up, where stopping the request no longer reaches it.
	evaluate[bool](b, `(send => window.fetch = async (path, request) => {
		if (!/"sql":"[^"]*LIMIT 3"/.test(request.body)) return send(path, request);
		const text = await (await send(path, request)).text();
		await new Promise(release => window.release = release);
		return { ok: true, headers: new Headers(), text: async () => (setTimeout(() => requestAnimationFrame(() => window.delivered = true)), text) };
	})(window.fetch), true`)
	b.set("select[name=Rows]", "first 3")
	b.until("window.release")
	b.set("select[name=Rows]", "first 5")
	b.shows(units + " LIMIT 5")
	b.until("(window.release(), window.delivered)")
	b.shows(units + " LIMIT 5")
	b.until("document.querySelector('select[name=Rows]').value === 'first 5'")
}

func TestPageLooksBehindAFigure(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("#write-sql")
	b.run("SELECT month, COUNT(orders) WHERE year = 2024")
	const inMarch = " FROM orders WHERE ordered_at >= '2024-03-01' AND ordered_at < '2024-04-01' "
	march := b.cellsOf("SELECT count(*)" + inMarch)
	b.see(".grid td", "Mar 2024|"+march)

	// Sorting the table must not change which row is meant.
	b.click(".grid th button")
	b.click(".grid th[aria-sort=ascending] button")
	b.see(".grid tr:first-child td", "Dec 2024")
	b.do(chromedp.Focus(chromedp.CSS(".grid .figure[tabindex='0']")), chromedp.KeyEvent(strings.Repeat(kb.ArrowDown, 9)+kb.Enter))
	b.see(".popup", "for Mar 2024: "+march)
	b.do(chromedp.KeyEvent(kb.Escape))
	b.see(".figure:focus", march)
	b.enter()
	b.see(".popup :focus", "See its rows")
	b.do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	b.choose("status")
	b.shows("SELECT status, count(*)" + inMarch + "GROUP BY 1 ORDER BY 2 DESC, 1")

	point := evaluate[[]float64](b, `(canvas => {
		canvas.scrollIntoView({ block: 'center' });
		const [box, bar] = [canvas.getBoundingClientRect(), Chart.getChart(canvas).getDatasetMeta(0).data[0].getCenterPoint()];
		return [box.left + bar.x, box.top + bar.y];
	})(document.querySelector('.entry:last-child canvas'))`)
	b.do(chromedp.MouseClickXY(point[0], point[1]))
	b.click(".popup .see-rows")
	delivered := inMarch + "AND status = 'delivered' "
	b.see(lastCard+"h2", "The rows behind orders for delivered")
	b.see(lastCard+".actions", b.cellsOf("SELECT count(*)"+delivered)+" rows")
	b.see(lastCard+".grid td:first-child", b.cellsOf("SELECT order_id"+delivered+"ORDER BY 1 LIMIT 1"))

	b.click(".entry:first-child .grid tr:nth-child(10) .figure")
	b.click(".popup .see-why")
	february := b.cellsOf("SELECT count(*) FROM orders WHERE ordered_at >= '2024-02-01' AND ordered_at < '2024-03-01'")
	b.see(lastCard+".why td", "All|"+february+"|"+march)
}

func TestPageShowsWhyAMetricChanged(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.ask("Why did revenue change in June 2024?")
	const in2024 = soldOrders + "WHERE year(ordered_at) = 2024"
	months := "SELECT " + sold + " FILTER (month(ordered_at) = 5), " + sold + " FILTER (month(ordered_at) = 6)" + in2024
	b.see(".why td", "All|"+b.cellsOf(months))
	b.see(".why .chart:has([data-kind=waterfall]) figcaption", "from May 2024 to June 2024")
	b.click(".closer button")
	b.see(".entry:nth-child(2) .controls", "June 2024")
}

func TestPageCompletesQuestionsAndSQL(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.fill("#question", "reve")
	b.see(".composer [role=option] span", "revenue")
	b.do(chromedp.KeyEvent(kb.Tab))
	b.until("document.querySelector('#question:focus').value === 'revenue'")
	b.do(chromedp.KeyEvent(" in united ki"))
	b.until("document.querySelector('.composer [role=listbox]').textContent === 'United Kingdomin customers.country'")
	b.do(chromedp.KeyEvent(kb.ArrowDown))
	b.see(".composer [aria-selected=true]", "United Kingdom")
	b.enter()
	b.until("document.querySelector('#question').value === 'revenue in United Kingdom'")
	b.enter()
	b.shows("SELECT " + sold + soldOrders + "WHERE country = 'United Kingdom'")

	b.click("#write-sql")
	b.see(".entry:nth-child(2) h2", "SQL")
	b.fill(lastCard+"textarea.sql", "SELECT sum() FROM orders o"+strings.Repeat(kb.ArrowLeft, 15)+"o.ship")
	b.until("document.querySelector('.entry:last-child [role=option]')?.textContent.startsWith('shipping_fee')")
	b.click(lastCard + "[role=option]")
	b.click(lastCard + ".run.primary")
	b.shows("SELECT sum(shipping_fee) FROM orders")
}

func TestPageKeepsAQueryThatWasNotRunOverAReload(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("#write-sql")
	b.run("SELECT COUNT(customers)")
	b.shows("SELECT 60")
	b.fill("textarea.sql", "SELECT COUNT(orders)")
	b.see(".written > summary", "Changed, and not run yet")
	b.do(chromedp.Reload())
	b.shows("SELECT 60")
	b.click(".run.primary")
	b.shows("SELECT 600")
}

func TestPageLeavesAChartRoomBesideAWideTable(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("#write-sql")
	for _, sql := range []string{
		"SELECT repeat(name, 40) AS long_name, price FROM products",
		"SELECT month, revenue, COUNT(orders), SUM(quantity), AVG(unit_price), SUM(shipping_fee), MAX(unit_price), COUNT(customers)",
	} {
		b.run(sql)
		b.shows(sql)
		b.until("document.querySelector('canvas').clientWidth >= 400")
		b.until("(thread => thread.scrollWidth <= thread.clientWidth)(document.querySelector('.thread'))")
	}
}

func TestPageDoesNotDoubtAFollowUpThatIsRunAgain(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Replying("SELECT orders.order_id, revenue WHERE orders.status = 'delivered'")))
	b.ask("List the takings of every delivered order")
	b.see(".actions", "Only the first 200 rows")
	b.ask("only 2024")
	b.see(".entry:nth-child(2) .period", "2024")
	b.click(lastCard + ".actions > .quiet")
	all := b.cellsOf("SELECT count(*) FROM orders WHERE status = 'delivered' AND year(ordered_at) = 2024") + " rows"
	b.see(lastCard+".actions > .muted", all)
	b.lacks(".notice.warning")
	b.unfold()
	b.click(lastCard + ".run")
	b.see(lastCard+".result[aria-busy=false] .actions", "Only the first 200 rows")
	b.see(lastCard+".filters", "orders.status is delivered")
	b.lacks(".notice.warning, .repair-run")
}

func TestPageSavesAndDownloadsOnlyWhatItShows(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("#write-sql")
	b.run("SELECT COUNT(customers)")
	b.shows("SELECT 60")
	b.click(".start-verify")
	b.fill(".verify input", "How many buyers?"+kb.Enter)
	b.see(".actions", "Verified")

	b.fill("textarea.sql", "SELECT COUNT(customers) WHERE country = 'France'")
	b.lacks(".actions [data-format]:enabled, .controls button:enabled")
	b.click(".run.primary")
	b.shows("SELECT count(*) FROM customers WHERE country = 'France'")
	b.click(".filters .part button")
	b.choose("Austria")
	const either = "SELECT count(*) FROM customers WHERE country IN ('France', 'Austria')"
	b.shows(either)
	b.click(".popup .primary")
	b.click("[data-format=csv]")
	b.downloaded("number-of-customers-where-country-is-france-or.csv", "customers\n"+b.cellsOf(either)+"\n")
	b.click(".start-verify")
	b.fill(".verify input", "how many BUYERS")
	b.see(".verify .warning", "It replaces the SQL that is saved for this question: SELECT COUNT(customers)")
	b.click(".verify .primary")
	b.await("the knowledge file", "'Austria'", b.knowledge)
}
