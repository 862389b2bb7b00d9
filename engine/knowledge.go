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
	// Exported is a file for another tool, and what could not be put in it.
	Exported = learn.Exported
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

// Reset returns a relationship to what was inferred, after Confirm or Reject, and so brings back any that it displaced.
func (e *Engine) Reset(ctx context.Context, link kg.Link) error {
	return learn.Reset(ctx, e.workspace, link)
}

// Cautions says what a person should know of a relationship that they confirmed: that few rows match, or that it displaced another.
func (e *Engine) Cautions(ctx context.Context, link kg.Link) ([]string, error) {
	return e.workspace.With(ctx, func(v *workspace.View) ([]string, error) { return learn.Cautions(v.Graph, link), nil })
}

// Clear takes away people's "description", "synonyms" or "date" of a table or column, so that what was inferred holds again.
// With no part named, it clears the description and the synonyms.
func (e *Engine) Clear(ctx context.Context, subject kg.ColumnRef, parts ...string) error {
	return learn.Clear(ctx, e.workspace, subject, parts...)
}

// ClearContext takes away the free text that every prompt carries.
func (e *Engine) ClearContext(ctx context.Context) error { return learn.ClearContext(ctx, e.workspace) }

// Forget takes back all that people decided about a word: as a synonym, as a term of their own, or as a metric that they removed.
func (e *Engine) Forget(ctx context.Context, word string) error {
	return learn.Forget(ctx, e.workspace, word)
}

// Verify records SQL as the right answer to a question, which then needs no model. The SQL must be valid.
func (e *Engine) Verify(ctx context.Context, question, sql string) error {
	return learn.Verify(ctx, e.workspace, question, sql)
}

// Unverify removes a verified question.
func (e *Engine) Unverify(ctx context.Context, question string) error {
	return learn.Unverify(ctx, e.workspace, question)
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

// SetDate records which column says when a table's rows happened.
func (e *Engine) SetDate(ctx context.Context, date kg.ColumnRef) error {
	return learn.SetDate(ctx, e.workspace, date)
}

// AddContext adds a sentence to the free text that every prompt carries.
func (e *Engine) AddContext(ctx context.Context, text string) error {
	return learn.AddContext(ctx, e.workspace, text)
}

// Remember makes a clarification's choice, or an answer's assumption, the meaning of its word from now on.
func (e *Engine) Remember(ctx context.Context, choice Choice) error {
	if choice.SQL != "" {
		return e.Define(ctx, kg.Term{Name: choice.Word, SQL: choice.SQL})
	}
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

// ImportDBT copies the descriptions, relationships and metrics of a dbt file, or of a project's
// folder, into the knowledge file. What people wrote there is kept.
func (e *Engine) ImportDBT(ctx context.Context, path string) (*Imported, error) {
	return learn.ImportDBT(ctx, e.workspace, path)
}

// ImportOssie is ImportDBT for an Apache Ossie file.
func (e *Engine) ImportOssie(ctx context.Context, path string) (*Imported, error) {
	return learn.ImportOssie(ctx, e.workspace, path)
}

// ExportOssie gives the tables, relationships and metrics as a file of Apache Ossie 0.1.1.
func (e *Engine) ExportOssie(ctx context.Context) (*Exported, error) {
	return e.workspace.With(ctx, func(v *workspace.View) (*Exported, error) { return learn.ExportOssie(ctx, v) })
}

// Describe has the model write descriptions and synonyms for tables and their columns, and propose metrics.
// Each table is saved as it is done, so a stopped run goes on where it left off.
func (e *Engine) Describe(ctx context.Context, request DescribeRequest) (*DescribeReport, error) {
	return learn.Describe(ctx, e.workspace, e.model, request)
}
