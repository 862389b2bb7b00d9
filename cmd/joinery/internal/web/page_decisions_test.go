//go:build browser

package web

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"joinery/cmd/joinery/internal/shoptest"
)

func (b *tab) visit(address string) { evaluate[string](b, fmt.Sprintf("location.hash = %q", address)) }

// pick chooses an option of a list, once it is there.
func (b *tab) pick(label, option string) {
	b.Helper()
	b.until(fmt.Sprintf(`(list => list && (list.value = %q, list.value) && list.dispatchEvent(new Event('change')))(
		document.querySelector('select[aria-label=%q]'))`, option, label))
}

func (b *tab) forgets(text string) {
	b.Helper()
	b.await("the knowledge file", "false", func() string { return fmt.Sprint(strings.Contains(b.knowledge(), text)) })
}

func TestPageWarnsOfABadRelationshipAndUndoesEveryVerdict(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.visit("#/relationships")
	b.see("#used h3", "In use · 5")
	b.click(".relationships .main-field")
	b.do(chromedp.KeyEvent(kb.Tab))
	b.see("select[aria-label='From table']:focus", "orders")
	b.pick("From table", "orders")
	b.pick("From column", "customer_id")
	b.pick("To table", "products")
	b.pick("To column", "product_id")
	b.see(".add-relationship .notice", "take the place of orders.customer_id → customers.customer_id")
	b.click(".add-relationship button")
	b.see(".announcement .notice", "No row matches, so a join on orders.customer_id -> products.product_id finds nothing.|It takes the place")
	b.see("#used .notice.note", "customers.customer_id (many-to-one, 100% matched)")
	b.click("#used .reset")
	b.see(".announcement", "back to what was inferred")
	b.see("#used", "orders.customer_id → customers.customer_id")
	b.until("!document.querySelector('#candidates') && document.activeElement.closest('#used')")
	b.forgets("product_id")

	b.click("#used .reject")
	b.see(".announcement", "is rejected")
	b.click("#rejected .accept")
	b.see(".announcement", "is in use")
	b.click(".announcement .undo")
	b.see(".announcement", "Undone")
	b.see("#rejected h3", "Rejected · 1")
	b.click("#rejected .reset")
	b.see("#used h3", "In use · 5")
	b.forgets("relationships")
}

func TestPageListsDecisionsAndTakesThemBack(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	for _, call := range [][2]string{
		{"verify", `{"question": "How many sales?", "sql": "SELECT count(*) FROM orders"}`},
		{"remember", `{"word": "churned", "sql": "NOT customers.is_active"}`},
		{"remember", `{"word": "postage", "column": {"table": "orders", "column": "shipping_fee"}}`},
		{"annotate", `{"table": "carts", "description": "Never paid for."}`},
		{"remove", `{"name": "average order value"}`},
	} {
		s.expect(http.StatusOK, "config", "/api/"+call[0], call[1])
	}
	b := openTab(t, s)
	b.click("nav a[href='#/decisions']")
	b.see("#verified", "How many sales?SELECT count(*) FROM orders")
	b.see("#words strong", "churned|postage")
	b.click("#verified button")
	b.see(".announcement", "no longer verified")
	b.click(".announcement .undo")
	b.see(".announcement", "Undone")
	for _, decision := range [][2]string{
		{"Remove How many sales?", "How many sales?"}, {"Forget churned", "churned"}, {"Forget postage", "postage"},
		{"Clear carts", "Never paid for."}, {"Bring back average order value", "average order value"},
	} {
		button := fmt.Sprintf("button[aria-label=%q]", decision[0])
		b.click(button)
		b.until(fmt.Sprintf("!document.querySelector(%q)", button))
		b.forgets(decision[1])
	}
	b.see(".decisions .empty", "Nothing yet")
}

func TestPageKeepsADraftOverAReloadAndOverwritesNothingUnsaid(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.visit("#/schema/orders/status")
	b.click(".column[open] .description button")
	b.fill(".describe textarea", "Mine.")
	b.until("Object.values(sessionStorage).join().includes('Mine.')")
	b.visit("#/schema/orders")
	b.do(chromedp.Reload())
	b.until("document.querySelector('.describe textarea')?.value === 'Mine.'")

	b.expect(http.StatusOK, "config", "/api/annotate", `{"table": "orders", "column": "status", "description": "Theirs."}`)
	b.click(".describe .primary")
	b.see(".describe .notice", "changed to: Theirs.")
	b.await("the knowledge file", "Theirs.", b.knowledge)
	b.see(".describe .primary", "Replace it")
	b.click(".describe .primary")
	b.see(".column .description", "Mine.")
	b.see("button:focus", "Edit")

	b.click(".column[open] .description button")
	b.click(".describe .clear")
	b.see("button:focus", "Add a description")
	b.forgets("status")
	b.click(".announcement .undo")
	b.see(".column .description", "Mine.")
}

func TestPageSearchLeadsToTheColumnAndOwnsUpToAFailure(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	s.addTable("Track", `SELECT * FROM (VALUES (1, 'One', 'U2', 'CA', 343719), (2, 'Two', 'Abba', 'NY', 5))
		v(TrackId, Name, Composer, State, Milliseconds)`)
	b := openTab(t, s)
	b.visit("#/schema")
	for _, c := range [][3]string{
		{"U2", "Composer", "U2"}, {"CA", "State", "CA"}, {"Track.Name", "Name", "Two"}, {"countries", "country", "Germany"},
		{"343719", "Milliseconds", "343719"}, {"Rooibos", "name", "Earl Grey"}, {"statuses", "status", "delivered"},
	} {
		b.fill(".tables input", c[0]+kb.Enter)
		b.see(".column[open] > summary:focus code", c[1])
		b.see(".column.sought .bars th", c[2])
	}
	b.fill(".tables input", "categorie"+kb.ArrowDown)
	b.see(".tables a:focus", "categories")
	b.until("document.querySelectorAll('.tables a[tabindex=\"0\"]').length <= 2")
	b.fill(".tables input", "zzyzx")
	b.see(".tables nav", "Nothing matches.")

	b.CloseClientConnections()
	b.Close()
	b.fill(".tables input", "Abba")
	b.see(".tables nav", "Values could not be searched. The server did not answer.")
	b.until("!document.querySelector('.tables .empty')")
}

func TestPageDrawsOnlyTheMainTablesOfMany(t *testing.T) {
	options := shoptest.Options(t, shoptest.Absent)
	for i := range 95 {
		shoptest.Must(t, os.WriteFile(filepath.Join(options.Sources[0], fmt.Sprintf("a%d.csv", i)), fmt.Appendf(nil, "c%d\nx\n", i), 0o600))
	}
	b := openTab(t, newSite(t, options, Options{}))
	b.visit("#/schema")
	b.until("document.querySelectorAll('.canvas [data-table]').length === 30 && document.querySelector('.canvas [data-table=orders]')")
	b.click("[aria-label='Tables drawn'] button:last-child")
	b.until("document.querySelectorAll('.canvas [data-table]').length === 101")
}

func TestPageRedrawsAColumnAfterRefresh(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	s.addTable("parcels", "SELECT 'red' AS colour FROM range(7)")
	b := openTab(t, s)
	b.visit("#/schema/parcels/colour")
	b.see(".bars tr", "red7100%")
	s.addTable("parcels", "SELECT if(i < 9, 'red', 'blue') AS colour FROM range(12) r(i)")
	b.click("#refresh")
	b.see(".bars tr", "red975%|blue325%")
}
