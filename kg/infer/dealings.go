package infer

import (
	"slices"

	"joinery/kg"
	"joinery/kg/words"
)

// dealing is the kind of business that a table records.
type dealing int

const (
	noDealing dealing = iota
	sale
	payment
	purchase
	refund
)

var (
	refundWords   = words.Set("return returned refund refunded chargeback")
	supplierWords = words.Set("supplier vendor")
	purchaseWords = words.Set("purchase purchasing po procurement supplier vendor supply")
	// unearnedWords name amounts that are planned, offered, held or paid out.
	unearnedWords = words.Set(`cart wishlist quote quotation budget forecast target quota plan estimate inventory stock expense payroll salary
		loan claim payout transfer tax commission work production price offer promotion lead opportunity backup bak old copy tmp temp archive`)
	// saleRanks say how surely a table's name means sales. What was invoiced is surer than what was ordered.
	saleRanks = map[string]float64{
		"sale": 5, "revenue": 5, "umsatz": 5, "venta": 5, "vente": 5, "invoice": 4, "rechnung": 4, "facture": 4, "factura": 4,
		"order": 3, "bestellung": 3, "auftrag": 3, "commande": 3, "pedido": 3,
		"receipt": 2, "booking": 2, "reservation": 2, "rental": 2, "ticket": 2,
	}
	paymentWords = words.Set("payment charge")
	summaryWords = words.Set("daily weekly monthly quarterly yearly annual summary agg by stg staging raw")
	// ledgerWords are the values of a column that says which way money went.
	ledgerWords = words.Set("debit deposit withdrawal buy sell expense income payable")
)

// classify says what a table records, and how surely.
func classify(e *entity) (dealing, float64) {
	about, fields := e.noun, e.fields
	if header := e.header(); header.entity != nil {
		about, fields = slices.Concat(about, header.noun), slices.Concat(fields, header.fields)
	}
	if document := e.document(); document != nil {
		about = slices.Concat(about, readPhrase(document.Name))
	}
	mentions := func(set map[string]bool) bool {
		return firstOf(fields, func(f *field) bool { return f.said.says(set) || f.refers != nil && f.refers.noun.says(set) }) != nil
	}
	hasCustomer, rank := mentions(partyWords), 0.0
	for _, word := range about {
		rank = max(rank, saleRanks[word])
	}
	switch {
	case about.says(unearnedWords) || !recordsEvents(e) || firstOf(fields, isDirection) != nil:
		return noDealing, 0
	case about.says(refundWords):
		return refund, 1
	case isBuying(about, hasCustomer, mentions(supplierWords)):
		return purchase, 1
	case e.noun.says(paymentWords) && (hasCustomer || hasSaleParent(e)):
		return payment, 1
	case e.first(func(f *field) bool { return isAmount(f) && f.said.says(salesWords) }) != nil && (rank > 0 || isDatedOrAlone(e)):
		return sale, max(rank, 2.5)
	case rank > 0:
		return sale, rank
	case e.first(isQuantity) != nil && isDatedOrAlone(e) && (hasCustomer || mentions(goodsWords)):
		return sale, 1
	case about.has("purchase") || about.has("transaction") && hasCustomer && mentions(goodsWords):
		return sale, 1
	}
	return noDealing, 0
}

// recordsEvents rules out tables whose rows are states, and lists such as sales_people or order_types.
func recordsEvents(e *entity) bool {
	isList := e.referenced && !documentWords[e.noun.last()] && !e.noun.says(lineWords) || goodsWords[e.glued] && e.Header == ""
	return e.Rows > 0 && e.History == nil && len(e.Balances) == 0 && !e.Calendar && !isList
}

func isDirection(f *field) bool {
	return f.Role == kg.Group && len(f.Values) > 1 && f.holdsWord(ledgerWords) && !f.holdsWord(words.Set("card cash paypal")) &&
		!f.said.says(words.Set("payment method"))
}

func isBuying(about phrase, hasCustomer, hasSupplier bool) bool {
	if about.has("purchase") && about.has("order") {
		return true
	}
	return !hasCustomer && (about.says(purchaseWords) || hasSupplier && !about.has("sale"))
}

func hasSaleParent(e *entity) bool {
	return slices.ContainsFunc(e.parents, func(p parent) bool {
		kind := saleRanks[p.noun.last()] > 0
		return kind && !p.noun.says(purchaseWords)
	})
}

// isDatedOrAlone reports whether rows have a date, or else the table is an export that nothing refers to and that refers to nothing.
func isDatedOrAlone(e *entity) bool {
	return e.Date != "" || e.Header != "" || !e.referenced && len(e.parents) == 0 && e.first(isAmount) != nil
}
