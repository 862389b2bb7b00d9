package diagram

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"joinery/cmd/joinery/internal/render"
	"joinery/kg"
)

var (
	// Mermaid reads markup, Markdown and directives even between quotes, so all but plain characters become entity codes.
	mermaidSpecial = regexp.MustCompile(`[^\pL\pN .,_-]|\b_|_\b|(?i:direction) `)
	mermaidNotWord = regexp.MustCompile(`[^A-Za-z0-9_]+`)
	// A word may not start with a digit, nor be a key's mark.
	mermaidBadWord = regexp.MustCompile(`(?i)^(\d|(pk|fk|uk)?$)`)

	mermaidEnds = map[kg.Cardinality]string{kg.ManyToOne: "}o--||", kg.OneToOne: "|o--||", kg.ManyToMany: "}o--o{"}
)

// Mermaid writes an entity-relationship diagram.
func (d Diagram) Mermaid(w io.Writer) error {
	var out strings.Builder
	out.WriteString("erDiagram\n")
	boxes, edges := d.parts()
	for _, b := range boxes {
		fmt.Fprintf(&out, "  %s {\n", mermaidText(b.table.Name))
		for _, r := range b.rows {
			bareType, _, _ := strings.Cut(r.Type, "(")
			line := fmt.Sprintf("    %s %s %s", mermaidWord(bareType), mermaidWord(r.Name), strings.Join(r.marks, ", "))
			if line = strings.TrimRight(line, " "); mermaidWord(r.Name) != r.Name {
				line += " " + mermaidText(r.Name)
			}
			out.WriteString(line + "\n")
		}
		out.WriteString("  }\n")
	}
	for _, e := range edges {
		ends := mermaidEnds[e.Cardinality]
		if column := boxes[e.child].table.Column(e.Columns[0]); column.Nulls > 0 {
			ends = strings.Replace(ends, "--||", "--o|", 1)
		}
		fmt.Fprintf(&out, "  %s %s %s : %s\n", mermaidText(e.Table), ends, mermaidText(e.RefTable), mermaidText(e.label()))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func mermaidText(text string) string {
	return `"` + mermaidSpecial.ReplaceAllStringFunc(render.Safe(text), func(special string) string {
		runes := []rune(special)
		return fmt.Sprintf("%s#%d;", string(runes[:len(runes)-1]), runes[len(runes)-1])
	}) + `"`
}

// mermaidWord is the nearest thing to a name that Mermaid takes where it allows no quotes.
func mermaidWord(name string) string {
	word := mermaidNotWord.ReplaceAllString(name, "_")
	if mermaidBadWord.MatchString(word) {
		return "_" + word
	}
	return word
}
