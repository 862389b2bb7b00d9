package render

import (
	"io"
	"strings"

	"joinery/engine"
	"joinery/kg"
)

// Dictionary writes a data dictionary in Markdown.
func Dictionary(w io.Writer, g *kg.Graph) error {
	var p page
	p.line("# Data dictionary\n\n%s and %s.", count(len(g.Tables), "table"), count(len(g.Relationships), "relationship"))
	for _, table := range g.Tables {
		p.line("\n## %s\n\n%s. %s\n", engine.MarkdownText(table.Name), count(table.Rows, "row"), engine.MarkdownText(table.Credited()))
		if facts := GrainFacts(table); len(facts) > 0 {
			p.line("%s\n", engine.MarkdownText(strings.Join(facts, " ")))
		}
		p.markdownHeader("Column", "Type", "Refers to", "Contents", "Also called", "Role")
		for _, column := range table.Columns {
			parent := ""
			if r := g.Reference(kg.ColumnRef{Table: table.Name, Column: column.Name}); r != nil {
				parent = r.RefTable + "." + r.RefColumns[0]
			}
			p.markdownRow(column.Name, column.Type, parent, table.Profile(column), strings.Join(column.Synonyms, ", "), string(column.Role))
		}
	}
	p.markdownRelationships("Relationships", g.Relationships)
	p.markdownRelationships("Candidates, not used until confirmed", g.Candidates)
	if len(g.Terms) > 0 {
		p.line("\n## Terms\n")
		p.markdownHeader("Term", "Meaning", "Table", "SQL", "Origin", "Also called")
	}
	for _, term := range g.Terms {
		p.markdownRow(term.Name, term.Meaning, term.Table, term.SQL, string(term.Origin), strings.Join(term.Synonyms, ", "))
	}
	return p.writeTo(w)
}

func (p *page) markdownRelationships(title string, relationships []*kg.Relationship) {
	if len(relationships) > 0 {
		p.line("\n## %s\n", title)
		p.markdownHeader("Table", "Columns", "Refers to", "Its columns", "Origin", "Evidence")
	}
	for _, r := range relationships {
		p.markdownRow(r.Table, strings.Join(r.Columns, ", "), r.RefTable, strings.Join(r.RefColumns, ", "), string(r.Origin), r.Summary())
	}
}

func (p *page) markdownHeader(titles ...string) {
	p.markdownRow(titles...)
	p.line("|%s", strings.Repeat(" --- |", len(titles)))
}

func (p *page) markdownRow(cells ...string) {
	var row strings.Builder
	row.WriteString("|")
	for _, cell := range cells {
		row.WriteString(" " + engine.MarkdownText(cell) + " |")
	}
	p.line("%s", row.String())
}
