package infer

import (
	"math"
	"slices"
	"strings"

	"joinery/kg"
)

// Evidence is added up as log-odds: 0 is an even chance that a link is real.
const (
	// Priors for a column whose name does not point at the parent.
	priorKeyName     = -3.5
	priorLooseName   = -7.0
	priorOtherName   = -8.0
	priorMeasureName = -12.0
	priorNoNames     = -4.5

	fullNameWeight  = 6.0
	fewRows         = 10
	notPrimaryCost  = 2.0
	otherFamilyCost = 2.5
	maxValueWeight  = 9.0
	// However well the values fit, they do not outweigh a name that points elsewhere and also holds.
	maxOddsWithoutName = 1.5
)

// end is a column that could be either end of a link.
type end struct {
	table  *kg.Table
	noun   *tableName
	column *kg.Column
	name   columnName
	sketch kg.Sketch
	// primary says that the column alone is its table's key.
	primary bool
}

func (e *end) span() float64 { return float64(e.sketch.High) - float64(e.sketch.Low) + 1 }

// gapless says that the column holds every whole number in its range.
func (e *end) gapless() bool {
	return e.sketch.Whole && e.column.Kind.IsNumber() && e.column.Unique && !e.table.Sampled && float64(e.column.Distinct) == e.span()
}

// counter says that the column numbers its rows from about 1, as any table's may.
func (e *end) counter() bool {
	return e.sketch.Whole && e.column.Unique && e.sketch.Low <= 1 && float64(e.column.Distinct) >= 0.8*e.span()
}

// ownsName says that the column is named for its own table, or is just "id".
func (e *end) ownsName() bool {
	return e.name.glued == "" || likeness(e.name.subject, e.name.glued, e.noun.noun, e.noun.glued) >= 0.45
}

// nameMatch rates from 0 to 1 how plainly the child's name points at the parent, and says how.
func nameMatch(child, parent *end) (float64, string) {
	c, p := child.name, parent.name
	toTable := likeness(c.subject, c.glued, parent.noun.noun, parent.noun.glued)
	if child.table == parent.table && toTable == 1 && c.whole != p.whole && (!c.keyLike || c.loose) {
		return 0, "" // a table's own label, not a pointer at its key
	}
	if !c.keyLike && len(c.subject) > 1 && toTable < 0.8 || c.measure && toTable < 1 {
		toTable = 0 // customer_age is about a customer, but is not one
	}
	toColumn := likeness(c.subject, c.glued, p.subject, p.glued)
	if toColumn < 0.7 || c.keyLike != p.keyLike && toColumn < 1 {
		toColumn = 0
	}
	if !p.keyLike && !parent.primary || c.measure {
		toColumn *= 0.6 // two tables may both have a "name" or a "city"
	}
	best := math.Max(toTable*0.9, toColumn*0.75) + 0.1*math.Min(toTable, toColumn)
	switch {
	case c.whole == p.whole && toTable >= 0.55:
		return math.Max(best, 0.9), "same name"
	case c.whole == p.whole && best > 0:
		return best, "same name"
	case best >= 0.35:
		return best, "similar names"
	case child.table == parent.table && anyIn(c.subject, hierarchyWords) && !c.measure:
		return 0.6, "named like a hierarchy"
	case anyIn(c.subject, roleWords) && anyIn(parent.noun.noun, peopleWords) && !c.measure:
		return 0.45, "named like a person's role"
	case sharesKey(child, parent):
		return 0.65, sharedKey
	case c.whole == p.whole && c.keyLike && parent.primary && !child.column.Unique:
		return 0.4, "same name"
	case best > 0:
		return best, "similar names"
	}
	return 0, ""
}

const sharedKey = "shares the key of a table named like its own"

// sharesKey recognises one thing split over two tables, such as users and user_profiles, that both call their key just "id".
func sharesKey(child, parent *end) bool {
	if !child.primary || !parent.primary || child.name.glued != "" || !child.name.keyLike || child.table == parent.table {
		return false
	}
	extends := strings.HasPrefix(child.noun.glued, parent.noun.glued)
	sameRows := child.table.Rows == parent.table.Rows && child.table.Rows >= 20
	return extends && !child.counter() || sameRows && child.noun.glued != parent.noun.glued && (extends || strings.HasPrefix(parent.noun.glued, child.noun.glued))
}

