package diagram

import (
	"fmt"
	"io"
	"strings"

	"joinery/kg"
)

// DOT writes a graph for Graphviz. Nodes and ports are numbered, so names appear only in labels.
func (d Diagram) DOT(w io.Writer) error {
	var out strings.Builder
	out.WriteString("digraph schema {\n  rankdir=LR\n  node [shape=plain, fontname=Helvetica, fontsize=11]\n")
	out.WriteString("  edge [dir=both, color=\"#7b8496\"]\n")
	boxes, edges := d.parts()
	for i, b := range boxes {
		fmt.Fprintf(&out, "  t%d [label=<<table border=\"1\" cellborder=\"0\" cellspacing=\"0\" cellpadding=\"3\">\n", i)
		fmt.Fprintf(&out, "    <tr><td colspan=\"2\" bgcolor=\"#e8edf7\"><b>%s</b></td></tr>\n", dotText(b.table.Name))
		for j, r := range b.rows {
			fmt.Fprintf(&out, "    <tr><td port=\"in%d\" align=\"left\">%s</td><td port=\"out%[1]d\" align=\"right\">%[3]s</td></tr>\n",
				j, dotText(r.Name), dotText(strings.Join(append(r.marks, r.Type), " ")))
		}
		out.WriteString("  </table>>]\n")
	}
	for _, e := range edges {
		fmt.Fprintf(&out, "  t%d:out%d -> t%d:in%d [arrowtail=%s, arrowhead=%s]\n",
			e.child, boxes[e.child].rowOf(e.Columns[0]), e.parent, boxes[e.parent].rowOf(e.RefColumns[0]),
			endShape(e.Cardinality != kg.OneToOne), endShape(e.Cardinality == kg.ManyToMany))
	}
	_, err := io.WriteString(w, out.String()+"}\n")
	return err
}

// dotText doubles backslashes, since Graphviz expands \N and the like in labels.
func dotText(text string) string { return strings.ReplaceAll(xmlText(text), `\`, `\\`) }

// endShape names the end of a line as Graphviz does.
func endShape(many bool) string {
	if many {
		return "crow"
	}
	return "tee"
}
