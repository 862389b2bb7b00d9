package web

import (
	"context"

	"joinery/engine"
)

type whyRequest struct {
	engine.WhyRequest
	Display bool `json:"display,omitempty" jsonschema:"also give the cells as people read them, and a waterfall"`
}

type whyResponse struct {
	engine.Explanation
	Display *drawn `json:"display,omitempty"`
}

func (s *server) why(ctx context.Context, request whyRequest, _ engine.Progress) (*whyResponse, error) {
	why, err := s.engine.Why(ctx, request.WhyRequest)
	if err != nil {
		return nil, err
	}
	response := &whyResponse{Explanation: *why}
	if request.Display {
		response.Display = displayOfWhy(why)
	}
	return response, nil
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
