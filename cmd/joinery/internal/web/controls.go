package web

import (
	"context"

	"joinery/engine"
)

type composeResponse struct {
	Query   string `json:"query"`
	Formula string `json:"formula,omitempty" jsonschema:"the same for /api/define, if it is one metric and filters of its rows"`
}

func (s *server) compose(_ context.Context, controls engine.Controls, _ engine.Progress) (*composeResponse, error) {
	query, err := engine.Compose(controls)
	if err != nil {
		return nil, err
	}
	return &composeResponse{query, engine.Formula(controls)}, nil
}

func (s *server) offers(ctx context.Context, request engine.OffersRequest, _ engine.Progress) (*engine.Offers, error) {
	return s.engine.Offers(ctx, request)
}

type completeResponse struct {
	Completions []engine.Completion `json:"completions"`
}

func (s *server) complete(ctx context.Context, typing engine.Typing, _ engine.Progress) (*completeResponse, error) {
	completions, err := s.engine.Complete(ctx, typing)
	if err != nil {
		return nil, err
	}
	return &completeResponse{completions}, nil
}

func (s *server) change(ctx context.Context, figure engine.DrillRequest, _ engine.Progress) (*engine.WhyRequest, error) {
	return s.engine.ChangeAt(ctx, figure)
}
