package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// reportFlags say which report to run, and for what.
type reportFlags struct {
	period, conversation string
	values               []string
	draft                bool
	output               outputFlag
}

func (a *app) reportCommand() *cobra.Command {
	var f reportFlags
	command := &cobra.Command{
		Use:   "report FILE.md",
		Short: "Run a Markdown file of queries, and write a page, a workbook or Markdown",
		Long: `Run the sql, why and overview blocks of a Markdown file. Give - to read it from standard input.
'{start}' and '{end}' are the period's first day and the day after it, and '{name}' is a value given with --set.
No model is called. The exit status is 3 if a figure is doubtful.`,
		Example: `  joinery report -d exports/ month-end.md --period 2024-06 --output june.html
  joinery report -d exports/ month-end.md --period "last month" --set country=France --output france.xlsx
  joinery report -d exports/ --conversation budget --output budget.html
  joinery report -d exports/ --conversation budget --draft > budget.md`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.withEngine(func(ctx context.Context, e *engine.Engine, args []string) error {
			request, err := f.request(ctx, a, e, args)
			if err != nil {
				return err
			}
			if f.draft {
				return a.print(map[string]string{"text": request.Text}, func() error { return render.Text(a.stdout, request.Text) })
			}
			if err := f.output.check(e); err != nil {
				return err
			}
			report, err := e.Report(ctx, request)
			if err != nil {
				return err
			}
			if err := f.output.deliver(a, e, report); err != nil {
				return err
			}
			return a.print(report, func() error { return render.Document(a.stdout, a.stderr, report, f.output.path == "") })
		}, formatMarkdown),
	}
	flags := command.Flags()
	flags.StringVar(&f.period, "period", "", `the period to report on, such as 2024-06, 2024-Q2 or "last month"`)
	flags.StringArrayVar(&f.values, "set", nil, "give a parameter its value, as NAME=VALUE; repeatable")
	flags.StringVar(&f.conversation, "conversation", "", "report a stored conversation's answers, in place of a file")
	flags.BoolVar(&f.draft, "draft", false, "with --conversation, print the report's file, to be edited and run")
	f.output.register(command, "the report", engine.ReportFormats)
	command.MarkFlagsMutuallyExclusive("draft", "output")
	return command
}

func (f *reportFlags) request(ctx context.Context, a *app, e *engine.Engine, args []string) (request engine.ReportRequest, err error) {
	request = engine.ReportRequest{Period: f.period, Values: map[string]string{}, Limit: a.flags.limit, Progress: a.progress.Show}
	if request.Limit == 0 && f.output.path == "" {
		request.Limit = engine.DefaultLimit
	}
	for _, setting := range f.values {
		name, value, found := strings.Cut(setting, "=")
		if !found {
			return request, usageError("--set takes NAME=VALUE, not %q", setting)
		}
		request.Values[name] = value
	}
	switch {
	case (len(args) == 0) == (f.conversation == ""):
		err = usageError("give a report's file, or --conversation NAME, but not both")
	case f.conversation != "":
		request.Text, err = e.ConversationText(ctx, f.conversation)
	case args[0] == "-":
		request.Text, err = readText(a.stdin, engine.MaxReportBytes)
	default:
		request.Name = strings.TrimSuffix(filepath.Base(args[0]), filepath.Ext(args[0]))
		request.Text, err = readReportFile(args[0], f.output.path)
	}
	return request, err
}

func readReportFile(path, output string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	read, _ := file.Stat()
	if written, err := os.Stat(output); err == nil && os.SameFile(read, written) {
		return "", usageError("%s is the report's own file: choose another --output", output)
	}
	return readText(file, engine.MaxReportBytes)
}

// deliver sets the exit status for a report, and writes its file if one was asked for.
func (o *outputFlag) deliver(a *app, e *engine.Engine, report *engine.Document) error {
	if report.InDoubt() {
		a.status = exitDoubt
	}
	if o.path == "" {
		return nil
	}
	if err := e.SaveReport(report, o.path); err != nil {
		return err
	}
	a.progress.Show(engine.Event{Stage: engine.Notice, Message: "Wrote " + o.path + "."})
	return nil
}

// saveReport is deliver, for a command that makes a report only if a file was asked for.
func (o *outputFlag) saveReport(a *app, e *engine.Engine, build func() (*engine.Document, error)) error {
	if o.path == "" {
		return nil
	}
	report, err := build()
	if err != nil {
		return err
	}
	return o.deliver(a, e, report)
}
