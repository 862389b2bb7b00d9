package explain

import (
	"context"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/period"
	"joinery/engine/internal/workspace"
)

// ChangeAt gives the request that explains how one figure of a short query came to be: its metric, for its groups, in its period.
func ChangeAt(ctx context.Context, v *workspace.View, request DrillRequest) (*WhyRequest, error) {
	found, err := findCell(ctx, v, request)
	if err != nil {
		return nil, err
	}
	change, err := execute.Compiler(v).ChangeOf(ctx, found.query, found.column, found.row)
	if err != nil {
		return nil, rejected(err)
	}
	why := &WhyRequest{Metric: change.Metric, Where: change.Where}
	if !change.From.IsZero() {
		why.Period = period.Between(change.From, change.To).String()
	}
	if !change.EarlierFrom.IsZero() {
		why.Versus = period.Between(change.EarlierFrom, change.EarlierTo).String()
	}
	return why, nil
}
