package infer

import (
	"slices"

	"joinery/kg"
)

// proposeProfit proposes the cost of what was sold, the profit and the margin, as far as the data has them.
func (p *proposer) proposeProfit(a *amount) {
	profit := kg.Term{Name: "profit", Synonyms: []string{"gross profit"}, Table: a.Name}
	if cost, evidence, ok := a.cost(); ok {
		sum := p.sum(a, cost, a.Name)
		p.add(kg.Term{
			Name: "cost of sales", Synonyms: []string{"cost of goods sold", "cogs"}, Meaning: "What the things sold cost.",
			Table: a.Name, SQL: sum, Evidence: evidence,
		})
		profit.SQL, profit.Meaning, profit.Evidence = "revenue - "+sum, "Revenue less what the things sold cost.", evidence
	}
	if stored := a.first(isProfit); stored != nil {
		profit.SQL, profit.Meaning, profit.Evidence = p.sum(a, stored.value(), a.Name), "The profit of all rows of "+a.Name+".", nil
	}
	if profit.SQL == "" {
		return
	}
	p.add(profit)
	p.add(kg.Term{
		Name: "profit margin", Synonyms: []string{"margin", "gross margin"}, Meaning: "Profit as a percentage of revenue.",
		Table: a.Name, SQL: "100.0 * (" + profit.SQL + ") / revenue",
	})
}

// cost is what a line cost the seller. A cost that is missing for some lines is not used, since it would overstate profit.
func (a *amount) cost() (cost Formula, evidence []string, ok bool) {
	isWhole := func(f *field) bool {
		return isCost(f) && f.Nulls == 0 && f.said.has("cent") == a.basis.said.has("cent")
	}
	own := a.all(func(f *field) bool { return isWhole(f) && thingOf(f) == nil })
	if total := firstOf(own, isCostOfLine); total != nil {
		return total.value(), nil, true
	}
	if len(own) > 0 {
		return a.ownCost(own[0])
	}
	for _, p := range a.soleParents() {
		unit := p.first(isWhole)
		everyLine := p.by.Matched == 1 && !slices.ContainsFunc(p.by.Columns, func(name string) bool { return a.field(name).Nulls > 0 })
		if unit == nil || !everyLine || p.noun.says(documentWords) {
			continue
		}
		evidence = []string{"the cost is the present one in " + p.Name + ", which every line has"}
		if a.quantity != nil {
			return times(a.quantity, unit), evidence, true
		}
		if a.basis == a.price {
			// Each line is one unit. Naming its price keeps the sum over lines, and not over products.
			return formula("CASE WHEN %s IS NOT NULL THEN %s END", a.price.value(), unit.value()), evidence, true
		}
	}
	return cost, nil, false
}

func isCostOfLine(f *field) bool {
	return !f.said.says(unitWords) && (f.said.says(amountWords) || f.said.has("cog") || f.said.has("good") || f.said.has("line"))
}

// ownCost tests whether a bare "cost" is of a unit or of the line, by which of the two is in scale with the line's worth.
func (a *amount) ownCost(f *field) (cost Formula, evidence []string, ok bool) {
	switch {
	case a.quantity == nil:
		return f.value(), nil, true
	case f.said.says(unitWords):
		return times(a.quantity, f), nil, true
	}
	several := formula("%s > 2", a.quantity.value())
	readings := []Formula{times(a.quantity, f), f.value()}
	shares := a.data.Holds(a.rows(&several), []Formula{
		formula("%s <= 1.1 * (%s)", readings[0], a.net), formula("%s > 1.1 * (%s)", readings[0], a.net),
	})
	for i, of := range []string{"one unit", "the whole line"} {
		if shares[i] >= 0.8 {
			return readings[i], []string{f.Name + " is in scale with the price of " + of}, true
		}
	}
	return cost, nil, false
}
