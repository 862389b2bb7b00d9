package kg

import "slices"

// Preference rates from 0 to 1 how much a question calls for a relationship.
type Preference func(*Relationship) float64

// Step joins the table To onto the table From.
type Step struct {
	From string        `json:"from"`
	To   string        `json:"to"`
	Over *Relationship `json:"relationship"`
}

// Columns pairs the step's columns in From with those in To.
func (s Step) Columns() (from, to []string) {
	if s.Over.Table == s.From {
		return s.Over.Columns, s.Over.RefColumns
	}
	return s.Over.RefColumns, s.Over.Columns
}

// Route is a sequence of joins. Each step starts at a table that is already joined.
type Route struct {
	Steps []Step `json:"steps"`
	// Cost is about the number of joins, plus penalties for doubt and fan-out.
	Cost float64 `json:"cost"`
}

// Routes lists up to limit ways to join two tables, cheapest first. From a table to itself they are its self references.
func (g *Graph) Routes(from, to string, limit int, prefer Preference) []Route {
	var routes []Route
	if from == to {
		for _, r := range g.Between(from, to) {
			routes = append(routes, Route{Steps: []Step{{From: from, To: to, Over: r}}, Cost: 1})
		}
		return routes
	}
	n := g.network()
	return n.cheapestRoutes(n.vertex[from], n.vertex[to], limit, prefer)
}

// Connect joins the wanted tables onto the joined ones with as few bridge
// tables as it can, by adding the nearest one each time (a Steiner-tree
// approximation). It also returns the wanted tables that no route reaches.
func (g *Graph) Connect(joined, wanted []string, prefer Preference) (plan Route, unreachable []string) {
	n := g.network()
	var tree []int
	for _, name := range joined {
		tree = append(tree, n.vertex[name])
	}
	for {
		unreachable = slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return slices.Contains(tree, n.vertex[name]) })
		if len(unreachable) == 0 {
			return plan, nil
		}
		var nearest Route
		n.spread(tree, prefer, func(t *trail) bool {
			if slices.Contains(unreachable, n.tables[t.to.table].Name) {
				nearest = n.route(t)
			}
			return nearest.Steps == nil
		})
		if nearest.Steps == nil {
			return plan, unreachable
		}
		plan.Steps, plan.Cost = append(plan.Steps, nearest.Steps...), plan.Cost+nearest.Cost
		for _, step := range nearest.Steps {
			tree = append(tree, n.vertex[step.To])
		}
	}
}

// Distances gives the cost of the cheapest route from any of the tables to each table within the given cost.
func (g *Graph) Distances(from []string, within float64) map[string]float64 {
	n := g.network()
	var starts []int
	for _, name := range from {
		starts = append(starts, n.vertex[name])
	}
	distances := map[string]float64{}
	n.spread(starts, nil, func(t *trail) bool {
		cost := float64(t.total) / hopCost
		if _, seen := distances[n.tables[t.to.table].Name]; !seen && cost <= within {
			distances[n.tables[t.to.table].Name] = cost
		}
		return cost <= within
	})
	return distances
}
