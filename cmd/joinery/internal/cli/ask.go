package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

func (a *app) askCommand() *cobra.Command {
	var question engine.Question
	var output outputFlag
	command := &cobra.Command{
		Use:     "ask QUESTION",
		Short:   "Answer a question in plain language",
		Example: `  joinery ask -d exports/ "Who are the top 3 customers by spend?"`,
		Args:    cobra.MinimumNArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			if err := output.check(e); err != nil {
				return err
			}
			question.Text, question.Limit = strings.Join(args, " "), output.rowLimit(a)
			answer, failure := e.Ask(ctx, question)
			if failure == nil {
				if err := output.write(ctx, a, e, &answer.Result); err != nil {
					return err
				}
			}
			if answer.Status != engine.Answered && answer.Status != engine.Chat {
				a.status = exitDoubt
			}
			return cmp.Or(failure, a.print(answer, func() error { return render.Answer(a.stdout, a.stderr, answer, a.flags.format) }))
		}, formatCSV, formatMarkdown),
	}
	output.register(command)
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
