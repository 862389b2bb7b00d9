package kg

import (
	"fmt"
	"math"
	"strings"
)

// Link is a foreign key's two ends.
type Link struct {
	Table      string   `json:"table"`
	Columns    []string `json:"columns"`
	RefTable   string   `json:"ref_table"`
	RefColumns []string `json:"ref_columns"`
}

func (l Link) String() string {
	return end(l.Table, l.Columns) + " -> " + end(l.RefTable, l.RefColumns)
}

// ID is the same for the same column pairs, in either direction and any case.
func (l Link) ID() string {
	child, parent := strings.ToLower(end(l.Table, l.Columns)), strings.ToLower(end(l.RefTable, l.RefColumns))
	return min(child, parent) + "\x00" + max(child, parent)
}

// Other is the table at the far end from the given one.
func (l Link) Other(table string) string {
	if l.Table == table {
		return l.RefTable
	}
	return l.Table
}

func end(table string, columns []string) string {
	if len(columns) == 1 {
		return table + "." + columns[0]
	}
	return table + ".(" + strings.Join(columns, ", ") + ")"
}

// Cardinality says how many child rows share a parent.
type Cardinality string

// The cardinalities, child first.
const (
	ManyToOne  Cardinality = "many-to-one"
	OneToOne   Cardinality = "one-to-one"
	ManyToMany Cardinality = "many-to-many"
)

// Relationship is a link with the evidence for it.
type Relationship struct {
	Link
	Origin      Origin      `json:"origin"`
	Cardinality Cardinality `json:"cardinality"`
	Confidence  float64     `json:"confidence"`
	// Matched is the share of the child's non-null rows that find a parent.
	Matched float64 `json:"matched"`
	// Complete says that every row of the child was proved to have a parent.
	Complete bool     `json:"complete,omitempty"`
	Evidence []string `json:"evidence,omitempty"`
}

// Summary is the measured evidence in a few words: "many-to-one, 98.7% matched".
func (r *Relationship) Summary() string {
	// Rounding down keeps a few orphans from reading as 100%.
	return fmt.Sprintf("%s, %g%% matched", r.Cardinality, math.Floor(r.Matched*1000+1e-9)/10)
}
