package kg

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// Graph is a schema with people's knowledge laid over it. It must not be
// changed once made, and is safe for concurrent use.
type Graph struct {
	Schema
	Knowledge Knowledge `json:"-"`
	// Terms are the metrics, conditions and groupings that a query may name, people's first.
	Terms []Term `json:"terms,omitempty"`
	// Displaced are the inferred relationships that are out of use because people confirmed a rival.
	Displaced []*Relationship `json:"displaced,omitempty"`
	// Stale lists the entries of the knowledge that name nothing in the data.
	Stale []string `json:"stale,omitempty"`
	// DiscoveredAt is set for a server's graph, which does not follow its data as that of files does.
	DiscoveredAt time.Time `json:"discovered_at,omitzero"`

	tables   map[string]*Table
	touching map[string][]*Relationship
	network  func() *network
}

// New lays a model's descriptions, and then what people know, over a schema, which it leaves unchanged.
func New(schema Schema, written map[string]Written, knowledge Knowledge) *Graph {
	g := &Graph{Knowledge: knowledge, tables: map[string]*Table{}, touching: map[string][]*Relationship{}}
	g.takeTables(schema.Tables, written)
	writtenMetrics := g.applyWritten(written)
	g.applyNotes()
	g.applyTerms(schema.Metrics, writtenMetrics)
	g.applyDecisions(schema)
	for _, r := range g.Relationships {
		g.touching[r.Table] = append(g.touching[r.Table], r)
		if r.RefTable != r.Table {
			g.touching[r.RefTable] = append(g.touching[r.RefTable], r)
		}
	}
	g.network = sync.OnceValue(func() *network { return newNetwork(g) })
	return g
}

// Table finds a table regardless of case, or returns nil.
func (g *Graph) Table(name string) *Table { return g.tables[strings.ToLower(name)] }

// IsExact reports whether a table's profile is of all its rows as they are now, so that what it lacks is absent.
func (g *Graph) IsExact(table *Table) bool { return !table.Sampled && g.DiscoveredAt.IsZero() }

// Column finds a column regardless of case, or returns nil.
func (g *Graph) Column(ref ColumnRef) *Column {
	if table := g.Table(ref.Table); table != nil {
		return table.Column(ref.Column)
	}
	return nil
}

// Touching lists the relationships that have the table at either end.
func (g *Graph) Touching(table string) []*Relationship { return g.touching[table] }

// Between lists the relationships that join two tables directly.
func (g *Graph) Between(a, b string) []*Relationship {
	var between []*Relationship
	for _, r := range g.touching[a] {
		if r.Other(a) == b {
			between = append(between, r)
		}
	}
	return between
}

// Reference is the relationship by which a column alone points at another table, or nil.
func (g *Graph) Reference(ref ColumnRef) *Relationship {
	for _, r := range g.touching[ref.Table] {
		if r.Table == ref.Table && len(r.Columns) == 1 && r.Columns[0] == ref.Column {
			return r
		}
	}
	return nil
}

// IsKey reports whether a column is part of its table's primary key or of a relationship.
func (g *Graph) IsKey(table *Table, column string) bool {
	return slices.Contains(table.PrimaryKey, column) || slices.ContainsFunc(g.touching[table.Name], func(r *Relationship) bool {
		return r.Table == table.Name && slices.Contains(r.Columns, column) ||
			r.RefTable == table.Name && slices.Contains(r.RefColumns, column)
	})
}

// Domain follows a column's foreign keys to the columns whose values it takes, itself included.
// Two columns whose domains meet identify the same kind of thing, so they may be joined.
func (g *Graph) Domain(ref ColumnRef) []ColumnRef {
	domain := []ColumnRef{ref}
	for i := 0; i < len(domain); i++ {
		for _, r := range g.touching[domain[i].Table] {
			at := slices.Index(r.Columns, domain[i].Column)
			if r.Table != domain[i].Table || at < 0 {
				continue
			}
			if parent := (ColumnRef{r.RefTable, r.RefColumns[at]}); !slices.Contains(domain, parent) {
				domain = append(domain, parent)
			}
		}
	}
	return domain
}

// SameDomain reports whether the relationships say that two columns identify the same kind of thing.
func (g *Graph) SameDomain(a, b ColumnRef) bool {
	other := g.Domain(b)
	return slices.ContainsFunc(g.Domain(a), func(ref ColumnRef) bool { return slices.Contains(other, ref) })
}

// Label is the one column that best tells people which row is meant, or nil. Of a person's two names it is the more varied.
func (g *Graph) Label(table *Table) *Column {
	var label *Column
	for _, name := range table.Label {
		if column := table.Column(name); label == nil || column.Distinct > label.Distinct {
			label = column
		}
	}
	return label
}

// TableNames lists the names of all tables.
func (g *Graph) TableNames() []string {
	names := make([]string, len(g.Tables))
	for i, table := range g.Tables {
		names[i] = table.Name
	}
	return names
}
