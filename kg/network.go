package kg

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/dominikbraun/graph"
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

// network is the graph that joins are planned on. Relationships are vertices
// beside the tables, which allows several keys between two tables.
type network struct {
	tables        []*Table
	relationships []*Relationship
	vertex        map[string]int
	// hops are read out of the graph once: its own ShortestPath rebuilds
	// its adjacency at each call, and cannot price a turn.
	hops [][]hop
}

// hop crosses one relationship from a table.
type hop struct {
	over *Relationship
	to   int
	up   bool
	cost int
	// childless is the least share of the parent's rows that have no child.
	childless float64
}

func newNetwork(g *Graph) *network {
	n := &network{tables: g.Tables, relationships: g.Relationships, vertex: map[string]int{}, hops: make([][]hop, len(g.Tables))}
	// The graph is in memory and its vertices are distinct, so none of these calls can fail.
	joins := graph.New(graph.IntHash, graph.Weighted())
	for i, table := range g.Tables {
		n.vertex[table.Name] = i
		_ = joins.AddVertex(i)
	}
	for i, r := range g.Relationships {
		if r.Table == r.RefTable {
			continue
		}
		vertex, weight := len(g.Tables)+i, graph.EdgeWeight(relationshipCost(g, r))
		_ = joins.AddVertex(vertex)
		_ = joins.AddEdge(n.vertex[r.Table], vertex, weight)
		_ = joins.AddEdge(vertex, n.vertex[r.RefTable], weight)
	}
	adjacent, _ := joins.AdjacencyMap()
	for i, table := range g.Tables {
		for _, vertex := range slices.Sorted(maps.Keys(adjacent[i])) {
			r := g.Relationships[vertex-len(g.Tables)]
			n.hops[i] = append(n.hops[i], hop{
				over: r, to: n.vertex[r.Other(table.Name)], up: r.Table == table.Name,
				cost:      adjacent[i][vertex].Properties.Weight,
				childless: max(0, 1-fanOut(g, r)),
			})
		}
	}
	return n
}

func fanOut(g *Graph, r *Relationship) float64 {
	return float64(g.Table(r.Table).Rows+1) / float64(g.Table(r.RefTable).Rows+1)
}

func relationshipCost(g *Graph, r *Relationship) int {
	return hopCost + int(doubtCost*(1-r.Confidence)+fanOutCost*math.Log2(1+fanOut(g, r)))
}

// price is the cost of taking a hop after arriving by another, which is zero at the start of a route.
func (h hop) price(previous hop, prefer Preference) int {
	cost := h.cost
	if prefer != nil {
		cost -= int(float64(hopCost) * 0.8 * min(1, prefer(h.over)))
	}
	if previous.up && !h.up && previous.over.Cardinality != OneToOne && h.over.Cardinality != OneToOne {
		cost += sharedParentCost
	}
	if previous.over != nil && !previous.up && h.up {
		cost += int(sparseBridgeCost * max(previous.childless, h.childless))
	}
	return cost
}

// trail is a route under construction, read backwards.
type trail struct {
	hop
	from  *trail
	total int
}

func (t *trail) visits(vertex int) bool {
	for ; t != nil; t = t.from {
		if t.to == vertex {
			return true
		}
	}
	return false
}

// search extends routes from the starts, cheapest first, until visit returns false.
// Each table is reached at most revisits times from below, and as often from above.
func (n *network) search(starts []int, revisits int, prefer Preference, visit func(*trail) bool) {
	var open []*trail // dearest first, and among equals the latest first, so ties break the same way every time
	push := func(t *trail) {
		at, _ := slices.BinarySearchFunc(open, t.total, func(a *trail, total int) int { return cmp.Compare(total, a.total) })
		open = slices.Insert(open, at, t)
	}
	for _, start := range starts {
		push(&trail{to: start})
	}
	type arrival struct {
		at int
		up bool
	}
	reached := map[arrival]int{}
	for len(open) > 0 {
		t := open[len(open)-1]
		open = open[:len(open)-1]
		if reached[arrival{t.to, t.up}]++; reached[arrival{t.to, t.up}] > revisits {
			continue
		}
		if !visit(t) {
			return
		}
		for _, h := range n.hops[t.to] {
			if reached[arrival{h.to, h.up}] < revisits && !t.visits(h.to) && !slices.Contains(starts, h.to) {
				push(&trail{hop: h, from: t, total: t.total + h.price(t.hop, prefer)})
			}
		}
	}
}

func (n *network) route(t *trail) Route {
	route := Route{Cost: float64(t.total) / hopCost}
	for ; t.from != nil; t = t.from {
		route.Steps = append(route.Steps, Step{From: n.tables[t.from.to].Name, To: n.tables[t.to].Name, Over: t.over})
	}
	slices.Reverse(route.Steps)
	return route
}
