package cli

import (
	"context"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

func (a *app) describeCommand() *cobra.Command {
	var request engine.DescribeRequest
	command := &cobra.Command{
		Use:   "describe [TABLE...]",
		Short: "Have the model write descriptions and synonyms, and propose metrics",
		Long: `Have the model describe each table and its columns. The descriptions are marked as model-written, and kept until
the table's columns or categories change. Database comments and joinery.yaml win over them. A stopped run resumes.
Each metric that it suggests is tested against the data, and kept as proposed only if it passes.`,
		Example: "  joinery describe -d exports/\n  joinery describe -d exports/ orders --again",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			request.Tables = args
			report, err := e.Describe(ctx, request)
			if err != nil {
				return err
			}
			if len(report.Failed) > 0 {
				a.status = exitFailed
			}
			return a.print(report, func() error { return render.Described(a.stdout, report) })
		}),
	}
	command.Flags().BoolVar(&request.Again, "again", false, "also rewrite the descriptions that still hold")
	return command
}
