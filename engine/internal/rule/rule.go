// Package rule is what the rules about SQL are made of: a rule as a named value, the analysis
// that it looks at, and the ways in which it can ask the data and edit the text.
package rule

import (
	"joinery/engine/internal/finding"
	"joinery/engine/internal/query"
	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// Class says what a rule may do.
type Class string

// The classes.
const (
	// MakesSQLRun looks only at SQL that the engine rejects, so there are no rows to spoil.
	MakesSQLRun Class = "makes SQL run"
	// ProvedByData never sees the question.
	ProvedByData Class = "proved by the data"
	// ReadsQuestion never edits.
	ReadsQuestion Class = "reads the question"
)

// Rule is one thing to look for in SQL.
type Rule struct {
	Name  string
	Class Class
	// Code is that of its findings and repairs. Several rules may share one.
	Code string
	// About says in the manual what it finds.
	About string
	// Applied says that a rule of the class ProvedByData has proof enough to make its edits unasked.
	Applied bool
	// A rule looks either at the Whole statement, or at Each of its SELECTs.
	Whole func(*Analysis)
	Each  func(*Analysis, *query.Scope)
}

// Edits are changes to the text of a statement.
type Edits = []sqlast.Edit

// Issue is something that a rule saw.
type Issue struct {
	Rule *Rule
	// Severity and Message make a finding. Edits are then its fix.
	Severity finding.Severity
	Message  string
	Edits    Edits
	// Repair says what the edits do, if they may be made unasked.
	Repair string
	// Guess says that other edits would have fitted too.
	Guess bool
	// Interim says that the repair only prepares for another, and is not worth telling.
	Interim bool
	// Ambiguity is set if only the person asking can choose between readings.
	Ambiguity *Ambiguity
}

// Ambiguity is a word of the question that fits several columns equally.
type Ambiguity struct {
	Word    string
	Choices []kg.ColumnRef
}
