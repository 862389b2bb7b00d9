package infer

import (
	"fmt"
	"slices"

	"joinery/kg"
)

// amount works out what each row of a table is worth.
type amount struct {
	*entity
	data Data
	// Any of these columns may be nil. listed is the price in a parent, such as the product.
	stored, quantity, price, listed, discount *field

	// net is the row's worth. If gross is set, net is that less the discount.
	net   Formula
	gross *Formula
	// undecided says that there is a discount that could be read in several ways, so that only gross is known.
	undecided bool
	// basis is the column that gives net its currency.
	basis    *field
	evidence []string
}

// findAmount returns nil if a table's rows have no worth that can be added up.
func findAmount(e *entity, data Data) *amount {
	own := e.all(func(f *field) bool { return thingOf(f) == nil && !slices.Contains(e.Balances, f.Name) })
	a := &amount{entity: e, data: data, stored: best(own, amountScore), quantity: firstOf(own, isQuantity), price: best(own, priceScore)}
	a.discount = firstOf(own, isDiscount)
	if a.discount == nil {
		a.discount = firstOf(a.headerFields(), isDiscountRate)
	}
	for _, p := range e.soleParents() {
		if a.listed == nil && p.Name != e.Header && !p.noun.says(documentWords) {
			a.listed = best(p.fields, priceScore)
		}
	}
	if !a.choose() && !a.chooseDocumentTotal() {
		return nil
	}
	if !isInOneCurrency(a.basis) && (hasManyCurrencies(a.basis.of) || hasManyCurrencies(e.header().entity)) {
		return nil
	}
	return a
}

// choose finds the formula, and reports whether there is one.
func (a *amount) choose() bool {
	switch {
	case a.stored != nil && a.couldBeQuantity(a.stored):
		return false
	case a.stored != nil:
		a.basis = a.stored
		a.fromStored()
	case a.price != nil && a.quantity == nil && !a.isOneUnitEach():
		return false
	case a.price != nil && (a.quantity == nil || a.priceIsOfLine()):
		a.basis = a.price
		a.lessDiscount(a.price.value())
	case a.price != nil:
		a.basis = a.price
		a.lessDiscount(times(a.quantity, a.price))
	case a.quantity != nil && a.listed != nil:
		a.basis = a.listed
		a.note("the price is the present one in %s, since %s has none", a.listed.of.Name, a.Name)
		a.lessDiscount(times(a.quantity, a.listed))
	default:
		return false
	}
	return true
}

// chooseDocumentTotal falls back on the total of the order that a flat table repeats, which a short query counts once.
func (a *amount) chooseDocumentTotal() bool {
	total := best(a.headerFields(), amountScore)
	if total == nil || total.of != a.entity || a.Header != "" {
		return false
	}
	a.basis, a.net, a.discount = total, total.value(), nil
	a.note("%s is the same on all rows with one %s, and is counted once", total.Name, a.document().Key[0])
	return true
}

// isOneUnitEach rules out a list of prices, and a price that may be for each night or hour.
func (a *amount) isOneUnitEach() bool {
	isLength := func(f *field) bool { return isMeasure(f) && f.said.says(lengthWords) }
	return (a.Date != "" || a.Header != "") && a.first(isLength) == nil
}

// couldBeQuantity recognises an "amount" or "sales" of pieces beside their price.
func (a *amount) couldBeQuantity(f *field) bool {
	priced := a.price != nil || a.listed != nil && len(f.Values) > 0
	return priced && a.quantity == nil && f.Kind == kg.Integer && (f.said.glued() == "amount" || f.said.glued() == "sale")
}

// priceIsOfLine tests whether "price" is that of all the line's units.
func (a *amount) priceIsOfLine() bool {
	if a.price.said.says(unitWords) || a.listed == nil {
		return false
	}
	several := formula("%s > 1", a.quantity.value())
	return a.test(&several, a.price.value(), times(a.quantity, a.listed))
}

// fromStored finds out whether a stored amount is already less its discount, and before tax.
func (a *amount) fromStored() {
	a.net = a.stored.value()
	unit := a.price
	if unit == nil {
		unit = a.listed
	}
	isGross := a.stored.said.has("gross") || a.stored.said.has("extended")
	if unit != nil && a.quantity != nil {
		product := times(a.quantity, unit)
		if a.findStoredNet(product) {
			return
		}
		isProduct, tax := a.test(nonZero(a.discount), a.net, product), a.first(isTax)
		if !isProduct && tax != nil && a.test(nonZero(tax), a.net, formula("%s + %s", product, tax.value())) {
			a.lessDiscount(product)
			return
		}
		isGross = isGross || isProduct
	}
	// What the owner calls sales is not second-guessed.
	if isGross && (!a.stored.said.says(salesWords) || a.stored.said.has("gross")) {
		a.lessDiscount(a.net)
	}
}

