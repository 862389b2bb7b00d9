package infer

import (
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

var (
	// moneyWords name money in any table. A "value" may as well be a temperature.
	moneyWords = words.Set("amount amt subtotal paid charged fee spend spent expense cost betrag montant importe")
	// levelWords name money that stands at a level, or is for one unit, so that its total means nothing.
	levelWords = words.Set(`balance limit outstanding rate average avg mean median min minimum max maximum ytd cumulative running
		open opening close closing high low salary stock inventory`)
	// unrealWords name copies, and what has not happened.
	unrealWords = words.Set("backup bak old copy tmp temp archive cart wishlist quote quotation budget forecast target quota plan estimate")
)

// hasCurrency reports whether a column's name has a currency sign, or its values had one, which its description then gives.
func (f *field) hasCurrency() bool {
	unit, isUnit := strings.CutPrefix(strings.TrimSuffix(f.Description, "."), "In ")
	return isUnit && words.IsCurrency(unit) || strings.ContainsFunc(f.Name, isCurrencySign)
}

func isCurrencySign(r rune) bool { return words.IsCurrency(string(r)) }

// proposeOwnTotals gives a total, under its own name, to the money of dated events that no other metric measures.
func (p *proposer) proposeOwnTotals(entities []*entity) {
	var money []*field
	uses := map[string]int{}
	for _, e := range entities {
		if !holdsSummableEvents(e) || p.measures(e, entities) {
			continue
		}
		for _, f := range e.all(isSummableMoney) {
			money = append(money, f)
			uses[totalName(f)]++
		}
	}
	for _, f := range money {
		name, a := totalName(f), &amount{entity: f.of, basis: f, net: f.value()}
		if uses[name] > 1 || name == "total" {
			name = a.title() + " " + name
		}
		if !slices.ContainsFunc(p.terms, func(term kg.Term) bool { return term.IsCalled(name) }) {
			meaning := "The total of " + f.Name + " in all rows of " + a.Name + "."
			p.add(kg.Term{Name: name, Meaning: meaning, Table: a.Name, SQL: p.sum(a, a.net, a.Name)})
		}
	}
}

// measures reports whether a metric is about the table, its lines, or another table of the same kind of dealing.
func (p *proposer) measures(e *entity, entities []*entity) bool {
	kind, _ := classify(e)
	return slices.ContainsFunc(entities, func(other *entity) bool {
		if !slices.ContainsFunc(p.terms, func(term kg.Term) bool { return term.Table == other.Name }) {
			return false
		}
		otherKind, _ := classify(other)
		return other == e || other.Header == e.Name || kind != noDealing && kind == otherKind
	})
}

// holdsSummableEvents rules out copies, plans, lists of prices, and ledgers, whose amounts go both ways.
func holdsSummableEvents(e *entity) bool {
	isOfLevels := e.noun.says(levelWords) || e.noun.says(priceWords)
	isMixed := e.first(isDirection) != nil || hasManyCurrencies(e)
	return e.Date != "" && recordsEvents(e) && !e.noun.says(unrealWords) && !isOfLevels && !isMixed
}

func isSummableMoney(f *field) bool {
	isLevel := f.said.says(levelWords) || slices.Contains(f.of.Balances, f.Name) || thingOf(f) != nil
	// Beside a quantity, a cost or a fee may be that of one unit, and beside a price an amount may be of pieces.
	mayBeOfOne := f.of.first(isQuantity) != nil && !f.said.says(amountWords)
	mayBePieces := f.Kind == kg.Integer && f.of.first(isPrice) != nil
	isPerUnit := f.said.says(unitWords) || f.said.says(priceWords) && !f.said.has("total") || mayBeOfOne
	isMoney := f.hasCurrency() || f.isNamed(moneyWords, amountWords, totalWords) && !mayBePieces
	return isMeasure(f) && isMoney && !isLevel && !isPerUnit
}

// totalName is "total fee" for Fee (£), and "total charged" for Total Charged.
func totalName(f *field) string {
	name := words.Phrase(words.Unremarked(f.Name))
	if f.said.has("total") {
		return name
	}
	return "total " + name
}
