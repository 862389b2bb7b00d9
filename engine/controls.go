package engine

import (
	"context"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/explain"
	"joinery/engine/internal/short"
	"joinery/engine/internal/suggest"
	"joinery/engine/internal/workspace"
)

type (
	// Controls is a short query as the parts that a person changes one at a time.
	Controls = short.Controls
	// OffersRequest asks what could be added to a query.
	OffersRequest = suggest.Request
	// Offers are the metrics, groups, filters, periods or values that fit a query.
	Offers = suggest.Offers
	// Typing is a question or SQL that is being typed.
	Typing = suggest.Typing
	// Completion is a name or a stored value that completes it.
	Completion = suggest.Completion
)

// ControlsOf gives the controls of the short query that a result came from. They are nil for other SQL.
func ControlsOf(result Result) *Controls {
	if result.Compiled == nil {
		return nil
	}
	return result.Compiled.Controls(context.Background())
}

// Compose gives the short query that controls stand for.
func Compose(controls Controls) (string, error) {
	query, err := controls.Query()
	if err != nil {
		return "", execute.Rejected(err)
	}
	return query.String(), nil
}

// Formula gives the formula of a metric that controls stand for. It is empty unless they are one metric and filters of its rows.
func Formula(controls Controls) string {
	query, err := controls.Query()
	if err != nil || len(query.Select) != 1 || controls.Parts[0].Kind != short.Metric || len(query.Having)+len(query.Qualify) > 0 {
		return ""
	}
	if len(query.Where) == 0 {
		return query.Select[0].Expression
	}
	return "filtered(" + query.Select[0].Expression + ", " + strings.Join(query.Where, ", ") + ")"
}

// Offers lists what the graph can add to a query, or a field's stored values.
func (e *Engine) Offers(ctx context.Context, request OffersRequest) (*Offers, error) {
	return e.workspace.With(ctx, func(v *workspace.View) (*Offers, error) { return suggest.Find(ctx, v, request) })
}

// Complete lists the names and stored values that what is being typed could be the start of.
func (e *Engine) Complete(ctx context.Context, typing Typing) ([]Completion, error) {
	return e.workspace.With(ctx, func(v *workspace.View) ([]Completion, error) { return suggest.Complete(v, typing), nil })
}

// ChangeAt gives the request for Why that explains one figure of a short query's result.
func (e *Engine) ChangeAt(ctx context.Context, figure DrillRequest) (*WhyRequest, error) {
	return e.workspace.With(ctx, func(v *workspace.View) (*WhyRequest, error) { return explain.ChangeAt(ctx, v, figure) })
}