// findStoredNet looks for a stored amount that is the product less the discount.
func (a *amount) findStoredNet(product Formula) bool {
	if a.discount == nil {
		return false
	}
	amounts := a.all(func(f *field) bool { return isAmount(f) && thingOf(f) == nil && (f == a.stored || !f.said.has("paid")) })
	var claims []Formula
	for _, stored := range amounts {
		for _, kind := range everyDiscount {
			// A discount so small that it is lost in rounding shows nothing.
			claims = append(claims, formula("%s AND NOT (%s)", about(stored.value(), a.less(product, kind)), about(stored.value(), product)))
		}
	}
	shares := a.data.Holds(a.rows(nonZero(a.discount)), claims)
	at := slices.Index(shares, slices.Max(shares))
	if shares[at] < nearlyAll {
		return false
	}
	a.stored = amounts[at/len(everyDiscount)]
	a.basis, a.net, a.gross = a.stored, a.stored.value(), &product
	a.noteEqual(a.net, a.less(product, everyDiscount[at%len(everyDiscount)]), shares[at])
	return true
}

// test reports whether two formulas are equal in nearly all of some rows, and notes it if so.
func (a *amount) test(where *Formula, left, right Formula) bool {
	share := a.data.Holds(a.rows(where), []Formula{about(left, right)})[0]
	if share >= nearlyAll {
		a.noteEqual(left, right, share)
	}
	return share >= nearlyAll
}

func nonZero(f *field) *Formula {
	if f == nil {
		return nil
	}
	return new(formula("%s <> 0", f.value()))
}

func (a *amount) rows(where *Formula) Rows {
	rows := Rows{Table: a.Name}
	if where != nil && where.parts[0].Column.Table == a.Name {
		rows.Where = where
	}
	for _, p := range a.soleParents() {
		rows.Parents = append(rows.Parents, p.by.Link)
	}
	return rows
}

// document is the order or invoice inside a flat table, or nil.
func (e *entity) document() *kg.Thing {
	for i, thing := range e.Things {
		if documentWords[readPhrase(thing.Name).last()] {
			return &e.Things[i]
		}
	}
	return nil
}

// headerFields are the columns of the order that a line is part of, whether in a parent or repeated in a flat table.
func (a *amount) headerFields() []*field {
	if header := a.header(); header.entity != nil {
		return header.fields
	}
	document := a.document()
	return a.all(func(f *field) bool { return document != nil && thingOf(f) == document })
}

// addsUp gives, for each way to reckon a line, the share of orders whose total is the sum of their lines. It also names that total.
func (a *amount) addsUp(lines []Formula) (shares []float64, totals []*field) {
	shares, totals = make([]float64, len(lines)), make([]*field, len(lines))
	var claims []Formula
	var claimed []*field
	for _, total := range a.headerFields() {
		if isAmount(total) {
			claimed = append(claimed, total)
			for _, line := range lines {
				claims = append(claims, a.isSumOf(total, line))
			}
		}
	}
	if claims == nil {
		return shares, totals
	}
	rows := a.rows(nil)
	if header := a.header(); header.entity != nil {
		rows.Per = header.by.Columns
	} else {
		rows.Per = a.document().Key
	}
	for i, share := range a.data.Holds(rows, claims) {
		if line := i % len(lines); share > shares[line] {
			shares[line], totals[line] = share, claimed[i/len(lines)]
		}
	}
	return shares, totals
}

// isSumOf claims that an order's total is the sum of its lines, with or without tax, shipping and the order's own discount.
func (a *amount) isSumOf(total *field, line Formula) Formula {
	stated, sum := formula("max(%s)", total.value()), formula("sum(%s)", line)
	charged := sum
	tax := a.first(func(f *field) bool { return isTax(f) && thingOf(f) == nil })
	if tax != nil {
		charged = formula("sum(%s + %s)", line, tax.orZero())
		if _, high := tax.bounds(); high < 1 {
			charged = formula("sum((%s) * (1 + %s))", line, tax.orZero())
		}
	}
	for _, f := range a.headerFields() {
		if isTax(f) && tax == nil || isCarriage(f) {
			charged = formula("%s + max(%s)", charged, f.orZero())
		} else if isDiscount(f) && f != a.discount {
			charged = formula("%s - max(%s)", charged, f.orZero())
		}
	}
	return formula("%s OR %s", about(stated, sum), about(stated, charged))
}

// matchesHeader tests the lines against their orders' totals, and notes what it finds.
func (a *amount) matchesHeader() bool {
	if thingOf(a.basis) != nil {
		return true
	}
	shares, totals := a.addsUp([]Formula{a.net})
	if shares[0] >= nearlyAll {
		a.note("the lines add up to %s, apart from any tax and shipping, in %s of those tested", totals[0].ref(), percent(shares[0]))
	} else if total := best(a.headerFields(), amountScore); total != nil {
		a.note("%s is another figure: the lines add up to it in only %s of those tested", total.ref(), percent(shares[0]))
	}
	return shares[0] >= nearlyAll
}

func (a *amount) note(format string, args ...any) {
	a.evidence = append(a.evidence, fmt.Sprintf(format, args...))
}

func (a *amount) noteEqual(left, right Formula, share float64) {
	a.note("%s equals %s in %s of the rows tested", a.inWords(left), a.inWords(right), percent(share))
}

func (a *amount) inWords(f Formula) string {
	return f.Spell(func(ref kg.ColumnRef) string {
		if ref.Table == a.Name {
			return ref.Column
		}
		return ref.String()
	})
}

func percent(share float64) string { return fmt.Sprintf("%d%%", int(share*100+1e-9)) }
