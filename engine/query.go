package engine

import (
	"context"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
)

type (
	// QueryRequest is SQL to run.
	QueryRequest = execute.Request
	// Result is what a query gave, and what the checker thinks of it.
	Result = execute.Result
	// Finding is something that the checker noticed in SQL.
	Finding = finding.Finding
	// Severity is how much a finding matters.
	Severity = finding.Severity
	// Repair is a change made to SQL without a model.
	Repair = finding.Repair
	// Rows is a query's columns and cells.
	Rows = source.Rows
	// Column is a column of a result.
	Column = source.Column
	// Object is a cell that holds a struct or map.
	Object = source.Object
)

// The severities.
const (
	Error   = finding.Error
	Warning = finding.Warning
	Note    = finding.Note
)

// CodeFileReading marks a finding about a file whose contents left open how to read it.
const CodeFileReading = workspace.CodeFileReading

// CellText spells a cell exactly. NULL is empty, and nested values are JSON.
func CellText(cell any) string { return source.Text(cell) }

// QuoteName spells a column's name, or the parts of a table's path, for the SQL of any source.
func QuoteName(path ...string) string { return source.QuotePath(path...) }

// OneLineSQL is SQL without its comments and line breaks.
func OneLineSQL(sql string) string { return sqlast.OneLine(sql) }

// InDoubt reports whether there is an error or warning among the findings.
func InDoubt(findings []Finding) bool { return finding.InDoubt(findings) }

// Query runs SQL, or a short query, read-only and checks it. If the SQL is at fault, the result comes with the error, and has
// findings but no rows.
func (e *Engine) Query(ctx context.Context, request QueryRequest) (*Result, error) {
	sqlast.Warm()
	return e.workspace.With(ctx, func(v *workspace.View) (*Result, error) { return execute.Query(ctx, v, request) })
}

// Check finds what may be wrong with SQL, without returning its rows. The question may be empty.
func (e *Engine) Check(ctx context.Context, sql, question string) ([]Finding, error) {
	sqlast.Warm()
	return e.workspace.With(ctx, func(v *workspace.View) ([]Finding, error) { return execute.Check(ctx, v, sql, question) })
}

// Export runs SQL read-only and writes its whole result to a .csv, .parquet or
// .xlsx file. The file appears complete or not at all, and is never a source.
func (e *Engine) Export(ctx context.Context, sql, path string) (rows int64, err error) {
	result, err := e.Query(ctx, QueryRequest{SQL: sql, Output: path, Unchecked: true})
	if err != nil {
		return 0, err
	}
	return result.Written, nil
}

// CheckExportPath says why Export would not write to a path, so that a caller can find out before slow work.
func (e *Engine) CheckExportPath(path string) error {
	return execute.CheckExportPath(e.Sources(), path)
}
