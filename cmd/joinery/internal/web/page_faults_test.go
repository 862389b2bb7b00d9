//go:build browser

package web

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"joinery/cmd/joinery/internal/shoptest"
)

func TestPageKeepsEveryCardAndItsDoubtsOverAReload(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Replying("SELECT sum(shipping_fee) FROM orders JOIN order_items USING (order_id)")))
	b.ask("Hello")
	b.see(".words", "Ask about your data")
	b.ask("What did shipping cost on orders with items?")
	b.see(".status", "Doubtful")
	b.do(chromedp.Reload())
	b.see(".words", "Ask about your data")
	b.see(".finding", "counts each row of orders")
	b.see(".rows", "6,655.50")
	b.see(".status", "Doubtful")
}

func TestPageFollowsUpOnOwnSQLAndOffersNothingOfAQueryNotRun(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("#write-sql")
	b.run("SELECT COUNT(customers)")
	b.see(".rows", "60")
	b.fill(".editor textarea", "SELECT 1")
	b.see(".actions button:disabled", "CSV|Excel|Parquet")
	b.see(".start-verify:disabled", "Save as verified")
	b.ask("only France")
	b.see(".entry:nth-child(2) .rows", "9")
}

func TestPageKeepsADraftAndFindsAColumnByItsPath(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("nav a[href='#/schema']")
	b.fill(".tables input", "Orders.Shipping_Fees"+kb.Enter)
	b.see(".tables .where", "shipping_fee")
	b.click(".panel > .description button")
	b.fill(".describe textarea", "Half a thought")
	b.click("nav a[href='#/relationships']")
	b.see("h1", "Relationships")
	evaluate[bool](b, "history.back(), true")
	b.click(".describe .primary")
	b.await("the knowledge file", "Half a thought", b.knowledge)
	b.see("button:focus", "Edit")
}

func TestPageTakesTheSecondClickOfADoubleClickForNone(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("nav a[href='#/relationships']")
	b.see("#used h3", "In use · 5")
	b.click("#used .reject")
	b.see("#used h3", "In use · 4")
	// The next row has taken the place of the first by the time that the second click comes.
	evaluate[bool](b, "document.querySelector('#used .reject').dispatchEvent(new MouseEvent('click', { detail: 2, bubbles: true }))")
	b.click("#rejected .reset")
	b.see("#used h3", "In use · 5")
}
