// Package engine is joinery's public API: open a set of sources, then ask questions of them.
//
// An Engine is safe for concurrent use. Every call first brings the graph up to
// date with the files, the store and the knowledge file, so no answer is stale.
// A server's graph is the exception: only Refresh renews it.
package engine

import (
	"cmp"
	"os"
	"time"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/workspace"
	"joinery/llm"
	"joinery/store"
)

// The defaults of Options.
const (
	DefaultLimit           = execute.DefaultLimit
	DefaultTimeout         = workspace.DefaultTimeout
	DefaultPromptBudget    = workspace.DefaultPromptBudget
	DefaultCutoff          = workspace.DefaultCutoff
	DefaultDiscoveryBudget = workspace.DefaultDiscoveryBudget
)

// AllRows is the limit that returns a whole result.
const AllRows = -1

// Options say what to open. Every field may be left out, except that sources must come from here or from the knowledge file.
type Options struct {
	// Sources are files, folders, globs, or one server's URL.
	Sources []string
	// Include replaces the knowledge file's patterns of the tables to use, and Exclude adds to its patterns of those to leave out.
	Include, Exclude []string
	// DiscoveryBudget is the time that discovery may take on a server, past which it reads only the first rows of a table.
	DiscoveryBudget time.Duration
	// Store is where graphs are kept. The default is JOINERY_STORE, else the user's data directory.
	Store string
	// Config is the knowledge file. The default is joinery.yaml in the working directory, which need not exist.
	Config string
	// ModelName is an Ollama model. The default is JOINERY_MODEL, else the knowledge file's, else the best installed.
	ModelName    string
	ModelTimeout time.Duration
	// Model replaces Ollama.
	Model llm.Model
	// Timeout bounds one query.
	Timeout time.Duration
	// PromptBudget is the tokens of schema and examples in a prompt.
	PromptBudget int
	// Cutoff is the most distinct values that a categorical column has. The default is the stored graph's.
	Cutoff int
	// MemoryLimit and SpillLimit bound local queries, as sizes such as "2GB".
	MemoryLimit string
	SpillLimit  string
	// Today is the day that "last month" counts from. The default is the day of each question.
	Today time.Time
	// Progress hears of work that no request has its own listener for.
	Progress Progress
}

func (o Options) workspace() workspace.Options {
	return workspace.Options{
		Sources: o.Sources, Include: o.Include, Exclude: o.Exclude, Store: o.Store, Config: o.Config,
		DiscoveryBudget: o.DiscoveryBudget, Timeout: o.Timeout, PromptBudget: o.PromptBudget, Cutoff: o.Cutoff,
		MemoryLimit: o.MemoryLimit, SpillLimit: o.SpillLimit, Today: o.Today, Progress: o.Progress,
	}
}

// Engine answers questions about one set of sources.
type Engine struct {
	workspace *workspace.Workspace
	model     llm.Model
}

// Open prepares an engine. The graph is loaded, or discovered, by the first call that needs it.
func Open(options Options) (*Engine, error) {
	w, config, err := workspace.Open(options.workspace())
	if err != nil {
		return nil, err
	}
	e := &Engine{workspace: w, model: options.Model}
	if e.model == nil {
		e.model = newOllama(options, config)
	}
	return e, nil
}

// Ollama gives the client that an engine with these options would use. It needs no sources.
func Ollama(options Options) (*llm.Ollama, error) {
	config, err := workspace.OpenConfig(new(options.workspace()))
	if err != nil {
		return nil, err
	}
	return newOllama(options, config), nil
}

func newOllama(options Options, config *store.Config) *llm.Ollama {
	name := cmp.Or(options.ModelName, os.Getenv("JOINERY_MODEL"), config.Model)
	return llm.NewOllama(llm.OllamaOptions{Model: name, Timeout: options.ModelTimeout})
}

// Sources are those opened, with absolute paths and without credentials.
func (e *Engine) Sources() []string { return e.workspace.Sources() }

// StoreDir is the folder that holds these sources' graph, caches and conversations.
func (e *Engine) StoreDir() string { return e.workspace.StoreDir() }

// ConfigPath is the knowledge file, which may not exist yet.
func (e *Engine) ConfigPath() string { return e.workspace.ConfigPath() }

// DataStamp changes once a call has found that the data changed, or has read it again. It does not look at the data itself.
func (e *Engine) DataStamp() string { return e.workspace.DataStamp() }

// Close waits for calls in progress, and releases the sources.
func (e *Engine) Close() error {
	e.workspace.Close()
	return nil
}
