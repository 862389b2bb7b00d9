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
	alarmRate = 0.02
	// plausible is the chance below which a segment is kept for now: it may stand out once other causes are known.
	plausible = 0.5
	maxCauses = 6
	// maxRounds bounds the times that the causes are reconsidered.
	maxRounds = 3
)

// Search finds the causes. Both periods must have records.
func Search(ctx context.Context, data *Data) (Result, error) {
	s := newSearch(data)
	var chosen []segment
	for round, settled := 0, false; round < maxRounds && !settled; round++ {
		chosen = s.gather(ctx, chosen)
		revised := s.simplify(ctx, s.reconsider(ctx, chosen))
		chosen, settled = revised, slices.Equal(chosen, revised)
	}
	proved, n := s.prove(ctx, chosen)
	if len(proved) < len(chosen) {
		proved, n = s.prove(ctx, s.reconsider(ctx, proved))
	}
	chosen = proved
	result := Result{Groups: s.groups, Noise: s.wholeNoise(n)}
	for i, segment := range chosen {
		if effect, matters := s.effect(segment, chosen); matters {
			result.Causes = append(result.Causes, Cause{Terms: segment.terms(), Chance: s.testAmong(chosen, i, n).chance, Effect: effect})
		}
	}
	slices.SortStableFunc(result.Causes, func(a, b Cause) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return result, ctx.Err()
}

// gather adds the likeliest segment until none is plausible. Causes that are not yet known look like noise and would
// hide each other, so until prove, no more noise is allowed for than that of independent units.
func (s *search) gather(ctx context.Context, chosen []segment) []segment {
	m := s.fit(chosen)
	n := s.leastNoise(m)
	for len(chosen) < maxCauses && ctx.Err() == nil {
		best, found := s.likeliest(m, n, nil)
		if !found {
			break
		}
		with := append(slices.Clip(chosen), best.segment)
		fitted := s.fit(with)
		if n = s.leastNoise(fitted); s.test(m, n, best.segment).chance > plausible {
			break
		}
		chosen, m = with, fitted
	}
	return chosen
}

// reconsider replaces each cause with the likeliest segment given the others, and drops one that they make needless.
func (s *search) reconsider(ctx context.Context, chosen []segment) []segment {
	if len(chosen) == 0 {
		return nil
	}
	chosen = slices.Clone(chosen)
	n := s.leastNoise(s.fit(chosen))
	for i := 0; i < len(chosen) && ctx.Err() == nil; i++ {
		best, _ := s.likeliest(s.fit(without(chosen, i)), n, chosen[i:i+1])
		if chosen[i] = best.segment; best.chance > plausible {
			chosen = without(chosen, i)
			i--
		}
	}
	return chosen
}

// simplify looks for one cause to stand for two that share a value: "Germany on the web" for "Germany, but not by phone".
func (s *search) simplify(ctx context.Context, chosen []segment) []segment {
	for i, a := range chosen {
		for j, b := range chosen[:i] {
			if !a.sharesTerm(b) || ctx.Err() != nil {
				continue
			}
			n, others := s.leastNoise(s.fit(chosen)), without(without(chosen, i), j)
			best, _ := s.likeliest(s.fit(others), n, []segment{a, b})
			merged := slices.Concat(others, []segment{best.segment})
			if m := s.fit(merged); min(s.test(m, n, a).chance, s.test(m, n, b).chance) > alarmRate {
				return s.simplify(ctx, merged)
			}
		}
	}
	return chosen
}

// prove drops the weakest cause until all stand out from the noise that the data shows beside them.
func (s *search) prove(ctx context.Context, chosen []segment) ([]segment, *noise) {
	for {
		n := s.measureNoise(s.fit(chosen))
		weakest, chance := s.weakest(chosen, n)
		if chance <= alarmRate || ctx.Err() != nil {
			return chosen, n
		}
		chosen = without(chosen, weakest)
	}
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
