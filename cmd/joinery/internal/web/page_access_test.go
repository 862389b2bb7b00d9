//go:build browser

package web

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"joinery/cmd/joinery/internal/shoptest"
)

const axePath = "../../../../.cache/page/node_modules/axe-core/axe.min.js"

func (b *tab) loadAxe() {
	source, err := os.ReadFile(axePath)
	if err != nil {
		b.Fatalf("%v: make test-browser installs it", err)
	}
	evaluate[bool](b, string(source)+"; true")
}

// violations are what axe-core finds serious or critical in the page as it stands, in both themes.
func (b *tab) violations() (found []string) {
	b.Helper()
	b.lacks(".spinner")
	for _, theme := range []string{"dark", "light"} {
		found = append(found, evaluate[[]string](b, fmt.Sprintf(`document.documentElement.dataset.theme = %q,
			axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations
				.filter(({ impact }) => impact === 'serious' || impact === 'critical')
				.flatMap(({ id, nodes }) => nodes.slice(0, 3).map(node => [%[1]q, id, node.target, node.failureSummary].join(': '))))`, theme))...)
	}
	return found
}

// audit waits for a text, and then checks the whole page.
func (b *tab) audit(selector, text string) {
	b.Helper()
	b.see(selector, text)
	if found := b.violations(); len(found) > 0 {
		b.Errorf("with %s:\n%s", selector, strings.Join(found, "\n"))
	}
}

func (b *tab) escape() { b.do(chromedp.KeyEvent(kb.Escape)) }

func TestPageIsAccessibleWhileAskingAndReporting(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Replying("SELECT status, COUNT(orders)")))
	b.loadAxe()
	b.audit(".cause", "From February 2025")
	b.click(".cause .pin")
	b.audit(".pinning", "Name of the new report")
	b.pressOn(".pinning button.primary", "Pin")
	b.audit(".pinning", "Pinned to")
	b.escape()
	b.visit("#/ask")
	b.audit(".welcome .starters", "Top customers")

	b.pressOn(".starters button", "Why did revenue change")
	b.see(".why", "Look closer")
	b.ask("How many orders of each status did customers in Germany place over all?")
	b.see(lastCard+".status", "Doubtful")
	b.unfold()
	b.audit(lastCard+".joins, "+lastCard+".sql", "COUNT")
	b.click(lastCard + ".pin")
	b.finishPinning("no period")
	b.click(lastCard + ".grid .figure")
	b.audit(".popup", "rows")
	b.escape()
	b.click(lastCard + ".filters .add")
	b.audit(".popup [role=option]", "status")
	b.choose("status")
	b.audit(".filter-form [role=option]", "cancelled")
	b.escape()
	b.click(lastCard + ".start-verify")
	b.fill("#question", "reve")
	b.audit(".composer [role=option]", "revenue")

	b.visit("#/reports")
	b.audit(".report-list", "My report")
	b.click(".report-list a")
	b.click(".section .reword")
	b.click(".section .move-down")
	b.see(".announcement", "Moved")
	b.audit(".current .notice.warning", "doubtful")
	b.click(".edit-source")
	b.audit(".source", "The report's file")
}

func TestPageIsAccessibleWhileCurating(t *testing.T) {
	b := openTab(t, newSite(t, shoptest.Options(t, shoptest.Absent), Options{Token: "sesame"}))
	b.loadAxe()
	b.audit("h1", "needs its token")
	b.visit("#/metrics")
	b.fill("input[type=password]", "sesame"+kb.Enter)
	b.click(".metric .accept")
	b.see(".announcement", "Accepted")
	b.click(".metric .change")
	b.audit(".metric .value", ".")
	b.visit("#/schema")
	b.audit(".canvas .name", "orders")
	b.visit("#/schema/orders/status")
	b.click(".panel > .description button")
	b.audit(".bars", "delivered")
	b.visit("#/relationships")
	b.click("#used .reject")
	b.audit("#rejected", "→")
	b.visit("#/decisions")
	b.audit("main:not([hidden])", "revenue")
	b.click("#refresh")
	b.audit("dialog", "Close")
	b.escape()
	b.visit("#/ask")
	b.ask("Which products sold in Germany?")
	b.audit(".entry", "is stored in")

	evaluate[bool](b, "!!document.querySelector('.entry').appendChild(document.createElement('button'))")
	if found := b.violations(); !strings.Contains(fmt.Sprint(found), "button-name") {
		t.Errorf("a button with no name went unnoticed: %q", found)
	}
}
