package infer

import (
	"slices"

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
	ledgerWords    = words.Set("debit deposit withdrawal buy sell expense income payable")
	directionWords = words.Set("type kind direction side action operation category")
	methodWords    = words.Set("payment method card cash")
)

// record is a table taken together with the order or invoice that its rows are part of.
type record struct {
	*entity
	about   phrase
	columns []*field
}

// classify says what a table records, and how surely.
func classify(e *entity) (dealing, float64) {
	r := record{entity: e, about: e.noun, columns: e.fields}
	if header := e.header(); header.entity != nil {
		r.about, r.columns = slices.Concat(r.about, header.noun), slices.Concat(r.columns, header.fields)
	}
	if document := e.document(); document != nil {
		r.about = slices.Concat(r.about, readPhrase(document.Name))
	}
	switch {
	case r.about.says(unearnedWords) || !recordsEvents(e) || firstOf(r.columns, isDirection) != nil:
		return noDealing, 0
	case r.about.says(refundWords):
		return refund, 1
	case r.isBuying():
		return purchase, 1
	case e.noun.says(paymentWords) && (r.mentions(partyWords) || slices.ContainsFunc(e.parents, isSale)):
		return payment, 1
	}
	if rank := r.saleRank(); rank > 0 {
		return sale, rank
	}
	return noDealing, 0
}

// mentions reports whether the rows are about such a thing, which recurs or has a table of its own.
func (r record) mentions(things map[string]bool) bool {
	return slices.ContainsFunc(r.columns, func(f *field) bool {
		return f.said.says(things) && !f.Unique || f.refers != nil && f.refers.noun.says(things)
	})
}

func (r record) isBuying() bool {
	if r.about.has("purchase") && r.about.has("order") {
		return true
	}
	return !r.mentions(partyWords) && (r.about.says(purchaseWords) || r.mentions(supplierWords) && !r.about.has("sale"))
}

func (r record) saleRank() float64 {
	rank := 0.0
	for _, word := range r.about {
		rank = max(rank, saleRanks[word])
	}
	standsAlone := !r.referenced && len(r.parents) == 0
	happens := r.Date != "" || r.Header != "" || standsAlone && r.first(isAmount) != nil
	hasSales := r.first(func(f *field) bool { return isAmount(f) && f.said.says(salesWords) }) != nil
	hasCustomer, hasGoods := r.mentions(partyWords), r.mentions(goodsWords)
	switch {
	case hasSales && (happens || rank > 0):
		return max(rank, 2.5)
	case rank > 0:
		return rank
	case happens && r.first(isQuantity) != nil && (hasCustomer || hasGoods):
		return 1
	case r.about.has("purchase") || r.about.has("transaction") && hasCustomer && hasGoods:
		return 1
	}
	return 0
}

// recordsEvents rules out tables whose rows are states, and lists such as sales_people or order_types.
func recordsEvents(e *entity) bool {
	isLines := e.Header != "" || e.noun.says(lineWords) && e.noun.says(documentWords) || e.noun.has("line")
	isList := !isLines && (goodsWords[e.noun.last()] || e.referenced && !documentWords[e.noun.last()])
	return e.Rows > 0 && e.History == nil && !e.Calendar && !isList
}

// isDirection recognises the column of a ledger that says which way money went. A "debit" among cards does not.
func isDirection(f *field) bool {
	if len(f.Values) < 2 || !f.said.says(directionWords) || f.said.says(methodWords) {
		return false
	}
	return f.holdsWord(ledgerWords) && !f.holdsWord(methodWords)
}

func isSale(p parent) bool { return saleRanks[p.noun.last()] > 0 && !p.noun.says(purchaseWords) }
