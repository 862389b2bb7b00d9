package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
	"joinery/kg"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Write a joinery.yaml that names your sources and shows every kind of entry",
		Example: "  joinery init -d exports/ -d crm.duckdb",
		Args:    cobra.NoArgs,
		RunE: a.run(func(context.Context, []string) error {
			path, err := engine.Init(a.options())
			if err != nil {
				return err
			}
			return a.printSaved(path)
		}),
	}
}

func (a *app) printSaved(path string) error {
	return a.print(map[string]string{"config": path}, func() error {
		_, err := fmt.Fprintln(a.stdout, "Saved in", render.Safe(path))
		return err
	})
}

// lessonCommand makes a subcommand that edits the knowledge file.
func (a *app) lessonCommand(use, short, example string, args cobra.PositionalArgs, learn engineFunc) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: "  joinery learn " + example, Args: args,
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if err := learn(ctx, e, args); err != nil {
				return err
			}
			return a.printSaved(e.ConfigPath())
		}),
	}
}

func (a *app) learnCommand() *cobra.Command {
	learn := &cobra.Command{
		Use:     "learn",
		Short:   "Add what you know to joinery.yaml, keeping its comments",
		Example: "  joinery learn hide customers.email\n  joinery learn confirm orders.buyer customers.id",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	one, two := cobra.ExactArgs(1), cobra.ExactArgs(2)
	learn.AddCommand(
		a.lessonCommand("description TABLE[.COLUMN] TEXT", "Describe a table or column", `description orders.fee "Charged once an order"`, two,
			withSubject(describe)),
		a.lessonCommand("synonyms TABLE[.COLUMN] WORD...", "Set the other names of a table or column",
			"synonyms customers clients accounts", cobra.MinimumNArgs(2),
			withSubject(func(ctx context.Context, e *engine.Engine, subject kg.ColumnRef, args []string) error {
				return e.Annotate(ctx, subject, kg.Notes{Synonyms: slices.DeleteFunc(args, func(word string) bool { return word == "" })})
			})),
		a.lessonCommand("date TABLE.COLUMN", "Say which column dates a table's rows", "date orders.shipped_on", one,
			withSubject(func(ctx context.Context, e *engine.Engine, date kg.ColumnRef, _ []string) error {
				return e.SetDate(ctx, date)
			})),
		a.lessonCommand("clear TABLE[.COLUMN] [description|synonyms|date]...", "Return a description, synonyms or a date to what was inferred",
			"clear orders.fee description", cobra.MinimumNArgs(1),
			withSubject(func(ctx context.Context, e *engine.Engine, subject kg.ColumnRef, parts []string) error {
				return e.Clear(ctx, subject, parts...)
			})),
		a.lessonCommand("confirm CHILD.COLUMN PARENT.COLUMN", "Say that a relationship is real; join several columns with commas",
			"confirm orders.buyer customers.id", two,
			decide(func(e *engine.Engine, ctx context.Context, link kg.Link) error { return a.confirm(ctx, e, link) })),
		a.lessonCommand("reject CHILD.COLUMN PARENT.COLUMN", "Say that a relationship must not be used",
			"reject orders.batch products.id", two, decide((*engine.Engine).Reject)),
		a.lessonCommand("reset CHILD.COLUMN PARENT.COLUMN", "Return a confirmed or rejected relationship to what was inferred",
			"reset orders.batch products.id", two, decide((*engine.Engine).Reset)),
		a.lessonCommand("hide TABLE.COLUMN", "Make a column absent, and purge it from the store",
			`hide "*.password"`, one, withText((*engine.Engine).Hide)),
		a.lessonCommand("unhide TABLE.COLUMN", "Show a hidden column again", "unhide customers.email", one, withText((*engine.Engine).Unhide)),
		a.lessonCommand("context TEXT", "Add to what the model is told with every question",
			`context "Amounts are in euros."`, one, withText((*engine.Engine).AddContext)),
		a.lessonCommand("clear-context", "Take away what the model is told with every question", "clear-context", cobra.NoArgs,
			func(ctx context.Context, e *engine.Engine, _ []string) error { return e.ClearContext(ctx) }),
		a.termCommand(),
		a.lessonCommand("accept NAME...", "Accept proposed metrics as they are", `accept revenue "profit margin"`, cobra.MinimumNArgs(1), accept),
		a.removeCommand(),
		a.lessonCommand("forget WORD", "Take back a remembered word or synonym, a term of yours, or the removal of a metric",
			"forget churned", one, withText((*engine.Engine).Forget)),
		a.lessonCommand("verified QUESTION SQL", "Save the right SQL for a question",
			`verified "How many orders?" "SELECT count(*) FROM orders"`, two,
			func(ctx context.Context, e *engine.Engine, args []string) error {
				return e.Verify(ctx, args[0], args[1])
			}),
		a.lessonCommand("unverify QUESTION", "Remove a verified question", `unverify "How many orders?"`, one,
			withText((*engine.Engine).Unverify)),
		a.importCommand("dbt FILE|FOLDER", "Import descriptions, relationships and metrics from a dbt file or project",
			"dbt models/schema.yml", (*engine.Engine).ImportDBT),
		a.importCommand("ossie FILE", "Import descriptions, relationships and metrics from an Apache Ossie file",
			"ossie sales.yaml", (*engine.Engine).ImportOssie),
	)
	return learn
}

type importFunc func(e *engine.Engine, ctx context.Context, path string) (*engine.Imported, error)

func (a *app) importCommand(use, short, example string, read importFunc) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Example: "  joinery learn " + example, Args: cobra.ExactArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			imported, err := read(e, ctx, args[0])
			if err != nil {
				return err
			}
			return a.print(imported, func() error { return render.Imported(a.stdout, imported) })
		}),
	}
}

