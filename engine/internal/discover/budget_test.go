package discover

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	shop "joinery/engine/sample/testshop"
	"joinery/engine/source"
	"joinery/engine/source/duckdb"
	"joinery/kg"
)

var unhurried = Options{Cutoff: 50, Budget: time.Hour, Timeout: time.Hour, Progress: func(string, int, int) {}}

// slowServer is the shop with order_items eighty times over, on which some queries run out of time.
type slowServer struct {
	source.Source
	source.Reader
	dialect source.Dialect
	isSlow  func(sql string) bool
}

func (s *slowServer) Dialect() *source.Dialect { return &s.dialect }

func (s *slowServer) Open(tables []*kg.Table) source.Reader {
	s.Reader = s.Source.Open(tables)
	return s
}

func (s *slowServer) Query(ctx context.Context, request source.Request) (*source.Rows, error) {
	if s.isSlow(request.SQL) {
		return nil, context.DeadlineExceeded
	}
	return s.Reader.Query(ctx, request)
}

func discoverSlowly(t *testing.T, declared []kg.Link, isSlow func(sql string) bool) (*kg.Graph, string) {
	dir := t.TempDir()
	if err := shop.WriteShop(t.Context(), dir); err != nil {
		t.Fatal(err)
	}
	s := &slowServer{Source: duckdb.New(duckdb.Options{Paths: []string{dir}, CacheDir: t.TempDir()}), dialect: *duckdb.Dialect, isSlow: isSlow}
	s.dialect.WholeRows, s.dialect.Sample = 1_000_000, "(SELECT * FROM %s USING SAMPLE %s PERCENT (bernoulli, 1))"
	orders := source.Selection{Include: []string{"order*"}}
	catalog, err := s.Catalog(t.Context(), source.CatalogRequest{Selection: orders, Progress: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	items := catalog.Tables[slices.IndexFunc(catalog.Tables, func(table *kg.Table) bool { return table.Name == "order_items" })]
	items.Location.Files, catalog.ForeignKeys = slices.Repeat(items.Location.Files, 80), declared
	snapshot, _, err := Run(t.Context(), s, catalog, unhurried)
	if err != nil {
		t.Fatal(err)
	}
	notes := ""
	for _, note := range snapshot.Notes {
		notes += note.Message + "\n"
	}
	return kg.New(snapshot.Schema, nil, kg.Knowledge{}), notes
}

func TestATableTooSlowToReadWholeIsSampled(t *testing.T) {
	whole, _ := discoverSlowly(t, nil, func(string) bool { return false })
	want := whole.Table("order_items")
	for how, isSlow := range map[string]func(string) bool{
		"a random sample": func(sql string) bool { return strings.Contains(sql, "FROM order_items AS t WHERE") },
		"its first 4000": func(sql string) bool {
			return strings.Contains(sql, "FROM order_items AS t WHERE") || strings.Contains(sql, "SAMPLE")
		},
	} {
		g, notes := discoverSlowly(t, nil, isSlow)
		got := g.Table("order_items")
		if want.Sampled || !got.Sampled || got.Rows != want.Rows || !strings.Contains(notes, how) || len(g.Relationships) != 1 {
			t.Errorf("%s: %d rows, %v, %s", how, got.Rows, g.Relationships, notes)
		}
		var counted int64
		for _, count := range got.Column("quantity").Counts {
			counted += count
		}
		if len(got.Column("quantity").Values) != 5 || max(counted-want.Rows, want.Rows-counted) > 5 {
			t.Errorf("%s: quantity is %+v", how, got.Column("quantity"))
		}
	}
}

func TestADeclaredLinkThatCannotBeMeasuredSaysSo(t *testing.T) {
	link := kg.Link{Table: "order_items", Columns: []string{"order_id"}, RefTable: "orders", RefColumns: []string{"order_id"}}
	g, _ := discoverSlowly(t, []kg.Link{link}, func(sql string) bool { return strings.Contains(sql, "JOIN") })
	if len(g.Relationships) != 1 || !strings.Contains(strings.Join(g.Relationships[0].Evidence, ""), "could not be measured") {
		t.Errorf("got %v", g.Relationships)
	}
}

func TestNoMetricIsProposedIfItsTestIsTooSlow(t *testing.T) {
	dir := t.TempDir()
	writeTables(t, dir, `CREATE TABLE sales AS SELECT n % 3 + 1 AS qty, 9.5 AS price, n % 2 * 0.1 AS discount, qty * price AS amount
		FROM range(50) r(n);`)
	s := &slowServer{Source: duckdb.New(duckdb.Options{Paths: []string{dir}, CacheDir: t.TempDir()}), dialect: *duckdb.Dialect}
	s.dialect.WholeRows, s.isSlow = 1_000_000, func(sql string) bool { return strings.Contains(sql, "verdicts") }
	catalog, err := s.Catalog(t.Context(), source.CatalogRequest{Progress: func(string) {}})
	must(t, err)
	snapshot, _, err := Run(t.Context(), s, catalog, unhurried)
	must(t, err)
	if len(snapshot.Metrics) > 0 || len(snapshot.Notes) != 1 || !strings.Contains(snapshot.Notes[0].Message, "no metrics are proposed") {
		t.Errorf("got %v, with the notes %v", snapshot.Metrics, snapshot.Notes)
	}
}
