package learn

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"joinery/engine/internal/workspace"
	"joinery/kg"
	"joinery/store"
)

// Imported says what was taken from a dbt schema file.
type Imported struct {
	Descriptions  int `json:"descriptions"`
	Relationships int `json:"relationships"`
	// Skipped are the models, columns and tests that name nothing in the data.
	Skipped []string `json:"skipped"`
}

// ImportDBT copies the descriptions and relationship tests of a dbt schema file into the
// knowledge file. What the knowledge file already says is kept.
func ImportDBT(ctx context.Context, w *workspace.Workspace, path string) (*Imported, error) {
	tables, links, err := store.ReadDBT(path)
	if err != nil {
		return nil, err
	}
	g, err := w.Graph(ctx)
	if err != nil {
		return nil, err
	}
	find := func(name string) *kg.Table {
		if at := slices.IndexFunc(g.Tables, func(t *kg.Table) bool { return strings.EqualFold(t.BareName(), name) }); at >= 0 {
			return cmp.Or(g.Table(name), g.Tables[at])
		}
		return nil
	}
	imported := &Imported{Skipped: []string{}}
	return imported, w.Edit(ctx, func(editor *store.Editor) {
		describe := func(path []string, current kg.Meaning, notes kg.Notes) {
			if notes.Description != "" && current.DescribedBy != kg.User {
				setNotes(editor, path, notes)
				imported.Descriptions++
			}
		}
		for _, name := range slices.Sorted(maps.Keys(tables)) {
			table := find(name)
			if table == nil {
				imported.Skipped = append(imported.Skipped, name)
				continue
			}
			describe([]string{"tables", table.Name}, table.Meaning, tables[name].Notes)
			for _, columnName := range slices.Sorted(maps.Keys(tables[name].Columns)) {
				if column := table.Column(columnName); column != nil {
					describe([]string{"tables", table.Name, "columns", column.Name}, column.Meaning, tables[name].Columns[columnName])
				} else {
					imported.Skipped = append(imported.Skipped, name+"."+columnName)
				}
			}
		}
		for _, link := range links {
			resolved, ok := link.Resolve(find)
			if !ok || slices.ContainsFunc(g.Knowledge.Rejected, func(rejected kg.Link) bool { return rejected.ID() == resolved.ID() }) {
				imported.Skipped = append(imported.Skipped, link.String())
				continue
			}
			setVerdict(editor, resolved, "confirmed")
			imported.Relationships++
		}
	})
}
