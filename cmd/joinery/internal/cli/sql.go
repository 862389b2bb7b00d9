package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// maxStdinSQL is past the engine's limit.
const maxStdinSQL = 1 << 20

func (a *app) sqlCommand() *cobra.Command {
	var request engine.QueryRequest
	var output outputFlag
	command := &cobra.Command{
		Use:   "sql SQL",
		Short: "Run a short query or your own SQL read-only, and check it",
		Long: `Run one SELECT read-only, and report what the checker finds. Give - to read the SQL from standard input.
A SELECT with no FROM is a short query: its joins and groups are written for you.`,
		Example: `  joinery sql -d exports/ "SELECT month, revenue, growth(revenue) WHERE year = 2024"
  joinery sql -d exports/ "SELECT country, count(*) FROM customers GROUP BY 1"
  joinery sql -d exports/ --output orders.xlsx "FROM orders"
  joinery sql -d exports/ --output revenue.png "SELECT month, revenue"
  joinery sql -d exports/ --repair - < draft.sql`,
		Args: cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) (err error) {
			if request.SQL, err = a.readSQL(args[0]); err != nil {
				return err
			}
			if err := output.check(e); err != nil {
				return err
			}
			request.Limit, request.Output = output.rowLimit(a), output.path
			result, err := e.Save(ctx, request)
			if result == nil {
				return err
			}
			return a.printResult(result, err, request)
		}, formatCSV, formatMarkdown),
	}
	output.register(command, "the whole result, or its chart,", engine.RowFormats, engine.PictureFormats)
	command.Flags().BoolVar(&request.Repair, "repair", false, "first mend joins, names, values and other dialects' habits from the graph")
	command.Flags().StringVar(&request.Question, "question", "", "what the SQL should answer, to guide repairs and checks")
	return command
}

func (a *app) printResult(result *engine.Result, failure error, request engine.QueryRequest) error {
	err := a.print(render.OutcomeOf(result, failure), func() error {
		if failure != nil {
			return render.Fixes(a.stderr, result.Findings)
		}
		if err := render.Made(a.stderr, *result); err != nil {
			return err
		}
		if request.Output != "" {
			a.sayWritten(request.Output, result.Written, result.Written)
		} else if err := render.ResultRows(a.stdout, *result, a.flags.format); err != nil {
			return err
		}
		return render.Remarks(a.stderr, *result, len(result.Repairs) > 0)
	})
	if failure != nil {
		return failure
	}
	return err
}

func (a *app) checkCommand() *cobra.Command {
	var question string
	command := &cobra.Command{
		Use:     "check SQL",
		Short:   "Find wrong joins, multiplied totals and missing values in SQL",
		Long:    "Check SQL against the graph and the data. The exit status is 3 if there is an error or warning. Give - to read standard input.",
		Example: `  joinery check -d exports/ "SELECT sum(shipping) FROM orders JOIN order_items USING (order_id)"`,
		Args:    cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			sql, err := a.readSQL(args[0])
			if err != nil {
				return err
			}
			findings, err := e.Check(ctx, sql, question)
			if err != nil {
				return err
			}
			if engine.InDoubt(findings) {
				a.status = exitDoubt
			}
			return a.print(map[string][]engine.Finding{"findings": findings}, func() error { return render.Verdict(a.stdout, findings) })
		}),
	}
	command.Flags().StringVar(&question, "question", "", "what the SQL should answer")
	return command
}

func (a *app) readSQL(argument string) (string, error) {
	if argument != "-" {
		return argument, nil
	}
	return readText(a.stdin, maxStdinSQL)
}

// readText reads up to just past a limit, so that the engine can refuse what is longer.
func readText(r io.Reader, limit int64) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), limit+1))
	return string(text), err
}
