// Package engine is joinery's public API: open a set of sources, then ask questions of them.
//
// An Engine is safe for concurrent use. Every call first brings the graph up to
// date with the files, the store and the knowledge file, so no answer is stale.
// A server's graph is the exception: only Refresh renews it.
package engine

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"joinery/llm"
	"joinery/store"
)

// The defaults of Options.
const (
	DefaultLimit           = 200
	DefaultTimeout         = 60 * time.Second
	DefaultPromptBudget    = 3000
	DefaultCutoff          = 50
	DefaultDiscoveryBudget = 5 * time.Minute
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

// Engine answers questions about one set of sources.
type Engine struct {
	options Options
	store   *store.Store
	model   llm.Model
	// server is nil for local files. Only it holds credentials.
	server serverSource

	// loading admits one goroutine at a time to replace the view.
	loading chan struct{}
	mu      sync.Mutex
	view    *view
	retired sync.WaitGroup
}

// Open prepares an engine. The graph is loaded, or discovered, by the first call that needs it.
func Open(options Options) (*Engine, error) {
	config, err := openConfig(&options)
	if err != nil {
		return nil, err
	}
	var server serverSource
	if options.Sources, server, err = resolveSources(options, config); err != nil {
		return nil, err
	}
	if options.Store = cmp.Or(options.Store, os.Getenv("JOINERY_STORE")); options.Store == "" {
		if options.Store, err = store.DefaultRoot(); err != nil {
			return nil, fmt.Errorf("no place for the store, so name one with --store: %w", err)
		}
	}
	if options.Store, err = filepath.Abs(options.Store); err != nil {
		return nil, err
	}
	options.Timeout, options.PromptBudget = cmp.Or(options.Timeout, DefaultTimeout), cmp.Or(options.PromptBudget, DefaultPromptBudget)
	e := &Engine{options: options, server: server, store: store.For(options.Store, options.Sources), model: options.Model, loading: make(chan struct{}, 1)}
	if e.model == nil {
		e.model = newOllama(options, config)
	}
	return e, nil
}

// Ollama gives the client that an engine with these options would use. It needs no sources.
func Ollama(options Options) (*llm.Ollama, error) {
	config, err := openConfig(&options)
	if err != nil {
		return nil, err
	}
	return newOllama(options, config), nil
}

func newOllama(options Options, config *store.Config) *llm.Ollama {
	return llm.NewOllama(llm.OllamaOptions{Model: cmp.Or(options.ModelName, os.Getenv("JOINERY_MODEL"), config.Model), Timeout: options.ModelTimeout})
}

// openConfig makes the knowledge file's path absolute, and reads it. One that was named must exist.
func openConfig(options *Options) (config *store.Config, err error) {
	if options.Config != "" {
		if _, err := os.Stat(options.Config); err != nil {
			return nil, fmt.Errorf("%w: %w", store.ErrConfig, err)
		}
	}
	if options.Config, err = filepath.Abs(cmp.Or(options.Config, store.ConfigName)); err != nil {
		return nil, err
	}
	return readConfig(options.Config)
}

func readConfig(path string) (*store.Config, error) {
	config, err := store.ReadConfig(path)
	if os.IsNotExist(err) {
		return &store.Config{}, nil
	}
	return config, err
}

// Sources are those opened, with absolute paths and without credentials.
func (e *Engine) Sources() []string { return e.options.Sources }

// StoreDir is the folder that holds these sources' graph, caches and conversations.
func (e *Engine) StoreDir() string { return e.store.Dir() }

// ConfigPath is the knowledge file, which may not exist yet.
func (e *Engine) ConfigPath() string { return e.options.Config }

// Close waits for calls in progress, and releases the sources.
func (e *Engine) Close() error {
	e.replaceView(nil)
	e.retired.Wait()
	return nil
}

func (e *Engine) today() time.Time { return cmp.Or(e.options.Today, time.Now()) }
