package cause

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// search is the data, arranged for testing. A leaf is the records that agree in every group.
type search struct {
	isRatio bool
	lengths float64
	// records are in order of unit, and then of leaf.
	records []record
	groups  []int
	// values hold each leaf's value for each of the data's groups, and sizes how many values each group has.
	values  [][]uint16
	sizes   []int
	leaves  []leaf
	shapes  []*shape
	signals []signal
}

type record struct {
	Record
	leaf int32
}

func (r record) side() int {
	if r.After {
		return 1
	}
	return 0
}

type leaf struct {
	units         float64
	value, weight sides
}

// sides is a figure before and after.
type sides [2]float64

func (f sides) ratio() float64 {
	if f[0] == 0 {
		return 1
	}
	return f[1] / f[0]
}

// shape is a group, or a pair of groups. Its cells are their values, or pairs of values.
type shape struct {
	groups []int
	// first and second hold each leaf's values. second is all zeros for a single group.
	first, second []uint16
	width, cells  int
	// usable are the cells that have enough units to stand out.
	usable []int
	// rivals is the logarithm of the number of tests over which the alarm rate is spread, as seen from one of its cells.
	rivals float64
}

func (h *shape) cell(leaf int) int { return int(h.first[leaf])*h.width + int(h.second[leaf]) }

type segment struct {
	*shape
	at int
}

func (g segment) holds(leaf int) bool { return g.cell(leaf) == g.at }

func (g segment) terms() []Term {
	terms := []Term{{g.groups[0], uint16(g.at / g.width)}}
	if len(g.groups) > 1 {
		terms = append(terms, Term{g.groups[1], uint16(g.at % g.width)})
	}
	return terms
}

func (g segment) sharesTerm(other segment) bool {
	return slices.ContainsFunc(g.terms(), func(term Term) bool { return slices.Contains(other.terms(), term) })
}

const (
	leastUnits = 6
	// maxCells leaves out pairs of two long lists, such as each customer with each product.
	maxCells = 50_000
)

func newSearch(data *Data) *search {
	s := &search{
		isRatio: data.IsRatio, lengths: cmp.Or(data.Lengths, 1),
		values: make([][]uint16, len(data.Groups)), sizes: make([]int, len(data.Groups)),
	}
	for group, values := range data.Groups {
		if s.sizes[group] = int(slices.Max(values)) + 1; s.sizes[group] > 1 && !followsPeriod(data.Records, values, s.sizes[group]) {
			s.groups = append(s.groups, group)
		}
	}
	s.findLeaves(data)
	s.findSignals()
	s.findShapes()
	return s
}

// followsPeriod reports whether hardly any record has a value that both periods have.
func followsPeriod(records []Record, values []uint16, size int) bool {
	counts := make([]sides, size)
	for i, r := range records {
		counts[values[i]][record{Record: r}.side()] += r.Copies
	}
	var shared, all float64
	for _, count := range counts {
		shared, all = shared+2*min(count[0], count[1]), all+count[0]+count[1]
	}
	return shared < 0.01*all
}

func (s *search) findLeaves(data *Data) {
	known := map[string]int32{}
	var key []byte
	s.records = make([]record, len(data.Records))
	for i, r := range data.Records {
		key = key[:0]
		for _, group := range s.groups {
			key = binary.LittleEndian.AppendUint16(key, data.Groups[group][i])
		}
		at, seen := known[string(key)]
		if !seen {
			at = int32(len(known))
			known[string(key)] = at
			for _, group := range s.groups {
				s.values[group] = append(s.values[group], data.Groups[group][i])
			}
		}
		s.records[i] = record{r, at}
	}
	slices.SortFunc(s.records, func(a, b record) int { return cmp.Or(cmp.Compare(a.Unit, b.Unit), cmp.Compare(a.leaf, b.leaf)) })
	s.leaves = make([]leaf, len(known))
	for i, r := range s.records {
		l := &s.leaves[r.leaf]
		l.value[r.side()] += r.Copies * r.Value
		l.weight[r.side()] += r.Copies * r.Weight
		if s.endsInLeaf(i) {
			l.units += r.Copies
		}
	}
}

// endsUnit reports whether a record is the last of its unit, and endsInLeaf whether it is the unit's last in its leaf.
func (s *search) endsUnit(i int) bool {
	return i+1 == len(s.records) || s.records[i+1].Unit != s.records[i].Unit
}

func (s *search) endsInLeaf(i int) bool {
	return s.endsUnit(i) || s.records[i+1].leaf != s.records[i].leaf
}

// findShapes gives half of the alarm rate to single groups and half to pairs, so a pair needs more evidence.
func (s *search) findShapes() {
	var singles, pairs []*shape
	zeros := make([]uint16, len(s.leaves))
	for i, a := range s.groups {
		singles = append(singles, &shape{groups: []int{a}, first: s.values[a], second: zeros, width: 1, cells: s.sizes[a]})
		for _, b := range s.groups[i+1:] {
			if cells := s.sizes[a] * s.sizes[b]; cells <= maxCells {
				pairs = append(pairs, &shape{groups: []int{a, b}, first: s.values[a], second: s.values[b], width: s.sizes[b], cells: cells})
			}
		}
	}
	for _, kind := range [][]*shape{singles, pairs} {
		for _, h := range kind {
			if h.usable = s.usableCells(h); len(h.usable) > 0 {
				h.rivals = math.Log(float64(2 * len(kind) * len(h.usable) * len(s.signals)))
				s.shapes = append(s.shapes, h)
			}
		}
	}
}

func (s *search) usableCells(h *shape) (usable []int) {
	units := make([]float64, h.cells)
	for i := range s.leaves {
		units[h.cell(i)] += s.leaves[i].units
	}
	for cell, count := range units {
		if count >= leastUnits {
			usable = append(usable, cell)
		}
	}
	return usable
}

// totals adds up some of the leaves.
func (s *search) totals(include func(leaf int) bool) (total leaf) {
	for i, l := range s.leaves {
		if include(i) {
			for side := range 2 {
				total.value[side] += l.value[side]
				total.weight[side] += l.weight[side]
			}
		}
	}
	return total
}
