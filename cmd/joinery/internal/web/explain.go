package web

import (
	"context"

	"joinery/engine"
)

func (s *server) why(ctx context.Context, request engine.WhyRequest, _ engine.Progress) (*engine.Explanation, error) {
	return s.engine.Why(ctx, request)
}

func (s *server) standings(ctx context.Context, request engine.OverviewRequest, _ engine.Progress) (*engine.Overview, error) {
	return s.engine.Overview(ctx, request)
}

func (s *server) drill(ctx context.Context, request engine.DrillRequest, _ engine.Progress) (_ *engine.Drilled, err error) {
	if request.Limit, err = s.rowLimit(request.Limit); err != nil {
		return nil, err
	}
	return s.engine.Drill(ctx, request)
}

// diff takes only tables, so that no caller can have a file read that is not among the sources.
func (s *server) diff(ctx context.Context, request engine.DiffRequest, _ engine.Progress) (_ *engine.Difference, err error) {
	if request.Limit, err = s.rowLimit(request.Limit); err != nil {
		return nil, err
	}
	return s.engine.Diff(ctx, request)
}
