package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// diagnosis is the outcome of one of doctor's checks.
type diagnosis struct {
	Name    string `json:"name"`
	OK      bool   `json:"ok"`
	Message string `json:"message"`
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check Ollama, the store and the data, and time the model on a question",
		Example: "  joinery doctor\n  joinery doctor -d exports/ --model qwen2.5-coder:7b",
		Args:    cobra.NoArgs,
		RunE: a.run(func(ctx context.Context, _ []string) error {
			document := struct {
				Checks []diagnosis     `json:"checks"`
				Error  *engine.Failure `json:"error,omitempty"`
			}{}
			record := func(name, message string, err error) {
				if err != nil {
					message, document.Error, a.status = err.Error(), engine.FailureOf(err), exitFailed
				}
				document.Checks = append(document.Checks, diagnosis{name, err == nil, message})
			}
			a.diagnoseModel(ctx, record)
			a.diagnoseData(ctx, record)
			return a.print(document, func() error {
				var text strings.Builder
				for _, check := range document.Checks {
					verdict := "FAIL"
					if check.OK {
						verdict = "ok"
					}
					fmt.Fprintf(&text, "%-4s  %-6s  %s\n", verdict, check.Name, render.Lines(check.Message))
				}
				_, err := fmt.Fprint(a.stdout, text.String())
				return err
			})
		}),
	}
}

func (a *app) diagnoseModel(ctx context.Context, record func(name, message string, err error)) {
	ollama, err := engine.Ollama(a.options())
	if err != nil {
		record("config", "", err)
		return
	}
	brief, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	version, err := ollama.Version(brief)
	if record("ollama", fmt.Sprintf("version %s at %s", version, ollama.Host()), err); err != nil {
		return
	}
	info, err := ollama.Info(brief)
	size := fmt.Sprintf("%s parameters, %d tokens of context", info.Size, info.ContextTokens)
	if record("model", info.Name+" ("+size+"), run by that server itself", err); err != nil {
		return
	}
	message, err := askTrialQuestion(ctx, ollama)
	record("answer", message, err)
}

func (a *app) diagnoseData(ctx context.Context, record func(name, message string, err error)) {
	e, err := engine.Open(a.options())
	if err != nil {
		if failure := engine.FailureOf(err); failure.Code == engine.CodeInvalid && len(a.flags.options.Sources) == 0 {
			record("data", "none named; add --data to check some", nil)
		} else if failure.Code != "config" {
			record("data", "", err)
		}
		return
	}
	defer func() { _ = e.Close() }()
	g, err := e.Graph(ctx)
	if err != nil {
		record("data", "", err)
		return
	}
	record("data", fmt.Sprintf("%d tables, %d relationships", len(g.Tables), len(g.Relationships)), nil)
	record("store", e.StoreDir(), nil)
}
