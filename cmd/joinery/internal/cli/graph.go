package cli

import (
	"context"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

func (a *app) graphCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "graph",
		Short:   "Show the tables, columns and relationships",
		Example: `  joinery graph -d exports/`,
		Args:    cobra.NoArgs,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			g, err := e.Graph(ctx)
			if err != nil {
				return err
			}
			return a.print(g, func() error { return render.Graph(a.stdout, g) })
		}),
	}
}

func (a *app) pathCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "path TABLE TABLE",
		Short:   "Show the ways to join two tables, with their SQL",
		Example: `  joinery path -d exports/ customers products`,
		Args:    cobra.ExactArgs(2),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			routes, err := e.Routes(ctx, args[0], args[1])
			if err != nil {
				return err
			}
			return a.print(map[string][]engine.Route{"routes": routes}, func() error { return render.Routes(a.stdout, routes) })
		}),
	}
}
