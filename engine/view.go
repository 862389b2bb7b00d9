package engine

import (
	"context"
	"fmt"
	"os"
	"sync"

	"joinery/engine/internal/prompt"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/store"
)

// view is one consistent state of the graph, with a reader of its tables.
type view struct {
	*setup
	snapshot   *kg.Snapshot
	generation string
	graph      *kg.Graph
	linker     func() *link.Linker
	prompts    func() *prompt.Builder
	reader     source.Reader
	users      sync.WaitGroup
}

func (v *view) release() { v.users.Done() }

// Graph is the current graph. It must not be changed.
func (e *Engine) Graph(ctx context.Context) (*kg.Graph, error) {
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.release()
	return v.graph, nil
}

// acquire gives an up-to-date view, which the caller releases.
func (e *Engine) acquire(ctx context.Context, progress Progress) (*view, error) {
	if v := e.currentView(ctx); v != nil {
		return v, nil
	}
	select {
	case e.loading <- struct{}{}:
		defer func() { <-e.loading }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if v := e.currentView(ctx); v != nil {
		return v, nil
	}
	v, err := e.load(ctx, progress.or(e.options.Progress))
	if err != nil {
		return nil, err
	}
	v.users.Add(1)
	e.replaceView(v)
	return v, nil
}

// currentView gives the view in use, unless something that it was made from has changed.
func (e *Engine) currentView(ctx context.Context) *view {
	e.mu.Lock()
	v := e.view
	if v != nil {
		v.users.Add(1)
	}
	e.mu.Unlock()
	if v == nil {
		return nil
	}
	generation, _ := e.store.Generation()
	if stamp, err := v.source.Stamp(ctx); err != nil || stamp != v.snapshot.Stamp || generation != v.generation || e.knowledgeStamp() != v.knowledgeStamp {
		v.release()
		return nil
	}
	return v
}

// knowledgeStamp changes when the knowledge file, or what the store remembers beside the graph, does.
func (e *Engine) knowledgeStamp() string {
	stamp := ""
	for _, path := range []string{e.options.Config, e.store.Path(store.Memory, hiddenDocument), e.store.Path(store.Memory, writtenDocument)} {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

func (e *Engine) load(ctx context.Context, progress Progress) (*view, error) {
	setup, err := e.readSetup(ctx)
	if err != nil {
		return nil, err
	}
	snapshot, generation, err := e.store.Load(ctx, false)
	if err != nil {
		return nil, err
	}
	if !setup.describes(snapshot) {
		if snapshot, generation, err = e.catchUp(ctx, setup, progress); err != nil {
			return nil, err
		}
	}
	v := &view{setup: setup, snapshot: snapshot, generation: generation, graph: setup.graph(snapshot)}
	e.markAge(v, progress)
	v.linker = sync.OnceValue(func() *link.Linker { return link.New(v.graph, snapshot.Values) })
	v.prompts = sync.OnceValue(func() *prompt.Builder {
		return prompt.NewBuilder(v.graph, setup.source.Dialect(), e.options.PromptBudget)
	})
	v.reader = setup.source.Open(v.graph.Tables)
	return v, nil
}

// replaceView puts a view in use. The old one closes when its last user is done.
func (e *Engine) replaceView(v *view) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if old := e.view; old != nil {
		e.retired.Go(func() {
			old.users.Wait()
			_ = old.reader.Close()
		})
	}
	e.view = v
}