func withText(use func(*engine.Engine, context.Context, string) error) engineFunc {
	return func(ctx context.Context, e *engine.Engine, args []string) error { return use(e, ctx, args[0]) }
}

// withSubject reads the first argument as a table or column.
func withSubject(use func(ctx context.Context, e *engine.Engine, subject kg.ColumnRef, args []string) error) engineFunc {
	return func(ctx context.Context, e *engine.Engine, args []string) error {
		g, err := e.Graph(ctx)
		if err != nil {
			return err
		}
		return use(ctx, e, splitName(g, args[0]), args[1:])
	}
}

func describe(ctx context.Context, e *engine.Engine, subject kg.ColumnRef, args []string) error {
	if strings.TrimSpace(args[0]) == "" {
		return e.Clear(ctx, subject, "description")
	}
	return e.Annotate(ctx, subject, kg.Notes{Description: args[0]})
}

func (a *app) confirm(ctx context.Context, e *engine.Engine, link kg.Link) error {
	if err := e.Confirm(ctx, link); err != nil {
		return err
	}
	cautions, err := e.Cautions(ctx, link)
	a.progress.Clear()
	for _, caution := range cautions {
		_, _ = fmt.Fprintln(a.stderr, "warning:", render.Safe(caution))
	}
	return err
}

func decide(record func(*engine.Engine, context.Context, kg.Link) error) engineFunc {
	return func(ctx context.Context, e *engine.Engine, args []string) error {
		g, err := e.Graph(ctx)
		if err != nil {
			return err
		}
		child, parent := splitName(g, args[0]), splitName(g, args[1])
		return record(e, ctx, kg.Link{
			Table: child.Table, Columns: strings.Split(child.Column, ","), RefTable: parent.Table, RefColumns: strings.Split(parent.Column, ","),
		})
	}
}

// splitName reads table.column, where either may have dots of its own, by the longest start that is a table.
func splitName(g *kg.Graph, name string) kg.ColumnRef {
	for end := len(name); end > 0; end = strings.LastIndex(name[:end], ".") {
		if g.Table(name[:end]) != nil {
			return kg.ColumnRef{Table: name[:end], Column: strings.TrimPrefix(name[end:], ".")}
		}
	}
	table, column, _ := strings.Cut(name, ".")
	return kg.ColumnRef{Table: table, Column: column}
}
