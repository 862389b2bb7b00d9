package engine

import (
	"context"
	"time"

	"joinery/llm"
)

// A stored graph loads faster than this, so only discovery overlaps with loading the model.
const slowGraph = 100 * time.Millisecond

// Warm has the model read the part of the prompt that every question shares, so that
// the first answer is as quick as later ones. Call it while the person is still typing.
func (e *Engine) Warm(ctx context.Context) error {
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return err
	}
	request := v.prompts().Prefix()
	v.release()
	_, err = e.model.Chat(ctx, request)
	return err
}

// loadModelIfSlow starts loading the model unless stop is called soon. A failure shows at the real call.
func (e *Engine) loadModelIfSlow(ctx context.Context) (stop func()) {
	timer := time.AfterFunc(slowGraph, func() {
		if ollama, ok := e.model.(*llm.Ollama); ok {
			_ = ollama.Load(ctx)
		}
	})
	return func() { timer.Stop() }
}
