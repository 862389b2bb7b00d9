package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"joinery/engine/internal/learn/exchange"
	"joinery/engine/internal/short"
	"joinery/engine/internal/workspace"
	"joinery/kg"
	"joinery/store"
)

// Imported says what was taken from another tool's file.
type Imported struct {
	Descriptions  int `json:"descriptions"`
	Relationships int `json:"relationships"`
	// Metrics names the metrics, and Terms the conditions and groupings.
	Metrics []string `json:"metrics"`
	Terms   []string `json:"terms"`
	// Dates are the columns by which tables are now dated, in place of those that discovery chose.
	Dates []string `json:"dates"`
	// Skipped is all that was left out, each as "what: why".
	Skipped []string `json:"skipped"`
	// Doubts are about terms that were imported, and what they give on this data.
	Doubts []string `json:"doubts"`
}

// ImportDBT copies what a dbt file or project says into the knowledge file. What people wrote there is kept.
func ImportDBT(ctx context.Context, w *workspace.Workspace, path string) (*Imported, error) {
	return importWith(ctx, w, exchange.ReadDBT, path)
}

// ImportOssie is ImportDBT for an Apache Ossie file.
func ImportOssie(ctx context.Context, w *workspace.Workspace, path string) (*Imported, error) {
	return importWith(ctx, w, exchange.ReadOssie, path)
}

type readFunc func(ctx context.Context, g *kg.Graph, path string) (*exchange.Found, error)

func importWith(ctx context.Context, w *workspace.Workspace, read readFunc, path string) (*Imported, error) {
	g, err := w.Graph(ctx)
	if err != nil {
		return nil, err
	}
	found, err := read(ctx, g, path)
	if err != nil {
		return nil, err
	}
	imported := &Imported{
		Metrics: []string{}, Terms: []string{}, Dates: []string{}, Doubts: []string{}, Skipped: workspace.OrEmpty(found.Skipped),
	}
	// The definitions are tested on the graph that the relationships and dates make, so those go in first.
	err = w.Edit(ctx, func(editor *store.Editor) {
		imported.addContext(editor, found.Context)
		for _, name := range slices.Sorted(maps.Keys(found.Tables)) {
			imported.addNotes(editor, g.Table(name), found.Tables[name])
		}
		imported.addLinks(editor, found.Links)
	})
	if err != nil || len(found.Definitions) == 0 {
		return imported, err
	}
	terms, err := w.With(ctx, func(v *workspace.View) ([]kg.Term, error) {
		return imported.admit(ctx, v, found.Definitions), context.Cause(ctx)
	})
	if err != nil {
		return nil, err
	}
	if err := w.Edit(ctx, func(editor *store.Editor) { setTerms(editor, terms...) }); err != nil {
		return nil, err
	}
	return w.With(ctx, func(v *workspace.View) (*Imported, error) {
		imported.Doubts = workspace.OrEmpty(append(doubts(ctx, v, terms...), withdrawals(g, v.Graph)...))
		return imported, nil
	})
}

func (i *Imported) skip(subject string, reason any) {
	i.Skipped = append(i.Skipped, fmt.Sprintf("%s: %v", subject, reason))
}

func (i *Imported) addContext(editor *store.Editor, texts []string) {
	whole := editor.Config.Context
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(whole), " "), text) {
			whole = strings.TrimSpace(strings.TrimSpace(whole) + " " + text)
		}
	}
	if whole != editor.Config.Context {
		editor.Set([]string{"context"}, whole)
	}
}

