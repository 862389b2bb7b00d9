package check

import (
	"context"
	"errors"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

// Checker checks and repairs SQL for one question.
type Checker struct {
	Graph    *kg.Graph
	Values   *kg.ValueIndex
	Dialect  *source.Dialect
	Question *link.Question
	Run      func(context.Context, source.Request) (*source.Rows, error)
}

// Report is what a check found.
type Report struct {
	Findings []Finding
	Joins    []*kg.Relationship
}

// Repaired is SQL after its repairs.
type Repaired struct {
	SQL     string
	Repairs []Repair
	Doubts  []Finding
}

// Check has no rules yet, and says so.
func (c *Checker) Check(context.Context, string, *source.Rows) Report {
	return Report{Findings: []Finding{{Code: "unchecked", Severity: Note, Message: "The SQL was not checked."}}}
}

// Repair has no repairs yet.
func (c *Checker) Repair(_ context.Context, sql string) Repaired { return Repaired{SQL: sql} }

// Explain turns the failure of SQL into findings.
func (c *Checker) Explain(_ context.Context, _ string, err error) []Finding {
	var query *source.QueryError
	if errors.As(err, &query) || errors.Is(err, source.ErrRefused) {
		return []Finding{{Code: "invalid_sql", Severity: Error, Message: err.Error()}}
	}
	return nil
}
