//go:build browser

package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"joinery/cmd/joinery/internal/shoptest"
)

func soldIn(month string) string {
	return " FROM order_items JOIN orders USING (order_id) LEFT JOIN customers USING (customer_id) " +
		"WHERE strftime(ordered_at, '%Y-%m') = '" + month + "'"
}

// revenueIn is spelt as in a sentence, where a whole amount has no decimal places.
func (b *tab) revenueIn(month string) string {
	return strings.TrimSuffix(b.cellsOf("SELECT "+sold+soldIn(month)), ".00")
}

func (b *tab) bestCustomerIn(month string) string {
	return b.cellsOf("SELECT name, " + sold + soldIn(month) + " AND name IS NOT NULL GROUP BY name ORDER BY 2 DESC LIMIT 1")
}

// pressOn clicks the first matching element that has a text, once there is one.
func (b *tab) pressOn(selector, text string) {
	b.Helper()
	b.await(selector+" with "+text, "true", func() string {
		return fmt.Sprint(evaluate[bool](b, fmt.Sprintf(`(found => Boolean(found) && !found.focus() && !found.click())(
			[...document.querySelectorAll(%q)].find(element => !element.disabled && element.textContent.includes(%q)))`, selector, text)))
	})
}

func TestPageOpensOnTheOverview(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	s.expect(http.StatusOK, "config", "/api/define", `{"name": "cancelled share", "sql": "share(count(orders), status = 'cancelled')"}`)
	s.addTable("customers", "SELECT * FROM customers WHERE customer_id <> 7")
	b := openTab(t, s)
	b.see(".tile", "Revenue"+b.revenueIn("2025-03"))
	b.see(".problems", "refer to no row of customers")

	b.fill(".overview .period-field input", "July 2024"+kb.Enter)
	b.see(".tile", "Revenue"+b.revenueIn("2024-07"))
	b.click(".overview [aria-label='The period before']")
	b.see(".cause", "From May 2024 to June 2024")
	b.see(".cause", "from "+b.revenueIn("2024-05")+" to "+b.revenueIn("2024-06"))
	const share = "SELECT printf('%.1f%%', 100 * avg((status = 'cancelled')::INT)) FROM orders"
	b.see(".tile", "Cancelled share"+b.cellsOf(share+" WHERE strftime(ordered_at, '%Y-%m') = '2024-06'"))

	b.visit("#/metrics")
	b.see("[data-metric='cancelled share'] .value", b.cellsOf(share))
	b.visit("#/overview")

	b.pressOn(".starters button", "Top customers by revenue in June 2024")
	b.see(".grid tbody tr:first-child td", b.bestCustomerIn("2024-06"))
	b.click("nav a[href='#/overview']")
	b.pressOn(".tile", "Revenue"+b.revenueIn("2024-06"))
	b.see(lastCard+"tbody tr:last-child td", "Jun 2024|"+b.revenueIn("2024-06"))
}

func TestPageAnswersWhileTheOverviewIsStillRunning(t *testing.T) {
	options := shoptest.Options(t, shoptest.Absent)
	handler, release := Handler(shoptest.Open(t, options), Options{}), make(chan struct{})
	s := &site{t, httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/standings" {
			<-release
		}
		handler.ServeHTTP(w, r)
	})), options}
	t.Cleanup(s.Close)
	defer close(release)
	b := openTab(t, s)
	b.see(".overview", "Working out the main figures")
	b.pressOn(".starters button", "Why did revenue change in March 2025?")
	b.see(".entry", "from "+b.revenueIn("2025-02")+" to "+b.revenueIn("2025-03"))
	b.click(".entry .pin")
	b.until("document.querySelector('.pinning [name=heading]')?.value === 'What moved revenue in March 2025'")
}

func TestPageAcceptsChangesAndRemovesMetrics(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	const revenue = "[data-metric=revenue] "
	all := b.cellsOf("SELECT sum(quantity * unit_price) FROM order_items")
	b.click("nav a[href='#/metrics']")
	b.see(revenue+".value", all)
	b.see(revenue+"code", "quantity * unit_price")
	b.click(revenue + ".accept")
	b.see(revenue+".badge", "yours")
	b.await("the knowledge file", "name: revenue", b.knowledge)

	b.click(revenue + ".change")
	b.fill(revenue+"[name=formula]", "sum(missing)"+kb.Enter)
	b.see(revenue+".notice.error", "missing")
	b.fill(revenue+"[name=formula]", "filtered(sum(quantity * unit_price), orders.status <> 'cancelled')"+kb.Enter)
	b.see(revenue+".value", b.cellsOf(
		"SELECT sum(quantity * unit_price) FROM order_items JOIN orders USING (order_id) WHERE status <> 'cancelled'"))
	b.see("[role=status]", "went with it: average order value")
	b.pressOn("button", "Undo")
	b.see(revenue+".value", all)

	b.click("[data-metric='units sold'] .reject")
	b.pressOn("#removed-metrics button", "Bring back units sold")
	b.see("[data-metric='units sold'] .value", b.cellsOf("SELECT sum(quantity) FROM order_items"))

	b.click("#add-metric")
	b.fill(".metric-form [name=name]", "Revenue")
	b.see(".metric-form .notice", "Saving replaces that")
	b.fill(".metric-form [name=name]", "postage")
	b.fill(".metric-form [name=formula]", "sum(shipping_fee)"+kb.Enter)
	b.see("[data-metric=postage] .value", b.cellsOf("SELECT sum(shipping_fee) FROM orders"))
}

func TestPageKeepsNoFiguresOfOlderData(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	b := openTab(t, s)
	b.see(".cause", "From February 2025 to March 2025")
	b.pressOn(".tile", "Revenue")
	b.see(lastCard+"tbody tr:last-child td", "Mar 2025|"+b.revenueIn("2025-03"))
	s.addTable("orders", "SELECT * FROM orders WHERE ordered_at < '2025-03-01'")
	b.click("nav a[href='#/overview']")
	b.see(".starters", "Why did revenue change in February 2025?")
	b.see(".tile", "Revenue"+b.revenueIn("2025-02"))
	b.see(".cause", "From January 2025 to February 2025")
	b.see(".overview .chip", "orders "+b.cellsOf("SELECT count(*) FROM orders"))
	b.click("nav a[href='#/ask']")
	b.see(lastCard+"tbody tr:last-child td", "Feb 2025|"+b.revenueIn("2025-02"))
}
