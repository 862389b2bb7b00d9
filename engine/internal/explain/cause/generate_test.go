package cause

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// world is a way to generate sales.
type world struct {
	name string
	// rows is about how many orders a period has. A panel has instead this many rows for every combination of values.
	rows, panel int
	groups      int
	// lines is the most that an order has. They differ in the first two groups.
	lines int
	// skew is the exponent by which values' shares fall off, and tail the deviation of an amount's logarithm.
	skew, tail float64
	// drift is the deviation of each combination's own change, and growth the most that everything changes by.
	drift, growth float64
	// correlated makes the second group a coarser form of the first, and the fourth lean on the third.
	correlated, ratio bool
}

type planted struct {
	terms  []Term
	factor float64
	// inSize says that amounts change, and not the number of orders.
	inSize bool
}

type trial struct {
	world
	*rand.Rand
	shares, prices [][]float64
	causes         []planted
	drifts         map[string]float64
	data           *Data
}

func newTrial(w world, seed uint64, causes int) *trial {
	t := &trial{world: w, Rand: rand.New(rand.NewPCG(seed, uint64(causes))), drifts: map[string]float64{}}
	t.data = &Data{Groups: make([][]uint16, w.groups), IsRatio: w.ratio}
	for range w.groups {
		size := []int{2, 3, 4, 5, 6, 8, 12}[t.IntN(7)]
		if w.correlated && len(t.shares) == 0 {
			size = 12
		}
		var shares, prices []float64
		for value := range size {
			shares, prices = append(shares, math.Pow(float64(value+1), -w.skew)), append(prices, math.Exp(0.3*t.NormFloat64()))
		}
		t.shares, t.prices = append(t.shares, shares), append(t.prices, prices)
	}
	if w.correlated {
		t.prices[1] = []float64{1, 1, 1, 1}
	}
	for attempt := 0; len(t.causes) < causes && attempt < 1000; attempt++ {
		t.plant()
	}
	growth := 1 + w.growth*(2*t.Float64()-1)
	if w.panel > 0 {
		t.fillPanel(nil, 1, growth)
	} else {
		t.sell(false, 1)
		t.sell(true, growth)
	}
	return t
}

func (t *trial) draw(group int) uint16 {
	total := 0.0
	for _, share := range t.shares[group] {
		total += share
	}
	left := t.Float64() * total
	return uint16(max(0, slices.IndexFunc(t.shares[group], func(share float64) bool { left -= share; return left < 0 })))
}

// values draws the groups from the given one down, and keeps the others.
func (t *trial) values(values []uint16, last int) []uint16 {
	values = append(slices.Clone(values), make([]uint16, t.groups-len(values))...)
	for group := range last + 1 {
		values[group] = t.draw(group)
	}
	if t.correlated {
		values[1] = values[0] % 4
		if last > 2 && t.Float64() < 0.5 {
			values[3] = values[2] % uint16(len(t.shares[3]))
		}
	}
	return values
}

func (p planted) holds(values []uint16) bool {
	return !slices.ContainsFunc(p.terms, func(term Term) bool { return values[term.Group] != term.Value })
}

// plant adds a cause of 30% to 80%, unless it has under 2% or over half of the rows, under 60 orders, or lies within another.
func (t *trial) plant() {
	p := planted{factor: 0.2 + 0.5*t.Float64(), inSize: t.panel > 0 || t.ratio || t.IntN(2) == 0}
	if t.IntN(3) == 0 {
		p.factor = 1.4 + t.Float64()
	}
	example, groups := t.values(nil, t.groups-1), t.Perm(t.groups)[:1+t.IntN(2)]
	for _, group := range slices.Sorted(slices.Values(groups)) {
		p.terms = append(p.terms, Term{group, example[group]})
	}
	const draws = 500
	share := 0.0
	for range draws {
		if p.holds(t.values(nil, t.groups-1)) {
			share += 1.0 / draws
		}
	}
	nested := slices.ContainsFunc(t.causes, func(other planted) bool {
		shared := slices.DeleteFunc(slices.Clone(p.terms), func(term Term) bool { return !slices.Contains(other.terms, term) })
		return len(shared) == min(len(p.terms), len(other.terms))
	})
	redundant := t.correlated && len(groups) == 2 && groups[0]+groups[1] == 1
	tooFew := t.panel == 0 && share*float64(t.rows) < 60
	if share >= 0.02 && share <= 0.5 && !nested && !redundant && !tooFew {
		t.causes = append(t.causes, p)
	}
}

// factors are what a period does to the number and the size of some values' sales.
func (t *trial) factors(values []uint16, after bool) (number, size float64) {
	number, size = 1, 1
	for group, value := range values {
		size *= t.prices[group][value]
	}
	if t.drift > 0 {
		key := fmt.Sprint(values, after)
		if t.drifts[key] == 0 {
			t.drifts[key] = math.Exp(t.drift * t.NormFloat64())
		}
		size *= t.drifts[key]
	}
	for _, p := range t.causes {
		switch {
		case !after || !p.holds(values):
		case p.inSize:
			size *= p.factor
		default:
			number *= p.factor
		}
	}
	return number, size
}

func (t *trial) add(values []uint16, r Record) {
	r.Copies, r.Weight = 1, 1
	r.Value *= 100 * math.Exp(t.tail*t.NormFloat64())
	t.data.Records = append(t.data.Records, r)
	for group, value := range values {
		t.data.Groups[group] = append(t.data.Groups[group], value)
	}
}

// sell offers more orders than are wanted, and keeps each line by the chance that its factors give.
func (t *trial) sell(after bool, growth float64) {
	const offered = 3
	for range int(offered * float64(t.rows) * growth) {
		luck, order := offered*t.Float64(), Record{Unit: int32(len(t.data.Records)), After: after}
		if luck > 1 && (!after || len(t.causes) == 0) {
			continue
		}
		values := t.values(nil, t.groups-1)
		for range 1 + t.IntN(max(1, t.lines)) {
			if number, size := t.factors(values, after); luck < number {
				order.Value = size
				t.add(values, order)
			}
			values = t.values(values, 1)
		}
	}
}

func (t *trial) fillPanel(values []uint16, level, growth float64) {
	if group := len(values); group < t.groups {
		for value, share := range t.shares[group] {
			t.fillPanel(append(values, uint16(value)), level*share, growth)
		}
		return
	}
	level *= math.Exp(0.5 * t.NormFloat64())
	for side, by := range []float64{1, growth} {
		_, size := t.factors(values, side == 1)
		for range t.panel {
			t.add(values, Record{Unit: int32(len(t.data.Records)), After: side == 1, Value: level * size * by})
		}
	}
}
