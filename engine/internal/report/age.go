package report

import (
	"context"
	"os"
	"strings"
	"time"

	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/kg"
)

// age is how recent the data of a query is. Each time is zero if it is not known.
type age struct {
	// through is the latest day of any row, saved when a file last changed, and read when the data was read.
	through, saved, read time.Time
}

func ageOfData(ctx context.Context, v *workspace.View, statements ...string) age {
	a := age{read: v.Today()}
	for _, table := range tablesIn(ctx, v.Graph, statements) {
		for _, path := range table.Location.Files {
			if info, err := os.Stat(path); err == nil && info.ModTime().After(a.saved) {
				a.saved = info.ModTime().In(v.Zone)
			}
		}
		if header := v.Graph.Table(table.Header); table.Date == "" && header != nil {
			table = header
		}
		if !isOfEvents(v.Graph, table) {
			continue
		}
		if _, last, ok := table.Column(table.Date).Days(); ok && last.After(a.through) {
			a.through = last
		}
	}
	return a
}

// isOfEvents reports whether the profile of a table's date says how far its rows reach. A calendar runs on past the data.
func isOfEvents(g *kg.Graph, table *kg.Table) bool {
	return table.Column(table.Date) != nil && !table.Calendar && g.IsExact(table)
}

func tablesIn(ctx context.Context, g *kg.Graph, statements []string) (tables []*kg.Table) {
	for _, sql := range statements {
		statement, err := sqlast.Parse(ctx, sql)
		if err != nil {
			continue
		}
		for _, path := range statement.Uses.Tables {
			if table := g.Table(strings.Join(path, ".")); table != nil {
				tables = append(tables, table)
			}
		}
	}
	return tables
}

func (a age) endsBefore(day time.Time) bool { return !a.through.IsZero() && a.through.Before(day) }

func (a age) String() string {
	text := "Data"
	if !a.through.IsZero() {
		text += " through " + a.through.Format(time.DateOnly) + ","
	}
	if a.saved.IsZero() {
		return text + " read on " + a.read.Format(time.DateOnly) + "."
	}
	return text + " from files last changed on " + a.saved.Format(time.DateOnly) + "."
}
