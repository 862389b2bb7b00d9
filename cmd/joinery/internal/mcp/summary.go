package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinery/cmd/joinery/internal/render"
	"joinery/kg"
)

const advice = "Call list_metrics and get_context, then give run_sql a short query (a SELECT with no FROM), and heed its findings."

// summary describes the data in at most limit bytes, in the fullest form that fits.
func summary(g *kg.Graph, limit int) string {
	head := fmt.Sprintf("Read-only SQL over %d tables with %d known relationships. %s", len(g.Tables), len(g.Relationships), advice)
	if len(head) > limit {
		return head[:strings.LastIndex(head[:limit], ".")+1]
	}
	// The best connected tables come first, since they say most about what the data is.
	tables := slices.SortedStableFunc(slices.Values(g.Tables), func(a, b *kg.Table) int {
		return cmp.Compare(len(g.Touching(b.Name)), len(g.Touching(a.Name)))
	})
	sized := func(table *kg.Table) string { return fmt.Sprintf("%s (%d rows)", table.Name, table.Rows) }
	columns := func(table *kg.Table) string { return sized(table) + ": " + strings.Join(table.ColumnNames(), ", ") }
	described := func(table *kg.Table) string { return columns(table) + ". " + table.Description }
	for _, form := range []func(*kg.Table) string{described, columns, sized} {
		lines := []string{head}
		for _, table := range tables {
			lines = append(lines, render.Safe(form(table)))
		}
		if text := strings.Join(lines, "\n"); len(text) <= limit {
			return text
		}
	}
	fitting, names := head, "\nTables: "
	for i, table := range tables {
		names += render.Safe(table.Name)
		text := head + names
		if rest := len(tables) - i - 1; rest > 0 {
			text += fmt.Sprintf(" and %d more (see list_tables)", rest)
		}
		if len(text) > limit {
			break
		}
		fitting, names = text, names+", "
	}
	return fitting
}
