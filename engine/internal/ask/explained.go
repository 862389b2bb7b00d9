package ask

import (
	"context"

	"joinery/engine/internal/explain"
)

// explained answers "why did sales drop in June?" and "how are we doing?", which need no model.
func (a *asking) explained(ctx context.Context) (answered bool, err error) {
	reply, err := explain.Asked(ctx, a.view, a.question.Text)
	if reply == nil {
		return err != nil, err
	}
	ran := a.run(ctx, "explain", reply.Query)
	// The explanation has checked the same rows, and has more to say of them.
	if ran.err == nil {
		ran.Findings = reply.Findings
	}
	a.answer.Text, a.answer.Why, a.answer.Overview = reply.Text, reply.Why, reply.Overview
	return true, a.adopt(ctx, ran)
}