func (i *Imported) addNotes(editor *store.Editor, table *kg.Table, found kg.TableNotes) {
	written, isWritten := entryCalled(editor.Config.Tables, table.Name)
	added := kg.TableNotes{Notes: i.newNotes(table.Name, written.Notes, found.Notes), Columns: map[string]kg.Notes{}}
	for _, name := range slices.Sorted(maps.Keys(found.Columns)) {
		own, _ := entryCalled(written.Columns, name)
		if notes := i.newNotes(table.Name+"."+name, own, found.Columns[name]); !isBlank(notes) {
			added.Columns[name] = notes
		}
	}
	if written.Date == "" && found.Date != "" && found.Date != table.Date {
		added.Date, i.Dates = found.Date, append(i.Dates, table.Name+"."+found.Date)
	}
	path := []string{"tables", table.Name}
	switch {
	case isBlank(added.Notes) && len(added.Columns) == 0 && added.Date == "":
	case !isWritten: // each edit parses the file again, so one is much quicker than many
		editor.Set(path, added)
	default:
		setNotes(editor, path, added.Notes)
		if added.Date != "" {
			editor.Set(append(path, "date"), added.Date)
		}
		for _, name := range slices.Sorted(maps.Keys(added.Columns)) {
			setNotes(editor, append(path, "columns", name), added.Columns[name])
		}
	}
}

func entryCalled[T any](entries map[string]T, name string) (entry T, found bool) {
	for key, entry := range entries {
		if strings.EqualFold(key, name) {
			return entry, true
		}
	}
	return entry, false
}

func isBlank(notes kg.Notes) bool { return notes.Description == "" && len(notes.Synonyms) == 0 }

// newNotes is what found notes add to those in the knowledge file.
func (i *Imported) newNotes(subject string, written, found kg.Notes) (added kg.Notes) {
	switch {
	case found.Description == "" || found.Description == written.Description:
	case written.Description != "":
		i.skip("description of "+subject, "joinery.yaml has another")
	default:
		added.Description = found.Description
		i.Descriptions++
	}
	fresh := slices.DeleteFunc(found.Synonyms, kg.Term{Synonyms: written.Synonyms}.IsCalled)
	if len(fresh) > 0 {
		added.Synonyms = slices.Concat(written.Synonyms, fresh)
	}
	return added
}

func isAmong(links []kg.Link, link kg.Link) bool {
	return slices.ContainsFunc(links, func(other kg.Link) bool { return other.ID() == link.ID() })
}

func (i *Imported) addLinks(editor *store.Editor, links []kg.Link) {
	var fresh []kg.Link
	for _, link := range links {
		if isAmong(editor.Config.Relationships.Rejected, link) {
			i.skip("relationship "+link.String(), "joinery.yaml rejects it")
			continue
		}
		i.Relationships++
		if !isAmong(editor.Config.Relationships.Confirmed, link) {
			fresh = append(fresh, link)
		}
	}
	editor.Append([]string{"relationships", "confirmed"}, fresh...)
}

// admit keeps the definitions that run on the data with the meaning that their authors gave them.
func (i *Imported) admit(ctx context.Context, v *workspace.View, definitions []exchange.Definition) (terms []kg.Term) {
	for _, definition := range definitions {
		t, err := testImport(ctx, v, definition)
		switch {
		case err != nil:
			i.skip(definition.Name, err)
			continue
		case t.Kind == short.Metric:
			i.Metrics = append(i.Metrics, definition.Name)
		default:
			i.Terms = append(i.Terms, definition.Name)
		}
		terms = append(terms, definition.Term)
	}
	return terms
}

func testImport(ctx context.Context, v *workspace.View, definition exchange.Definition) (trial, error) {
	g := v.Graph
	if own := g.Term(definition.Name); own != nil && own.Origin == kg.User {
		return trial{}, errors.New("joinery.yaml has a term of that name")
	}
	if slices.ContainsFunc(g.Knowledge.RemovedMetrics, func(name string) bool { return kg.SameTermName(name, definition.Name) }) {
		return trial{}, errors.New("joinery.yaml has it under removed_metrics")
	}
	for _, date := range definition.Dates {
		if g.Table(date.Table).Date != date.Column {
			return trial{}, fmt.Errorf("it is dated by %s, and joinery dates all of a table's metrics by another column", date)
		}
	}
	t, err := compileTerm(ctx, v, g, definition.Term)
	if err != nil {
		return trial{}, err
	}
	for _, r := range t.compiled.Relationships {
		if !isAmong(definition.Joins, r.Link) {
			return trial{}, fmt.Errorf("joinery would join by %s, which its definition does not", r)
		}
	}
	_, err = t.run(ctx, v)
	return t, err
}
