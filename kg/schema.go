// Package kg is the typed schema graph: tables, columns, the relationships
// between them, what people know about them, and the join routes they allow.
// It does no I/O.
package kg

import (
	"slices"
	"strings"
	"time"

	"joinery/kg/words"
)

// Schema is what discovery found. It is stored as is, so its JSON is part of the store's format.
type Schema struct {
	Tables []*Table `json:"tables"`
	// Relationships are used for joins.
	Relationships []*Relationship `json:"relationships"`
	// Candidates are weaker guesses that wait for a person.
	Candidates []*Relationship `json:"candidates"`
	// Metrics are those that discovery proposes. A Graph has them in Terms.
	Metrics []Term `json:"metrics,omitempty"`
}

// Origin says where a key or description came from.
type Origin string

// The origins, from most to least trusted.
const (
	User     Origin = "user"
	Declared Origin = "declared"
	Model    Origin = "model"
	Inferred Origin = "inferred"
)

// Meaning is what a table or column is about.
type Meaning struct {
	Description string   `json:"description"`
	DescribedBy Origin   `json:"described_by,omitempty"`
	Synonyms    []string `json:"synonyms,omitempty"`
}

// Table is a table or view with its profile.
type Table struct {
	// Name is "schema.table" outside the default schema.
	Name string `json:"name"`
	// Schema is empty in the default schema.
	Schema string `json:"schema,omitempty"`
	Rows   int64  `json:"rows"`
	Meaning
	PrimaryKey []string  `json:"primary_key"`
	KeyOrigin  Origin    `json:"primary_key_origin,omitempty"`
	Columns    []*Column `json:"columns"`
	Grain
	View bool `json:"view,omitempty"`
	// Sampled says that the profile comes from part of the rows, so it proves nothing absent or unique.
	Sampled bool `json:"sampled,omitempty"`
	// Restricted says that row-level security lets this user see only some of the rows, so an empty profile proves nothing.
	Restricted bool     `json:"restricted,omitempty"`
	Location   Location `json:"location"`
	// Fingerprint changes whenever the table's rows or columns may have.
	Fingerprint string `json:"fingerprint"`
}

// Location tells a source where a table's rows are.
type Location struct {
	Format string `json:"format"`
	// Files are the user's files.
	Files []string `json:"files,omitempty"`
	// Object is the table's path inside a database or workbook.
	Object []string `json:"object,omitempty"`
	// Root is set if the files are stacked into one table. It is the folder that holds them all.
	Root string `json:"root,omitempty"`
	// Latest are the columns of a key whose rows come only from the latest file that has it.
	Latest []string `json:"latest,omitempty"`
	// Masks give the SQL for each column that is read less its hidden fields.
	Masks map[string]string `json:"masks,omitempty"`
}

// Path is the table's name as SQL spells it, one identifier an element.
func (t *Table) Path() []string {
	if t.Schema == "" {
		return []string{t.Name}
	}
	return []string{t.Schema, t.BareName()}
}

// BareName is the name without its schema.
func (t *Table) BareName() string {
	if t.Schema == "" {
		return t.Name
	}
	return strings.TrimPrefix(t.Name, t.Schema+".")
}

// SplitName sets apart the schema, or a prefix such as "crm__", that a table shares with its neighbours.
// What is left says what its rows are, so it has no remark such as "(final)".
func (t *Table) SplitName() (family, own string) {
	name := words.Unremarked(t.BareName())
	if prefix, rest, ok := strings.Cut(name, "__"); ok && rest != "" {
		return prefix, rest
	}
	return t.Schema, name
}

// Noun is a phrase for one of the table's rows.
func (t *Table) Noun() string {
	_, own := t.SplitName()
	return words.Noun(own)
}

// Column finds a column regardless of case, or returns nil.
func (t *Table) Column(name string) *Column {
	for _, column := range t.Columns {
		if strings.EqualFold(column.Name, name) {
			return column
		}
	}
	return nil
}

// ColumnNames lists the names of the table's columns.
func (t *Table) ColumnNames() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// IsUnique reports whether no two rows are known to agree on all the named columns.
func (t *Table) IsUnique(names []string) bool {
	for _, name := range names {
		if column := t.Column(name); column != nil && column.Unique {
			return true
		}
	}
	missing := func(key string) bool { return !slices.Contains(names, key) }
	return len(t.PrimaryKey) > 0 && !slices.ContainsFunc(t.PrimaryKey, missing)
}

