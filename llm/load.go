package llm

import (
	"context"

	"github.com/ollama/ollama/api"
)

// Load brings the model into memory with the settings that Chat uses, so that Chat need not wait for it.
func (o *Ollama) Load(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, o.options.Timeout)
	defer cancel()
	info, err := o.Info(ctx)
	if err != nil {
		return err
	}
	request := &api.GenerateRequest{
		Model: info.Name, Shift: new(false), KeepAlive: keepAlive(), Options: map[string]any{"num_ctx": info.ContextTokens},
	}
	return o.explain(ctx, info.Name, o.client.Generate(ctx, request, func(api.GenerateResponse) error { return nil }))
}
