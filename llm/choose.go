package llm

import (
	"context"
	"fmt"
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
func (o *Ollama) Info(ctx context.Context) (Info, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.chosen != nil {
		return *o.chosen, nil
	}
	if hasCloudTag(o.options.Model) {
		return Info{}, refuseCloud(o.options.Model)
	}
	// The list comes first, because even asking about a cloud model is forwarded.
	installed, err := o.client.List(ctx)
	if err != nil {
		return Info{}, o.explain(ctx, "", err)
	}
	name, err := choose(o.options.Model, installed.Models)
	if err != nil {
		return Info{}, err
	}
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
	o.chosen = &Info{Name: name, Size: shown.Details.ParameterSize, ContextTokens: ContextTokens, Tools: slices.Contains(shown.Capabilities, model.CapabilityTools)}
	if length, ok := shown.ModelInfo[fmt.Sprint(shown.ModelInfo["general.architecture"], ".context_length")].(float64); ok && length > 0 {
		o.chosen.ContextTokens = min(ContextTokens, int(length))
	}
	return *o.chosen, nil
}

func choose(wanted string, installed []api.ListModelResponse) (string, error) {
	names := Preferred
	if wanted != "" {
		names = []string{wanted, wanted + ":latest"}
	}
	for _, name := range names {
		at := slices.IndexFunc(installed, func(m api.ListModelResponse) bool { return strings.EqualFold(m.Name, name) })
		switch {
		case at < 0:
		case installed[at].RemoteHost == "":
			return installed[at].Name, nil
		case wanted != "":
			return "", refuseCloud(name)
		}
	}
	if wanted == "" {
		return "", fmt.Errorf("%w from joinery's list is installed: run `ollama pull %s`, or name another with --model", ErrNoModel, Preferred[0])
	}
	return "", missingModel(wanted)
}

func hasCloudTag(name string) bool {
	_, tag, _ := strings.Cut(strings.ToLower(name), ":")
	return tag == "cloud" || strings.HasSuffix(tag, "-cloud") || strings.HasSuffix(tag, ":cloud")
}

func refuseCloud(name string) error {
	return fmt.Errorf("%w: Ollama would send your schema and values to a remote host to run %s; use a local model (`ollama pull %s`)", ErrCloud, name, Preferred[0])
}
