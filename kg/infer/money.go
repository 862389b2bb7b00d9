package infer

import (
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// A column is taken for an amount, a price or a quantity only if every word of its name is understood.
// So "tax_amount", "sales_quota" and "units_in_stock" are none, with no list of what to rule out.
var (
	salesWords    = words.Set("revenue sale turnover umsatz venta ingreso")
	amountWords   = words.Set("amount amt total subtotal value extended ext paid betrag summe gesamt montant importe valor")
	priceWords    = words.Set("price preis einzelpreis prix precio preco")
	quantityWords = words.Set("quantity qty unit menge anzahl quantite cantidad quantidade") //nolint:misspell // French
	discountWords = words.Set("discount disc rabatt remise descuento desconto")
	costWords     = words.Set("cost cog kosten cout costo")
	profitWords   = words.Set("profit gewinn")
	taxWords      = words.Set("tax vat gst mwst")
	lengthWords   = words.Set("night day hour week month duration")
	carriageWords = words.Set("shipping freight postage")

	currencyCodes = words.Set("usd eur gbp chf jpy cad aud inr brl cny sek nok dkk pln mxn dollar euro cent")
	// plainWords add nothing to what a column of a sale measures.
	plainWords = words.Set("line item lineitem order invoice sale sold transaction txn purchase product net gross of in the")
	unitWords  = words.Set("unit each per unitaire unitario")
	rateWords  = words.Set("pct percent percentage perc rate")
	// listWords mark a price before any discount.
	listWords = words.Set("list retail regular standard base catalog")
)

// isNamed reports whether a column is a measure that has one of some words, and otherwise only words that leave its meaning alone.
func (f *field) isNamed(main map[string]bool, others ...map[string]bool) bool {
	if f.Role != kg.Measure || !f.said.says(main) {
		return false
	}
	others = append(others, main, plainWords, currencyCodes, words.Set(f.of.noun.String()))
	if f.of.noun.says(refundWords) {
		others = append(others, refundWords)
	}
	return f.said.saysOnly(others...)
}

var (
	countedWords = words.Set("ordered purchased billed invoiced total number num")
	sellingWords = words.Set("selling sell actual final")
	totalWords   = words.Set("sub grand final payment charge charged billed invoiced daily weekly monthly")
	// chargedWords may also be said of hours or pieces, so alone they need a currency.
	chargedWords = words.Set("charged billed invoiced taking")
	boughtWords  = words.Set("wholesale supply standard good buy purchase production manufacturing")
)

func isQuantity(f *field) bool { return f.isNamed(quantityWords, countedWords) }

func isPrice(f *field) bool {
	return f.isNamed(priceWords, unitWords, listWords, sellingWords) || f.said.glued() == "unitamount" && isMeasure(f)
}

func isAmount(f *field) bool {
	isRefund := f.of.noun.says(refundWords) && f.isNamed(words.Set("refund refunded"))
	isTotal := f.isNamed(amountWords, salesWords, priceWords, totalWords) || f.isNamed(salesWords, totalWords)
	isCharged := f.isNamed(chargedWords, totalWords, amountWords) && f.hasCurrency()
	return (isRefund || isTotal || isCharged) && !isPrice(f) && !isQuantity(f)
}

func isDiscount(f *field) bool {
	low, high := f.bounds()
	return f.isNamed(discountWords, amountWords, rateWords, unitWords, priceWords) && (low != 0 || high != 0)
}

func isTax(f *field) bool { return f.isNamed(taxWords, amountWords, rateWords) }

func isCarriage(f *field) bool {
	return f.isNamed(carriageWords, amountWords, costWords, words.Set("fee charge"))
}

func isProfit(f *field) bool { return f.isNamed(profitWords, amountWords) }

func isCost(f *field) bool {
	isBuyingPrice := f.isNamed(priceWords, boughtWords, unitWords) && (f.said.has("buy") || f.said.has("purchase"))
	boughtFor := isBuyingPrice && !f.of.noun.says(documentWords) // on a sale, it is the customer who buys
	return boughtFor || f.isNamed(costWords, amountWords, unitWords, priceWords, boughtWords)
}

// priceScore prefers what was charged to what is listed.
func priceScore(f *field) float64 {
	switch {
	case !isPrice(f) || isCost(f):
		return 0
	case f.said.says(listWords):
		return 1
	case f.said.has("net"):
		return 3
	}
	return 2
}

// amountScore prefers what the owner calls sales, and then what is nearest to that: after discounts, and before tax and shipping.
func amountScore(f *field) float64 {
	if !isAmount(f) {
		return 0
	}
	score := 2.0
	for word, weight := range map[string]float64{"net": 1, "subtotal": 0.5, "sub": 0.5, "gross": -1, "paid": -0.8, "grand": -0.5} {
		if f.said.has(word) {
			score += weight
		}
	}
	if f.said.says(salesWords) {
		score += 2
	}
	if isInOneCurrency(f) {
		score += 0.1
	}
	return max(score, 0.1)
}

func isInOneCurrency(f *field) bool {
	return slices.ContainsFunc(f.said, func(word string) bool { return currencyCodes[word] && word != "cent" })
}

func isRate(f *field) bool { return f.said.says(rateWords) || strings.Contains(f.Name, "%") }

// hasManyCurrencies reports whether a table says that its rows are in more than one currency.
func hasManyCurrencies(e *entity) bool {
	names := words.Set("currency ccy wahrung waehrung devise moneda")
	return e != nil && e.first(func(f *field) bool { return f.said.says(names) && f.Role != kg.Measure && f.Distinct > 1 }) != nil
}