// valueWeight is the log-likelihood ratio of the child's values, given that they are in the parent.
func valueWeight(child, parent *end) float64 {
	distinct := math.Max(float64(child.column.Distinct), float64(len(child.sketch.Hashes)))
	size := math.Max(float64(parent.column.Distinct), 1)
	coverage := math.Min(distinct/size, 1)
	if child.column.Kind == kg.Date || child.sketch.Whole != parent.sketch.Whole && (parent.sketch.Whole || parent.column.Form == kg.NumberAsText) {
		return coverage
	}
	if !child.sketch.Whole || !parent.sketch.Whole {
		return math.Min(3+1.5*math.Log2(distinct), maxValueWeight-1) + coverage
	}
	// Under chance, a column's largest value is spread evenly over orders of magnitude.
	// Under a key, it is the largest of several draws from the parent, or else anywhere in it.
	top := math.Min(math.Max(float64(child.sketch.High)-float64(parent.sketch.Low)+1, 1), parent.span())
	asKey := (0.75*math.Min(distinct, parent.span())*math.Pow(top/parent.span(), distinct-1) + 0.25) / parent.span()
	byChance := 1 / (5 * (math.Abs(float64(child.sketch.High)) + 5))
	weight := math.Log(asKey / byChance)
	if bottom := (float64(child.sketch.Low) - float64(parent.sketch.Low)) / parent.span(); bottom*distinct > 5 {
		weight -= 1.5
	}
	weight += math.Min(distinct-1, 12) * math.Log(math.Max(parent.span()/size, 1)) // hitting the parent's values between its gaps
	return math.Max(math.Min(weight, maxValueWeight-1), -4) + coverage
}

// score is the log-odds that child refers to parent, if its values are all there.
func score(child, parent *end, named bool) (odds, name float64, reason string) {
	name, reason = nameMatch(child, parent)
	values := valueWeight(child, parent)
	switch {
	case name > 0:
		// A name is believed unless the values speak against it; they then choose among its namesakes.
		odds = fullNameWeight*name - 2.6 + (0.9-0.5*name)*values
	case !named:
		odds = priorNoNames + values
	case child.name.measure:
		odds = priorMeasureName + values
	case child.name.loose && child.sketch.Whole:
		odds = priorLooseName + values
	case child.name.keyLike:
		odds = priorKeyName + values
	case !child.sketch.Whole && !child.column.Unique && (parent.primary || parent.name.keyLike):
		odds = priorOtherName + 3 + values
	default:
		odds = priorOtherName + math.Min(values, maxValueWeight-1.5) // a number named like no key is at best a candidate
	}
	if !parent.primary {
		odds -= notPrimaryCost
		if parent.column.Distinct < fewRows && !parent.name.keyLike {
			odds -= 2 * notPrimaryCost // in so few rows anything is unique
		}
		if parent.name.keyLike && !parent.ownsName() {
			odds -= notPrimaryCost // itself a foreign key, unique by chance
		}
	}
	if child.column.Kind.IsNumber() != parent.column.Kind.IsNumber() {
		odds -= 1.5 * (1 - name)
	}
	if child.noun.family != parent.noun.family {
		odds -= otherFamilyCost * (1.3 - name)
	}
	if child.table != parent.table && slices.Equal(child.noun.noun[:min(len(child.noun.noun), len(parent.noun.noun))], parent.noun.noun) {
		odds += 0.8
	}
	odds -= identityCost(child, parent, name)
	if named && name == 0 && odds > maxOddsWithoutName {
		odds = maxOddsWithoutName + (odds-maxOddsWithoutName)/4
	}
	return odds, name, reason
}

// identityCost doubts a child that looks like an identity of its own rather than a reference.
func identityCost(child, parent *end, name float64) float64 {
	switch {
	case child.table == parent.table && (child.primary || name == 0 && child.column.Unique):
		return math.Inf(1)
	case sharesKey(child, parent):
		return 0
	case child.table == parent.table && name == 0:
		return 2
	case child.counter() && name < 0.65 && (child.primary || !child.name.keyLike):
		return math.Inf(1)
	case child.primary && child.name.keyLike && child.ownsName() && name < 0.85:
		if parent.sketch.Whole && float64(parent.column.Distinct) > 0.3*parent.span() {
			return 8
		}
		return 3
	case child.name.keyLike && child.name.glued != "" && child.ownsName() && child.table != parent.table && name < 0.65 && parent.ownsName() && !parent.primary:
		return 8 // two tables' own codes, made by the same scheme
	case child.primary && name == 0:
		return 3
	case child.primary && child.name.keyLike && child.name.glued == child.noun.glued:
		return 3
	case child.column.Unique && !child.name.keyLike && !child.primary && name < 0.85:
		return 2
	}
	return 0
}
