package infer

import (
	"math"
	"slices"
	"strconv"

	"joinery/kg"
	"joinery/kg/words"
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
	*field
	sketch kg.Sketch
	// primary says that the column alone is its table's key.
	primary bool
	// numbersLines says that the column counts 1, 2, 3 within each order.
	numbersLines bool
}

func (e *end) span() float64 { return float64(e.sketch.High) - float64(e.sketch.Low) + 1 }

// gapless says that the column holds every whole number in its range.
func (e *end) gapless() bool {
	return e.sketch.Whole && e.Kind.IsNumber() && e.Unique && !e.of.Sampled && float64(e.Distinct) == e.span()
}

// counter says that the column numbers its rows from about 1, as any table's may.
func (e *end) counter() bool {
	return e.sketch.Whole && e.Unique && e.sketch.Low <= 1 && float64(e.Distinct) >= 0.8*e.span()
}

// ownsName says that the column is named for its own table, or is just "id".
func (e *end) ownsName() bool {
	return e.glued == "" || e.likeness(e.of.noun, e.of.glued) >= 0.45
}

// valueWeight is the log-likelihood ratio of the child's values, given that they are in the parent.
func valueWeight(child, parent *end) float64 {
	distinct := math.Max(float64(child.Distinct), float64(len(child.sketch.Hashes)))
	size := math.Max(float64(parent.Distinct), 1)
	coverage := math.Min(distinct/size, 1)
	unlike := child.sketch.Whole != parent.sketch.Whole && (parent.sketch.Whole || parent.Form == kg.NumberAsText)
	if child.Kind == kg.Date || unlike {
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
	odds = oddsByName(child, parent, name, named) - parentCost(parent) - identityCost(child, parent, name)
	if child.Kind.IsNumber() != parent.Kind.IsNumber() {
		odds -= 1.5 * (1 - name)
	}
	if child.of.family != parent.of.family {
		odds -= otherFamilyCost * (1.3 - name)
	}
	if child.of != parent.of && slices.Equal(child.of.noun[:min(len(child.of.noun), len(parent.of.noun))], parent.of.noun) {
		odds += 0.8
	}
	if named && name == 0 && odds > maxOddsWithoutName {
		odds = maxOddsWithoutName + (odds-maxOddsWithoutName)/4
	}
	return odds, name, reason
}

// oddsByName adds the weight of the values to what the child's name leads one to expect.
func oddsByName(child, parent *end, name float64, named bool) float64 {
	values := valueWeight(child, parent)
	switch {
	case name > 0:
		// A name is believed unless the values speak against it; they then choose among its namesakes.
		return fullNameWeight*name - 2.6 + (0.9-0.5*name)*values
	case !named:
		return priorNoNames + values
	case child.measure:
		return priorMeasureName + values
	case child.loose && child.sketch.Whole:
		return priorLooseName + values
	case child.keyLike:
		return priorKeyName + values
	case !child.sketch.Whole && !child.Unique && (parent.primary || parent.keyLike):
		return priorOtherName + 3 + values
	}
	return priorOtherName + math.Min(values, maxValueWeight-1.5) // a number named like no key is at best a candidate
}

// parentCost doubts a unique column that others are unlikely to refer to.
func parentCost(parent *end) float64 {
	cost := 0.0
	if parent.of.extension {
		cost += notPrimaryCost
	}
	if parent.primary {
		return cost
	}
	cost += notPrimaryCost
	if parent.Distinct < fewRows && !parent.keyLike {
		cost += 2 * notPrimaryCost // in so few rows anything is unique
	}
	if parent.keyLike && !parent.ownsName() {
		cost += notPrimaryCost // itself a foreign key, unique by chance
	}
	return cost
}

// identityCost doubts a child that looks like an identity of its own rather than a reference.
func identityCost(child, parent *end, name float64) float64 {
	extendsParent := child.of.extension && child.glued != "" && child.whole == parent.whole && parent.primary
	ownCode := child.keyLike && child.ownsName()
	switch {
	case neverRefers(child, parent, name):
		return math.Inf(1)
	case sharesKey(child, parent), extendsParent:
		return 0
	case child.of == parent.of && name == 0:
		return 2
	case child.counter() && name < 0.65 && (child.primary || !child.keyLike):
		return math.Inf(1)
	case child.primary && ownCode && name < 0.85:
		if parent.sketch.Whole && float64(parent.Distinct) > 0.3*parent.span() {
			return 8
		}
		return 3
	case ownCode && name < 0.65 && areOwnCodes(child, parent):
		return 8
	case child.primary && (name == 0 || child.keyLike && child.glued == child.of.glued):
		return 3
	case child.Unique && !child.keyLike && !child.primary && name < 0.85:
		return 2
	}
	return 0
}

func neverRefers(child, parent *end, name float64) bool {
	switch {
	case child.numbersLines:
		// Every user may have role 1 and fewer each later one, but then the list of roles is as short.
		return name < 0.85 || parent.Distinct > 2*child.Distinct
	case child.of == parent.of:
		return isSecondIdentity(child, parent, name)
	case child.primary && parent.of.extension && !child.of.extension && child.of.Rows == parent.of.Rows:
		return true // it holds both ways, and the extension is the child
	case child.Kind == kg.Date:
		return child.Unique
	}
	return child.isAlternateKey() && child.of.glued != parent.of.glued
}

// isAlternateKey recognises a counter beside the key that is named for the same table.
func (e *end) isAlternateKey() bool {
	if !e.counter() || e.primary {
		return false
	}
	return slices.DeleteFunc(slices.Clone(e.subject), func(word string) bool { return identityWords[word] }).glued() == e.of.glued
}

// areOwnCodes recognises two tables' own codes, made by the same scheme.
func areOwnCodes(child, parent *end) bool {
	return child.glued != "" && child.of != parent.of && parent.ownsName() && !parent.primary
}

// isSecondIdentity recognises another number for a table's own rows. A reference to another row says how that row is
// related, as "manager_id" and "parent_account_id" do, and is shared by some rows or missing from some.
func isSecondIdentity(child, key *end, name float64) bool {
	if child.subject.says(hierarchyWords) {
		return child.primary
	}
	namesOnlyItself := name > 0 && !slices.ContainsFunc(child.subject, func(word string) bool {
		return !child.of.noun.has(word) && !key.subject.has(word) && !words.Abbreviates(word, child.of.glued) && !identityWords[word]
	})
	return namesOnlyItself || child.Unique && (name == 0 || child.Nulls == 0)
}

// numbersLines recognises a column that starts again at 1 for each value of another:
// every order has a line 1, and fewer have each later one.
func numbersLines(f *field) bool {
	if f.Kind != kg.Integer || len(f.Values) < 2 || f.Counts[0] == f.Counts[len(f.Counts)-1] {
		return false
	}
	rows := make([]int64, len(f.Values))
	for i, value := range f.Values {
		line, _ := strconv.Atoi(value)
		if line < 1 || line > len(rows) {
			return false
		}
		rows[line-1] = f.Counts[i]
	}
	return slices.Equal(rows, f.Counts) && f.of.first(func(order *field) bool {
		// The distinct values of a large table are estimated.
		nearly := f.inKey() && order.inKey() && math.Abs(float64(order.Distinct-rows[0])) <= 0.15*float64(rows[0]) && rows[0] > 1000
		return order != f && !order.Unique && (order.keyLike || order.inKey()) && (order.Distinct == rows[0] && rows[0] >= 2*fewRows || nearly)
	}) != nil
}
