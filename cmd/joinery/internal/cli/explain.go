package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

const whereUsage = `a condition of a short query, such as "customers.country = 'France'"`

func (a *app) whyCommand() *cobra.Command {
	var request engine.WhyRequest
	var output outputFlag
	command := &cobra.Command{
		Use:   "why METRIC [PERIOD]",
		Short: "Explain why a metric changed, with no model",
		Long: `Compare a period with the one before, and search every group and pair of groups for the segments
that changed differently from the rest.
METRIC is a name or an aggregate. PERIOD is 2024, 2024-Q2, 2024-06, 2024-06-03, two of those joined by "..", or a phrase
such as "last month". With none, it is the data's last whole month.`,
		Example: `  joinery why -d shop revenue 2025-05
  joinery why -d shop "sum(returns.refund)" 2025-Q2 --versus 2024-Q2 --where "customers.country = 'France'"`,
		Args: cobra.MinimumNArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if err := output.check(e); err != nil {
				return err
			}
			request.Metric, request.Period = args[0], strings.Join(args[1:], " ")
			explanation, err := e.Why(ctx, request)
			if err != nil {
				return err
			}
			if err := output.saveReport(a, e, func() (*engine.Document, error) { return e.ReportOfWhy(ctx, explanation) }); err != nil {
				return err
			}
			return a.print(explanation, func() error { return render.Explanation(a.stdout, a.stderr, explanation, a.flags.format) })
		}, formatCSV, formatMarkdown),
	}
	output.register(command, "a report, or the waterfall,", engine.ReportFormats, engine.PictureFormats)
	command.Flags().StringVar(&request.Versus, "versus", "", "the period to compare with (default: the one before)")
	command.Flags().StringVar(&request.Where, "where", "", whereUsage)
	command.Flags().StringArrayVar(&request.By, "by", nil, "search only this group; repeatable (default: all that the graph reaches)")
	return command
}

func (a *app) overviewCommand() *cobra.Command {
	var request engine.OverviewRequest
	var output outputFlag
	command := &cobra.Command{
		Use:   "overview [PERIOD]",
		Short: "Show how the main metrics stand, and what is wrong with the data",
		Long: `Compare the main metrics of a period with the one before and with a year earlier, explain the first one's change, and look for
orphans, gaps and duplicates. With no PERIOD, it is the data's last whole month.`,
		Example: "  joinery overview -d shop\n  joinery overview -d shop 2025-Q2 --metric revenue --metric orders",
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if err := output.check(e); err != nil {
				return err
			}
			request.Period = strings.Join(args, " ")
			overview, err := e.Overview(ctx, request)
			if err != nil {
				return err
			}
			if err := output.saveReport(a, e, func() (*engine.Document, error) { return e.ReportOfOverview(ctx, overview) }); err != nil {
				return err
			}
			return a.print(overview, func() error { return render.Overview(a.stdout, a.stderr, overview, a.flags.format) })
		}, formatCSV, formatMarkdown),
	}
	command.Flags().StringVar(&request.Where, "where", "", whereUsage)
	output.register(command, "a report", engine.ReportFormats)
	command.Flags().StringArrayVar(&request.Metrics, "metric", nil, "show this metric; repeatable (default: the main ones)")
	return command
}

func (a *app) drillCommand() *cobra.Command {
	var request engine.DrillRequest
	var output outputFlag
	command := &cobra.Command{
		Use:   "drill QUERY",
		Short: "List the rows behind one figure of a short query, or split it by a group",
		Example: `  joinery drill -d shop "SELECT month, revenue WHERE year = 2025" --row 5
  joinery drill -d shop "SELECT change(revenue) WHERE month = '2025-05'" --by categories.name`,
		Args: cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) (err error) {
			if request.Query, err = a.readSQL(args[0]); err != nil {
				return err
			}
			if err := output.check(e); err != nil {
				return err
			}
			request.Limit, request.Output = output.rowLimit(a), output.path
			drilled, err := e.Drill(ctx, request)
			if err != nil {
				return err
			}
			return a.print(drilled, func() error {
				return errors.Join(a.printResult(&drilled.Result, nil, engine.QueryRequest{Output: output.path}), render.Drilled(a.stderr, drilled))
			})
		}, formatCSV, formatMarkdown),
	}
	output.register(command, "all the rows", engine.RowFormats)
	command.Flags().IntVar(&request.Row, "row", 0, "the figure's row in the result, from 1; needed if there are several")
	command.Flags().StringVar(&request.Column, "column", "", "the figure's column, by name or from 1 (default: the first metric)")
	command.Flags().StringArrayVar(&request.By, "by", nil, "split the figure by this group, in place of listing rows; repeatable")
	return command
}

func (a *app) diffCommand() *cobra.Command {
	var request engine.DiffRequest
	command := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare two exports by key, and show the effect on each metric",
		Long:  "List the rows that were added, removed and changed. OLD and NEW are two files, folders or server URLs, or two tables of --data.",
		Example: `  joinery diff orders_monday.csv orders_friday.xlsx
  joinery diff -d shop.duckdb orders_backup orders --key order_id`,
		Args: cobra.ExactArgs(2),
		RunE: a.run(func(ctx context.Context, args []string) error {
			request.Old, request.New, request.Limit = args[0], args[1], a.flags.rowLimit()
			difference, err := a.diff(ctx, request)
			if err != nil {
				return err
			}
			return a.print(difference, func() error { return render.Summary(a.stdout, a.stderr, difference.Summary, a.flags.format) })
		}, formatCSV, formatMarkdown),
	}
	command.Flags().StringSliceVar(&request.Key, "key", nil,
		"the columns that identify a row, with commas between (default: a discovered key)")
	return command
}

// diff takes the two names for sources if either is a path or a URL, and otherwise for tables.
func (a *app) diff(ctx context.Context, request engine.DiffRequest) (*engine.Difference, error) {
	isSource := func(name string) bool {
		_, err := os.Stat(name)
		return err == nil || strings.ContainsAny(name, `/\*`)
	}
	if isSource(request.Old) || isSource(request.New) {
		return engine.DiffSources(ctx, a.options(), request)
	}
	e, err := engine.Open(a.options())
	if err != nil {
		return nil, fmt.Errorf("neither %s nor %s is a file, so they were taken for tables: %w", request.Old, request.New, err)
	}
	difference, err := e.Diff(ctx, request)
	return difference, errors.Join(err, e.Close())
}
