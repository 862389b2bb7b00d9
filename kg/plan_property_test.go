package kg_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"joinery/kg"
)

// anyGraph has self references, several keys between two tables, cycles and islands.
var anyGraph = rapid.Custom(func(t *rapid.T) *kg.Graph {
	var schema kg.Schema
	for i := range rapid.IntRange(1, 9).Draw(t, "tables") {
		schema.Tables = append(schema.Tables, &kg.Table{Name: fmt.Sprint("t", i), Rows: rapid.Int64Range(0, 1e9).Draw(t, "rows")})
	}
	for i := range rapid.IntRange(0, 14).Draw(t, "relationships") {
		table := rapid.SampledFrom(schema.Tables)
		schema.Relationships = append(schema.Relationships, &kg.Relationship{
			Table: table.Draw(t, "child").Name, Columns: []string{fmt.Sprint("key", i)},
			RefTable: table.Draw(t, "parent").Name, RefColumns: []string{"id"},
			Cardinality: rapid.SampledFrom([]kg.Cardinality{kg.ManyToOne, kg.OneToOne}).Draw(t, "cardinality"),
			Confidence:  rapid.Float64Range(0, 1).Draw(t, "confidence"),
		})
	}
	return kg.New(schema, nil, kg.Knowledge{})
})

func anyTableName(g *kg.Graph) *rapid.Generator[string] {
	return rapid.Map(rapid.SampledFrom(g.Tables), func(table *kg.Table) string { return table.Name })
}

// flood finds the tables that some chain of relationships reaches, without the planner.
func flood(g *kg.Graph, start string) map[string]bool {
	reached := map[string]bool{start: true}
	for range g.Tables {
		for _, r := range g.Relationships {
			if reached[r.Table] || reached[r.RefTable] {
				reached[r.Table], reached[r.RefTable] = true, true
			}
		}
	}
	return reached
}

// follow checks that each step joins a new table onto a joined one, over a relationship between the two.
func follow(t *rapid.T, g *kg.Graph, start string, route kg.Route) []string {
	joined := []string{start}
	for _, step := range route.Steps {
		addsOne := slices.Contains(joined, step.From) && !slices.Contains(joined, step.To)
		if !addsOne || !slices.Contains(g.Between(step.From, step.To), step.Over) {
			t.Fatalf("after %v comes %s to %s over %s", joined, step.From, step.To, step.Over)
		}
		joined = append(joined, step.To)
	}
	return joined
}

func TestJoinPlanConnectsItsTables(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGraph.Draw(t, "graph")
		start, wanted := anyTableName(g).Draw(t, "start"), rapid.SliceOfN(anyTableName(g), 0, 5).Draw(t, "wanted")
		liking := rapid.SliceOfN(rapid.Float64Range(0, 1), 14, 14).Draw(t, "liking")
		prefer := func(r *kg.Relationship) float64 { return liking[slices.Index(g.Relationships, r)] }

		plan, unreachable := g.Connect([]string{start}, wanted, prefer)
		joined, reachable := follow(t, g, start, plan), flood(g, start)
		for _, name := range wanted {
			if slices.Contains(joined, name) != reachable[name] || slices.Contains(unreachable, name) == reachable[name] {
				t.Fatalf("%s is reachable: %t, but the plan joins %v and gives up on %v", name, reachable[name], joined, unreachable)
			}
		}
		for _, name := range joined[1:] {
			if !slices.Contains(wanted, name) && !slices.ContainsFunc(plan.Steps, func(step kg.Step) bool { return step.From == name }) {
				t.Fatalf("%s is neither wanted nor a bridge", name)
			}
		}
		if again, _ := g.Connect([]string{start}, wanted, prefer); !reflect.DeepEqual(again, plan) {
			t.Fatal("the same request gave another plan")
		}
	})
}

func TestRoutesLeadToTheirTableCheapestFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGraph.Draw(t, "graph")
		from, to := anyTableName(g).Draw(t, "from"), anyTableName(g).Draw(t, "to")
		if from == to {
			return
		}
		routes := g.Routes(from, to, 4, nil)
		if (len(routes) > 0) != flood(g, from)[to] || len(routes) > 4 {
			t.Fatalf("there are %d routes", len(routes))
		}
		for i, route := range routes {
			if joined := follow(t, g, from, route); joined[len(joined)-1] != to || i > 0 && route.Cost < routes[i-1].Cost {
				t.Fatalf("route %d joins %v at a cost of %g", i, joined, route.Cost)
			}
		}
	})
}

// countRoutes counts the ways between two tables that join no table twice, by trying them all.
func countRoutes(g *kg.Graph, joined []string, to string) (count int) {
	here := joined[len(joined)-1]
	if here == to {
		return 1
	}
	for _, r := range g.Touching(here) {
		if !slices.Contains(joined, r.Other(here)) {
			count += countRoutes(g, append(slices.Clip(joined), r.Other(here)), to)
		}
	}
	return count
}

func TestRoutesMissNoneAndNeverVary(t *testing.T) {
	const limit = 12
	rapid.Check(t, func(t *rapid.T) {
		g := anyGraph.Draw(t, "graph")
		from, to := anyTableName(g).Draw(t, "from"), anyTableName(g).Draw(t, "to")
		if from == to {
			return
		}
		liking := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1}), 14, 14).Draw(t, "liking")
		prefer := func(r *kg.Relationship) float64 { return liking[slices.Index(g.Relationships, r)] }
		routes := g.Routes(from, to, limit, prefer)
		if want := min(limit, countRoutes(g, []string{from}, to)); len(routes) != want {
			t.Fatalf("got %d routes, want %d", len(routes), want)
		}
		for i, route := range routes {
			follow(t, g, from, route)
			if slices.ContainsFunc(routes[:i], func(earlier kg.Route) bool { return slices.Equal(earlier.Steps, route.Steps) }) {
				t.Fatalf("route %d came before", i)
			}
		}
		if !reflect.DeepEqual(g.Routes(from, to, limit, prefer), routes) {
			t.Fatal("the same request gave other routes")
		}
	})
}

func TestABridgeWithFewRowsComesSecond(t *testing.T) {
	schema := kg.Schema{Tables: []*kg.Table{
		{Name: "visits", Rows: 9000}, {Name: "drugs", Rows: 20}, {Name: "recalls", Rows: 100}, {Name: "doses", Rows: 30000},
	}}
	for _, child := range []string{"recalls", "doses"} {
		for _, parent := range []string{"visits", "drugs"} {
			schema.Relationships = append(schema.Relationships, &kg.Relationship{Table: child, Columns: []string{parent}, RefTable: parent})
		}
	}
	g := kg.New(schema, nil, kg.Knowledge{})
	for _, ends := range [][2]string{{"visits", "drugs"}, {"drugs", "visits"}} {
		if routes := g.Routes(ends[0], ends[1], 2, nil); len(routes) != 2 || routes[0].Steps[0].To != "doses" {
			t.Errorf("from %s: %v", ends[0], routes)
		}
	}
}
