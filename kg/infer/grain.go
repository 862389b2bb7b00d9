package infer

import (
	"slices"

	"joinery/kg"
	"joinery/kg/words"
)

var (
	// documentWords name a record of one dealing, which may have lines.
	documentWords = words.Set(`order invoice sale receipt ticket transaction txn purchase po booking reservation bill basket cart
		checkout quote shipment delivery return refund payment rental bestellung auftrag rechnung commande facture pedido factura`)
	lineWords  = words.Set("line item detail position row product entry")
	partyWords = words.Set("customer cust client buyer guest member user patient subscriber shopper passenger kunde cliente")
	goodsWords = words.Set("product item sku article part service artikel produit producto") //nolint:misspell // Spanish
)

// Grains works out what each table's rows and columns stand for. It replaces whatever was known of that before.
func Grains(schema *kg.Schema, data Data) {
	entities := readEntities(schema)
	tables := map[string]bool{}
	for _, e := range entities {
		e.Grain, tables[words.Plural(underscored(e.noun))] = kg.Grain{}, true
		for _, f := range e.fields {
			f.Role = role(f)
		}
		if day := calendarDay(e); day != nil {
			e.Calendar, e.Date = true, day.Name
		}
		e.Header = findHeader(e)
	}
	for _, e := range entities {
		if date := findDate(e); date != nil {
			e.Date = date.Name
		}
		e.History = findHistory(e, data)
		e.Balances = namesOf(findBalances(e, data))
		e.Things = findThings(e, data, tables)
		e.Label = namesOf(findLabel(e))
		markLabels(e)
	}
}

func markLabels(e *entity) {
	labels := slices.Clone(e.Label)
	for _, thing := range e.Things {
		labels = append(labels, thing.Label...)
	}
	for _, name := range labels {
		e.field(name).Role = kg.Name
	}
}

// findHeader names the parent whose lines a table's rows are, as an order is for its items.
func findHeader(e *entity) string {
	var documents []parent
	for _, p := range e.soleParents() {
		if documentWords[p.noun.last()] {
			documents = append(documents, p)
		}
	}
	for _, belongs := range []func(parent) bool{
		func(p parent) bool { return e.noun.has(p.noun.last()) && e.noun.says(lineWords) },
		func(parent) bool { return e.noun.says(lineWords) },
		func(p parent) bool { return !documentWords[e.noun.last()] && e.field(p.by.Columns[0]).inKey() },
		func(parent) bool { return !e.noun.says(documentWords) && e.first(isQuantity) != nil },
	} {
		if at := slices.IndexFunc(documents, belongs); at >= 0 {
			return documents[at].Name
		}
	}
	if line := e.first(func(f *field) bool { return f.inKey() && f.refers == nil && numbersLines(f) }); line != nil {
		if owner := e.first(func(f *field) bool { return f.inKey() && f.refers != nil }); owner != nil && len(e.PrimaryKey) == 2 {
			return owner.refers.Name
		}
	}
	return ""
}
