package diagram

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/kg"
)

// pair is a child table whose column points at a parent's key.
func pair(child, column, parent string) Diagram {
	link := kg.Link{Table: child, Columns: []string{column}, RefTable: parent, RefColumns: []string{"id"}}
	return Diagram{Detail: Columns,
		Tables: []*kg.Table{
			{Name: child, Columns: []*kg.Column{{Name: column, Type: "INTEGER", Nulls: 1}}},
			{Name: parent, PrimaryKey: []string{"id"}, Columns: []*kg.Column{
				{Name: "id", Type: "INTEGER"}, {Name: "unit price", Type: "DECIMAL(9,2)"},
			}},
		},
		Relationships: []*kg.Relationship{{Link: link, Cardinality: kg.ManyToOne, Matched: 1}}}
}

func written(t rapid.TB, write func(io.Writer) error) string {
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var anyName = rapid.Custom(func(t *rapid.T) string {
	markup := []string{`"`, "<b>", "</table>>]", "&amp;", `\`, "\n", "%%{init}", "}", "PK", "東京", "]]>"}
	pieces := rapid.OneOf(rapid.StringN(1, 4, -1), rapid.SampledFrom(markup))
	return strings.Join(rapid.SliceOfN(pieces, 1, 4).Draw(t, "pieces"), "")
})

// elements parses XML, and lists its elements' names.
func elements(t rapid.TB, text string) (names []string) {
	for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return names
		}
		if err != nil {
			t.Fatalf("%v in %s", err, text)
		}
		if start, ok := token.(xml.StartElement); ok {
			names = append(names, start.Name.Local)
		}
	}
}

func TestNamesNeverChangeADiagramsStructure(t *testing.T) {
	label := regexp.MustCompile(`(?s)label=<(.*?)>\]\n`)
	mermaidLine := regexp.MustCompile(`^(erDiagram|  (Q \{|\}|Q \}o--o\| Q : Q)|    \w+ \w+( PK| FK)?( Q)?)$`)
	quoted := regexp.MustCompile(`"[^"<>%\\{}&\n]*"`)
	markup := func(t rapid.TB, d Diagram) []string {
		names := elements(t, written(t, d.SVG))
		for _, match := range label.FindAllStringSubmatch(written(t, d.DOT), -1) {
			names = append(names, elements(t, match[1])...)
		}
		return names
	}
	want := markup(t, pair("a", "b", "c"))
	rapid.Check(t, func(t *rapid.T) {
		d := pair(anyName.Draw(t, "child")+"1", anyName.Draw(t, "column"), anyName.Draw(t, "parent")+"2")
		if got := markup(t, d); !slices.Equal(got, want) {
			t.Fatalf("the elements are %v, want %v", got, want)
		}
		for line := range strings.Lines(written(t, d.Mermaid)) {
			if !mermaidLine.MatchString(quoted.ReplaceAllString(strings.TrimSuffix(line, "\n"), "Q")) {
				t.Fatalf("Mermaid has the line %q", line)
			}
		}
	})
}

func TestMermaid(t *testing.T) {
	want := `erDiagram
  "order #34;lines#34;" {
    INTEGER part_id FK
  }
  "parts" {
    INTEGER id PK
    DECIMAL unit_price "unit price"
  }
  "order #34;lines#34;" }o--o| "parts" : "part_id"
`
	if got := written(t, pair(`order "lines"`, "part_id", "parts").Mermaid); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestDOTJoinsTheRightRows(t *testing.T) {
	if got := written(t, pair("lines", "part_id", "parts").DOT); !strings.Contains(got, "t0:out0 -> t1:in0 [arrowtail=crow, arrowhead=tee]") {
		t.Error(got)
	}
}

func TestDetailAndOnlyChooseWhatIsDrawn(t *testing.T) {
	d := pair("lines", "part_id", "parts")
	for detail, want := range map[Detail]int{Names: 0, Keys: 2, Columns: 3} {
		if d.Detail = detail; strings.Count(written(t, d.SVG), `class="column"`) != want {
			t.Errorf("%s does not draw %d columns", detail, want)
		}
	}
	if svg := written(t, d.Only([]string{"parts"}).SVG); strings.Contains(svg, "lines") || !strings.Contains(svg, `data-table="parts"`) {
		t.Error(svg)
	}
}

func TestAPictureOfTooManyTablesIsRefused(t *testing.T) {
	d := Diagram{Tables: slices.Repeat([]*kg.Table{{Name: "t"}}, MaxSVGTables+1)}
	if err := d.SVG(io.Discard); err == nil || !strings.Contains(err.Error(), "at most") {
		t.Error(err)
	}
}
