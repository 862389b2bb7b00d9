package cause

import "math"

// evidence is what speaks for a segment, given a model.
type evidence struct {
	segment
	// merit ranks explanations: it is the gain in log likelihood, less the cost of naming the segment.
	merit float64
	// chance allows for all the segments that were tried, and surprise is minus its logarithm, which does not underflow.
	chance, surprise float64
}

func (s *search) test(m *model, n *noise, candidate segment) evidence {
	inside := make([]bool, len(s.leaves))
	for leaf := range inside {
		inside[leaf] = candidate.holds(leaf)
	}
	var highest, surprise float64
	for signal := range s.signals {
		score := s.score(m, n, signal, inside, n.inflation[candidate.shape][signal])
		highest, surprise = max(highest, score), max(surprise, surpriseAt(score, n.spreads[signal].freedom))
	}
	surprise -= candidate.rivals
	return evidence{
		segment: candidate, merit: highest/2 - candidate.rivals - s.restlessness(m, inside),
		chance: min(1, math.Exp(-surprise)), surprise: surprise,
	}
}

// contrast sets each leaf inside a segment against the others of its stratum.
func contrast(m *model, left *residuals, inside []bool) []float64 {
	var own, all [maxStrata]float64
	for leaf, l := range left.leaves {
		if all[m.stratum[leaf]] += l.mass; inside[leaf] {
			own[m.stratum[leaf]] += l.mass
		}
	}
	for k := range own {
		own[k] = quotient(own[k], all[k])
	}
	weights := make([]float64, len(inside))
	for leaf := range weights {
		if weights[leaf] = -own[m.stratum[leaf]]; inside[leaf] {
			weights[leaf]++
		}
	}
	return weights
}

// score is the squared standard score of a segment's lean in one signal.
func (s *search) score(m *model, n *noise, signal int, inside []bool, inflation float64) float64 {
	left := &m.residuals[signal]
	weights := contrast(m, left, inside)
	var lean, independent, modelled, seen float64
	for leaf, weight := range weights {
		unexplained := weight * n.model.residuals[signal].leaves[leaf].sum
		lean += weight * left.leaves[leaf].sum
		independent += weight * weight * left.leaves[leaf].square
		modelled += weight * weight * s.variance(m, n, signal, leaf)
		seen += unexplained * unexplained
	}
	// An estimated spread is that of the average leaf, and this segment's may be wilder.
	if n.spreads[signal].freedom > 0 {
		modelled = max(modelled, seen)
	}
	return quotient(lean*lean, modelled*max(quotient(s.unitVariance(m, left, weights), independent), inflation))
}

// unitVariance is the variance of a contrast if whole units come and go independently. Where one period is much the larger,
// a small segment's own records understate it, so it is also worked out as if each unit could have been in either period.
func (s *search) unitVariance(m *model, left *residuals, weights []float64) float64 {
	var either [maxStrata]sides
	for k, later := range left.later {
		odds := math.Sqrt(quotient(later, 1-later))
		either[k] = sides{quotient(1, odds), odds}
	}
	var observed, pooled, unit, pooledUnit float64
	for i := range s.records {
		r := &s.records[i]
		part := weights[r.leaf] * left.records[i]
		unit, pooledUnit = unit+part, pooledUnit+part*either[m.stratum[r.leaf]][r.side()]
		if s.endsUnit(i) {
			observed, pooled = observed+r.Copies*unit*unit, pooled+r.Copies*pooledUnit*pooledUnit
			unit, pooledUnit = 0, 0
		}
	}
	return max(observed, pooled)
}

// surpriseAt is minus the logarithm of the chance of a squared standard score, whose variance may have been estimated.
func surpriseAt(score, freedom float64) float64 {
	if freedom > 0 {
		score = (freedom - 0.5) * math.Log1p(score/freedom)
	}
	if chance := math.Erfc(math.Sqrt(score / 2)); chance > 0 {
		return -math.Log(chance)
	}
	return score / 2
}

// usualChange is about how far a metric moves from one period to the next.
const usualChange = 0.1

// restlessness is the cost of supposing that everything outside the causes moved as it did. That the web fell, and that
// the shops rose while everything fell, fit the data equally well, and this prefers the first.
func (s *search) restlessness(m *model, inside []bool) float64 {
	rest := s.totals(func(leaf int) bool { return m.stratum[leaf] == 0 && !inside[leaf] })
	usual := s.lengths
	if s.isRatio {
		usual = rest.weight.ratio()
	}
	moved := quotient(rest.value[1]-usual*rest.value[0], (math.Abs(rest.value[1])+math.Abs(usual*rest.value[0]))/2) / usualChange
	return math.Log1p(moved * moved)
}
