package mcp

import (
	"context"
	"errors"

	"joinery/engine"
)

func (t *tools) addExplaining() error {
	return errors.Join(
		add(t, "why", "Explain why a metric changed between two periods: the segments that moved otherwise than the rest by more than "+
			"chance, each with its short query. Prefer it to trying groups one by one.", t.why),
		add(t, "overview", "Show how the main metrics stand against the period before and a year earlier, "+
			"and what is wrong with the data.", t.overview),
		add(t, "drill", "List the rows behind one figure of a short query's result, or split it by further groups.", t.drill),
		add(t, "diff", "Compare two tables by key: the rows added, removed and changed, and the effect on each metric.", t.diff),
	)
}

type explanation struct{ engine.Explanation }

func (e *explanation) shorten() bool { return dropLast(&e.Breakdowns) }

func (t *tools) why(ctx context.Context, in engine.WhyRequest, _ engine.Progress) (*explanation, error) {
	result, err := t.engine.Why(ctx, in)
	if err != nil {
		return nil, err
	}
	return &explanation{*result}, nil
}

type standings struct{ engine.Overview }

func (s *standings) shorten() bool { return dropLast(&s.Why.Breakdowns) || dropLast(&s.Metrics) }

func (t *tools) overview(ctx context.Context, in engine.OverviewRequest, _ engine.Progress) (*standings, error) {
	result, err := t.engine.Overview(ctx, in)
	if err != nil {
		return nil, err
	}
	return &standings{*result}, nil
}

type drilled struct{ engine.Drilled }

func (d *drilled) shorten() bool { return dropRows(&d.Rows) }

func (t *tools) drill(ctx context.Context, in engine.DrillRequest, _ engine.Progress) (_ *drilled, err error) {
	if in.Limit, err = rowLimit(in.Limit, t.options.Limit); err != nil {
		return nil, err
	}
	result, err := t.engine.Drill(ctx, in)
	if err != nil {
		return nil, err
	}
	return &drilled{*result}, nil
}

type difference struct{ engine.Difference }

func (d *difference) shorten() bool { return dropRows(&d.Rows) }

func (t *tools) diff(ctx context.Context, in engine.DiffRequest, _ engine.Progress) (_ *difference, err error) {
	if in.Limit, err = rowLimit(in.Limit, t.options.Limit); err != nil {
		return nil, err
	}
	result, err := t.engine.Diff(ctx, in)
	if err != nil {
		return nil, err
	}
	return &difference{*result}, nil
}
