package engine

import (
	"context"

	"joinery/engine/internal/learn"
	"joinery/engine/internal/workspace"
	"joinery/kg"
	"joinery/kg/link"
)

type (
	// Imported says what was taken from another tool's file.
	Imported = learn.Imported
	// DescribeRequest asks the model to write descriptions.
	DescribeRequest = learn.DescribeRequest
	// DescribeReport says what was written.
	DescribeReport = learn.DescribeReport
)

// Init writes a knowledge file that names the sources and explains every kind of entry. It overwrites nothing.
func Init(options Options) (path string, err error) { return workspace.Init(options.workspace()) }

// Annotate records a description or synonyms for a table, or for a column if one is named. Empty notes change nothing.
func (e *Engine) Annotate(ctx context.Context, subject kg.ColumnRef, notes kg.Notes) error {
	return learn.Annotate(ctx, e.workspace, subject, notes)
}

// Confirm records that a relationship is real, whether or not discovery found it.
func (e *Engine) Confirm(ctx context.Context, link kg.Link) error {
	return learn.Confirm(ctx, e.workspace, link)
}

// Reject records that a relationship must not be used.
func (e *Engine) Reject(ctx context.Context, link kg.Link) error {
	return learn.Reject(ctx, e.workspace, link)
}

// Verify records SQL as the right answer to a question, which then needs no model. The SQL must be valid.
func (e *Engine) Verify(ctx context.Context, question, sql string) error {
	return learn.Verify(ctx, e.workspace, question, sql)
}

// Verified lists the verified questions, with the dates that their periods have today.
func (e *Engine) Verified(ctx context.Context) ([]kg.Verified, error) {
	return e.workspace.With(ctx, func(v *workspace.View) ([]kg.Verified, error) {
		dated := make([]kg.Verified, len(v.Graph.Knowledge.Verified))
		for i, verified := range v.Graph.Knowledge.Verified {
			dated[i] = link.Dated(verified, v.Today(), v.Graph.Knowledge.Calendar)
		}
		return dated, nil
	})
}

// Define records a named metric or condition. Its SQL, if any, must be valid over its table.
func (e *Engine) Define(ctx context.Context, term kg.Term) error {
	return learn.Define(ctx, e.workspace, term)
}

// AddContext adds a sentence to the free text that every prompt carries.
func (e *Engine) AddContext(ctx context.Context, text string) error {
	return learn.AddContext(ctx, e.workspace, text)
}

// Remember makes a clarification's choice the meaning of its word from now on.
func (e *Engine) Remember(ctx context.Context, choice Choice) error {
	return learn.Remember(ctx, e.workspace, choice.Word, choice.Column)
}

// Hide makes the columns that match a table.column pattern absent, and purges what the store holds of them.
func (e *Engine) Hide(ctx context.Context, pattern string) error {
	return e.workspace.Hide(ctx, pattern)
}

// Unhide takes a pattern out of the knowledge file, and out of what the store remembers from any other.
func (e *Engine) Unhide(ctx context.Context, pattern string) error {
	return e.workspace.Unhide(ctx, pattern)
}

// ImportDBT copies the descriptions and relationship tests of a dbt schema file into the
// knowledge file. What the knowledge file already says is kept.
func (e *Engine) ImportDBT(ctx context.Context, path string) (*Imported, error) {
	return learn.ImportDBT(ctx, e.workspace, path)
}

// Describe has the model write descriptions and synonyms for tables and their columns.
// Each table is saved as it is done, so a stopped run goes on where it left off.
func (e *Engine) Describe(ctx context.Context, request DescribeRequest) (*DescribeReport, error) {
	return learn.Describe(ctx, e.workspace, e.model, request)
}
