// Package check holds SQL against the graph, the data and the question.
package check

import "joinery/engine/internal/finding"

// The types of a finding.
type (
	Finding  = finding.Finding
	Severity = finding.Severity
	Repair   = finding.Repair
)

// The severities.
const (
	Error   = finding.Error
	Warning = finding.Warning
	Note    = finding.Note
)
