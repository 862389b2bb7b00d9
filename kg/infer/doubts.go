package infer

import (
	"slices"

	"joinery/kg"
	"joinery/kg/words"
)

// Lists of statuses, types and the like have up to about this many rows, so that two are often of the same length.
const smallTable = 25

// kindWords end the name of a code that has a list of its own, whether or not that list is here.
var kindWords = words.Set("type status category class kind reason method group level state source")

// setAside makes candidates of the links that are doubted.
func setAside(found []*kg.Relationship, doubted func(*kg.Relationship) bool) (kept, spare []*kg.Relationship) {
	for _, r := range found {
		if doubted(r) {
			r.Confidence, spare = min(r.Confidence, 0.4), append(spare, r)
		} else {
			kept = append(kept, r)
		}
	}
	return kept, spare
}

// isByRangeAlone reports whether nothing speaks for a link but that both ends count from about 1 to about the same number.
func (p proposal) isByRangeAlone() bool {
	return p.name == 0 && p.child.sketch.Whole && p.parent.counter()
}

// coincidence doubts links by range alone. It believes one if the parent is too large for chance, or if nothing else
// refers to the parent, which must be there for something.
func coincidence(byRange map[*kg.Relationship]proposal, all []*kg.Relationship) func(*kg.Relationship) bool {
	referrers := map[string]int{}
	for _, r := range all {
		referrers[r.RefTable]++
	}
	return func(r *kg.Relationship) bool {
		p, ok := byRange[r]
		if !ok {
			return false
		}
		isKind := kindWords[p.child.subject.last()]
		explains := referrers[r.RefTable] == 1 && p.child.Distinct == p.parent.Distinct && (!isKind || p.parent.of.noun.says(kindWords))
		namesNothing := p.child.loose && p.child.glued == ""
		return namesNothing || !explains && (isKind || p.parent.Distinct <= smallTable)
	}
}

// echo doubts links that only repeat a proper key between the same
// tables, such as an address copied from the customer onto each invoice.
func echo(all []*kg.Relationship, tables []*kg.Table) func(*kg.Relationship) bool {
	primary := map[string][]string{}
	for _, table := range tables {
		primary[table.Name] = table.PrimaryKey
	}
	proper := func(r *kg.Relationship) bool {
		return slices.Equal(r.RefColumns, primary[r.RefTable]) && !slices.Contains(r.Evidence, sharedKey)
	}
	joined := map[[2]string]bool{}
	for _, r := range all {
		if proper(r) {
			joined[[2]string{r.Table, r.RefTable}], joined[[2]string{r.RefTable, r.Table}] = true, true
		}
	}
	return func(r *kg.Relationship) bool { return !proper(r) && joined[[2]string{r.Table, r.RefTable}] }
}
