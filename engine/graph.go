package engine

import (
	"context"
	"time"

	"joinery/engine/internal/learn"
	"joinery/engine/internal/workspace"
	"joinery/kg"
)

type (
	// RefreshRequest asks for the graph to be renewed.
	RefreshRequest = workspace.RefreshRequest
	// Report says what a refresh found.
	Report = workspace.Report
	// Route is one way to join two tables.
	Route = workspace.Route
)

// The most that one graph holds.
const (
	MaxTables  = workspace.MaxTables
	MaxColumns = workspace.MaxColumns
)

// Graph is the current graph. It must not be changed.
func (e *Engine) Graph(ctx context.Context) (*kg.Graph, error) { return e.workspace.Graph(ctx) }

// Refresh discovers the sources, reading only the tables that changed, or all of a server's, and tests people's terms.
// If it fails, the previous graph stays.
func (e *Engine) Refresh(ctx context.Context, request RefreshRequest) (*Report, error) {
	return learn.Refresh(ctx, e.workspace, request)
}

// DescribeAge says how old a server's graph is, and how to renew it.
func DescribeAge(discovered time.Time) string { return workspace.DescribeAge(discovered) }

// Table finds a table regardless of case. The error for a missing one offers the nearest name.
func (e *Engine) Table(ctx context.Context, name string) (*kg.Table, error) {
	return e.workspace.With(ctx, func(v *workspace.View) (*kg.Table, error) { return workspace.FindTable(v.Graph, name) })
}

// Routes lists the ways to join two tables, best first.
func (e *Engine) Routes(ctx context.Context, from, to string) ([]Route, error) {
	return e.workspace.With(ctx, func(v *workspace.View) ([]Route, error) { return v.Routes(from, to) })
}

// TopValues counts the rows of a column's commonest values. The result's columns are "value" and "rows".
func (e *Engine) TopValues(ctx context.Context, column kg.ColumnRef, limit int) (*Rows, error) {
	return e.workspace.With(ctx, func(v *workspace.View) (*Rows, error) { return v.TopValues(ctx, column, limit) })
}

// FindValue lists where a text or number is stored, regardless of case and accents.
// Failing that, it lists the values that are its singular, begin with it, or are a typo away.
func (e *Engine) FindValue(ctx context.Context, text string) ([]kg.Value, error) {
	return e.workspace.With(ctx, func(v *workspace.View) ([]kg.Value, error) { return v.FindValue(ctx, text) })
}
