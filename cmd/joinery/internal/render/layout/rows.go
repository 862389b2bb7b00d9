package layout

import (
	"cmp"
	"math"
	"slices"
)

// sweeps is how often to go over the columns. Huge pictures get fewer, which bounds their cost.
func (g *group) sweeps() int {
	const most, least, budget = 24, 2, 500_000
	return min(most, max(least, budget/len(slices.Concat(g.columns...))))
}

// untangle orders each column by where its neighbours lie, sweeping to and fro, and keeps the order whose lines are flattest.
func (g *group) untangle() {
	for _, column := range g.columns {
		settle(column, make([]float64, len(column)))
	}
	var best [][]*node
	least := math.Inf(1)
	for sweep := range g.sweeps() {
		side := func(n *node) []tie { return n.left }
		columns := slices.All(g.columns)
		if sweep%2 == 1 {
			side, columns = func(n *node) []tie { return n.right }, slices.Backward(g.columns)
		}
		if sweep%4 >= 2 {
			side = (*node).ties
		}
		for _, column := range columns {
			middle := make(map[*node]float64, len(column))
			for _, n := range column {
				middle[n] = n.wantedTop(side(n)) + n.height/2
			}
			slices.SortStableFunc(column, func(a, b *node) int { return cmp.Compare(middle[a], middle[b]) })
			settle(column, make([]float64, len(column)))
		}
		if slope := g.slope(); slope < least {
			least, best = slope, nil
			for _, column := range g.columns {
				best = append(best, slices.Clone(column))
			}
		}
	}
	g.columns = best
}

// align moves nodes towards their neighbours without changing their order, and then puts the topmost at 0.
func (g *group) align() {
	reach := 0.0
	for _, column := range g.columns {
		settle(column, make([]float64, len(column)))
		reach = max(reach, -column[0].top, column[len(column)-1].top+column[len(column)-1].height)
	}
	for range g.sweeps() {
		for _, column := range g.columns {
			wanted := make([]float64, len(column))
			for i, n := range column {
				// Left free, the columns drift apart into a long diagonal.
				wanted[i] = min(max(n.wantedTop(n.ties()), -reach), reach-n.height)
			}
			settle(column, wanted)
		}
	}
	top := math.Inf(1)
	for _, column := range g.columns {
		top = min(top, column[0].top)
	}
	for _, n := range slices.Concat(g.columns...) {
		n.top -= top
	}
}

func (n *node) ties() []tie { return slices.Concat(n.left, n.right) }

// wantedTop is where the node's ties would be level, on average.
func (n *node) wantedTop(ties []tie) float64 {
	if len(ties) == 0 {
		return n.top
	}
	sum := 0.0
	for _, t := range ties {
		sum += t.other.top + t.theirs - t.offset
	}
	return sum / float64(len(ties))
}

// slope is how far all lines together rise and fall.
func (g *group) slope() float64 {
	sum := 0.0
	for _, n := range slices.Concat(g.columns...) {
		for _, t := range n.right {
			sum += math.Abs(t.other.top + t.theirs - n.top - t.offset)
		}
	}
	return sum
}

// settle puts a column's nodes as near their wanted tops as their order and gaps allow, by pooling adjacent violators.
func settle(column []*node, wanted []float64) {
	type pool struct{ sum, size float64 }
	var pools []pool
	stacked := make([]float64, len(column))
	for i, n := range column {
		if i > 0 {
			gap := boxGap
			if n.box == nil && column[i-1].box == nil {
				gap = lineGap
			}
			stacked[i] = stacked[i-1] + column[i-1].height + gap
		}
		next := pool{wanted[i] - stacked[i], 1}
		for last := len(pools) - 1; last >= 0 && pools[last].sum/pools[last].size > next.sum/next.size; last-- {
			next, pools = pool{next.sum + pools[last].sum, next.size + pools[last].size}, pools[:last]
		}
		pools = append(pools, next)
	}
	i := 0
	for _, p := range pools {
		for range int(p.size) {
			column[i].top = stacked[i] + p.sum/p.size
			i++
		}
	}
}
