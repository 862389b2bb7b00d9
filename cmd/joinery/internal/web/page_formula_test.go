//go:build browser

package web

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"joinery/cmd/joinery/internal/shoptest"
)

const formulaField = ".metric-form [name=formula]"

// leaveOutCancelled adds that filter to the open metric form, with no typed formula.
func (b *tab) leaveOutCancelled() {
	b.Helper()
	b.click(".metric-form .filters .add")
	b.choose("orders status")
	b.set(".popup select", "is not")
	b.choose("cancelled")
	b.see(".popup .part", "cancelled")
	b.click(".popup .primary")
	b.lacks(".popup")
	b.until(`document.querySelector('` + formulaField + `').value.includes('cancelled')`)
}

func TestPageDefinesAMetricWithNoFormula(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.ask("profit by country")
	b.click(".entry .define")
	b.click("#add-metric")
	b.click(".metric-form .total .add")
	b.choose("total shipping fee")
	b.see(".metric-form .total .part", "shipping")
	b.leaveOutCancelled()
	b.fill(".metric-form [name=name]", "postage"+kb.Enter)
	b.see("[data-metric=postage] .value", b.cellsOf("SELECT sum(shipping_fee) FROM orders WHERE status <> 'cancelled'"))

	b.click("[data-metric=revenue] .change")
	b.leaveOutCancelled()
	b.click(".metric-form .primary")
	b.see("[data-metric=revenue] .value", b.cellsOf("SELECT "+sold+soldOrders+"WHERE status <> 'cancelled'"))

	b.click("[data-metric=postage] .change")
	b.fill(formulaField, "=filtered(sum(shipp")
	b.click(".metric-form [role=option]")
	b.until(`document.querySelector('` + formulaField + `').value === '=filtered(sum(orders.shipping_fee'`)
	b.fill(formulaField, "=filtered(sum(shipping_fee), status = 'CANCELLED')"+kb.Enter)
	b.see("[role=status]", "as the data spells it: filtered(sum(shipping_fee), status = 'cancelled')")
}
