package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/eval"
	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

func (a *app) evalCommand() *cobra.Command {
	var options eval.Options
	command := &cobra.Command{
		Use:   "eval [DIR...]",
		Short: "Score keys, linking, repairs and answers against known results",
		Long: `Score folders that hold data/ and any of keys.json, questions.jsonl, drafts.jsonl and dialogues.jsonl.
With no folder, ask the model the verified questions of joinery.yaml; the exit status is then 3 if one is not right.`,
		Example: `  joinery eval corpus/ --score keys,linking,drafts
  joinery eval corpus/ --score questions --baseline --sample 200 --run today.jsonl
  joinery eval`,
		RunE: a.run(func(ctx context.Context, args []string) error {
			for _, suite := range options.Suites {
				if !slices.Contains(eval.Suites, suite) {
					return usageError("--score takes %s, not %q", strings.Join(eval.Suites, ", "), suite)
				}
			}
			options.Dirs, options.Engine = args, a.options()
			scores, err := eval.Run(ctx, options)
			if err != nil {
				return err
			}
			if len(args) == 0 && scores.Answers[0].Right < scores.Answers[0].Total {
				a.status = exitDoubt
			}
			return a.print(scores, func() error { return a.printScores(scores) })
		}, formatMarkdown),
	}
	flags := command.Flags()
	usual := []string{eval.Keys, eval.Linking, eval.Drafts, eval.Questions}
	flags.StringSliceVar(&options.Suites, "score", usual, "any of "+strings.Join(eval.Suites, ", "))
	flags.BoolVar(&options.Baseline, "baseline", false, "also run the baselines for questions and dialogues")
	flags.BoolVar(&options.Investigate, "investigate", false, "also ask the questions with the tool loop")
	flags.BoolVar(&options.Merge, "merge", false, "score linking on one schema of all the databases")
	flags.BoolVar(&options.Scramble, "scramble", false, "also score keys with names in lower case, and with meaningless ones")
	flags.IntVar(&options.Sample, "sample", 0, "use only this many questions, and this many dialogues")
	flags.Int64Var(&options.Seed, "seed", 1, "chooses the sample")
	flags.StringSliceVar(&options.HoldOut, "hold-out", nil, "databases to report apart as well")
	flags.StringVar(&options.Run, "run", "", "write every outcome to this file, and resume from it")
	flags.StringVar(&options.Compare, "compare", "", "list what was gained and lost since the run in this file")
	flags.StringVar(&options.Replies, "replies", "", "keep the model's replies in this folder, and reuse them")
	return command
}

func (a *app) printScores(scores *eval.Scores) error {
	keys := headed("keys of", "names", "found", "missed", "false", "precision", "recall", "F1")
	for _, s := range scores.Keys {
		keys.Rows = append(keys.Rows, cells("%s|%s|%d|%d|%d|%.3f|%.3f|%.3f", s.Set, s.Arm, s.Found, s.Missed, s.False, s.Precision,
			s.Recall, s.F1))
	}
	answers := headed("suite", "arm", "of", "right", "right, flagged", "wrong, flagged", "silently wrong",
		"declined", "failed", "silent share", "median s", "calls")
	for _, s := range scores.Answers {
		if s.HeldOut {
			s.Arm += ", held out"
		}
		answers.Rows = append(answers.Rows, cells("%s|%s|%d|%d|%d|%d|%d|%d|%d|%.3f|%.2f|%d", s.Suite, s.Arm, s.Total, s.Right, s.RightFlagged,
			s.WrongFlagged, s.SilentlyWrong, s.Declined, s.Failed, s.SilentShare, s.MedianSeconds, s.ModelCalls))
	}
	rules := headed("rule", "action", "on wrong SQL", "on right SQL", "on planted faults", "databases helped")
	for _, s := range scores.Rules {
		rules.Rows = append(rules.Rows, cells("%s|%s|%d|%d|%d|%d", s.Rule, s.Action, s.OnWrong, s.OnRight, s.OnPlanted, s.Databases))
	}
	var err error
	for _, table := range []engine.Rows{keys, answers, rules} {
		if len(table.Rows) > 0 {
			err = errors.Join(err, render.Rows(a.stdout, table, a.flags.format))
		}
	}
	var text strings.Builder
	for _, skipped := range scores.Skipped {
		text.WriteString("Skipped " + skipped + "\n")
	}
	if c := scores.Comparison; c != nil {
		fmt.Fprintf(&text, "Of %d items in both runs, %d were gained and %d lost.\n", c.Shared, len(c.Gained), len(c.Lost))
		for _, item := range c.Lost {
			text.WriteString("Lost: " + item + "\n")
		}
	}
	_, writeErr := fmt.Fprint(a.stdout, render.Lines(text.String()))
	return errors.Join(err, writeErr)
}

func headed(names ...string) engine.Rows {
	var rows engine.Rows
	for _, name := range names {
		rows.Columns = append(rows.Columns, engine.Column{Name: name})
	}
	return rows
}

// cells formats each value with its own part of a format, whose parts are set apart by bars.
func cells(format string, values ...any) []any {
	for i, verb := range strings.Split(format, "|") {
		values[i] = fmt.Sprintf(verb, values[i])
	}
	return values
}
