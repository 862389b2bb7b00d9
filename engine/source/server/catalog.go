package server

import (
	"context"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
)

// onDemand is the stamp of every server and the fingerprint of its tables: only a refresh reads them again.
const onDemand = "on demand"

// OnDemand gives a source the stamp of a server.
type OnDemand struct{}

// Stamp is constant, so that no question waits for a server to be profiled again.
func (OnDemand) Stamp(context.Context) (string, error) { return onDemand, nil }

// Listing gathers a server's catalog.
type Listing struct {
	source.Catalog
	Format    string
	Selection source.Selection
	// DefaultSchema holds the tables that are named without a schema.
	DefaultSchema string
	// Narrow leaves out the other schemas, unless an include pattern names them.
	Narrow bool

	taken map[string]bool
}

// Name is what the graph calls a table.
func (l *Listing) Name(schema, table string) string {
	if schema == l.DefaultSchema {
		return table
	}
	return schema + "." + table
}

// MayWant reports whether any table of a schema could be selected.
func (l *Listing) MayWant(schema string) bool {
	named := slices.ContainsFunc(l.Selection.Include, func(pattern string) bool {
		schemas, _, dotted := strings.Cut(pattern, ".")
		return dotted && source.Matches(schema, schemas)
	})
	return schema == l.DefaultSchema || named || !l.Narrow
}

// Wants reports whether a table is selected, by its name with or without the default schema.
func (l *Listing) Wants(schema, table string) bool {
	matches := func(patterns []string) bool {
		return source.Matches(l.Name(schema, table), patterns...) || source.Matches(schema+"."+table, patterns...)
	}
	return l.MayWant(schema) && (len(l.Selection.Include) == 0 || matches(l.Selection.Include)) && !matches(l.Selection.Exclude)
}

// NewTable starts a table from its path on the server, which ends with its schema and name.
func (l *Listing) NewTable(object ...string) *kg.Table {
	schema := object[len(object)-2]
	location := kg.Location{Format: l.Format, Object: object}
	table := &kg.Table{Name: l.Name(schema, object[len(object)-1]), Fingerprint: onDemand, Location: location}
	if schema != l.DefaultSchema {
		table.Schema = schema
	}
	return table
}

// Keep adds a finished table, less its hidden columns.
func (l *Listing) Keep(table *kg.Table) {
	if l.taken[strings.ToLower(table.Name)] {
		l.Skip(table, "its name differs from another table's only by case")
		return
	}
	if l.taken == nil {
		l.taken = map[string]bool{}
	}
	l.taken[strings.ToLower(table.Name)] = true
	l.Add(table, source.Selection{Hidden: l.Selection.Hidden})
}

// Note remarks on a table that is kept.
func (l *Listing) Note(table *kg.Table, message string) {
	l.Notes = append(l.Notes, kg.Note{Subject: table.Name, Message: message})
}

// Skip reports a table that is left out.
func (l *Listing) Skip(table *kg.Table, cause string) {
	l.Unreadable = append(l.Unreadable, kg.Note{Subject: table.Name, Message: cause})
}
