package layout

import (
	"math"
	"slices"
)

// minColumnHeight keeps small pictures from being spread over more columns than their lines need.
const minColumnHeight = 900.0

// assignColumns puts every route's end to the right of its start, with routes short and no column far taller than the rest.
func (g *group) assignColumns() {
	order := g.breakCycles()
	before, after := map[*node][]*node{}, map[*node][]*node{}
	for _, r := range g.routes {
		before[r.to], after[r.from] = append(before[r.to], r.from), append(after[r.from], r.to)
	}
	area := 0.0
	for _, n := range g.nodes {
		area += (n.height + boxGap) * (n.box.Width + columnGap)
	}
	tallest := max(minColumnHeight, math.Sqrt(area/aspect)*1.2)
	filled := map[int]float64{}
	fits := func(n *node, column int) bool { return filled[column] == 0 || filled[column]+n.height <= tallest }
	for _, n := range order {
		for _, next := range after[n] {
			n.column = min(n.column, next.column-1)
		}
		for !fits(n, n.column) {
			n.column--
		}
		filled[n.column] += n.height + boxGap
	}
	// So far everything is as far right as it can be. Pull left what has more lines on that side, into columns that may now grow a little.
	tallest *= 1.25
	for range 3 {
		for _, n := range slices.Backward(order) {
			if len(before[n]) <= len(after[n]) {
				continue
			}
			column := slices.MaxFunc(before[n], func(a, b *node) int { return a.column - b.column }).column + 1
			for column < n.column && !fits(n, column) {
				column++
			}
			filled[n.column] -= n.height + boxGap
			n.column = column
			filled[n.column] += n.height + boxGap
		}
	}
	g.fillColumns()
}

// breakCycles turns round the routes that close a cycle, and lists the nodes with every route's end before its start.
func (g *group) breakCycles() []*node {
	leaving := map[*node][]*route{}
	for _, r := range g.routes {
		leaving[r.from] = append(leaving[r.from], r)
	}
	var order []*node
	seen, open := map[*node]bool{}, map[*node]bool{}
	var visit func(*node)
	visit = func(n *node) {
		if seen[n] {
			return
		}
		seen[n], open[n] = true, true
		for _, r := range leaving[n] {
			if open[r.to] {
				r.from, r.to, r.backward = r.to, r.from, true
			} else {
				visit(r.to)
			}
		}
		open[n], order = false, append(order, n)
	}
	for _, n := range g.nodes {
		visit(n)
	}
	return order
}

// fillColumns numbers the columns in use from 0.
func (g *group) fillColumns() {
	var used []int
	for _, n := range g.nodes {
		used = append(used, n.column)
	}
	used = slices.Compact(slices.Sorted(slices.Values(used)))
	g.columns = make([][]*node, len(used))
	for _, n := range g.nodes {
		n.column, _ = slices.BinarySearch(used, n.column)
		g.columns[n.column] = append(g.columns[n.column], n)
	}
}

// tieColumns gives long routes a place in each column that they cross. Routes to the same port share it, and so run as one.
func (g *group) tieColumns() {
	type crossing struct {
		to     *node
		offset float64
		column int
	}
	shared := map[crossing]*node{}
	for _, r := range g.routes {
		offset, end := r.offsets()
		last, merged := r.from, false
		for column := r.from.column + 1; column < r.to.column; column++ {
			key := crossing{r.to, end, column}
			next, known := shared[key]
			if !known {
				next = &node{column: column}
				shared[key], g.columns[column] = next, append(g.columns[column], next)
			}
			if !merged {
				connect(last, offset, next, 0)
			}
			r.via, last, offset, merged = append(r.via, next), next, 0, known
		}
		if !merged {
			connect(last, offset, r.to, end)
		}
	}
}

func connect(left *node, leftOffset float64, right *node, rightOffset float64) {
	left.right = append(left.right, tie{right, leftOffset, rightOffset})
	right.left = append(right.left, tie{left, rightOffset, leftOffset})
}
