package mcp

import (
	"context"
	"slices"
	"strings"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
	"joinery/kg"
)

const (
	tablesPerPage  = 200
	columnsPerPage = 200
)

// page is the part of a list from an offset on.
func page[T any](list []T, offset, size int) []T {
	rest := list[min(max(offset, 0), len(list)):]
	return rest[:min(size, len(rest))]
}

type listTablesInput struct {
	Search string `json:"search,omitempty" jsonschema:"keep the tables whose name, description or column names contain this"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many tables to skip"`
}

type tableEntry struct {
	Name        string `json:"name"`
	Rows        int64  `json:"rows"`
	Description string `json:"description"`
}

type tableList struct {
	Tables []tableEntry `json:"tables"`
	Total  int          `json:"total" jsonschema:"how many tables match; if fewer are listed, call again with an offset"`
}

func (l *tableList) shorten() bool { return dropLast(&l.Tables) }

func (t *tools) listTables(ctx context.Context, in listTablesInput, _ engine.Progress) (*tableList, error) {
	g, err := t.engine.Graph(ctx)
	if err != nil {
		return nil, err
	}
	matching := []tableEntry{}
	for _, table := range g.Tables {
		text := strings.Join(append(table.ColumnNames(), table.Name, table.Description), "\n")
		if strings.Contains(strings.ToLower(text), strings.ToLower(in.Search)) {
			matching = append(matching, tableEntry{table.Name, table.Rows, table.Description})
		}
	}
	return &tableList{Tables: page(matching, in.Offset, tablesPerPage), Total: len(matching)}, nil
}

type describeInput struct {
	Table  string `json:"table"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many columns to skip"`
}

type columnEntry struct {
	Name        string   `json:"name"`
	Type        string   `json:"type"`
	Role        kg.Role  `json:"role,omitempty"`
	Description string   `json:"description,omitempty"`
	Synonyms    []string `json:"synonyms,omitempty"`
	Form        kg.Form  `json:"form,omitempty" jsonschema:"a meaning that the type hides, such as epoch seconds"`
	Nulls       int64    `json:"nulls"`
	Min         string   `json:"min,omitempty"`
	Max         string   `json:"max,omitempty"`
	Values      []string `json:"values,omitempty" jsonschema:"every value of a categorical column"`
	Examples    []string `json:"examples,omitempty" jsonschema:"a few of many values"`
}

type tableDescription struct {
	tableEntry
	PrimaryKey         []string           `json:"primary_key"`
	Grain              []string           `json:"grain,omitempty" jsonschema:"what the rows stand for, beyond the key"`
	Columns            []columnEntry      `json:"columns"`
	TotalColumns       int                `json:"total_columns" jsonschema:"if fewer are listed, call again with an offset"`
	Relationships      []*kg.Relationship `json:"relationships"`
	TotalRelationships int                `json:"total_relationships" jsonschema:"if fewer are listed, use join_path"`
}

func (d *tableDescription) shorten() bool {
	if len(d.Relationships) > len(d.Columns) {
		return dropLast(&d.Relationships)
	}
	return dropLast(&d.Columns)
}

func (t *tools) describeTable(ctx context.Context, in describeInput, _ engine.Progress) (*tableDescription, error) {
	table, err := t.engine.Table(ctx, in.Table)
	if err != nil {
		return nil, err
	}
	g, err := t.engine.Graph(ctx)
	if err != nil {
		return nil, err
	}
	touching := g.Touching(table.Name)
	d := &tableDescription{
		tableEntry: tableEntry{table.Name, table.Rows, table.Description}, PrimaryKey: table.PrimaryKey, Grain: render.GrainFacts(table),
		TotalColumns: len(table.Columns), Relationships: slices.Clone(touching), TotalRelationships: len(touching),
	}
	for _, c := range page(table.Columns, in.Offset, columnsPerPage) {
		d.Columns = append(d.Columns, columnEntry{
			c.Name, c.Type, c.Role, c.Description, c.Synonyms, c.Form, c.Nulls, c.Min, c.Max, c.Values, c.Examples,
		})
	}
	return d, nil
}

type findInput struct {
	Text string `json:"text" jsonschema:"the value, in any case and with or without accents"`
}

type foundValues struct {
	Values []kg.Value `json:"values" jsonschema:"exact matches if there are any, else near ones"`
	Cut    bool       `json:"truncated,omitempty"`
}

func (f *foundValues) shorten() bool {
	f.Cut = true
	return dropLast(&f.Values)
}

func (t *tools) findValue(ctx context.Context, in findInput, _ engine.Progress) (*foundValues, error) {
	values, err := t.engine.FindValue(ctx, in.Text)
	return &foundValues{Values: values}, err
}

type pathInput struct {
	From string `json:"from" jsonschema:"a table"`
	To   string `json:"to" jsonschema:"another table"`
}

type routeList struct {
	Routes []engine.Route `json:"routes"`
}

func (l *routeList) shorten() bool { return dropLast(&l.Routes) }

func (t *tools) joinPath(ctx context.Context, in pathInput, _ engine.Progress) (*routeList, error) {
	routes, err := t.engine.Routes(ctx, in.From, in.To)
	return &routeList{routes}, err
}

type contextInput struct {
	Question string `json:"question"`
}

func (t *tools) context(ctx context.Context, in contextInput, _ engine.Progress) (*engine.Context, error) {
	return t.engine.Context(ctx, in.Question)
}
