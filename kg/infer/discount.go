package infer

import (
	"slices"

	"joinery/kg"
)

// discountKind is a way in which a discount may be meant.
type discountKind struct {
	name string
	// format takes the amount before the discount, the discount, and the quantity.
	format string
}

var (
	fraction      = discountKind{"a fraction", "%[1]s * (1 - %[2]s)"}
	percentage    = discountKind{"a percentage", "%[1]s * (1 - %[2]s / 100.0)"}
	offTheLine    = discountKind{"an amount off the line", "%[1]s - %[2]s"}
	offEachUnit   = discountKind{"an amount off each unit", "%[1]s - %[3]s * %[2]s"}
	everyDiscount = []discountKind{fraction, percentage, offTheLine, offEachUnit}
)

// discountKinds lists the kinds that a discount's name and range allow.
func discountKinds(f *field) []discountKind {
	low, high := f.bounds()
	isMoney := f.said.says(amountWords) || f.said.says(currencyCodes) || high > 100
	switch {
	case low < 0:
		return nil
	case high <= 1 && f.Kind == kg.Decimal && !isMoney:
		return []discountKind{fraction}
	case isRate(f):
		return []discountKind{percentage}
	case isMoney && f.said.says(unitWords):
		return []discountKind{offEachUnit}
	case isMoney:
		return []discountKind{offTheLine}
	}
	return []discountKind{percentage, offTheLine}
}

// isDiscountRate recognises an order's discount that can be taken off each of its lines.
func isDiscountRate(f *field) bool {
	kinds := discountKinds(f)
	return isDiscount(f) && len(kinds) == 1 && (kinds[0] == fraction || kinds[0] == percentage)
}

func (a *amount) less(gross Formula, kind discountKind) Formula {
	quantity := formula("1")
	if a.quantity != nil {
		quantity = a.quantity.value()
	}
	return formula(kind.format, gross, a.discount.orZero(), quantity)
}

// lessDiscount takes the discount, if any, off an amount.
func (a *amount) lessDiscount(gross Formula) {
	a.net = gross
	if a.discount == nil || a.priceIsDiscounted() {
		return
	}
	a.gross = &gross
	kinds := a.kindByTotals(gross)
	if kinds == nil {
		kinds = a.kindsByValues(gross)
	}
	if a.undecided = len(kinds) != 1; a.undecided {
		a.note("the data does not show whether %s is a percentage or an amount", a.discount.Name)
		return
	}
	a.net = a.less(gross, kinds[0])
	a.note("%s, which is at most %s, is %s", a.discount.Name, a.discount.Max, kinds[0].name)
}

// priceIsDiscounted tests whether the price is a list price with the discount already taken off.
func (a *amount) priceIsDiscounted() bool {
	if a.price == nil {
		return false
	}
	lists := a.all(func(f *field) bool { return f != a.price && priceScore(f) > 0 })
	if a.listed != nil {
		lists = append(lists, a.listed)
	}
	for _, list := range lists {
		var claims []Formula
		for _, kind := range everyDiscount {
			claims = append(claims, about(a.price.value(), a.less(list.value(), kind)))
		}
		if a.quantity != nil {
			claims = append(claims, about(times(a.quantity, a.price), a.less(times(a.quantity, list), offTheLine)))
		}
		if slices.Max(a.data.Holds(a.rows(nonZero(a.discount)), claims)) >= nearlyAll {
			a.note("%s is %s with %s already taken off", a.price.Name, a.inWords(list.value()), a.discount.Name)
			return true
		}
	}
	return a.price.said.has("net")
}

// kindByTotals finds the kind of discount with which the lines add up to their orders' totals, if one fits better than none.
func (a *amount) kindByTotals(gross Formula) []discountKind {
	lines := []Formula{gross}
	for _, kind := range everyDiscount {
		lines = append(lines, a.less(gross, kind))
	}
	shares, _ := a.addsUp(lines)
	if at := slices.Index(shares, slices.Max(shares)); at > 0 && shares[at] >= nearlyAll {
		return everyDiscount[at-1 : at]
	}
	return nil
}

// kindsByValues tells a percentage from an amount: an amount is never more than its line, and a percentage is a round number.
func (a *amount) kindsByValues(gross Formula) []discountKind {
	kinds := discountKinds(a.discount)
	if len(kinds) < 2 {
		return kinds
	}
	discount := a.discount.value()
	shares := a.data.Holds(a.rows(nonZero(a.discount)), []Formula{
		formula("%s > abs(%s)", discount, gross), formula("%[1]s * 2 <> floor(%[1]s * 2)", discount),
	})
	exceeds, hasCents := shares[0] > 0.01, shares[1] > 0.5
	switch {
	case exceeds && !hasCents:
		return []discountKind{percentage}
	case hasCents && !exceeds:
		return []discountKind{offTheLine}
	}
	return kinds
}
