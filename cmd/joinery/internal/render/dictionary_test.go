package render

import (
	"strings"
	"testing"

	"joinery/kg"
)

func TestDictionaryKeepsNamesAndValuesAsText(t *testing.T) {
	link := kg.Link{Table: "<b>lines", Columns: []string{"part_id"}, RefTable: "parts", RefColumns: []string{"id"}}
	g := kg.New(kg.Schema{
		Tables: []*kg.Table{
			{Name: link.Table, Rows: 2, Columns: []*kg.Column{{Name: "part_id", Type: "INTEGER"}, {Name: "a|b", Type: "VARCHAR", Values: []string{"[x](y)", "_two\nlines_"}}}},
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
		`| part_id | INTEGER | parts.id |  |  |`,
		`| a\|b | VARCHAR |  | \[x\](y), \_two\\nlines\_ |  |`,
		`| \<b\>lines | part_id | parts | id | inferred | many-to-one, 50% matched |`,
	} {
		if !strings.Contains(out.String(), "\n"+line+"\n") {
			t.Errorf("%s is not in\n%s", line, &out)
		}
	}
}
