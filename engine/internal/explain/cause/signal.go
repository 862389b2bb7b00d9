package cause

import (
	"math"
	"slices"
)

// signal is one way in which a segment can move. It has a value and a mass for each record.
type signal struct {
	value, mass []float64
	// isRate says that what moves is the value for each unit of mass, and not the value's total.
	isRate bool
	// scales says that a rate moves by a factor, as a price does, and not by a difference.
	scales bool
}

const maxSignals = 3

// findSignals puts the metric itself first. The others see what its noise hides: a few large rows drown a fall in the
// number of rows, and the luck of how many rows there are drowns a fall in their size.
func (s *search) findSignals() {
	metric := s.signalOf(s.isRatio, func(r record) (value, mass float64) {
		if s.isRatio {
			return r.Value, math.Abs(r.Weight)
		}
		return r.Value, math.Abs(r.Value)
	})
	metric.scales = s.isRatio && slices.Min(metric.value) >= 0
	s.signals = []signal{metric}
	// The logarithm below is no use for a rate of something that many records have none of.
	if s.isRatio && slices.Min(metric.value) <= 0 {
		s.signals = append(s.signals, s.lessUsual(metric))
	}
	size := s.signalOf(true, func(r record) (value, mass float64) {
		if s.isRatio && r.Weight != 0 {
			r.Value /= r.Weight
		}
		if r.Value == 0 {
			return 0, 0
		}
		return math.Log(math.Abs(r.Value)), 1
	})
	if !slices.ContainsFunc(size.value, func(value float64) bool { return value != size.value[0] }) {
		return
	}
	s.signals = append(s.signals, s.lessUsual(size))
	if !s.isRatio {
		s.signals = append(s.signals, signal{value: size.mass, mass: size.mass})
	}
}

func (s *search) signalOf(isRate bool, read func(record) (value, mass float64)) signal {
	g := signal{isRate: isRate, value: make([]float64, len(s.records)), mass: make([]float64, len(s.records))}
	for i, r := range s.records {
		g.value[i], g.mass[i] = read(r)
	}
	return g
}

// lessUsual takes from a rate what each group's values have in both periods, such as a product's price.
func (s *search) lessUsual(g signal) signal {
	sums, masses, usual := make([]float64, len(s.leaves)), make([]float64, len(s.leaves)), make([]float64, len(s.leaves))
	for i, r := range s.records {
		sums[r.leaf] += r.Copies * g.value[i]
		masses[r.leaf] += r.Copies * g.mass[i]
	}
	// Groups depend on each other, so each is fitted again after the others.
	for _, group := range slices.Repeat(s.groups, 2) {
		left, mass := make([]float64, s.sizes[group]), make([]float64, s.sizes[group])
		for leaf, value := range s.values[group] {
			left[value] += sums[leaf] - usual[leaf]*masses[leaf]
			mass[value] += masses[leaf]
		}
		for leaf, value := range s.values[group] {
			usual[leaf] += quotient(left[value], mass[value])
		}
	}
	g.value = slices.Clone(g.value)
	for i, r := range s.records {
		left := g.value[i] - usual[r.leaf]*g.mass[i]
		if math.Abs(left) < rounding*math.Abs(g.value[i]) {
			left = 0
		}
		g.value[i] = left
	}
	return g
}

// rounding is the relative size below which a difference is only that of floating point.
const rounding = 1e-9

func quotient(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
