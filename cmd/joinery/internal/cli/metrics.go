package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
	"joinery/kg"
)

func (a *app) metricsCommand() *cobra.Command {
	var noValues bool
	command := &cobra.Command{
		Use:   "metrics [TEXT]",
		Short: "List the metrics, with their formulas, origins and values",
		Long: `List the metrics that a short query can name. With TEXT, show in full those that have it in a name, meaning or table.
The first 200, or as many as --limit says, are computed over all the data.`,
		Example: "  joinery metrics -d exports/\n  joinery metrics -d exports/ revenue",
		Args:    cobra.MaximumNArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			request := engine.MetricsRequest{Search: strings.Join(args, ""), Values: a.flags.limit}
			if noValues {
				request.Values = -1
			}
			metrics, err := e.Metrics(ctx, request)
			if err != nil {
				return err
			}
			return a.print(map[string][]engine.Metric{"metrics": metrics}, func() error {
				if a.flags.format != formatTable {
					return render.Rows(a.stdout, render.MetricRows(metrics), a.flags.format)
				}
				return render.Metrics(a.stdout, metrics, request.Search != "")
			})
		}, formatCSV, formatMarkdown),
	}
	command.Flags().BoolVar(&noValues, "no-values", false, "compute no values, and so read no data")
	return command
}

func (a *app) termCommand() *cobra.Command {
	var change kg.Term
	command := a.lessonCommand("term NAME [[TABLE] SQL]", "Define or change a metric, condition or grouping; it is tested first",
		`metric revenue "sum(quantity * unit_price)" --synonyms sales,turnover
  joinery learn term "large order" orders "shipping_fee > 8"`, cobra.RangeArgs(1, 3),
		func(ctx context.Context, e *engine.Engine, args []string) error {
			change.Name = args[0]
			switch len(args) {
			case 2:
				change.SQL = args[1]
			case 3:
				change.Table, change.SQL = args[1], args[2]
			}
			return e.Amend(ctx, change)
		})
	command.Aliases = []string{"metric"}
	command.Flags().StringVar(&change.Table, "table", "", "where bare column names are looked for first")
	command.Flags().StringVar(&change.Meaning, "meaning", "", "what it means, in words")
	command.Flags().StringSliceVar(&change.Synonyms, "synonyms", nil, "its other names, with commas between")
	return command
}

func accept(ctx context.Context, e *engine.Engine, names []string) error {
	for _, name := range names {
		if err := e.Amend(ctx, kg.Term{Name: name}); err != nil {
			return err
		}
	}
	return nil
}

func (a *app) removeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "remove NAME",
		Short:   "Remove a metric or term, and the proposed metrics that are built on it",
		Example: `  joinery learn remove "profit margin"`,
		Args:    cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			removed, err := e.RemoveTerm(ctx, args[0])
			if err != nil {
				return err
			}
			return a.print(map[string]any{"config": e.ConfigPath(), "removed": removed}, func() error {
				_, err := fmt.Fprintln(a.stdout, render.Safe("Removed "+strings.Join(removed, ", ")+". Saved in "+e.ConfigPath()))
				return err
			})
		}),
	}
}
