// Package source is what joinery needs from a place that holds tables.
package source

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"joinery/kg"
)

// Source is a set of local files, or a server.
type Source interface {
	Dialect() *Dialect
	// Stamp changes whenever the data may have, and reads none of it. It is
	// constant for a source that is refreshed only on demand.
	Stamp(ctx context.Context) (string, error)
	// Catalog lists the selected tables, without their hidden columns.
	Catalog(ctx context.Context, request CatalogRequest) (*Catalog, error)
	// Open gives a reader that sees only these tables and columns. It connects at its first query.
	Open(tables []*kg.Table) Reader
}

// Reader runs confined, read-only queries. It is safe for concurrent use.
type Reader interface {
	Query(ctx context.Context, request Request) (*Rows, error)
	Close() error
}

// Request is one query.
type Request struct {
	SQL string
	// MaxRows cuts the result; 0 means all rows.
	MaxRows int
	// ColumnsOnly binds the query and returns its columns without running it.
	ColumnsOnly bool
	// OwnTables is set only for SQL that joinery wrote entirely itself, from
	// quoted names. It lists the tables read, which spares parsing the SQL.
	OwnTables []*kg.Table
}

// CatalogRequest says what a catalog is wanted for.
type CatalogRequest struct {
	// Previous are the tables of the stored graph. They keep their names.
	Previous []*kg.Table
	// Named are the tables that the knowledge file speaks of, so a file that has such a name keeps it.
	Named []string
	// Full forbids reusing anything else that is known of them.
	Full      bool
	Selection Selection
	Progress  func(message string)
}

// Catalog is what a source says about itself. Its tables have names, types,
// comments, declared primary keys, locations and fingerprints, but no profile.
// A server's may have an estimate of their rows.
type Catalog struct {
	Tables      []*kg.Table
	ForeignKeys []kg.Link
	// Notes say how files were read where that is not obvious.
	Notes []kg.Note
	// Unreadable names what was left out, with the cause.
	Unreadable []kg.Note
	// Hidden lists the columns and fields that the selection removed, and Applied the patterns that removed them.
	Hidden  []kg.ColumnRef
	Applied []string
	// Digests sum up the contents of the tables for which that is cheap, by name.
	Digests map[string]string
}

// MaxTables is the most that a graph may have.
const MaxTables = 20_000

// CheckTableCount refuses a catalog that has, or will have, at least this many tables.
func CheckTableCount(count int) error {
	if count > MaxTables {
		return fmt.Errorf("there are at least %d tables, and the limit is %d: choose some with include in joinery.yaml", count, MaxTables)
	}
	return nil
}

// Selection chooses tables and hides columns. Patterns are globs that ignore case.
type Selection struct {
	Include []string `json:"include,omitempty"`
	Exclude []string `json:"exclude,omitempty"`
	// Hidden holds table.column and table.column.field patterns.
	Hidden []string `json:"hidden,omitempty"`
	// Aliases are the names that a file's tables have in other graphs, by its path. What is hidden under one is hidden here.
	Aliases map[string][]Alias `json:"aliases,omitempty"`
}

// Alias is the name of one table of a file.
type Alias struct {
	Object []string
	Name   string
}

// Includes reports whether a table is wanted.
func (s Selection) Includes(table string) bool {
	return (len(s.Include) == 0 || Matches(table, s.Include...)) && !Matches(table, s.Exclude...)
}

// Matches reports whether a name equals or matches any of the patterns.
func Matches(name string, patterns ...string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
		return matched || strings.EqualFold(pattern, name)
	})
}

// Add puts a table in the catalog if it is selected, less its hidden columns and those that still have a hidden field.
func (c *Catalog) Add(table *kg.Table, selection Selection) {
	if !selection.Includes(table.Name) {
		return
	}
	hiding := NewHiding(selection.Hidden...).Within(table.Name)
	for _, column := range slices.Clone(table.Columns) {
		if entries := hiding.Matching(column.Name); len(entries) > 0 {
			c.HideColumn(table, column.Name, entries...)
		} else if entries := hiding.Within(column.Name).MatchingFields(column.Fields); len(entries) > 0 {
			c.HideHolder(table, column.Name, entries...)
		}
	}
	if len(table.Columns) > 0 {
		c.Tables = append(c.Tables, table)
	}
}

var (
	// ErrRefused marks SQL that was not run because it could write, or read outside the sources.
	ErrRefused = errors.New("refused")
	// ErrUnavailable marks a source that cannot be reached or opened just now.
	ErrUnavailable = errors.New("source unavailable")
)

// MemoryAdvice ends the message of a local query that ran out of memory.
const MemoryAdvice = "(see --memory-limit and --spill-limit)"

// Refuse makes an ErrRefused with its reason.
func Refuse(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrRefused, fmt.Sprintf(format, args...))
}

// QueryError is the engine's complaint about the SQL itself, which other SQL may avoid.
type QueryError struct{ Message string }

func (e *QueryError) Error() string { return e.Message }

// Comment is the meaning that a database declares, if it has any text.
func Comment(text string) kg.Meaning {
	if text == "" {
		return kg.Meaning{}
	}
	return kg.Meaning{Description: text, DescribedBy: kg.Declared}
}
