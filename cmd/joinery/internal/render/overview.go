package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"joinery/engine"
	"joinery/kg"
)

// Graph writes the tables and relationships as text.
func Graph(w io.Writer, g *kg.Graph) error {
	var p page
	for _, table := range g.Tables {
		rows := count(table.Rows, "row")
		if table.Sampled {
			rows += ", sampled"
		}
		p.line("%s (%s): %s", Safe(table.Name), rows, table.Credited())
		if facts := GrainFacts(table); len(facts) > 0 {
			p.line("  %s", Safe(strings.Join(facts, " ")))
		}
		width := 0
		for _, column := range table.Columns {
			width = max(width, len([]rune(column.Name)))
		}
		for _, column := range table.Columns {
			line := fmt.Sprintf("  %-*s  %-13s  %-10s  %s", width, Safe(column.Name), column.Type, column.Role, Safe(table.Profile(column)))
			p.line("%s", strings.TrimRight(line, " "))
		}
		p.line("")
	}
	p.relationships("Relationships", g.Relationships)
	p.relationships("Candidates, not used until confirmed", g.Candidates)
	if len(g.Terms) > 0 {
		p.line("Metrics and terms:")
	}
	for _, term := range g.Terms {
		p.line("  %s (%s): %s", Safe(term.Name), term.Origin, Safe(cmp.Or(Formula(term), term.Meaning)))
	}
	if !g.DiscoveredAt.IsZero() {
		p.line("%s", engine.DescribeAge(g.DiscoveredAt))
	}
	for _, entry := range g.Stale {
		p.line("joinery.yaml: %s", entry)
	}
	return p.writeTo(w)
}

func (p *page) relationships(title string, relationships []*kg.Relationship) {
	if len(relationships) > 0 {
		p.line("%s:", title)
	}
	for _, r := range relationships {
		p.line("  %s (%s, %s)", r, r.Origin, strings.Join(append([]string{r.Summary()}, r.Evidence...), ", "))
	}
}

// Report writes what a refresh found.
func Report(w io.Writer, report *engine.Report) error {
	var p page
	p.line("%s, %s, %s and %s. Read %s in %.2f s.", count(report.Tables, "table"), count(report.Columns, "column"),
		count(report.Relationships, "relationship"), count(report.Candidates, "candidate"),
		count(len(report.Profiled), "table"), report.Seconds)
	for _, change := range report.Changes {
		p.line("Changed: %s", change.Message)
	}
	for _, note := range report.Notes {
		p.line("Note: %s: %s", note.Subject, note.Message)
	}
	for _, note := range report.Unreadable {
		p.line("Could not read %s: %s", note.Subject, note.Message)
	}
	for _, entry := range report.Stale {
		p.line("joinery.yaml: %s", entry)
	}
	return p.writeTo(w)
}

// Routes writes the ways to join two tables.
func Routes(w io.Writer, routes []engine.Route) error {
	var p page
	if len(routes) == 0 {
		p.line("No relationships connect these tables.")
	}
	for i, route := range routes {
		p.line("%d. %s", i+1, strings.Join(route.Tables, " - "))
		for _, join := range route.Joins {
			p.line("   %s (%s)", join, join.Summary())
		}
		p.line("   %s", route.SQL)
	}
	return p.writeTo(w)
}

// Context writes what a question was linked to, and its prompt.
func Context(w io.Writer, linked *engine.Context) error {
	var p page
	p.line("Tables: %s", strings.Join(linked.Tables, ", "))
	for _, join := range linked.Joins {
		p.line("Join: %s (%s)", join, join.Summary())
	}
	for _, value := range linked.Values {
		p.line("Value: %s = %s", value.ColumnRef, value.Value)
	}
	p.line("\nPrompt (about %d tokens):\n%s", linked.Tokens, strings.TrimSpace(linked.Prompt))
	return p.writeTo(w)
}
