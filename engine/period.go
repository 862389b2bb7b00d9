package engine

import (
	"context"

	"joinery/engine/internal/period"
	"joinery/engine/internal/workspace"
)

// Period is a run of whole days, from Start up to but not including End.
type Period = period.Period

// Period reads 2024, 2024-Q2, 2024-06, 2024-06-03, a phrase such as "last month", or two of those joined by "..".
func (e *Engine) Period(ctx context.Context, text string) (Period, error) {
	return e.workspace.With(ctx, func(v *workspace.View) (Period, error) {
		return period.Parser{Today: v.Today(), Calendar: v.Graph.Knowledge.Calendar}.Parse(text)
	})
}
