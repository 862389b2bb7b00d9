package infer

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

const (
	maxThings       = 8
	maxThingColumns = 150
	// ScreenedRows is how many first rows rule out most columns before all rows are grouped.
	ScreenedRows = 30_000
	// Text is dear to group. In a table with more rows, things get only what could make a number wrong: measures, and sparse columns.
	maxRowsForText = 200_000
)

var (
	holderWords = words.Set("store shop branch supplier vendor seller employee account company warehouse")
	// codeWords are numbered, but are not things that anyone counts.
	codeWords = words.Set("row line item status type zip postal post phone area sequence version date time tax currency")
	// traitWords name a number that describes a customer or a place, and does not arise anew with each row.
	traitWords = words.Set("age limit population area size capacity sqft seat employee headcount income score rating lifetime ltv clv stock")
)

// repeated is a column that may identify something coarser than its table's rows.
type repeated struct {
	key  *field
	noun phrase
	// columns have one value for each key, and sparse have it on only one row.
	columns, sparse []*field
}

// findThings finds what a flat export repeats over its rows: the order of each line, and the customer of each order.
func findThings(e *entity, data Data, tables map[string]bool) []kg.Thing {
	isFlat := !e.referenced || e.noun.says(documentWords)
	if !isFlat || e.Calendar || e.History != nil || len(e.Balances) > 0 {
		return nil
	}
	found := thingKeys(e)
	for _, r := range found {
		r.measure(data)
	}
	var things []kg.Thing
	for i, r := range found {
		thing := r.thing(found[i+1:])
		if tables[thing.Name] && e.noun.glued() != r.noun.glued() || r.key.refers != nil {
			// The thing has a table of its own, so this copy matters only if it could multiply a total.
			if firstOf(r.columns, isMeasure) == nil {
				continue
			}
			thing.Name = underscored(e.noun) + "_" + thing.Name
		}
		things = append(things, thing)
	}
	return things
}

func isMeasure(f *field) bool { return f.Role == kg.Measure }

func underscored(p phrase) string { return strings.Join(p, "_") }

