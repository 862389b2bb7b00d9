package explain

import (
	"context"

	"joinery/engine/internal/workspace"
)

// ReplyWhy explains a change in the form that a question about it is answered in.
func ReplyWhy(ctx context.Context, v *workspace.View, request WhyRequest) (*Reply, error) {
	e, err := Why(ctx, v, request)
	if err != nil {
		return nil, err
	}
	return &Reply{Summary: e.Summary, Query: segmentsQuery(e), Why: e}, nil
}
