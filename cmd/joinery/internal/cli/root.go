// Package cli decodes the command line, calls the engine and presents the outcome.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// The exit statuses.
const (
	exitDone = iota
	exitFailed
	exitUsage
	exitDoubt
)

// app is one run of the program.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	flags          commonFlags
	progress       *render.StatusLine
	// status is the exit status of a command that returns no error.
	status int
	// running says that the command line was understood. printed says that the JSON document has been written.
	running, printed bool
}

// Main runs the program and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	delayFirstCollection()
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, progress: render.NewStatusLine(stderr)}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	a.progress.Clear()
	if err == nil {
		return a.status
	}
	if !a.running {
		err = usageError("%v\nRun '%s --help' for usage.", err, command.CommandPath())
		if strings.Contains(strings.ReplaceAll(strings.Join(args, " "), "=", " "), "--format json") {
			a.flags.format = formatJSON
		}
	}
	return a.fail(err)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "joinery",
		Short: "Ask questions of your data files in plain language, offline",
		Example: `  joinery ask -d exports/ "Who are the top 3 customers by spend?"
  joinery graph -d shop.duckdb`,
		Version:      version,
		SilenceUsage: true, SilenceErrors: true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	a.flags.register(root)
	root.AddCommand(
		a.askCommand(),
		a.chatCommand(),
		a.conversationsCommand(),
		a.sqlCommand(),
		a.whyCommand(),
		a.overviewCommand(),
		a.drillCommand(),
		a.diffCommand(),
		a.reportCommand(),
		a.checkCommand(),
		a.contextCommand(),
		a.discoverCommand(),
		a.describeCommand(),
		a.initCommand(),
		a.learnCommand(),
		a.metricsCommand(),
		a.graphCommand(),
		a.pathCommand(),
		a.serveCommand(),
		a.mcpCommand(),
		a.evalCommand(),
		a.doctorCommand(),
		a.sampleCommand(),
		a.versionCommand(),
	)
	return root
}

// runFunc is the body of a command.
type runFunc func(ctx context.Context, args []string) error

// run makes a command's body, which can write the given formats besides text and JSON.
func (a *app) run(body runFunc, formats ...string) func(*cobra.Command, []string) error {
	formats = append([]string{formatTable, formatJSON}, formats...)
	return func(command *cobra.Command, args []string) error {
		if !slices.Contains(formats, a.flags.format) {
			return fmt.Errorf("--format of %s is one of %s", command.Name(), strings.Join(formats, ", "))
		}
		if err := a.flags.validate(); err != nil {
			return err
		}
		a.running = true
		return body(command.Context(), args)
	}
}

// engineFunc is the body of a command that needs the data.
type engineFunc func(ctx context.Context, e *engine.Engine, args []string) error

// withEngine is run, for a command that needs the data.
func (a *app) withEngine(body engineFunc, formats ...string) func(*cobra.Command, []string) error {
	return a.run(func(ctx context.Context, args []string) error {
		e, err := engine.Open(a.options())
		if err != nil {
			return err
		}
		return errors.Join(body(ctx, e, args), e.Close())
	}, formats...)
}

func (a *app) options() engine.Options {
	options := a.flags.options
	options.Progress = a.progress.Show
	return options
}

// print writes the document if JSON was asked for, and otherwise calls text.
func (a *app) print(document any, text func() error) error {
	a.progress.Clear()
	if a.flags.format != formatJSON {
		return text()
	}
	a.printed = true
	return render.JSON(a.stdout, document)
}

func usageError(format string, args ...any) error {
	return &engine.Failure{Code: engine.CodeInvalid, Message: fmt.Sprintf(format, args...)}
}

func (a *app) fail(err error) int {
	failure := engine.FailureOf(err)
	if a.flags.format == formatJSON && !a.printed {
		_ = render.JSON(a.stdout, map[string]*engine.Failure{"error": failure})
	}
	_, _ = fmt.Fprintln(a.stderr, "joinery:", render.Lines(failure.Message))
	switch failure.Code {
	case engine.CodeInvalid:
		return exitUsage
	case engine.CodeRefused, "cloud_model":
		return exitDoubt
	}
	return exitFailed
}
