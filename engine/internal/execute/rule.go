package execute

import (
	"context"

	"joinery/engine/internal/review"
	"joinery/engine/internal/rule"
	"joinery/engine/internal/workspace"
)

// IssuesOf gives what one of the checker's rules finds in SQL, which need not parse.
func IssuesOf(ctx context.Context, v *workspace.View, ruleName, sql string) []rule.Issue {
	analysis, _ := Reviewer(v, nil).Analyse(ctx, sql)
	for _, next := range review.Rules {
		if next.Name == ruleName {
			analysis.Apply(next)
		}
	}
	return analysis.Issues
}
