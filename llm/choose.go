package llm

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

// Preferred are the models used when none is named, best first for writing SQL on a laptop.
var Preferred = []string{
	"qwen2.5-coder:7b", "qwen2.5-coder:latest", "qwen2.5-coder:14b", "qwen2.5-coder:32b", "qwen3-coder:30b", "qwen3-coder:latest",
	"qwen3:8b", "qwen3:latest", "qwen2.5:7b", "qwen2.5:latest", "llama3.1:8b", "llama3.1:latest", "qwen2.5-coder:3b",
}

// Info describes the model in use.
type Info struct {
	Name          string `json:"name"`
	Size          string `json:"size"`
	ContextTokens int    `json:"context_tokens"`
	Tools         bool   `json:"tools"`
}

// Host is the server's address, without credentials.
func (o *Ollama) Host() string { return o.options.Host.Redacted() }

// Version asks the server for its version.
func (o *Ollama) Version(ctx context.Context) (string, error) {
	version, err := o.client.Version(ctx)
	return version, o.explain(ctx, "", err)
}

// Info chooses the model, and makes sure that it is installed and runs on the server itself.
// It looks again at every call, since a name can be given to a cloud model while a server or chat is running.
func (o *Ollama) Info(ctx context.Context) (Info, error) {
	if hasCloudTag(o.options.Model) {
		return Info{}, refuseCloud(o.options.Model)
	}
	// The list comes first, because even asking about a cloud model is forwarded.
	installed, err := o.client.List(ctx)
	if err != nil {
		return Info{}, o.explain(ctx, "", err)
	}
	chosen, err := choose(o.options.Model, installed.Models)
	if err != nil {
		return Info{}, err
	}
	if last := o.shown.Load(); last != nil && last.Name == chosen.Name && last.digest == chosen.Digest {
		return last.Info, nil
	}
	info, err := o.show(ctx, chosen.Name)
	if err == nil {
		o.shown.Store(&shownModel{info, chosen.Digest})
	}
	return info, err
}

// shownModel is what the server said of one build of a model.
type shownModel struct {
	Info
	digest string
}

func (o *Ollama) show(ctx context.Context, name string) (Info, error) {
	shown, err := o.client.Show(ctx, &api.ShowRequest{Model: name})
	if err != nil {
		return Info{}, o.explain(ctx, name, err)
	}
	if shown.RemoteHost != "" {
		return Info{}, refuseCloud(name)
	}
	if len(shown.Capabilities) > 0 && !slices.Contains(shown.Capabilities, model.CapabilityCompletion) {
		return Info{}, fmt.Errorf("%w that can write text was named: %s cannot; run `ollama pull %s`", ErrNoModel, name, Preferred[0])
	}
	info := Info{Name: name, Size: shown.Details.ParameterSize, ContextTokens: ContextTokens, Tools: slices.Contains(shown.Capabilities, model.CapabilityTools)}
	if length, ok := shown.ModelInfo[fmt.Sprint(shown.ModelInfo["general.architecture"], ".context_length")].(float64); ok && length > 0 {
		info.ContextTokens = min(ContextTokens, int(length))
	}
	return info, nil
}

func choose(wanted string, installed []api.ListModelResponse) (*api.ListModelResponse, error) {
	names := Preferred
	if wanted != "" {
		names = []string{wanted, wanted + ":latest"}
	}
	for _, name := range names {
		at := slices.IndexFunc(installed, func(m api.ListModelResponse) bool { return strings.EqualFold(m.Name, name) })
		switch {
		case at < 0:
		case !isRemote(installed[at]):
			return &installed[at], nil
		case wanted != "":
			return nil, refuseCloud(name)
		}
	}
	if wanted == "" {
		return nil, fmt.Errorf("%w from joinery's list is installed: run `ollama pull %s`, or name another with --model%s", ErrNoModel, Preferred[0], listLocal(installed))
	}
	return nil, fmt.Errorf("%w%s", missingModel(wanted), listLocal(installed))
}

func listLocal(installed []api.ListModelResponse) string {
	var names []string
	for _, m := range installed {
		if !isRemote(m) {
			names = append(names, m.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return " (installed: " + strings.Join(names, ", ") + ")"
}

func isRemote(m api.ListModelResponse) bool { return m.RemoteHost != "" || hasCloudTag(m.Name) }

var cloudTag = regexp.MustCompile(`(?i):\s*([^/]*-)?cloud\s*$`)

func hasCloudTag(name string) bool { return cloudTag.MatchString(name) }

func refuseCloud(name string) error {
	return fmt.Errorf("%w: Ollama would send your schema and values to a remote host to run %s; use a local model (`ollama pull %s`)", ErrCloud, name, Preferred[0])
}
