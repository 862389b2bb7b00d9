package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/envconfig"
)

const (
	// ContextTokens is the context asked for. It never varies, since a change makes Ollama reload the model.
	ContextTokens = 8192
	// DefaultTimeout bounds one call, loading the model included.
	DefaultTimeout = 5 * time.Minute

	busyRetries = 3
	busyPause   = 300 * time.Millisecond
)

// OllamaOptions choose a server and model. The zero value takes OLLAMA_HOST and the best installed model.
type OllamaOptions struct {
	Host    *url.URL
	Model   string
	Timeout time.Duration
}

// Ollama is a model on an Ollama server. It is safe for concurrent use.
type Ollama struct {
	options OllamaOptions
	client  *api.Client

	mu     sync.Mutex
	chosen *Info
}

// NewOllama makes a client. It contacts the server at the first call.
func NewOllama(options OllamaOptions) *Ollama {
	options.Host, options.Timeout = cmp.Or(options.Host, envconfig.Host()), cmp.Or(options.Timeout, DefaultTimeout)
	// No proxy and no redirects: prompts go only to the server that the user named.
	direct := &http.Client{
		Transport:     &http.Transport{},
		CheckRedirect: func(*http.Request, []*http.Request) error { return errors.New("the server redirected the request") },
	}
	return &Ollama{options: options, client: api.NewClient(options.Host, direct)}
}

// Chat makes one call.
func (o *Ollama) Chat(ctx context.Context, request Request) (Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, o.options.Timeout,
		fmt.Errorf("the model did not finish within %s (see --model-timeout): %w", o.options.Timeout, context.DeadlineExceeded))
	defer cancel()
	info, err := o.Info(ctx)
	if err != nil {
		return Reply{}, err
	}
	if len(request.Tools) > 0 && !info.Tools {
		return Reply{}, ErrNoTools
	}
	for attempt := 1; ; attempt++ {
		reply, err := o.stream(ctx, info, request)
		var status api.StatusError
		if !errors.As(err, &status) || status.StatusCode != http.StatusServiceUnavailable || attempt > busyRetries {
			return reply, o.explain(ctx, info.Name, err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(attempt) * busyPause):
		}
	}
}

func (o *Ollama) stream(ctx context.Context, info Info, request Request) (Reply, error) {
	reply := Reply{Model: info.Name}
	var text strings.Builder
	done := false
	err := o.client.Chat(ctx, chatRequest(info, request), func(response api.ChatResponse) error {
		text.WriteString(response.Message.Content)
		for _, call := range response.Message.ToolCalls {
			arguments := map[string]string{}
			for name, value := range call.Function.Arguments.All() {
				arguments[name] = fmt.Sprint(value)
			}
			reply.Calls = append(reply.Calls, ToolCall{Name: call.Function.Name, Arguments: arguments})
		}
		for _, token := range response.Logprobs {
			reply.Tokens = append(reply.Tokens, Token{token.Token, token.Logprob})
		}
		if response.Done {
			done, reply.Cut = true, response.DoneReason == "length"
			reply.PromptTokens, reply.OutputTokens = response.PromptEvalCount, response.EvalCount
		}
		return nil
	})
	if err == nil && reply.PromptTokens >= info.ContextTokens {
		// A server too old to know "truncate" fills the context and says nothing.
		err = ErrPromptTooLong
	}
	// Ollama ends a reply that repeats itself with neither "done" nor an error.
	reply.Text, reply.Cut = withoutThinking(text.String()), reply.Cut || !done
	return reply, cmp.Or(err, ctx.Err())
}

// thinking matches what a model writes before its answer, where the server did not set it apart.
var thinking = regexp.MustCompile(`(?s)^.*</think(?:ing)?>|^\s*<think(?:ing)?>.*`)

func withoutThinking(text string) string { return thinking.ReplaceAllString(text, "") }

func chatRequest(info Info, request Request) *api.ChatRequest {
	chat := &api.ChatRequest{
		Model: info.Name, Format: request.Schema, Think: &api.ThinkValue{Value: false},
		Truncate: new(false), Shift: new(false), Logprobs: len(request.Tools) == 0,
		Options: map[string]any{
			"num_ctx": info.ContextTokens, "num_predict": request.MaxTokens,
			"temperature": request.Temperature, "seed": request.Seed, "repeat_penalty": 1,
		},
	}
	if len(request.Stop) > 0 {
		chat.Options["stop"] = request.Stop
	}
	for _, message := range request.Messages {
		converted := api.Message{Role: string(message.Role), Content: message.Content}
		for _, call := range message.Calls {
			function := api.ToolCallFunction{Name: call.Name}
			arguments, _ := json.Marshal(call.Arguments)
			_ = json.Unmarshal(arguments, &function.Arguments) // a map of strings always fits
			converted.ToolCalls = append(converted.ToolCalls, api.ToolCall{Function: function})
		}
		chat.Messages = append(chat.Messages, converted)
	}
	for _, tool := range request.Tools {
		properties := api.NewToolPropertiesMap()
		for _, name := range tool.Parameters {
			properties.Set(name, api.ToolProperty{Type: api.PropertyType{"string"}})
		}
		chat.Tools = append(chat.Tools, api.Tool{Type: "function", Function: api.ToolFunction{
			Name: tool.Name, Description: tool.Description,
			Parameters: api.ToolFunctionParameters{Type: "object", Required: tool.Parameters, Properties: properties},
		}})
	}
	return chat
}
