package engine

import (
	"context"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/workspace"
)

// Compile gives the SQL for a short query without running or checking it. Other SQL comes back as it is.
func (e *Engine) Compile(ctx context.Context, query string) (sql string, err error) {
	return e.workspace.With(ctx, func(v *workspace.View) (string, error) {
		compiled, err := execute.Compiler(v).Compile(ctx, query)
		if compiled == nil {
			return query, execute.Rejected(err)
		}
		return compiled.SQL, nil
	})
}
