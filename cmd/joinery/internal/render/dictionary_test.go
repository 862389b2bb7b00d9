package render

import (
	"io"
	"strings"
	"testing"

	"joinery/kg"
)

func TestDictionaryKeepsNamesAndValuesAsText(t *testing.T) {
	link := kg.Link{Table: "<b>lines", Columns: []string{"part_id"}, RefTable: "parts", RefColumns: []string{"id"}}
	g := kg.New(kg.Schema{
		Tables: []*kg.Table{
			{Name: link.Table, Rows: 2, Columns: []*kg.Column{
				{Name: "part_id", Type: "INTEGER"}, {Name: "a|b", Type: "VARCHAR", Values: []string{"[x](y)", "_two\nlines_"}},
			}},
			{Name: "parts", Rows: 1, PrimaryKey: []string{"id"}, Columns: []*kg.Column{{Name: "id", Type: "INTEGER"}}},
		},
		Relationships: []*kg.Relationship{{Link: link, Origin: kg.Inferred, Cardinality: kg.ManyToOne, Matched: 0.5}},
	}, nil, kg.Knowledge{})
	var out strings.Builder
	if err := Dictionary(&out, g); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		`## \<b\>lines`,
		`| part_id | INTEGER | parts.id |  |  |  |`,
		`| a\|b | VARCHAR |  | \[x\](y), \_two\\nlines\_ |  |  |`,
		`| \<b\>lines | part_id | parts | id | inferred | many-to-one, 50% matched |`,
	} {
		if !strings.Contains(out.String(), "\n"+line+"\n") {
			t.Errorf("%s is not in\n%s", line, &out)
		}
	}
}

func TestTheGraphAndTheDictionarySayWhatRowsStandFor(t *testing.T) {
	table := &kg.Table{Name: "stock", Grain: kg.Grain{
		Date: "day", Balances: []string{"held"}, Things: []kg.Thing{{Name: "counts", Key: []string{"count_no"}, Columns: []string{"fee"}}},
		History: &kg.History{Key: []string{"sku"}, From: "since", To: "until"},
	}}
	g := kg.New(kg.Schema{Tables: []*kg.Table{table}, Metrics: []kg.Term{{Name: "on hand", Origin: kg.Proposed}}}, nil, kg.Knowledge{})
	wanted := []string{"Dated by day", "over time: held", "once for each: fee", "valid from since to until", "on hand", "proposed"}
	for _, write := range []func(io.Writer, *kg.Graph) error{Graph, Dictionary} {
		var out strings.Builder
		if err := write(&out, g); err != nil {
			t.Fatal(err)
		}
		for _, want := range wanted {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%q is not in\n%s", want, &out)
			}
		}
	}
}
