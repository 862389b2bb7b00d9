// Package cause finds the few segments that moved otherwise than the rest between two periods. It does no I/O.
//
// If a change is even, a record's groups say nothing about which period it is in. So each segment is tested for leaning to
// one period (test), in its number of records, their size and their total (signal), given the causes found so far (model),
// and against the noise that the data itself shows (noise). This file chooses the set of causes.
package cause

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Data is the records of two periods.
type Data struct {
	Records []Record
	// Groups hold, for each group, a number for each record's value. The numbers start at 0.
	Groups [][]uint16
	// IsRatio says that the metric is the total of Value over that of Weight, and not just the former.
	IsRatio bool
	// Lengths is the later period's length over the earlier one's.
	Lengths float64
}

// Record is a row, or the rows of one unit that agree in every group.
type Record struct {
	// Unit is shared by records that come or go together, as the lines of an order do.
	Unit  int32
	After bool
	// Copies is how many independent rows are just like this one. It is 1 in a unit of several records.
	Copies        float64
	Value, Weight float64
}

// Term is one value of a group.
type Term struct {
	Group int
	Value uint16
}

// Cause is a segment that moved otherwise than the rest.
type Cause struct {
	// Terms are one or two, in the order of their groups.
	Terms []Term
	// Chance is the probability that noise would single out any segment so clearly.
	Chance float64
	// Effect is how much lower the later metric would be had the segment moved as the rest did.
	Effect float64
}

// Result is what a search found.
type Result struct {
	// Causes come largest first.
	Causes []Cause
	// Groups are those that were searched. One that only tells the periods apart, such as the name of a month, is not.
	Groups []int
	// Noise is the standard error of the change in the whole metric.
	Noise float64
}

const (
	// alarmRate is the most that noise alone may get a cause. The tests overlap, so it does so less often.
	alarmRate = 0.04
	// plausible is the chance below which a segment is kept for now: it may stand out once other causes are known.
	plausible = 0.5
	maxCauses = 6
	// maxRounds bounds the times that the causes are reconsidered.
	maxRounds = 2 * maxCauses
)

// Search finds the causes. Both periods must have records.
func Search(ctx context.Context, data *Data) (Result, error) {
	s := newSearch(data)
	chosen, n := s.gather(ctx)
	for round, settled := 0, false; !settled && len(chosen) > 0 && ctx.Err() == nil; round++ {
		settled = round >= maxRounds || !s.reconsider(chosen, n)
		if !settled {
			n = s.measureNoise(s.fit(chosen))
		}
		if weakest, chance := s.weakest(chosen, n); chance > alarmRate {
			chosen, settled = slices.Delete(chosen, weakest, weakest+1), false
			n = s.measureNoise(s.fit(chosen))
		}
	}
	result := Result{Groups: s.groups, Noise: s.wholeNoise(n)}
	for i, segment := range chosen {
		if effect, matters := s.effect(segment, chosen); matters {
			result.Causes = append(result.Causes, Cause{Terms: segment.terms(), Chance: s.testAmong(chosen, i, n).chance, Effect: effect})
		}
	}
	slices.SortStableFunc(result.Causes, func(a, b Cause) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return result, ctx.Err()
}

// gather adds the likeliest segment until none is plausible.
func (s *search) gather(ctx context.Context) ([]segment, *noise) {
	var chosen []segment
	m := s.fit(nil)
	n := s.measureNoise(m)
	for len(chosen) < maxCauses && ctx.Err() == nil {
		best, found := s.likeliest(m, n, nil)
		if !found {
			break
		}
		// A cause looks like noise until it is in the model, so it is judged by the noise that is left with it.
		with := append(slices.Clip(chosen), best.segment)
		fitted := s.fit(with)
		left := s.measureNoise(fitted)
		if s.test(m, left, best.segment).chance > plausible {
			break
		}
		chosen, m, n = with, fitted, left
	}
	return chosen, n
}

// reconsider replaces each cause with the likeliest segment given the others, and reports whether any changed.
func (s *search) reconsider(chosen []segment, n *noise) (changed bool) {
	for i, current := range chosen {
		best, _ := s.likeliest(s.fit(without(chosen, i)), n, []segment{current})
		changed = changed || best.segment != current
		chosen[i] = best.segment
	}
	return changed
}

// weakest finds the cause that adds least to the others.
func (s *search) weakest(chosen []segment, n *noise) (at int, chance float64) {
	lowest := math.Inf(1)
	for i := range chosen {
		if tested := s.testAmong(chosen, i, n); tested.surprise < lowest {
			at, chance, lowest = i, tested.chance, tested.surprise
		}
	}
	return at, chance
}

func (s *search) testAmong(chosen []segment, i int, n *noise) evidence {
	return s.test(s.fit(without(chosen, i)), n, chosen[i])
}

func without(chosen []segment, i int) []segment { return slices.Delete(slices.Clone(chosen), i, i+1) }

// likeliest tests the given segments and those that a quick scan puts first, and gives the best.
func (s *search) likeliest(m *model, n *noise, given []segment) (best evidence, found bool) {
	for _, candidate := range slices.Concat(given, s.shortlist(m, n)) {
		if tested := s.test(m, n, candidate); !found || tested.merit > best.merit {
			best, found = tested, true
		}
	}
	return best, found
}

// With enough rows any difference is more than chance. These are the least that are worth naming: in the segment's own
// total or ratio, and in the whole metric.
const (
	leastInTotal = 0.05
	leastInRatio = 0.02
	leastInWhole = 0.001
)

// effect is what a cause did to the metric, beyond moving as the records outside all the causes did.
func (s *search) effect(of segment, chosen []segment) (effect float64, matters bool) {
	all := s.totals(func(int) bool { return true })
	own := s.totals(of.holds)
	rest := s.totals(func(leaf int) bool {
		return !slices.ContainsFunc(chosen, func(c segment) bool { return c.holds(leaf) })
	})
	expected := own.value[0] * rest.value.ratio()
	if !s.isRatio {
		effect = own.value[1] - expected
		return effect, math.Abs(effect) >= max(leastInTotal*math.Abs(expected), leastInWhole*math.Abs(all.value[0]))
	}
	actual := all.value[1] / all.weight[1]
	effect = actual - (all.value[1]-own.value[1]+expected)/(all.weight[1]-own.weight[1]+own.weight[0]*rest.weight.ratio())
	share := (own.weight[0] + own.weight[1]) / (all.weight[0] + all.weight[1])
	return effect, math.Abs(effect) >= math.Abs(actual)*max(leastInRatio*share, leastInWhole)
}
