package engine

import (
	"context"

	"joinery/engine/internal/learn"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/kg"
)

type (
	// MetricsRequest chooses the metrics to list.
	MetricsRequest = learn.MetricsRequest
	// Metric is a metric's definition, and its value over all the data.
	Metric = learn.Metric
)

// Metrics lists the metrics that a short query may name: people's first, then the proposed ones.
func (e *Engine) Metrics(ctx context.Context, request MetricsRequest) ([]Metric, error) {
	sqlast.Warm()
	return e.workspace.With(ctx, func(v *workspace.View) ([]Metric, error) { return learn.Metrics(ctx, v, request) })
}

// Define records a named metric, condition or grouping, in the place of any of that name. Its SQL,
// if it has any, must run on the data. Doubts about what it gives are sent to Options.Progress.
func (e *Engine) Define(ctx context.Context, term kg.Term) error {
	return learn.Define(ctx, e.workspace, term)
}

// Amend changes the parts of a term that are set in the change, and keeps the rest. A name that is
// new is defined. With nothing but a name, it accepts a proposed metric as it is.
func (e *Engine) Amend(ctx context.Context, change kg.Term) error {
	return learn.Amend(ctx, e.workspace, change)
}

// RemoveTerm takes a term away, with the proposed metrics that are built on it, and names all that went.
// It refuses if one of people's own terms needs it.
func (e *Engine) RemoveTerm(ctx context.Context, name string) (removed []string, err error) {
	return learn.RemoveTerm(ctx, e.workspace, name)
}
