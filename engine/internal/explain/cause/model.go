package cause

import "math"

// A stratum is the leaves that are in the same causes. It is numbered by a bit for each cause.
const maxStrata = 1 << maxCauses

// model lets each stratum move by itself, and holds what that leaves unexplained in each signal.
type model struct {
	stratum   []uint8
	strata    int
	residuals []residuals
}

// residuals say how far records lean to the later period. They add up to 0 in each stratum.
type residuals struct {
	// later is the share of each stratum's mass that is in the later period.
	later   [maxStrata]float64
	records []float64
	leaves  []leaning
}

// leaning is a leaf's residual, its variance if units come and go independently, and its mass.
type leaning struct{ sum, square, mass float64 }

func (s *search) fit(causes []segment) *model {
	m := &model{stratum: make([]uint8, len(s.leaves))}
	var seen [maxStrata]bool
	for leaf := range m.stratum {
		for bit, cause := range causes {
			if cause.holds(leaf) {
				m.stratum[leaf] |= 1 << bit
			}
		}
		if !seen[m.stratum[leaf]] {
			seen[m.stratum[leaf]] = true
			m.strata++
		}
	}
	for _, g := range s.signals {
		m.residuals = append(m.residuals, s.residualsOf(g, m.stratum))
	}
	return m
}

func (s *search) residualsOf(g signal, stratum []uint8) residuals {
	var values, masses [maxStrata]sides
	for i, r := range s.records {
		values[stratum[r.leaf]][r.side()] += r.Copies * g.value[i]
		masses[stratum[r.leaf]][r.side()] += r.Copies * g.mass[i]
	}
	left := residuals{records: make([]float64, len(s.records)), leaves: make([]leaning, len(s.leaves))}
	// A record's residual is its value times lean, less its mass times level.
	var lean, level [maxStrata]sides
	for k, mass := range masses {
		left.later[k] = quotient(mass[1], mass[0]+mass[1])
		lean[k] = sides{-left.later[k], 1 - left.later[k]}
		for side := range 2 {
			rate := quotient(values[k][side], mass[side])
			if g.scales {
				lean[k][side] *= quotient(quotient(values[k][0]+values[k][1], mass[0]+mass[1]), rate)
			}
			if g.isRate {
				level[k][side] = lean[k][side] * rate
			} else { // which is 0 unless values have both signs
				level[k][side] = quotient(lean[k][0]*values[k][0]+lean[k][1]*values[k][1], mass[0]+mass[1])
			}
		}
	}
	unit := 0.0
	for i, r := range s.records {
		k, l := stratum[r.leaf], &left.leaves[r.leaf]
		own := g.value[i] * lean[k][r.side()]
		if residual := own - g.mass[i]*level[k][r.side()]; math.Abs(residual) > rounding*math.Abs(own) {
			left.records[i] = residual
		}
		unit += left.records[i]
		l.sum += r.Copies * left.records[i]
		l.mass += r.Copies * g.mass[i]
		if s.endsInLeaf(i) {
			l.square, unit = l.square+r.Copies*unit*unit, 0
		}
	}
	return left
}

// exposure is the variance of a leaf's residual if its level drifts between the periods, for each unit of that drift's variance.
func (r *residuals) exposure(leaf int, stratum uint8) float64 {
	moved := r.leaves[leaf].mass * r.later[stratum] * (1 - r.later[stratum])
	return moved * moved
}
