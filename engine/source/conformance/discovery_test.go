package conformance

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"joinery/engine"
	"joinery/kg"
)

func discoverBig(t *testing.T, b *backend, budget time.Duration) (*kg.Table, string) {
	e := open(t, b.address, "", engine.Options{Include: []string{"big", "customers"}, DiscoveryBudget: budget})
	report, err := e.Refresh(t.Context(), engine.RefreshRequest{})
	must(t, err)
	g, err := e.Graph(t.Context())
	must(t, err)
	big := g.Table("big")
	if big == nil {
		t.Fatalf("it could not be read: %s", asJSON(report.Unreadable))
	}
	isLinked := len(g.Relationships) == 1 && g.Relationships[0].RefTable == "customers" && g.Relationships[0].Matched == 1
	if !isLinked || !slices.Equal(big.PrimaryKey, []string{"big_id"}) {
		t.Errorf("the keys are %v and %v", big.PrimaryKey, g.Relationships)
	}
	if g.Table("customers").Sampled || big.Column("kind").Indexed == big.Sampled {
		t.Errorf("a small table is sampled, or a sample is taken for all of a column's values")
	}
	return big, asJSON(report.Notes)
}

func TestLargeTables(t *testing.T) {
	eachServer(t, func(t *testing.T, b *backend) {
		big, _ := discoverBig(t, b, 0)
		if big.Sampled || big.Rows != bigRows || !slices.Equal(big.Column("kind").Values, []string{"blue", "red", "rare"}) {
			t.Errorf("read whole, it is %s", asJSON(big))
		}
		if big, notes := discoverBig(t, b, time.Nanosecond); !big.Sampled || !strings.Contains(notes, "its first 4000 rows") {
			t.Errorf("with no time, the notes are %s", notes)
		}
		defer func(rows int64) { b.dialect.WholeRows = rows }(b.dialect.WholeRows)
		b.dialect.WholeRows = bigRows / 10
		big, notes := discoverBig(t, b, 0)
		blue := float64(big.Column("kind").Counts[0]) / bigRows
		if !big.Sampled || big.Rows != bigRows || math.Abs(blue-0.75) > 0.05 || !strings.Contains(notes, "random sample") {
			t.Errorf("sampled, it is %s with the notes %s", asJSON(big), notes)
		}
	})
}

func TestAServersGraphIsRefreshedOnlyOnDemand(t *testing.T) {
	postgreSQL.require(t)
	admin := func(sql string) { must(t, postgreSQL.admin(postgreSQL.address, sql)) }
	admin("CREATE TABLE growing AS SELECT 1 AS id, 'a' AS note, DATE '2024-01-01' AS added")
	options := engine.Options{Include: []string{"public.growing"}, Store: t.TempDir()}
	first, err := open(t, postgreSQL.address, "", options).Graph(t.Context())
	must(t, err)
	admin("INSERT INTO growing VALUES (2, 'b', '2025-01-01')")

	options.Exclude = []string{"unrelated"}
	e := open(t, postgreSQL.address, "", options)
	second, err := e.Graph(t.Context())
	if must(t, err); second.Tables[0].Rows != 1 || !second.DiscoveredAt.Equal(first.DiscoveredAt) {
		t.Errorf("without a refresh, the graph became %s", asJSON(second))
	}
	assertFindings(t, e, "SELECT id FROM growing WHERE note = 'b' AND added > '2024-06-01'")
	assertFindings(t, e, "SELECT id FROM growing WHERE added > '2026-06-01'", "date_out_of_range")
	admin("ALTER TABLE growing ADD later int")
	if got := rowsOf(t, e, "SELECT * FROM growing ORDER BY id"); got != `[[1,"a","2024-01-01"],[2,"b","2025-01-01"]]` {
		t.Errorf("a query should see the rows of now and the columns of the graph, not %s", got)
	}
	_, err = e.Refresh(t.Context(), engine.RefreshRequest{})
	must(t, err)
	third, err := e.Graph(t.Context())
	if must(t, err); third.Tables[0].Rows != 2 || len(third.Tables[0].Columns) != 4 || !third.DiscoveredAt.After(first.DiscoveredAt) {
		t.Errorf("after a refresh, the graph is %s", asJSON(third))
	}
}
