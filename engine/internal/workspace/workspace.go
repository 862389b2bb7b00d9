// Package workspace keeps a set of sources, their settings and their graph in step, and hands out consistent views of them.
package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"joinery/engine/internal/progress"
	"joinery/store"
)

// The defaults of Options.
const (
	DefaultTimeout         = 60 * time.Second
	DefaultPromptBudget    = 3000
	DefaultCutoff          = 50
	DefaultDiscoveryBudget = 5 * time.Minute
)

// Options are those of engine.Options that are not about the model.
type Options struct {
	Sources, Include, Exclude []string
	Store, Config             string
	DiscoveryBudget, Timeout  time.Duration
	PromptBudget, Cutoff      int
	MemoryLimit, SpillLimit   string
	Today                     time.Time
	Progress                  progress.Listener
}

// Workspace is one set of sources with its place in the store. It is safe for concurrent use.
type Workspace struct {
	options Options
	store   *store.Store
	// server is nil for local files. Only it holds credentials.
	server serverSource

	// loading admits one goroutine at a time to replace the view.
	loading chan struct{}
	mu      sync.Mutex
	view    *View
	retired sync.WaitGroup
}

// Open prepares a workspace, and gives the knowledge file as it is now. It reads no data.
func Open(options Options) (*Workspace, *store.Config, error) {
	config, err := OpenConfig(&options)
	if err != nil {
		return nil, nil, err
	}
	var server serverSource
	if options.Sources, server, err = resolveSources(options, config); err != nil {
		return nil, nil, err
	}
	if options.Store, err = storeRoot(options.Store); err != nil {
		return nil, nil, err
	}
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	options.PromptBudget = cmp.Or(options.PromptBudget, DefaultPromptBudget)
	w := &Workspace{options: options, server: server, store: store.For(options.Store, options.Sources), loading: make(chan struct{}, 1)}
	return w, config, nil
}

func storeRoot(named string) (string, error) {
	if root := cmp.Or(named, os.Getenv("JOINERY_STORE")); root != "" {
		return filepath.Abs(root)
	}
	root, err := store.DefaultRoot()
	if err != nil {
		return "", fmt.Errorf("no place for the store, so name one with --store: %w", err)
	}
	return filepath.Abs(root)
}

// Sources are those opened, with absolute paths and without credentials.
func (w *Workspace) Sources() []string { return w.options.Sources }

// StoreDir is the folder that holds these sources' graph, caches and conversations.
func (w *Workspace) StoreDir() string { return w.store.Dir() }

// ConfigPath is the knowledge file, which may not exist yet.
func (w *Workspace) ConfigPath() string { return w.options.Config }

// Listener is the given one, or else the one that hears of work which no request listens to.
func (w *Workspace) Listener(given progress.Listener) progress.Listener {
	return given.Or(w.options.Progress)
}

// Close waits for calls in progress, and releases the sources.
func (w *Workspace) Close() {
	w.replaceView(nil)
	w.retired.Wait()
}
