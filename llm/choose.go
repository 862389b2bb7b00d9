package llm

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

// Recommended is the model to pull for someone who has none.
const Recommended = "qwen2.5-coder:7b"

// Families are those of the models used when none is named, best first for writing queries on a laptop.
var Families = []string{"qwen2.5-coder", "qwen3.5", "gemma4", "qwen3-coder", "qwen3", "qwen2.5", "llama3.1"}

// A model of fewer billions of parameters than this is chosen only if there is no larger one. Above it, the smallest is the quickest.
const enoughBillions = 3.5

// Info describes the model in use.
type Info struct {
	Name          string `json:"name"`
	Size          string `json:"size"`
	ContextTokens int    `json:"context_tokens"`
	Tools         bool   `json:"tools"`
	// Thinks is the least thinking that a model which cannot stop will do, or nil.
	Thinks any `json:"thinks,omitempty"`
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
		return Info{}, fmt.Errorf("%w that can write text was named: %s cannot; run `ollama pull %s`", ErrNoModel, name, Recommended)
	}
	info := Info{Name: name, Size: shown.Details.ParameterSize, ContextTokens: ContextTokens, Thinks: leastThinking(shown.Thinking)}
	info.Tools = slices.Contains(shown.Capabilities, model.CapabilityTools)
	if length, ok := shown.ModelInfo[fmt.Sprint(shown.ModelInfo["general.architecture"], ".context_length")].(float64); ok && length > 0 {
		info.ContextTokens = min(ContextTokens, int(length))
	}
	return info, nil
}

// leastThinking is nil for a model that can be told not to think.
func leastThinking(thinking *model.Thinking) any {
	if thinking == nil || len(thinking.Values) == 0 || thinking.Supports(false) {
		return nil
	}
	for _, level := range []string{"minimal", "low"} {
		if thinking.Supports(level) {
			return level
		}
	}
	return thinking.Values[0]
}

func choose(wanted string, installed []api.ListModelResponse) (*api.ListModelResponse, error) {
	if wanted == "" {
		return bestInstalled(installed)
	}
	at := slices.IndexFunc(installed, func(m api.ListModelResponse) bool {
		return strings.EqualFold(m.Name, wanted) || strings.EqualFold(m.Name, wanted+":latest")
	})
	if at < 0 {
		return nil, fmt.Errorf("%w%s", missingModel(wanted), listLocal(installed))
	}
	if isRemote(installed[at]) {
		return nil, refuseCloud(installed[at].Name)
	}
	return &installed[at], nil
}

// bestInstalled chooses by family, whatever the tag. A base model only continues text, and does not answer.
func bestInstalled(installed []api.ListModelResponse) (*api.ListModelResponse, error) {
	family := func(m api.ListModelResponse) int {
		name, _, _ := strings.Cut(strings.ToLower(m.Name), ":")
		return slices.Index(Families, name)
	}
	usable := slices.DeleteFunc(slices.Clone(installed), func(m api.ListModelResponse) bool {
		return family(m) < 0 || isRemote(m) || strings.Contains(m.Name, "-base") || strings.Contains(m.Name, "-text")
	})
	if len(usable) == 0 {
		return nil, fmt.Errorf("%w from joinery's list is installed: run `ollama pull %s`, or name another with --model%s",
			ErrNoModel, Recommended, listLocal(installed))
	}
	return new(slices.MinFunc(usable, func(a, b api.ListModelResponse) int {
		lack := func(m api.ListModelResponse) float64 { return max(0, enoughBillions-billions(m)) }
		return cmp.Or(cmp.Compare(lack(a), lack(b)), family(a)-family(b), cmp.Compare(billions(a), billions(b)))
	})), nil
}

// billions reads a size such as "7.6B" or "494M". One that is not given is taken to be enough.
func billions(m api.ListModelResponse) float64 {
	size, unit := enoughBillions, "B"
	_, _ = fmt.Sscanf(m.Details.ParameterSize, "%f%s", &size, &unit)
	if unit == "M" {
		return size / 1000
	}
	return size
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
	return fmt.Errorf("%w: Ollama would send your schema and values to a remote host to run %s; use a local model (`ollama pull %s`)",
		ErrCloud, name, Recommended)
}
