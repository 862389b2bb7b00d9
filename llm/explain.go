package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strings"

	"github.com/ollama/ollama/api"
)

// overflow matches the wordings that Ollama's versions have for a prompt past the context.
var overflow = regexp.MustCompile(`(?i)(exceed|longer than|too (long|large)).*context (length|size|window|limit)|` +
	`context (length|size|window|limit).*(exceed|too small)`)

// errNoReply is a stream that ended well, having said nothing: not even that it was done.
var errNoReply = errors.New("it sent no reply")

// explain turns a failure into a message that says how to mend it.
func (o *Ollama) explain(ctx context.Context, model string, err error) error {
	var status api.StatusError
	var network *net.OpError
	var syntax *json.SyntaxError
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
	case status.StatusCode == http.StatusBadRequest && strings.Contains(status.ErrorMessage, "support tools"):
		return ErrNoTools
	case status.StatusCode == http.StatusNotFound && model == "", errors.As(err, &syntax):
		return fmt.Errorf("what answers at %s is not Ollama: check OLLAMA_HOST", o.Host())
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF), network != nil:
		return fmt.Errorf("the Ollama server at %s broke off; it may have stopped or run out of memory: %w", o.Host(), err)
	case status.StatusCode == http.StatusNotFound:
		return missingModel(model)
	case status.StatusCode == http.StatusServiceUnavailable:
		return fmt.Errorf("the Ollama server is busy with other requests; try again: %w", err)
	}
	// The client makes a whole unreadable line, of any length, its error.
	return fmt.Errorf("the Ollama server at %s failed: %.300s", o.Host(), err.Error())
}

func (o *Ollama) noServer() error {
	hint := ""
	if o.options.Host.Port() == "80" {
		hint = " (an OLLAMA_HOST with http:// and no port means port 80, not 11434)"
	}
	return fmt.Errorf("%w at %s%s: start one with `ollama serve`, or install it from https://ollama.com/download",
		ErrNoServer, o.Host(), hint)
}

func missingModel(name string) error {
	return fmt.Errorf("%w %s is installed: run `ollama pull %[2]s`", ErrNoModel, name)
}
