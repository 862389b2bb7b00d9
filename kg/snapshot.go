package kg

import "time"

// Snapshot is all that is kept of one discovery.
type Snapshot struct {
	Schema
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
}

// Evidence is what key inference measured, kept so that unchanged tables are not read again.
type Evidence struct {
	Sketches map[ColumnRef]Sketch
	// Matched is the matched share of each link measured, by the link and the fingerprints of its tables.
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
