package short

import (
	"cmp"
	"context"
	"slices"
	"time"

	"joinery/kg"
)

// Neighbourhood is what lies around a query in the graph.
type Neighbourhood struct {
	// Tables are the parents and children of all that the query is about, and the children's parents. The nearest come first.
	Tables []*kg.Table
	// From and To bound the days of the first table that it is about, as the profile has them. They are zero if it does not tell.
	From, To time.Time
}

// Around finds what a query could be grouped or limited by.
func (c Compiler) Around(ctx context.Context, query *Query) (around Neighbourhood, err error) {
	defer catch(&err)
	p, _ := c.planOf(ctx, query)
	places := p.surroundingPlaces()
	if len(places) == 0 {
		return around, nil
	}
	distances := map[*kg.Table]int{}
	around.Tables = those(c.Graph.Tables, func(table *kg.Table) bool {
		return every(places, func(from place) bool {
			routes := p.reach(from.table(), 1)[table]
			if len(routes) > 0 {
				distances[table] += slices.Min(mapped(routes, path.cost))
			}
			return len(routes) > 0
		})
	})
	slices.SortStableFunc(around.Tables, func(a, b *kg.Table) int { return cmp.Compare(distances[a], distances[b]) })
	if len(p.datedTables(places[0].table())) == 1 {
		if covered, known := coverage(p.ownDate(places[0]).args[0].field); known {
			around.From, around.To = covered.from, covered.to
		}
	}
	return around, nil
}
