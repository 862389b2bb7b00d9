package currency

import (
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// amount is a column of money whose rows are in several currencies.
type amount struct {
	table  *kg.Table
	column *kg.Column
	// currency says which, and is a column of owner: the table itself, or the parent that link leads to.
	owner    *kg.Table
	currency *kg.Column
	link     *kg.Relationship
}

var (
	currencyWords = words.Set("currency ccy währung waehrung wahrung devise moneda moeda divisa valuta waluta валюта 通貨 币种")
	// fillerWords say nothing of which amount a currency column is for.
	fillerWords = words.Set("code iso id key symbol name cur curr")
	moneyWords  = words.Set("amount amt price cost total subtotal value revenue sale fee charge tax vat salary wage pay paid payment " +
		"balance budget spend profit income expense refund debit credit net gross freight betrag preis umsatz montant prix importe precio valor")
	otherMeasures = words.Set("rate fx ratio percent percentage pct share factor quantity qty count number unit weight kg volume length " +
		"hour day minute score rating age latitude longitude")
	// convertedWords mark an amount that is already in one currency, and the currency column that is not the amounts' own.
	convertedWords = words.Set("base converted reporting normalized normalised home functional preferred")
	// placeWords name parents whose currency is not that of every amount that refers to them.
	placeWords = words.Set("country nation region territory city state")
)

func says(name string, set map[string]bool) bool {
	return slices.ContainsFunc(words.OfName(name), func(word string) bool { return set[word] || set[words.Singular(word)] })
}

// amountIn gives nil unless a column is money in several currencies.
func amountIn(g *kg.Graph, table *kg.Table, column *kg.Column) *amount {
	if !column.Kind.IsNumber() || g.IsKey(table, column.Name) {
		return nil
	}
	found := &amount{table: table, column: column, owner: table}
	named, general := currencyColumns(table, column)
	switch {
	case named != nil:
		found.currency = named
	case !isMoney(column):
		return nil
	case general != nil:
		found.currency = general
	default:
		found.borrowFromParent(g)
	}
	if found.currency == nil || !varies(found.currency) {
		return nil
	}
	return found
}

// borrowFromParent takes the currency of the order or account that a row belongs to.
func (a *amount) borrowFromParent(g *kg.Graph) {
	for _, link := range g.Touching(a.table.Name) {
		parent := g.Table(link.RefTable)
		leadsToOne := link.Table == a.table.Name && link.Cardinality != kg.ManyToMany && len(link.Columns) == 1
		if !leadsToOne || parent == nil || says(parent.BareName(), placeWords) {
			continue
		}
		if _, general := currencyColumns(parent, a.column); general != nil {
			a.owner, a.currency, a.link = parent, general, link
			return
		}
	}
}

// currencyColumns finds the one that is named for an amount, as fee_currency is for fee, and one that is for any amount.
func currencyColumns(table *kg.Table, amount *kg.Column) (named, general *kg.Column) {
	for _, column := range table.Columns {
		if column == amount || !holdsCurrencies(column) {
			continue
		}
		qualifier := slices.DeleteFunc(words.OfName(column.Name), func(word string) bool { return currencyWords[word] || fillerWords[word] })
		qualifies := func(number *kg.Column) bool {
			own := words.OfName(number.Name)
			hasAll := !slices.ContainsFunc(qualifier, func(word string) bool { return !slices.Contains(own, word) })
			return len(qualifier) > 0 && hasAll && number != column && number.Kind.IsNumber() && number.Role != kg.Identifier
		}
		switch {
		case qualifies(amount):
			named = column
		case slices.ContainsFunc(table.Columns, qualifies) || says(column.Name, convertedWords):
		case general == nil || len(qualifier) == 0:
			general = column
		}
	}
	return named, general
}

// holdsCurrencies goes by the values, or else by the name.
func holdsCurrencies(column *kg.Column) bool {
	if column.Kind == kg.Integer {
		parts := words.OfName(column.Name)
		return says(column.Name, currencyWords) && !says(column.Name, otherMeasures) && (len(parts) == 1 || fillerWords[parts[len(parts)-1]])
	}
	values := distinctValues(column)
	allCurrencies := len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return !words.IsCurrency(value) })
	// Letters such as FR and KR stand for countries as well.
	mayBeCountries := !slices.ContainsFunc(values, func(value string) bool { return len(value) != 2 || value[1] < 'A' || value[1] > 'Z' })
	return column.Kind == kg.Text && (allCurrencies && !mayBeCountries || says(column.Name, currencyWords))
}

func distinctValues(column *kg.Column) []string {
	var values []string
	for _, value := range column.Samples() {
		if value = strings.ToUpper(strings.TrimSpace(value)); value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

func varies(currency *kg.Column) bool {
	if len(currency.Values) > 0 {
		return len(distinctValues(currency)) > 1
	}
	return currency.Distinct > 1
}

func isMoney(column *kg.Column) bool {
	parts := words.OfName(column.Name)
	if len(parts) == 0 || otherMeasures[words.Singular(parts[len(parts)-1])] || says(column.Name, convertedWords) {
		return false
	}
	// amount_usd is in dollars. In top_price, TOP is no currency.
	last := strings.ToUpper(parts[len(parts)-1])
	if len(parts) > 1 && (words.IsCurrency(last) || commonCodes[parts[0]]) {
		return false
	}
	return says(column.Name, moneyWords) || column.Kind == kg.Decimal && !says(column.Name, otherMeasures) && !commonCodes[parts[0]]
}

var commonCodes = words.Set("usd eur gbp jpy chf cad aud cny inr")
