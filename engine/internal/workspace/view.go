package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"joinery/engine/internal/progress"
	"joinery/engine/internal/prompt"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/store"
)

// View is one consistent state of the graph, with a reader of its tables.
type View struct {
	*setup
	Snapshot *kg.Snapshot
	Graph    *kg.Graph
	Dialect  *source.Dialect
	Reader   source.Reader
	// Zone is where days begin, and the zone in which zoned times are shown.
	Zone    *time.Location
	Linker  func() *link.Linker
	Prompts func() *prompt.Builder

	options    *Options
	isLocal    bool
	generation string
	users      sync.WaitGroup
	// shifted holds, for each column that was measured, its rows whose day the zone changes.
	shifted sync.Map
}

// Release ends the caller's use of the view.
func (v *View) Release() { v.users.Done() }

// Today is the day that "last month" counts from.
func (v *View) Today() time.Time { return cmp.Or(v.options.Today, time.Now().In(v.Zone)) }

// Sources are those opened, with absolute paths and without credentials.
func (v *View) Sources() []string { return v.options.Sources }

// Run runs one query within the time limit.
func (v *View) Run(ctx context.Context, request source.Request) (*source.Rows, error) {
	ctx, cancel := v.WithTimeout(ctx)
	defer cancel()
	if request.OwnTables == nil {
		var err error
		if request.SQL, err = v.ExpandPivots(ctx, request.SQL); err != nil {
			return nil, err
		}
	}
	return v.Reader.Query(ctx, request)
}

// WithTimeout ends a context when one query's time is up.
func (v *View) WithTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, v.options.Timeout,
		fmt.Errorf("the query did not finish within %s (see --timeout): %w", v.options.Timeout, context.DeadlineExceeded))
}

// With calls use with an up-to-date view.
func (w *Workspace) With[T any](ctx context.Context, use func(*View) (T, error)) (T, error) {
	v, err := w.Acquire(ctx, nil)
	if err != nil {
		return *new(T), err
	}
	defer v.Release()
	return use(v)
}

// Graph is the current graph. It must not be changed.
func (w *Workspace) Graph(ctx context.Context) (*kg.Graph, error) {
	return w.With(ctx, func(v *View) (*kg.Graph, error) { return v.Graph, nil })
}

// Acquire gives an up-to-date view, which the caller releases.
func (w *Workspace) Acquire(ctx context.Context, listener progress.Listener) (*View, error) {
	if v := w.currentView(ctx); v != nil {
		return v, nil
	}
	select {
	case w.loading <- struct{}{}:
		defer func() { <-w.loading }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if v := w.currentView(ctx); v != nil {
		return v, nil
	}
	v, err := w.load(ctx, listener.Or(w.options.Progress))
	if err != nil {
		return nil, err
	}
	v.users.Add(1)
	w.replaceView(v)
	return v, nil
}

// currentView gives the view in use, unless something that it was made from has changed.
func (w *Workspace) currentView(ctx context.Context) *View {
	w.mu.Lock()
	v := w.view
	if v != nil {
		v.users.Add(1)
	}
	w.mu.Unlock()
	if v == nil {
		return nil
	}
	generation, _ := w.store.Generation()
	stamp, err := v.source.Stamp(ctx)
	isSameData := err == nil && stamp == v.Snapshot.Stamp
	if !isSameData || generation != v.generation || w.knowledgeStamp() != v.knowledgeStamp {
		v.Release()
		return nil
	}
	return v
}

// knowledgeStamp changes when the knowledge file, or what the store remembers beside the graph, does.
func (w *Workspace) knowledgeStamp() string {
	var stamp strings.Builder
	for _, path := range []string{w.options.Config, w.store.Path(store.Memory, hiddenDocument), w.store.Path(store.Memory, writtenDocument)} {
		if info, err := os.Stat(path); err == nil {
			fmt.Fprint(&stamp, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp.String() + w.neighboursStamp()
}

func (w *Workspace) load(ctx context.Context, listener progress.Listener) (*View, error) {
	// With many files, looking at them takes a good part of the time that reading their graph does.
	var setup *setup
	var setupErr error
	var looking sync.WaitGroup
	looking.Go(func() { setup, setupErr = w.readSetup(ctx) })
	snapshot, generation, err := w.store.Load(ctx, false)
	looking.Wait()
	if err := cmp.Or(setupErr, err); err != nil {
		return nil, err
	}
	if !setup.describes(snapshot) {
		if snapshot, generation, err = w.catchUp(ctx, setup, listener); err != nil {
			return nil, err
		}
	}
	v := &View{
		setup: setup, options: &w.options, isLocal: w.server == nil, generation: generation,
		Snapshot: snapshot, Graph: setup.graph(snapshot), Dialect: setup.source.Dialect(), Zone: setup.config.Zone(),
	}
	w.markAge(v, listener)
	v.Linker = sync.OnceValue(func() *link.Linker { return link.New(v.Graph, snapshot.Values) })
	v.Prompts = sync.OnceValue(func() *prompt.Builder {
		return prompt.NewBuilder(v.Graph, setup.source.Dialect(), w.options.PromptBudget)
	})
	v.Reader = setup.source.Open(v.Graph.Tables)
	return v, nil
}

// replaceView puts a view in use. The old one closes when its last user is done.
func (w *Workspace) replaceView(v *View) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if old := w.view; old != nil {
		w.retired.Go(func() {
			old.users.Wait()
			_ = old.Reader.Close()
		})
	}
	w.view = v
}
