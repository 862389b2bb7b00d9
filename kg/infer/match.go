package infer

import (
	"math"
	"strings"
)

const sharedKey = "shares the key of a table named like its own"

// nameMatch rates from 0 to 1 how plainly the child's name points at the parent, and says how.
func nameMatch(child, parent *end) (float64, string) {
	sameName := child.whole == parent.whole
	if child.of == parent.of && child.glued == child.of.glued && !sameName && (!child.keyLike || child.loose) {
		return 0, "" // a table's own label, not a pointer at its key
	}
	toTable, toColumn := likenessToTable(child, parent), likenessToColumn(child, parent)
	alike := math.Max(toTable*0.9, toColumn*0.75) + 0.1*math.Min(toTable, toColumn)
	switch {
	case sameName && toTable >= 0.55:
		return math.Max(alike, 0.9), "same name"
	case sameName && alike > 0:
		return alike, "same name"
	case alike >= 0.35:
		return alike, "similar names"
	}
	if match, reason := indirectMatch(child, parent); match > 0 {
		return match, reason
	}
	if alike > 0 {
		return alike, "similar names"
	}
	return 0, ""
}

func likenessToTable(child, parent *end) float64 {
	alike := child.likeness(parent.of.noun, parent.of.glued)
	if !child.keyLike && len(child.subject) > 1 && alike < 0.8 || child.measure && alike < 1 {
		return 0 // customer_age is about a customer, but is not one
	}
	return alike
}

func likenessToColumn(child, parent *end) float64 {
	alike := child.likeness(parent.subject, parent.glued)
	switch {
	case alike < 0.7 || child.keyLike != parent.keyLike && alike < 1:
		return 0
	case !parent.keyLike && !parent.primary || child.measure:
		return alike * 0.6 // two tables may both have a "name" or a "city"
	}
	return alike
}

// indirectMatch rates a name that does not mention the parent, but suits it.
func indirectMatch(child, parent *end) (float64, string) {
	switch {
	case child.of == parent.of && child.subject.says(hierarchyWords) && !child.measure:
		return 0.6, "named like a hierarchy"
	case child.subject.says(roleWords) && parent.of.noun.says(peopleWords) && !child.measure:
		return 0.45, "named like a person's role"
	case sharesKey(child, parent):
		return 0.65, sharedKey
	case child.whole == parent.whole && child.keyLike && parent.primary && !child.Unique:
		return 0.4, "same name"
	}
	return 0, ""
}

// sharesKey recognises one thing split over two tables, such as users and user_profiles, that both call their key just "id".
func sharesKey(child, parent *end) bool {
	isBareID := child.primary && child.keyLike && child.glued == ""
	if !isBareID || !parent.primary || child.of == parent.of {
		return false
	}
	extends := strings.HasPrefix(child.of.glued, parent.of.glued)
	namedAlike := child.of.glued != parent.of.glued && (extends || strings.HasPrefix(parent.of.glued, child.of.glued))
	sameRows := child.of.Rows == parent.of.Rows && child.of.Rows >= 20
	return extends && !child.counter() || sameRows && namedAlike
}
