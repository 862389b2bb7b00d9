package infer

import (
	"slices"

	"joinery/kg"
	"joinery/kg/words"
)

const (
	maxKeyColumns = 4
	// Composite keys are sought among a table's first few columns of a suitable kind, where people put them.
	maxKeyCandidates = 7
)

// neverKeyWords name numbers that may happen to tell rows apart, but are not meant to.
var neverKeyWords = words.Set("quantity qty amount amt price cost total")

var randomKeyWords = words.Set("guid uuid")

// PrimaryKeys lists what might be a profiled table's key, likeliest first. A key of one column is known
// to be unique and ends the list. The others have to be tested.
func PrimaryKeys(table *kg.Table) [][]string {
	e := readEntity(table)
	single := best(e.fields, keyScore)
	if single == nil {
		return compositeKeys(e.fields)
	}
	// A table that starts with two references is theirs, even if it also has a serial number or a unique text further on.
	leading := e.fields[:max(0, slices.IndexFunc(e.fields, func(f *field) bool { return !f.keyLike || f.Unique }))]
	if namesOwnKey(single) && !single.said.says(randomKeyWords) {
		leading = nil
	}
	return append(compositeKeys(leading), []string{single.Name})
}

// keyScore passes over a column that is unique only by chance, such as a price in a short table.
func keyScore(f *field) float64 {
	if !f.Unique || f.Nulls > 0 || f.Form == kg.Prose {
		return 0
	}
	position := slices.Index(f.of.fields, f)
	score := -0.05 * float64(position)
	if position == 0 {
		score += 2
	}
	switch {
	case namesOwnKey(f):
		score += 3.5
	case f.keyLike:
		score += 1.5
	case f.measure && position > 0 || f.Kind == kg.Decimal || f.Kind == kg.Timestamp:
		return 0
	case f.of.Rows >= 100 && f.Kind != kg.Date:
		score += 0.6
	}
	byChance := position > 0 && score <= 3 && f.of.Rows < 100 && f.of.fields[0].keyLike
	if byChance {
		return 0
	}
	return score
}

func namesOwnKey(f *field) bool {
	return f.keyLike && (f.glued == "" || f.likeness(f.of.noun, f.of.glued) >= 0.65)
}

// compositeKeys lists the sets of columns that might be unique together, likeliest first.
func compositeKeys(fields []*field) [][]string {
	type key struct {
		columns []string
		cost    int
	}
	keys, parts := []key{{}}, 0
	for position, f := range fields {
		if !couldBeKeyPart(f) || parts == maxKeyCandidates || !f.keyLike && position >= 5 {
			continue
		}
		parts++
		cost := 10 + position
		if !f.keyLike {
			cost += 6
		}
		for _, shorter := range keys {
			if len(shorter.columns) < maxKeyColumns {
				keys = append(keys, key{append(slices.Clone(shorter.columns), f.Name), shorter.cost + cost})
			}
		}
	}
	slices.SortStableFunc(keys, func(a, b key) int { return a.cost - b.cost })
	var ordered [][]string
	for _, k := range keys {
		if len(k.columns) > 1 {
			ordered = append(ordered, k.columns)
		}
	}
	return ordered
}

func couldBeKeyPart(f *field) bool {
	suits := f.Kind.IsScalar() && f.Kind != kg.Boolean && f.Kind != kg.Decimal && f.Form != kg.Prose
	return suits && f.Nulls == 0 && !f.Unique && (f.keyLike || !f.said.says(neverKeyWords))
}
