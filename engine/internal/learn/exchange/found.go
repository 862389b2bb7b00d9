// Package exchange translates between a graph and the definitions that other tools keep: dbt's and Apache Ossie's.
// What would not mean the same on the other side is left out, with the reason.
package exchange

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/kg"
)

// Found is what another tool's files say, in the graph's own names.
type Found struct {
	Tables      map[string]kg.TableNotes
	Links       []kg.Link
	Definitions []Definition
	// Context is free text for the model.
	Context []string
	// Skipped are the entries that were left out, each as "what: why".
	Skipped []string
}

// Definition is a term, with what must hold in the graph for it to mean what its author meant.
type Definition struct {
	kg.Term
	// Joins are the only relationships that it may use.
	Joins []kg.Link
	// Dates are the columns that its tables' rows must be dated by.
	Dates []kg.ColumnRef
}

// reader gathers what is found, for one graph.
type reader struct {
	Found
	ctx   context.Context
	graph *kg.Graph
}

func newReader(ctx context.Context, g *kg.Graph) *reader {
	return &reader{Tables: map[string]kg.TableNotes{}, ctx: ctx, graph: g}
}

func (r *reader) skip(subject string, reason any) {
	entry := fmt.Sprintf("%s: %v", subject, reason)
	if !slices.Contains(r.Skipped, entry) {
		r.Skipped = append(r.Skipped, entry)
	}
}

// table finds the first of the names that the data has. The schema, which may be empty, decides between tables of one name.
func (r *reader) table(schema string, names ...string) (*kg.Table, error) {
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
	for _, name := range names {
		if table := cmp.Or(r.graph.Table(schema+"."+name), r.graph.Table(name)); table != nil {
			return table, nil
		}
		isOther := func(table *kg.Table) bool { return !strings.EqualFold(table.BareName(), name) }
		switch namesakes := slices.DeleteFunc(slices.Clone(r.graph.Tables), isOther); len(namesakes) {
		case 0:
		case 1:
			return namesakes[0], nil
		default:
			return nil, fmt.Errorf("it could be %s or %s", namesakes[0].Name, namesakes[1].Name)
		}
	}
	return nil, fmt.Errorf("the data has no table %s", strings.Join(names, " or "))
}

// note adds to the notes on a table, or on a column of it if that is not nil. The first description stays.
func (r *reader) note(table *kg.Table, column *kg.Column, description string, synonyms ...string) {
	notes := r.Tables[table.Name]
	add := func(name string, to kg.Notes) kg.Notes {
		to.Description = cmp.Or(to.Description, oneLine(description))
		to.Synonyms = otherNames(name, append(to.Synonyms, synonyms...))
		return to
	}
	if column == nil {
		notes.Notes = add(table.BareName(), notes.Notes)
	} else {
		if notes.Columns == nil {
			notes.Columns = map[string]kg.Notes{}
		}
		notes.Columns[column.Name] = add(column.Name, notes.Columns[column.Name])
	}
	r.Tables[table.Name] = notes
}

// otherNames keeps the names that are not the given one, each once.
func otherNames(name string, names []string) []string {
	term := kg.Term{Name: name}
	for _, other := range names {
		if other != "" && !term.IsCalled(other) {
			term.Synonyms = append(term.Synonyms, other)
		}
	}
	return term.Synonyms
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (r *reader) link(child *kg.Table, columns []string, parent *kg.Table, refColumns []string) (kg.Link, bool) {
	link, ok := kg.Link{Table: child.Name, Columns: columns, RefTable: parent.Name, RefColumns: refColumns}.Resolve(r.graph.Table)
	switch {
	case !ok:
		r.skip("relationship "+link.String(), "the data has no such columns")
	case !slices.ContainsFunc(r.Links, func(other kg.Link) bool { return other.ID() == link.ID() }):
		r.Links = append(r.Links, link)
	}
	return link, ok
}

// define records a definition, or why there is none.
func (r *reader) define(kind string, definition Definition, err error) {
	isNamesake := func(other Definition) bool { return kg.SameTermName(other.Name, definition.Name) }
	switch subject := kind + " " + definition.Name; {
	case err != nil:
		r.skip(subject, err)
	case definition.Name == "":
		r.skip("a "+kind, "it has no name")
	case slices.ContainsFunc(r.Definitions, isNamesake):
		r.skip(subject, "an earlier definition has that name")
	default:
		definition.Origin, definition.Meaning = kg.Imported, oneLine(definition.Meaning)
		definition.Synonyms = otherNames(definition.Name, definition.Synonyms)
		r.Definitions = append(r.Definitions, definition)
	}
}

// defineField records a value that is computed for each row, unless its name would hide a column's.
func (r *reader) defineField(kind string, term kg.Term, err error) {
	for _, table := range r.graph.Tables {
		if err == nil && table.Column(term.Name) != nil {
			err = fmt.Errorf("it would take the place of the column %s.%s", table.Name, term.Name)
		}
	}
	r.define(kind, Definition{Term: term}, err)
}
