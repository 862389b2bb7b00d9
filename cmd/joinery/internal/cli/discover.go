package cli

import (
	"context"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

func (a *app) discoverCommand() *cobra.Command {
	var request engine.RefreshRequest
	command := &cobra.Command{
		Use:     "discover",
		Aliases: []string{"refresh"},
		Short:   "Build or renew the graph, and report what changed",
		Long:    "Profile the tables, find their keys and index their values. Only tables that changed are read again.",
		Example: `  joinery discover -d exports/ -d crm.duckdb
  joinery refresh --full`,
		Args: cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			report, err := e.Refresh(ctx, request)
			if err != nil {
				return err
			}
			return a.print(report, func() error { return render.Report(a.stdout, report) })
		}),
	}
	command.Flags().BoolVar(&request.Full, "full", false, "ignore what is stored, and read every table again")
	return command
}