// thingKeys lists the columns that are named like the key of something and repeat, finest first.
func thingKeys(e *entity) []*repeated {
	var found []*repeated
	for _, identifiers := range []bool{true, false} {
		for _, f := range e.fields {
			noun := thingNoun(f)
			known := slices.ContainsFunc(found, func(r *repeated) bool { return r.noun.glued() == noun.glued() })
			if noun != nil && !known && f.keyLike == identifiers {
				found = append(found, &repeated{key: f, noun: noun})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b *repeated) int { return cmp.Compare(b.key.Distinct, a.key.Distinct) })
	return found[:min(len(found), maxThings)]
}

// thingNoun is what a repeating column identifies, or nil.
func thingNoun(f *field) phrase {
	isCode := f.Kind == kg.Text || f.Role == kg.Identifier || f.Kind == kg.Integer && len(f.said) == 1
	repeats := !f.Unique && f.Distinct != 1 && f.Nulls < f.of.Rows && f.Form != kg.Flag
	hasOwnTable := f.refers != nil && f.refers.Name != f.of.Header
	if !isCode || !repeats || hasOwnTable || f.Role == kg.Time || f.said.says(calendarParts) {
		return nil
	}
	noun := f.subject
	if nameWords[noun.last()] {
		noun = noun[:len(noun)-1]
	}
	last := noun.last()
	isKnown := documentWords[last] && !salesWords[last] || partyWords[last] || goodsWords[last] || holderWords[last]
	isNumbered := isKnown || documentWords[last] || !f.loose && !codeWords[last]
	switch {
	case len(noun) == 0:
		return unnamedDocument(f)
	case f.keyLike && isNumbered:
		return noun
	case isKnown && len(noun) == 1 && (f.Kind == kg.Text || isSerial(f)):
		return noun
	}
	return nil
}

// isSerial tells the number of an "Invoice" from a count of "Invoices", and from the "Order" of a list.
func isSerial(f *field) bool {
	low, _ := f.bounds()
	return documentWords[f.whole] && low > 100
}

// unnamedDocument reads a first column called only "Name" or "Id", with values such as #1001, as the number of an order.
func unnamedDocument(f *field) phrase {
	numbered := !slices.ContainsFunc(f.Samples(), func(value string) bool { return !words.HasDigit(value) })
	if f != f.of.fields[0] || !numbered {
		return nil
	}
	if at := slices.IndexFunc(f.of.noun, func(word string) bool { return documentWords[word] }); at >= 0 {
		return f.of.noun[at : at+1]
	}
	if f.of.first(isQuantity) != nil {
		return phrase{"order"}
	}
	return nil
}

// measure finds the columns that have one value for each key.
func (r *repeated) measure(data Data) {
	e := r.key.of
	candidates := e.all(r.couldHave)
	candidates = candidates[:min(len(candidates), maxThingColumns)]
	if len(candidates) == 0 {
		return
	}
	date := e.field(e.Date)
	if date != nil && !slices.Contains(candidates, date) {
		candidates = append(candidates, date)
	}
	small := e.Rows <= ScreenedRows && !e.Sampled
	repetition := repetitionOf(r.key, candidates, data, small)
	if repetition == nil {
		return
	}
	// Rows on several dates, such as instalments, are each due, however alike.
	oneDate := repetition[date].Varied == 0
	candidates = slices.DeleteFunc(candidates, func(f *field) bool { return !r.passesScreening(f, repetition[f], oneDate) })
	if !small && len(candidates) > 0 {
		suspects := repetition
		if repetition = repetitionOf(r.key, candidates, data, true); repetition == nil {
			r.distrust(candidates, suspects)
			return
		}
	}
	r.takeConstant(candidates, repetition)
	r.takeSparse(candidates, repetition, data)
}

func (r *repeated) passesScreening(f *field, n Repetition, oneDate bool) bool {
	switch {
	case n.Varied > 0 || !r.couldHave(f):
		return false
	case isMeasure(f):
		return oneDate || r.isNamedIn(f)
	}
	return f.of.Rows <= maxRowsForText || n.Repeats == 0 && n.Gaps > 0
}

func repetitionOf(key *field, columns []*field, data Data, all bool) map[*field]Repetition {
	measured := data.Repetition(key.of.Table, key.Name, namesOf(columns), all)
	if measured == nil {
		return nil
	}
	byField := map[*field]Repetition{}
	for i, f := range columns {
		byField[f] = measured[i]
	}
	return byField
}

// distrust keeps measures that repeat in the first rows, but could not be tested on all, from being proposed as totals.
func (r *repeated) distrust(candidates []*field, repetition map[*field]Repetition) {
	for _, f := range candidates {
		if isMeasure(f) && r.isBeyondChance(f, repetition[f]) {
			f.Role = ""
		}
	}
}

// couldHave reports whether the thing may own a column, if the data agrees. A number can be the same for each of a
// thing's rows and still be due for each, as the price of a product or the rent of a tenant is.
func (r *repeated) couldHave(f *field) bool {
	tooVaried := r.key.Distinct > 0 && float64(f.Distinct) > 1.3*float64(r.key.Distinct) || f.Unique && f.Nulls == 0
	switch {
	case f == r.key || !f.Kind.IsScalar() || f.Form == kg.Prose || tooVaried || f.Nulls == f.of.Rows:
		return false
	case f.Nulls < r.key.Nulls:
		return false // it has values for rows that belong to no such thing, as a guest's country does
	case !isMeasure(f):
		maybeSparse := f.Nulls > 0 && documentWords[r.noun.last()]
		return r.key.refers == nil && (f.of.Rows <= maxRowsForText || maybeSparse)
	case r.key.Nulls > 0 || f.said.says(lineOnlyWords) || isPrice(f) && !r.isNamedIn(f):
		return false
	case r.key.refers != nil:
		return r.isNamedIn(f) && !isQuantity(f) && !isPrice(f)
	case documentWords[r.noun.last()]:
		return !isQuantity(f) || f.said.has("total")
	}
	isPackSize := goodsWords[r.noun.last()] && f.said.has("size")
	return f.said.says(traitWords) && !isPackSize
}

var lineOnlyWords = words.Set("line lineitem unit each")

// isNamedIn recognises "order_total" as an order's, and "age" as a person's.
func (r *repeated) isNamedIn(f *field) bool {
	return f.said.has(r.noun.last()) || !documentWords[r.noun.last()] && f.said.says(traitWords)
}

func (r *repeated) takeConstant(candidates []*field, repetition map[*field]Repetition) {
	for _, f := range candidates {
		if n := repetition[f]; n.Varied == 0 && n.Gaps == 0 && r.isBeyondChance(f, n) {
			r.columns = append(r.columns, f)
		}
	}
}

// isBeyondChance reports whether a column repeats more often than unrelated rows would happen to agree.
func (r *repeated) isBeyondChance(f *field, n Repetition) bool {
	agree := 1 / float64(max(f.Distinct, 1))
	if f.Distinct == 0 {
		agree = 0.1 // the decimals of a large table are not counted
	}
	if low, high := f.bounds(); isMeasure(f) && low == high {
		agree = 1
	}
	if len(f.Counts) > 0 {
		agree = 0
		for _, count := range f.Counts {
			agree += math.Pow(float64(count)/float64(f.of.Rows-f.Nulls), 2)
		}
	}
	chance := math.Pow(agree, float64(n.Repeats))
	expected := r.isNamedIn(f) || isCarriage(f) || f.said.has("total") || f.Name == f.of.Date
	return chance < 0.01 || expected && chance < 0.5 || r.isNamedIn(f) && n.Repeats > 2
}

// takeSparse finds the columns of an export that fills an order's fields on its first line only.
// One that every order has shows which line that is. The others must be empty on all other lines.
func (r *repeated) takeSparse(candidates []*field, repetition map[*field]Repetition, data Data) {
	once := slices.DeleteFunc(slices.Clone(candidates), func(f *field) bool { return repetition[f].Repeats > 0 || f.Nulls == 0 })
	anchor := firstOf(once, func(f *field) bool { return repetition[f].Filled == repetition[f].Groups && repetition[f].Gaps > 0 })
	if anchor == nil {
		return
	}
	var claims []Formula
	for _, f := range once {
		claims = append(claims, formula("%s IS NULL OR %s IS NOT NULL", f.value(), anchor.value()))
	}
	for i, share := range data.Holds(Rows{Table: r.key.of.Name}, claims) {
		if share == 1 {
			r.sparse = append(r.sparse, once[i])
		}
	}
}

// thing leaves to the coarser things the columns that they have too.
func (r *repeated) thing(coarser []*repeated) kg.Thing {
	own := r.key.of.all(func(f *field) bool {
		taken := slices.ContainsFunc(coarser, func(other *repeated) bool { return slices.Contains(other.columns, f) })
		return slices.Contains(r.sparse, f) || slices.Contains(r.columns, f) && !taken
	})
	thing := kg.Thing{Name: words.Plural(underscored(r.noun)), Key: []string{r.key.Name}, Columns: namesOf(own), Sparse: namesOf(r.sparse)}
	texts := slices.DeleteFunc(own, func(f *field) bool { return f.Kind != kg.Text || documentWords[r.noun.last()] })
	name := firstOf(texts, func(f *field) bool { return isNameOf(f, r.noun) })
	if name != nil {
		thing.Label = []string{name.Name}
	} else {
		thing.Label = namesOf(personName(texts, r.noun))
	}
	return thing
}

// thingOf is the thing inside a flat table that a column identifies or belongs to, or nil.
func thingOf(f *field) *kg.Thing {
	for i, thing := range f.of.Things {
		if slices.Contains(thing.Key, f.Name) || slices.Contains(thing.Columns, f.Name) {
			return &f.of.Things[i]
		}
	}
	return nil
}
