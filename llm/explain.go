package llm

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"

	"github.com/ollama/ollama/api"
)

// overflow matches the wordings that Ollama's versions have for a prompt past the context.
var overflow = regexp.MustCompile(`(?i)(exceed|longer than|too (long|large)).*context|context.*(exceed|too small)`)

// explain turns a failure into a message that says how to mend it.
func (o *Ollama) explain(ctx context.Context, model string, err error) error {
	var status api.StatusError
	var network *net.OpError
	errors.As(err, &status)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case errors.As(err, &network) && network.Op == "dial":
		return o.noServer()
	case errors.Is(err, ErrPromptTooLong) || overflow.MatchString(err.Error()):
		return fmt.Errorf("%w: lower --prompt-budget", ErrPromptTooLong)
	case status.StatusCode == http.StatusNotFound && model != "":
		return missingModel(model)
	case status.StatusCode == http.StatusServiceUnavailable:
		return fmt.Errorf("the Ollama server is busy with other requests; try again: %w", err)
	}
	return fmt.Errorf("the Ollama server at %s failed: %w", o.Host(), err)
}

func (o *Ollama) noServer() error {
	hint := ""
	if o.options.Host.Port() == "80" {
		hint = " (an OLLAMA_HOST with http:// and no port means port 80, not 11434)"
	}
	return fmt.Errorf("%w at %s%s: start one with `ollama serve`, or install it from https://ollama.com/download", ErrNoServer, o.Host(), hint)
}

func missingModel(name string) error {
	return fmt.Errorf("%w %s is installed: run `ollama pull %[2]s`", ErrNoModel, name)
}
