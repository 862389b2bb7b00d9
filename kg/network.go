package kg

import (
	"cmp"
	"math"
	"slices"
)

// Costs of a route, in thousandths of a join.
const (
	hopCost = 1000
	// A route that climbs to a parent and descends to another child pairs rows that merely share that parent.
	sharedParentCost = 700
	// A bridge with few rows, such as the returns between orders and products, leaves out most of what it joins.
	sparseBridgeCost = 300
	doubtCost        = 600
	fanOutCost       = 10
)

// network is the tables by number, with the hops that leave each.
type network struct {
	tables []*Table
	vertex map[string]int
	hops   [][]hop
}

// hop crosses one relationship from a table.
type hop struct {
	over *Relationship
	// number tells the hop from all others.
	number int
	cost   int
	to     arrival
	// childless is the least share of the parent's rows that have no child.
	childless float64
}

// arrival is a table, with all that the price of the next hop depends on. A route starts with the table alone.
type arrival struct {
	table int
	// climbed and descended say that the last hop went to a parent, or to a child.
	climbed, descended bool
	// toMany says that the relationship lets a parent have several children.
	toMany bool
	// childless is that of the last hop, if it descended.
	childless float64
}

func newNetwork(g *Graph) *network {
	n := &network{tables: g.Tables, vertex: map[string]int{}, hops: make([][]hop, len(g.Tables))}
	for i, table := range g.Tables {
		n.vertex[table.Name] = i
	}
	for i, r := range g.Relationships {
		child, parent := n.vertex[r.Table], n.vertex[r.RefTable]
		if child == parent {
			continue
		}
		fanOut := float64(n.tables[child].Rows+1) / float64(n.tables[parent].Rows+1)
		cost := hopCost + int(doubtCost*(1-r.Confidence)+fanOutCost*math.Log2(1+fanOut))
		toMany := r.Cardinality != OneToOne
		up := arrival{table: parent, climbed: true, toMany: toMany}
		down := arrival{table: child, descended: true, toMany: toMany, childless: max(0, 1-fanOut)}
		n.hops[child] = append(n.hops[child], hop{over: r, number: 2 * i, cost: cost, to: up, childless: down.childless})
		n.hops[parent] = append(n.hops[parent], hop{over: r, number: 2*i + 1, cost: cost, to: down, childless: down.childless})
	}
	return n
}

// price is the cost of taking a hop after an arrival.
func (h hop) price(from arrival, prefer Preference) int {
	cost := h.cost
	if prefer != nil {
		cost -= int(float64(hopCost) * 0.8 * min(1, prefer(h.over)))
	}
	sharesParent := from.climbed && h.to.descended
	if sharesParent && from.toMany && h.to.toMany {
		cost += sharedParentCost
	}
	if from.descended && h.to.climbed {
		cost += int(sparseBridgeCost * max(from.childless, h.childless))
	}
	return cost
}

// trail is a route under construction, read backwards.
type trail struct {
	hop
	from  *trail
	total int
}

func startAt(table int) *trail { return &trail{to: arrival{table: table}} }

func (t *trail) extend(h hop, prefer Preference) *trail {
	return &trail{hop: h, from: t, total: t.total + h.price(t.to, prefer)}
}

func (t *trail) visits(table int) bool {
	for ; t != nil; t = t.from {
		if t.to.table == table {
			return true
		}
	}
	return false
}

// spread extends routes from the starts, cheapest first, until visit returns false. It reaches each table at most
// once from below and once from above. Unlike the library's searches, it looks at no more of the graph than it needs.
func (n *network) spread(starts []int, prefer Preference, visit func(*trail) bool) {
	var open []*trail // dearest first, and among equals the latest first, so ties break the same way every time
	push := func(t *trail) {
		at, _ := slices.BinarySearchFunc(open, t.total, func(a *trail, total int) int { return cmp.Compare(total, a.total) })
		open = slices.Insert(open, at, t)
	}
	for _, start := range starts {
		push(startAt(start))
	}
	side := func(a arrival) arrival { return arrival{table: a.table, climbed: a.climbed} }
	reached := map[arrival]bool{}
	for len(open) > 0 {
		t := open[len(open)-1]
		open = open[:len(open)-1]
		if reached[side(t.to)] {
			continue
		}
		reached[side(t.to)] = true
		if !visit(t) {
			return
		}
		for _, h := range n.hops[t.to.table] {
			if !reached[side(h.to)] && !t.visits(h.to.table) && !slices.Contains(starts, h.to.table) {
				push(t.extend(h, prefer))
			}
		}
	}
}

func (n *network) route(t *trail) Route {
	route := Route{Cost: float64(t.total) / hopCost}
	for ; t.from != nil; t = t.from {
		route.Steps = append(route.Steps, Step{From: n.tables[t.from.to.table].Name, To: n.tables[t.to.table].Name, Over: t.over})
	}
	slices.Reverse(route.Steps)
	return route
}