// IsProvedUnique is IsUnique, but takes no sample's word for it.
func (t *Table) IsProvedUnique(names []string) bool {
	if t.Sampled {
		return t.KeyOrigin == Declared && (&Table{PrimaryKey: t.PrimaryKey}).IsUnique(names)
	}
	return t.IsUnique(names)
}

// Clone copies the table and its columns, so that either can be changed.
func (t *Table) Clone() *Table {
	clone := *t
	clone.Columns = make([]*Column, len(t.Columns))
	for i, column := range t.Columns {
		copied := *column
		clone.Columns[i] = &copied
	}
	return &clone
}

// Kind is a column's type, reduced to what matters across engines.
type Kind string

// The kinds of column.
const (
	Integer   Kind = "integer"
	Decimal   Kind = "decimal" // fixed or floating point
	Text      Kind = "text"
	Boolean   Kind = "boolean"
	Date      Kind = "date"
	Timestamp Kind = "timestamp"
	UUID      Kind = "uuid"
	List      Kind = "list"
	Struct    Kind = "struct"
	Other     Kind = "other" // never profiled: binary, maps, intervals
)

// IsNumber reports whether values of the kind can be summed.
func (k Kind) IsNumber() bool { return k == Integer || k == Decimal }

// IsTime reports whether values of the kind are days or moments.
func (k Kind) IsTime() bool { return k == Date || k == Timestamp }

// IsScalar reports whether values of the kind can be counted and compared.
func (k Kind) IsScalar() bool { return k != List && k != Struct && k != Other }

// Form is a meaning that a column's type hides.
type Form string

// The forms that discovery recognises.
const (
	EpochSeconds Form = "epoch seconds"
	EpochMillis  Form = "epoch milliseconds"
	EpochMicros  Form = "epoch microseconds"
	DateAsText   Form = "date as text"
	DateAsNumber Form = "date as number" // such as 20240131
	NumberAsText Form = "number as text"
	Flag         Form = "flag"
	Prose        Form = "prose"
)

// Column is a column with its profile. Values are kept as the engine prints them.
type Column struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Kind     Kind   `json:"kind"`
	Nullable bool   `json:"nullable"`
	Role     Role   `json:"role,omitempty"`
	Meaning
	// Fields are those of a struct, or of the structs in a list.
	Fields []Field `json:"fields,omitempty"`
	Nulls  int64   `json:"nulls"`
	// Distinct is exact for unique, categorical and indexed columns and in small tables; else an estimate, or 0.
	Distinct int64 `json:"distinct"`
	// Unique says that no value other than NULL repeats.
	Unique bool   `json:"unique,omitempty"`
	Min    string `json:"min,omitempty"`
	Max    string `json:"max,omitempty"`
	// Values are all the values of a categorical column, commonest first; Counts are their rows.
	Values []string `json:"values,omitempty"`
	Counts []int64  `json:"counts,omitempty"`
	// Examples are a few values of a column that is not categorical.
	Examples []string `json:"examples,omitempty"`
	// Indexed says that every value is in the value index.
	Indexed bool `json:"indexed,omitempty"`
	Form    Form `json:"form,omitempty"`
	// Layout is the strptime format of a date held as text, where only one fits.
	Layout string `json:"layout,omitempty"`
}

// Samples are the commonest values that the profile holds.
func (c *Column) Samples() []string {
	if len(c.Values) > 0 {
		return c.Values
	}
	return c.Examples
}

// Days are the first and last days of a date, a moment or a number such as 20240131.
func (c *Column) Days() (first, last time.Time, ok bool) {
	layout := time.DateOnly
	if c.Form == DateAsNumber {
		layout = "20060102"
	} else if !c.Kind.IsTime() {
		return first, last, false
	}
	first, firstErr := time.Parse(layout, c.Min[:min(len(layout), len(c.Min))])
	last, lastErr := time.Parse(layout, c.Max[:min(len(layout), len(c.Max))])
	return first, last, firstErr == nil && lastErr == nil
}

// Field is a member of a nested column.
type Field struct {
	Name   string  `json:"name"`
	Type   string  `json:"type"`
	Kind   Kind    `json:"kind"`
	Fields []Field `json:"fields,omitempty"`
}

// ColumnRef names a column of a table.
type ColumnRef struct {
	Table  string `json:"table"`
	Column string `json:"column"`
}

func (r ColumnRef) String() string { return r.Table + "." + r.Column }
