// Package finding is what the checks say about SQL.
package finding

import "slices"

// Severity is how much a finding matters.
type Severity string

// An Error means that the result is wrong, a Warning that it may be, and a Note is worth knowing.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Finding is something noticed in SQL.
type Finding struct {
	Code     string   `json:"code"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	// Rule names the rule that found it. Several rules may share a code.
	Rule string `json:"rule,omitempty"`
	// Fix is the whole corrected SQL, where there is one.
	Fix string `json:"fix,omitempty"`
}

// InDoubt reports whether there is an error or warning among the findings.
func InDoubt(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity != Note })
}

// Repair is a change made to SQL.
type Repair struct {
	Code    string `json:"code"`
	Message string `json:"message"`
	Rule    string `json:"rule,omitempty"`
}

// Sort puts errors first and notes last.
func Sort(findings []Finding) {
	order := []Severity{Error, Warning, Note}
	slices.SortStableFunc(findings, func(x, y Finding) int { return slices.Index(order, x.Severity) - slices.Index(order, y.Severity) })
}
