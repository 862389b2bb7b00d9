package engine

import (
	"context"

	"joinery/engine/internal/explain"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
)

type (
	// Explanation is why a metric changed.
	Explanation = explain.Explanation
	// Overview is how the main metrics stand.
	Overview = explain.Overview
	// Standing is one metric of an overview.
	Standing = explain.Standing
	// SuggestedQuestion is a question worth asking.
	SuggestedQuestion = explain.Suggestion
	// Summary is a result's sentences, table and findings.
	Summary = explain.Summary
	// Movement is a figure in two periods.
	Movement = explain.Movement
	// Mover is a segment of the rows, and how it changed.
	Mover = explain.Mover
	// Cause is a segment that moved otherwise than the rest.
	Cause = explain.Cause
	// ChangeStep is a part of a change.
	ChangeStep = explain.Step

	// WhyRequest is a change to explain.
	WhyRequest = explain.WhyRequest
	// OverviewRequest chooses what an overview is of.
	OverviewRequest = explain.OverviewRequest
	// DrillRequest points at one figure in the result of a short query.
	DrillRequest = explain.DrillRequest
	// Drilled is the rows behind a figure, or its split.
	Drilled = explain.Drilled
	// DiffRequest names two versions of the same rows.
	DiffRequest = explain.DiffRequest
	// Difference is how two exports differ.
	Difference = explain.Difference
)

// Why explains how a metric changed from one period to another, with no model.
func (e *Engine) Why(ctx context.Context, request WhyRequest) (*Explanation, error) {
	sqlast.Warm()
	return e.workspace.With(ctx, func(v *workspace.View) (*Explanation, error) { return explain.Why(ctx, v, request) })
}

// Overview says how the main metrics stand, why the first one changed, and what is wrong with the data.
func (e *Engine) Overview(ctx context.Context, request OverviewRequest) (*Overview, error) {
	sqlast.Warm()
	return e.workspace.With(ctx, func(v *workspace.View) (*Overview, error) { return explain.Survey(ctx, v, request) })
}

// Questions gives questions that need no model, about a period or else the data's last whole month.
func (e *Engine) Questions(ctx context.Context, period string) ([]SuggestedQuestion, error) {
	return e.workspace.With(ctx, func(v *workspace.View) ([]SuggestedQuestion, error) { return explain.Suggest(ctx, v, period) })
}

// Drill gives the rows behind one figure of a short query's result, or its split by further groups.
func (e *Engine) Drill(ctx context.Context, request DrillRequest) (*Drilled, error) {
	sqlast.Warm()
	return e.workspace.With(ctx, func(v *workspace.View) (*Drilled, error) { return explain.Drill(ctx, v, request) })
}

// Diff compares two of the engine's tables by key, or two files of a stacked table.
func (e *Engine) Diff(ctx context.Context, request DiffRequest) (*Difference, error) {
	return e.workspace.With(ctx, func(v *workspace.View) (*Difference, error) { return explain.Diff(ctx, v, request) })
}

// DiffSources compares two files, folders or servers, which the request names. Each is opened with the options, less their sources.
func DiffSources(ctx context.Context, options Options, request DiffRequest) (*Difference, error) {
	var views [2]*workspace.View
	for i, source := range []string{request.Old, request.New} {
		options.Sources = []string{source}
		w, _, err := workspace.Open(options.workspace())
		if err != nil {
			return nil, err
		}
		defer w.Close()
		if views[i], err = w.Acquire(ctx, nil); err != nil {
			return nil, err
		}
		defer views[i].Release()
	}
	return explain.DiffViews(ctx, views[0], views[1], request)
}
