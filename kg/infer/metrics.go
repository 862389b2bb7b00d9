package infer

import (
	"cmp"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

// Of tables that are equally likely to hold a kind of amount, this many get a metric each.
const maxRivals = 6

var channelWords = words.Set(`store shop retail pos instore offline web online internet mobile app catalog phone wholesale reseller direct
	partner marketplace`)

// proposer gathers the metrics of a schema.
type proposer struct {
	data  Data
	ident func(path ...string) string
	// taken holds the names of all tables and columns, which a metric must not hide.
	taken map[string]bool
	paths map[string][]string
	terms []kg.Term
}

// Metrics proposes what a business measures, given tables whose grains are known. ident spells a name in a short query.
func Metrics(schema *kg.Schema, data Data, ident func(path ...string) string) []kg.Term {
	p := &proposer{data: data, ident: ident, taken: map[string]bool{}, paths: map[string][]string{}}
	entities := readEntities(schema)
	for _, e := range entities {
		p.taken[termKey(e.BareName())], p.paths[e.Name] = true, e.Path()
		for _, f := range e.fields {
			p.taken[termKey(f.Name)] = true
		}
	}
	sales, payments := p.likeliest(entities, sale), p.likeliest(entities, payment)
	if len(sales) == 0 {
		sales, payments = payments, nil
	}
	p.proposeSales(sales)
	p.proposeTotals(payments, "amount paid", "payments received", "collections")
	p.proposeTotals(p.likeliest(entities, purchase), "purchase spend", "spend", "purchases", "purchasing")
	p.proposeTotals(p.likeliest(entities, refund), "amount refunded", "refunds", "returned value")
	p.proposeOwnTotals(entities)
	return p.terms
}

func termKey(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", " ")) }

// likeliest finds the amounts of the tables that most surely record a kind of dealing.
func (p *proposer) likeliest(entities []*entity, wanted dealing) []*amount {
	ranked := map[float64][]*entity{}
	var ranks []float64
	for _, e := range entities {
		if kind, rank := classify(e); kind == wanted {
			if _, name := e.SplitName(); readPhrase(name).says(summaryWords) {
				rank /= 10
			}
			ranked[rank], ranks = append(ranked[rank], e), append(ranks, -rank)
		}
	}
	slices.Sort(ranks)
	for _, rank := range slices.Compact(ranks) {
		if amounts := p.amountsOf(ranked[-rank]); len(amounts) > 0 {
			return amounts
		}
	}
	return nil
}

// amountsOf gives each dealing once. Lines stand for their orders, since they can also be split by product.
func (p *proposer) amountsOf(entities []*entity) []*amount {
	var amounts []*amount
	covered := map[string]bool{}
	slices.SortStableFunc(entities, func(a, b *entity) int { return cmp.Compare(b.Rows, a.Rows) })
	slices.SortStableFunc(entities, func(a, b *entity) int { return min(len(b.Header), 1) - min(len(a.Header), 1) })
	for _, e := range entities {
		if covered[e.Name] || len(amounts) == maxRivals {
			continue
		}
		a := findAmount(e, p.data)
		if a == nil {
			continue
		}
		// A total that was charged is better than lines at today's prices that do not add up to it.
		matches := a.matchesHeader()
		if !matches && a.basis.of != e && e.Header != "" && firstOf(a.headerFields(), isAmount) != nil {
			continue
		}
		amounts, covered[e.Header] = append(amounts, a), true
	}
	return amounts
}

func (p *proposer) proposeSales(sales []*amount) {
	synonyms := []string{"sales", "turnover", "net sales", "total sales"}
	switch {
	case len(sales) == 1:
		if p.proposeTotal(sales[0], "revenue", synonyms...) {
			p.proposeProfit(sales[0])
			p.proposeAverage(sales[0])
		}
		p.proposeParts(sales[0])
	case areChannels(sales):
		var sums []string
		for _, a := range sales {
			p.proposeTotal(a, a.title()+" revenue")
			sums = append(sums, "coalesce("+p.sum(a, a.net, "")+", 0)")
		}
		p.add(kg.Term{
			Name: "revenue", Synonyms: synonyms, SQL: strings.Join(sums, " + "), Meaning: "The sales of every channel together.",
			Evidence: []string{"each channel has a table of its own, with the same amount"},
		})
	default:
		for _, a := range sales {
			p.proposeTotal(a, a.title()+" revenue")
		}
	}
}

// areChannels recognises tables such as store_sales and web_sales, which are parts of a whole and not copies.
func areChannels(sales []*amount) bool {
	seen := map[string]bool{}
	for _, a := range sales {
		isChannel := len(a.noun) > 1 && channelWords[a.noun[0]] && !seen[a.noun[0]] && slices.Equal(a.noun[1:], sales[0].noun[1:])
		if !isChannel || a.undecided || a.basis.whole != sales[0].basis.whole {
			return false
		}
		seen[a.noun[0]] = true
	}
	return len(sales) > 1
}

func (a *amount) title() string { return words.Phrase(a.Name) }

func (p *proposer) proposeTotals(amounts []*amount, name string, synonyms ...string) {
	if len(amounts) == 1 {
		p.proposeTotal(amounts[0], name, synonyms...)
		return
	}
	for _, a := range amounts {
		p.proposeTotal(a, a.title()+" "+name)
	}
}

// proposeTotal reports whether the amount was sure enough to propose.
func (p *proposer) proposeTotal(a *amount, name string, synonyms ...string) bool {
	if a.undecided {
		return false
	}
	meaning := "The worth of all rows of " + a.Name
	if a.gross != nil {
		meaning += ", after " + a.discount.Name
	}
	if shared := a.orderDiscount(); shared != nil {
		meaning += ", before " + shared.ref().String()
	}
	if status := firstOf(slices.Concat(a.fields, a.headerFields()), hasCancellations); status != nil {
		meaning += ", whatever " + status.ref().String() + " is"
	}
	p.add(kg.Term{Name: name, Synonyms: synonyms, Meaning: meaning + ".", Table: a.Name, SQL: p.sum(a, a.net, a.Name), Evidence: a.evidence})
	return true
}

func hasCancellations(f *field) bool {
	return f.Role == kg.Group && f.holdsWord(words.Set("cancelled canceled void voided refunded returned failed"))
}

// orderDiscount is an amount off a whole order, which cannot be shared out among its lines, or nil.
func (a *amount) orderDiscount() *field {
	return firstOf(a.headerFields(), func(f *field) bool {
		return f != a.discount && isDiscount(f) && slices.Equal(discountKinds(f), []discountKind{offTheLine})
	})
}

// proposeParts proposes what revenue is made of, and what is counted beside it.
func (p *proposer) proposeParts(a *amount) {
	if a.gross != nil {
		p.add(kg.Term{
			Name: "gross revenue", Synonyms: []string{"gross sales"}, Meaning: "Revenue before " + a.discount.Name + ".",
			Table: a.Name, SQL: p.sum(a, *a.gross, a.Name), Evidence: a.evidence,
		})
	}
	if a.gross != nil && !a.undecided {
		p.add(kg.Term{
			Name: "discounts given", Meaning: "What discounts took off revenue.",
			Table: a.Name, SQL: p.sum(a, *a.gross, a.Name) + " - " + p.sum(a, a.net, a.Name),
		})
	}
	if shared := a.orderDiscount(); shared != nil && a.discount == nil {
		p.add(kg.Term{
			Name: "net revenue", Meaning: "Revenue less the discounts on whole orders. It cannot be split by product.",
			Table: a.Name, SQL: "revenue - " + p.sum(a, shared.orZero(), a.Name),
		})
	}
	if a.quantity != nil {
		p.add(kg.Term{
			Name: "units sold", Synonyms: []string{"quantity sold", "items sold"}, Meaning: "The units in all rows of " + a.Name + ".",
			Table: a.Name, SQL: "sum(" + p.spell(a.quantity.value(), a.Name) + ")",
		})
	}
	isCustomer := func(f *field) bool {
		return f.Role == kg.Identifier && len(f.subject) == 1 && f.subject.says(partyWords)
	}
	if customer := firstOf(slices.Concat(a.fields, a.headerFields()), isCustomer); customer != nil {
		p.add(kg.Term{
			Name: "buying customers", Synonyms: []string{"buyers"}, Meaning: "The customers who appear in " + customer.of.Name + ", each once.",
			Table: customer.of.Name, SQL: "count(DISTINCT " + p.ident(customer.Name) + ")",
		})
	}
}

// proposeAverage proposes the count of orders, whatever they are called, and the revenue of an average one.
func (p *proposer) proposeAverage(a *amount) {
	var noun, table, count string
	header, document, own := a.header(), a.document(), a.ownDocument()
	switch {
	case header.entity != nil:
		noun, table, count = header.noun.last(), header.Name, "count("+p.ident(header.Path()...)+")"
	case document != nil:
		noun, table, count = readPhrase(document.Name).last(), a.Name, "count(DISTINCT "+p.ident(document.Key[0])+")"
	case own != "":
		noun, table, count = own, a.Name, "count("+p.ident(a.Path()...)+")"
	default:
		return
	}
	number := "number of " + words.Plural(noun)
	p.add(kg.Term{Name: noun + " count", Synonyms: []string{number}, Meaning: "The " + number + ".", Table: table, SQL: count})
	average := kg.Term{Name: "average " + noun + " value", Meaning: "Revenue for each " + noun + ".", Table: table, SQL: "revenue / " + count}
	if noun != "payment" {
		average.Synonyms = []string{"average order value", "aov"}
	}
	p.add(average)
}

// ownDocument is what each row is, if that is an order or the like, going by the name of the table's key or of the table.
func (a *amount) ownDocument() string {
	if len(a.PrimaryKey) != 1 || !a.field(a.PrimaryKey[0]).keyLike {
		return ""
	}
	noun := cmp.Or(a.field(a.PrimaryKey[0]).subject.last(), a.noun.last())
	if !documentWords[noun] {
		return ""
	}
	return noun
}

// sum adds up money, in whole units of its currency.
func (p *proposer) sum(a *amount, money Formula, home string) string {
	sum := "sum(" + p.spell(money, home) + ")"
	if a.basis.said.has("cent") {
		return sum + " / 100.0"
	}
	return sum
}

// spell writes a formula for a term whose bare names are those of the home table.
func (p *proposer) spell(f Formula, home string) string {
	return f.Spell(func(ref kg.ColumnRef) string {
		if ref.Table == home {
			return p.ident(ref.Column)
		}
		return p.ident(p.paths[ref.Table]...) + "." + p.ident(ref.Column)
	})
}

// add proposes a term, less the names that already mean something else. Revenue always keeps its name.
func (p *proposer) add(term kg.Term) {
	hides := func(name string) bool {
		sumsThat := strings.EqualFold(termKey(strings.ReplaceAll(term.SQL, `"`, "")), "sum("+name+")")
		return p.taken[name] && !sumsThat
	}
	if hides(term.Name) && term.Name != "revenue" {
		return
	}
	term.Origin = kg.Proposed
	term.Synonyms = slices.DeleteFunc(slices.Clone(term.Synonyms), func(name string) bool { return hides(name) || name == term.Name })
	p.terms = append(p.terms, term)
}
