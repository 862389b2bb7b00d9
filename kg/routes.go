package kg

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/dominikbraun/graph"
)

// junctions is the graph on which the routes between two tables are found. A table has a vertex for
// each way of arriving at it, so that an edge can carry the price of a turn. Hops are vertices too,
// which allows several keys between two tables.
type junctions struct {
	graph.Graph[int, int]
	prefer Preference
	// arrivals numbers its vertices from -1 down. Those of hops have the hops' own numbers.
	arrivals map[arrival]int
	hops     map[int]hop
	edges    map[int]map[int]graph.Edge[int]
}

// AdjacencyMap spares the library from building the map again for each search, and lets a search leave edges out.
func (j junctions) AdjacencyMap() (map[int]map[int]graph.Edge[int], error) { return j.edges, nil }

// The vertex at which every route ends.
const destination = -1

// corridor marks the tables that may lie between two, by stripping dead ends until none is left.
func (n *network) corridor(from, to int) []bool {
	inside, exits := make([]bool, len(n.tables)), make([]int, len(n.tables))
	var doubtful []int
	for table, hops := range n.hops {
		inside[table], exits[table] = true, len(hops)
		doubtful = append(doubtful, table)
	}
	for i := 0; i < len(doubtful); i++ {
		table := doubtful[i]
		isDeadEnd := exits[table] <= 1 && table != from && table != to
		if !inside[table] || !isDeadEnd {
			continue
		}
		inside[table] = false
		for _, h := range n.hops[table] {
			exits[h.to.table]--
			doubtful = append(doubtful, h.to.table)
		}
	}
	return inside
}

func (n *network) junctions(from, to int, prefer Preference) junctions {
	j := junctions{
		Graph: graph.New(graph.IntHash, graph.Directed(), graph.Weighted()), prefer: prefer,
		arrivals: map[arrival]int{}, hops: map[int]hop{},
	}
	// The graph is in memory, so these calls fail only on a vertex or edge that it has already.
	_ = j.AddVertex(destination)
	var unexplored []arrival
	vertexOf := func(a arrival) int {
		if a.table == to {
			return destination
		}
		if j.arrivals[a] == 0 {
			unexplored = append(unexplored, a)
			j.arrivals[a] = destination - len(unexplored)
			_ = j.AddVertex(j.arrivals[a])
		}
		return j.arrivals[a]
	}
	vertexOf(arrival{table: from})
	inside := n.corridor(from, to)
	for i := 0; i < len(unexplored); i++ {
		here := unexplored[i]
		for _, h := range n.hops[here.table] {
			if !inside[h.to.table] {
				continue
			}
			j.hops[h.number] = h
			_ = j.AddVertex(h.number)
			_ = j.AddEdge(j.arrivals[here], h.number, graph.EdgeWeight(h.price(here, prefer)<<36))
			_ = j.AddEdge(h.number, vertexOf(h.to), graph.EdgeWeight(tieBreaker(h)))
		}
	}
	j.edges, _ = j.Graph.AdjacencyMap()
	return j
}

// tieBreaker is a weight too small to outdo a price. It favours earlier relationships, and
// makes routes of one price differ, because the library chooses among equals at random.
func tieBreaker(h hop) int {
	return h.number<<12 | int(rand.NewPCG(uint64(h.number), 0).Uint64()>>52)
}

// branch is the routes that begin with a trail and do not go on by one of the closed hops.
type branch struct {
	trail  *trail
	closed []int
	// rest is the cheapest way to go on, at a total cost for the whole route.
	rest  []hop
	total int
}

// complete finds a branch's cheapest route, if it has any.
func (j junctions) complete(b branch) (branch, bool) {
	start, all := j.arrivals[b.trail.to], j.edges
	j.edges = maps.Clone(all)
	for a, vertex := range j.arrivals {
		if b.trail.visits(a.table) {
			j.edges[vertex] = nil
		}
	}
	j.edges[start] = maps.Clone(all[start])
	for _, number := range b.closed {
		delete(j.edges[start], number)
	}
	path, err := graph.ShortestPath[int, int](j, start, destination)
	if err != nil {
		return b, false
	}
	end := b.trail
	for _, vertex := range path {
		if h, isHop := j.hops[vertex]; isHop {
			b.rest, end = append(b.rest, h), end.extend(h, j.prefer)
		}
	}
	b.total = end.total
	return b, true
}

// cheapestRoutes is Yen's algorithm: each next route leaves an earlier one somewhere, and takes the shortest path from there.
func (n *network) cheapestRoutes(from, to, limit int, prefer Preference) []Route {
	j := n.junctions(from, to, prefer)
	var routes []Route
	var open []branch
	for fresh := []branch{{trail: startAt(from)}}; len(routes) < limit; {
		for _, b := range fresh {
			if completed, exists := j.complete(b); exists {
				open = append(open, completed)
			}
		}
		if len(open) == 0 {
			break
		}
		slices.SortStableFunc(open, func(a, b branch) int { return cmp.Compare(a.total, b.total) })
		var end *trail
		end, fresh = open[0].follow(prefer)
		open = open[1:]
		if end != nil {
			routes = append(routes, n.route(end))
		}
	}
	return routes
}

// follow gives the branch's cheapest route, or nil if that joins a table twice, and the branches that hold its other routes.
func (b branch) follow(prefer Preference) (end *trail, others []branch) {
	end, closed := b.trail, b.closed
	for _, h := range b.rest {
		others = append(others, branch{trail: end, closed: append(slices.Clip(closed), h.number)})
		if end.visits(h.to.table) {
			return nil, others
		}
		end, closed = end.extend(h, prefer), nil
	}
	return end, others
}
