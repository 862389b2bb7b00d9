package ask

import (
	"context"
	"time"

	"joinery/engine/internal/progress"
	"joinery/llm"
)

// A stored graph loads faster than this, so only discovery overlaps with loading the model.
const slowGraph = 100 * time.Millisecond

// Warm has the model read the part of the prompt that every question shares, so that
// the first answer is as quick as later ones. Call it while the person is still typing.
func (asker Asker) Warm(ctx context.Context) error {
	v, err := asker.Workspace.Acquire(ctx, nil)
	if err != nil {
		return err
	}
	request := v.Prompts().Prefix()
	v.Release()
	_, err = asker.Model.Chat(ctx, request)
	return err
}

// A reply that takes longer than this is waiting for the model to load, or to read a prompt that it has not seen.
const slowReply = 10 * time.Second

// chatWithProgress calls the model, and says what a long wait is for.
func (a *asking) chatWithProgress(ctx context.Context, request llm.Request) (llm.Reply, error) {
	timer := time.AfterFunc(slowReply, func() {
		a.listener.Say(progress.Writing, "The model is reading about your tables. Later questions need not wait for this")
	})
	defer timer.Stop()
	request.OnStart = func() { timer.Stop() }
	return a.Chat(ctx, request)
}

// loadModelIfSlow starts loading the model unless stop is called soon. A failure shows at the real call.
func (asker Asker) loadModelIfSlow(ctx context.Context) (stop func()) {
	timer := time.AfterFunc(slowGraph, func() {
		if ollama, ok := asker.Model.(*llm.Ollama); ok {
			_ = ollama.Load(ctx)
		}
	})
	return func() { timer.Stop() }
}
