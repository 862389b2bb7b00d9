package kg

import (
	"strings"
	"time"
)

// Snapshot is all that is kept of one discovery.
type Snapshot struct {
	Schema
	// Version is that of the discovery that made it.
	Version int `json:"version,omitempty"`
	// Stamp is the source's stamp when discovery began, and Settings sums up the options it ran with.
	Stamp        string    `json:"stamp"`
	Settings     string    `json:"settings"`
	DiscoveredAt time.Time `json:"discovered_at"`
	Cutoff       int       `json:"cardinality_cutoff"`
	// TimeZone is the zone that the profiles are in. Empty means UTC.
	TimeZone   string `json:"time_zone,omitempty"`
	Notes      []Note `json:"notes,omitempty"`
	Unreadable []Note `json:"unreadable,omitempty"`
	// Unreported are the changes picked up automatically since the last refresh.
	Unreported []Change `json:"unreported,omitempty"`
	// Hidden are the columns left out.
	Hidden []ColumnRef `json:"hidden,omitempty"`
	// Digests sum up the contents of the tables for which the source could, by name.
	Digests map[string]string `json:"digests,omitempty"`

	Values *ValueIndex `json:"-"`
	// Evidence is needed only by the next refresh, and loaded only for it.
	Evidence *Evidence `json:"-"`
}

// Note is a remark about a file or table.
type Note struct {
	Subject string `json:"subject"`
	Message string `json:"message"`
	// Column is the one column of the subject that the note is about, if any.
	Column string `json:"column,omitempty"`
	// Caution says that the subject is a table whose readers must be warned.
	Caution bool `json:"caution,omitempty"`
	// Offsets are the UTC offsets that the column's times were written with, such as "+01:00 +02:00".
	Offsets string `json:"offsets,omitempty"`
	// Others are further tables that the note is about, one a line. Being text, it leaves notes comparable.
	Others string `json:"others,omitempty"`
}

// AlsoAbout gives the note with further subjects.
func (n Note) AlsoAbout(others []string) Note {
	n.Others = strings.Join(others, "\n")
	return n
}

// Subjects are all that the note is about.
func (n Note) Subjects() []string {
	return append([]string{n.Subject}, strings.FieldsFunc(n.Others, func(r rune) bool { return r == '\n' })...)
}

// Evidence is what key inference measured, kept so that unchanged tables are not read again.
type Evidence struct {
	Sketches map[ColumnRef]Sketch
	// Matched holds each share or count that was measured, by what was asked and the fingerprints of its tables.
	Matched map[string]float64
}

// Sketch sums up the values of a column that could be a key.
type Sketch struct {
	// Hashes are sorted hashes of distinct values: all of them if Complete, else the lowest of a sample.
	Hashes   []uint32
	Complete bool
	// Whole says that the values are whole numbers, whatever their type, from Low to High.
	Whole     bool
	Low, High int64
	// Shape is the commonest pattern of letters, digits and signs in a text column.
	Shape string
}
