package engine_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/kg"
)

// known is the knowledge file, and the graph that it makes.
func (f *fixture) known() string {
	f.t.Helper()
	text, err := os.ReadFile(f.options.Config)
	must(f.t, err)
	g, err := f.Graph(f.t.Context())
	must(f.t, err)
	graph, err := json.Marshal(g)
	must(f.t, err)
	return string(text) + string(graph)
}

func linkOf(child, parent string) kg.Link {
	table, column, _ := strings.Cut(child, ".")
	refTable, refColumn, _ := strings.Cut(parent, ".")
	return kg.Link{Table: table, Columns: []string{column}, RefTable: refTable, RefColumns: []string{refColumn}}
}

func TestUndoingADecisionRestoresTheFileAndTheGraph(t *testing.T) {
	f, ctx := shopAnd(t, "ALTER TABLE orders ADD paid_on DATE DEFAULT '2024-05-05';"), t.Context()
	must(t, f.configure("# Ours.\nsources: [data]\n\ntables:\n    orders:   # the main one\n        description: A sale.\n\n# The end.\n"))
	before := f.known()
	fee, paid := kg.ColumnRef{Table: "orders", Column: "shipping_fee"}, kg.ColumnRef{Table: "orders", Column: "paid_on"}
	inUse, added := linkOf("orders.customer_id", "customers.customer_id"), linkOf("orders.customer_id", "products.product_id")
	const question = "How many orders?"
	for name, steps := range map[string][2]func() error{
		"notes": {
			func() error {
				return f.Annotate(ctx, fee, kg.Notes{Description: "Postage.", Synonyms: []string{"postage"}})
			},
			func() error { return f.Clear(ctx, fee) },
		},
		"date":     {func() error { return f.SetDate(ctx, paid) }, func() error { return f.Clear(ctx, kg.ColumnRef{Table: "orders"}, "date") }},
		"context":  {func() error { return f.AddContext(ctx, "In euros.") }, func() error { return f.ClearContext(ctx) }},
		"accepted": {func() error { return f.Confirm(ctx, inUse) }, func() error { return f.Reset(ctx, inUse) }},
		"rejected": {func() error { return f.Reject(ctx, inUse) }, func() error { return f.Reset(ctx, inUse) }},
		"added":    {func() error { return f.Confirm(ctx, added) }, func() error { return f.Reset(ctx, added) }},
		"verified": {func() error { return f.Verify(ctx, question, "SELECT 1") }, func() error { return f.Unverify(ctx, question) }},
		"word for a column": {
			func() error { return f.Remember(ctx, engine.Choice{Word: "postage", Column: fee}) },
			func() error { return f.Forget(ctx, "Postage") },
		},
		"word for a condition": {
			func() error { return f.Remember(ctx, engine.Choice{Word: "churned", SQL: "NOT customers.is_active"}) },
			func() error { return f.Forget(ctx, "churned") },
		},
		"accepted metric": {func() error { return f.Amend(ctx, kg.Term{Name: "revenue"}) }, func() error { return f.Forget(ctx, "revenue") }},
		"removed metric": {
			func() error { _, err := f.RemoveTerm(ctx, "average order value"); return err },
			func() error { return f.Forget(ctx, "average order value") },
		},
	} {
		if must(t, steps[0]()); f.known() == before {
			t.Errorf("%s changed nothing", name)
		}
		if must(t, steps[1]()); f.known() != before {
			t.Fatalf("undoing %s left %.600s", name, f.known())
		}
	}
	for _, err := range []error{f.Reset(ctx, inUse), f.Forget(ctx, "postage"), f.Clear(ctx, fee, "date")} {
		if err == nil || engine.FailureOf(err).Code != engine.CodeInvalid {
			t.Errorf("undoing what was not done gave %v", err)
		}
	}
}

func TestAWordThatAnotherNeedsIsNotForgotten(t *testing.T) {
	f, ctx := shopAnd(t, ""), t.Context()
	must(t, f.Define(ctx, kg.Term{Name: "postage", SQL: "sum(orders.shipping_fee)"}))
	must(t, f.Define(ctx, kg.Term{Name: "double postage", SQL: "postage * 2"}))
	wantIn(t, fmt.Sprint(f.Forget(ctx, "postage")), `"double postage" is built on`)
	_, err := f.RemoveTerm(ctx, "revenue")
	must(t, err)
	wantIn(t, fmt.Sprint(f.Forget(ctx, "average order value")), "needs another metric")
}

func TestOnlyADoubtfulRelationshipDrawsCautions(t *testing.T) {
	f := shopAnd(t, "")
	cautions := func(link kg.Link) string {
		must(t, f.Confirm(t.Context(), link))
		found, err := f.Cautions(t.Context(), link)
		must(t, err)
		return strings.Join(found, " ")
	}
	if said := cautions(linkOf("carts.customer_id", "customers.customer_id")); said != "" {
		t.Errorf("a sound relationship drew %s", said)
	}
	wantIn(t, cautions(linkOf("orders.customer_id", "products.product_id")), "No row matches", "place of orders.customer_id -> customers")
	wantIn(t, cautions(linkOf("customers.customer_id", "categories.category_id")), "Most rows find no match")
}

func TestFindValueFindsShortTextsPluralsAndNumbers(t *testing.T) {
	f := newFixture(t, `CREATE TABLE bands AS SELECT * FROM (VALUES (10, 'U2', 'CA', 'Bakery', 0.99), (30, 'Abba', 'NY', 'Box', 1.5))
		v(band_id, name, state, venue, fee)`)
	for text, want := range map[string]string{
		"u2": "bands.name=U2", "CA": "bands.state=CA", "bakeries": "bands.venue=Bakery", "boxes": "bands.venue=Box",
		"30": "bands.band_id=30", "0.99": "bands.fee=0.99", "20": "", "30 OR 1=1": "",
	} {
		values, err := f.FindValue(t.Context(), text)
		must(t, err)
		got := ""
		for _, value := range values {
			got += value.String() + "=" + value.Value
		}
		if got != want {
			t.Errorf("%q was found at %q, want %q", text, got, want)
		}
	}
}
