package cause

import (
	"math"
	"slices"
)

// noise is how much the data varies anyway, judged by what a model leaves unexplained.
type noise struct {
	model   *model
	spreads []spread
	// inflation is how many times more than spreads allow the typical cell of a shape varies, in each signal.
	inflation map[*shape][maxSignals]float64
}

// spread gives a leaf's variance in one signal. It is that of independent units, unless the leaves show otherwise:
// a table with a row for each shop and day varies less, and one whose leaves drift from month to month varies more.
type spread struct {
	scale, drift float64
	// overall is the variance of all leaves, over that of independent units.
	overall float64
	// freedom is the degrees of freedom with which those were estimated, or 0 if they were not.
	freedom float64
}

func (s *search) variance(m *model, n *noise, signal, leaf int) float64 {
	left, by := &m.residuals[signal], n.spreads[signal]
	if s.leaves[leaf].units < 2 {
		return left.leaves[leaf].square
	}
	return by.scale * (left.leaves[leaf].square + by.drift*left.exposure(leaf, m.stratum[leaf]))
}

// leastNoise is that of independent units, or less if the leaves show that.
func (s *search) leastNoise(m *model) *noise {
	n := &noise{model: m}
	for signal := range s.signals {
		by := s.measureSpread(m, signal)
		by.freedom = 0
		if by.overall >= 1 {
			by = spread{scale: 1}
		}
		n.spreads = append(n.spreads, by)
	}
	return n
}

func (s *search) measureNoise(m *model) *noise {
	n := &noise{model: m, inflation: map[*shape][maxSignals]float64{}}
	for signal := range s.signals {
		n.spreads = append(n.spreads, s.measureSpread(m, signal))
	}
	for i, scores := range s.scan(m, n) {
		var inflation [maxSignals]float64
		for signal := range s.signals {
			inflation[signal] = typicalExcess(scores[signal])
		}
		n.inflation[s.shapes[i]] = inflation
	}
	return n
}

const (
	leastFreedom = 5
	leastScale   = 0.005
	// convincing is twice the gain in log likelihood at which independent units are given up.
	convincing = 6
	// enoughLeaves is as many as are needed to measure a spread.
	enoughLeaves = 5000
)

// measureSpread fits the scale and the drift by the likelihood of the leaves' residuals.
func (s *search) measureSpread(m *model, signal int) spread {
	type sample struct{ seen, square, exposure float64 }
	var samples []sample
	var squares, exposures float64
	left, stride := &m.residuals[signal], 1+len(s.leaves)/(4*enoughLeaves)
	for leaf := 0; leaf < len(s.leaves); leaf += stride {
		if l := left.leaves[leaf]; s.leaves[leaf].units >= 2 && l.square > 0 {
			samples = append(samples, sample{l.sum * l.sum, l.square, left.exposure(leaf, m.stratum[leaf])})
			squares, exposures = squares+l.square, exposures+samples[len(samples)-1].exposure
		}
	}
	best, freedom := spread{scale: 1}, float64(len(samples)-m.strata)
	if freedom < leastFreedom || exposures == 0 {
		return best
	}
	var lowest float64
	for _, ratio := range []float64{0, 0.1, 0.3, 1, 3, 10, 30, 100, 1000} {
		drift := ratio * squares / exposures
		var misfit, logs float64
		for _, l := range samples {
			variance := l.square + drift*l.exposure
			misfit, logs = misfit+l.seen/variance, logs+math.Log(variance)
		}
		if ratio == 0 {
			scale := max(1, misfit/freedom)
			best, lowest = spread{scale: scale, overall: scale}, misfit+logs-convincing
		}
		scale := max(misfit/freedom, leastScale/(1+ratio))
		if deviance := misfit/scale + freedom*math.Log(scale) + logs; deviance < lowest {
			best, lowest = spread{scale, drift, scale * (1 + ratio), freedom}, deviance
		}
	}
	return best
}

// typicalExcess is the median of squared standard scores over what it should be, or 0 if that is not clearly above 1.
func typicalExcess(scores []float64) float64 {
	const median, medianError, leastScores = 0.455, 2.33, 5
	if len(scores) < leastScores {
		return 0
	}
	excess := slices.Sorted(slices.Values(scores))[(len(scores)-1)/2] / median
	if math.Log(excess) < 1.5*medianError/math.Sqrt(float64(len(scores))) {
		return 0
	}
	return excess
}

// wholeNoise is the standard error of the change in the whole metric.
func (s *search) wholeNoise(n *noise) float64 {
	all := s.totals(func(int) bool { return true })
	var variance, unit, modelled, independent float64
	for i, r := range s.records {
		part := r.Value
		if s.isRatio {
			part = quotient(r.Value-r.Weight*quotient(all.value[r.side()], all.weight[r.side()]), all.weight[r.side()])
		}
		if unit += part * float64(2*r.side()-1); s.endsUnit(i) {
			variance, unit = variance+r.Copies*unit*unit, 0
		}
	}
	for leaf, l := range n.model.residuals[0].leaves {
		modelled, independent = modelled+s.variance(n.model, n, 0, leaf), independent+l.square
	}
	if independent > 0 {
		variance *= modelled / independent
	}
	return math.Sqrt(variance)
}
