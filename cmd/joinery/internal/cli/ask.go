package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// askFlags are those that ask and chat share.
type askFlags struct {
	conversation, returning string
	investigate, trace      bool
}

func (f *askFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.returning, "return", string(engine.ReturnAuto),
		"rows, text, both, or auto: rows, worded too if the question asks why, or to compare or summarise")
	flags.StringVar(&f.conversation, "conversation", "", "continue the stored conversation of this name, or start it")
	flags.BoolVar(&f.investigate, "investigate", false, "let the model explore with tools first; for stronger models")
	flags.BoolVar(&f.trace, "trace", false, "show every step on standard error")
	completeFlag(command, "return", "auto", "rows", "text", "both")
}

func (f *askFlags) question(limit int) engine.Question {
	return engine.Question{Return: engine.Return(f.returning), Investigate: f.investigate, Limit: limit}
}

func (f *askFlags) ask(ctx context.Context, e *engine.Engine, text string, limit int) (*engine.Answer, error) {
	question := f.question(limit)
	if question.Text = text; f.conversation != "" {
		return e.Continue(ctx, f.conversation, question)
	}
	return e.Ask(ctx, question)
}

func (a *app) askCommand() *cobra.Command {
	var asked askFlags
	var output outputFlag
	command := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Answer a question in plain language",
		Example: `  joinery ask -d exports/ "Who are the top 3 customers by spend?"
  joinery ask -d exports/ --conversation q3 "And what did they buy?"`,
		Args: cobra.MinimumNArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if err := output.check(e); err != nil {
				return err
			}
			answer, failure := asked.ask(ctx, e, strings.Join(args, " "), output.rowLimit(a))
			if a.progress.Clear(); asked.trace {
				_ = render.Trace(a.stderr, answer)
			}
			if failure == nil {
				if err := output.write(ctx, a, e, &answer.Result); err != nil {
					return err
				}
			}
			if answer.Status != engine.Answered && answer.Status != engine.Chat {
				a.status = exitDoubt
			}
			return cmp.Or(failure, a.print(answer, func() error {
				return render.Answer(a.stdout, a.stderr, answer, a.flags.format, engine.Return(asked.returning))
			}))
		}, formatCSV, formatMarkdown),
	}
	asked.register(command)
	output.register(command, "the whole result, or its chart,", engine.RowFormats, engine.PictureFormats)
	return command
}

func (a *app) contextCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "context QUESTION",
		Short:   "Show the tables, joins, values and prompt for a question, without a model",
		Example: `  joinery context -d exports/ "Which products sold best in Germany?"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			linked, err := e.Context(ctx, strings.Join(args, " "))
			if err != nil {
				return err
			}
			return a.print(linked, func() error { return render.Context(a.stdout, linked) })
		}),
	}
}
