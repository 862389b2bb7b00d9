// Package llm is the language model, and its Ollama client.
package llm

import (
	"context"
	"encoding/json"
	"errors"
)

// Model replies to a conversation.
type Model interface {
	Chat(ctx context.Context, request Request) (Reply, error)
}

// Func makes a Model of a function.
type Func func(ctx context.Context, request Request) (Reply, error)

// Chat calls the function.
func (f Func) Chat(ctx context.Context, request Request) (Reply, error) { return f(ctx, request) }

// Role is who speaks.
type Role string

// The roles.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	ToolRole  Role = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role    Role       `json:"role"`
	Content string     `json:"content"`
	Calls   []ToolCall `json:"calls,omitempty"`
}

// Request is one call. A last message from the assistant is continued.
type Request struct {
	Messages []Message `json:"messages"`
	// MaxTokens bounds the reply.
	MaxTokens   int      `json:"max_tokens"`
	Temperature float64  `json:"temperature,omitempty"`
	Seed        int      `json:"seed,omitempty"`
	Stop        []string `json:"stop,omitempty"`
	// OnStart, if set, is called when the model has read the prompt and starts to reply.
	OnStart func() `json:"-"`
	// Schema is a JSON schema that the reply should fit. Some servers ignore it, so the reply must still be validated.
	Schema json.RawMessage `json:"schema,omitempty"`
	Tools  []Tool          `json:"tools,omitempty"`
}

// Tool is a function that the model may call. Its parameters are text, and all required.
type Tool struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Parameters  []string `json:"parameters,omitempty"`
}

// ToolCall is the model's use of a tool.
type ToolCall struct {
	Name      string            `json:"name"`
	Arguments map[string]string `json:"arguments"`
}

// Reply is the model's answer, without any thinking.
type Reply struct {
	Model string     `json:"model"`
	Text  string     `json:"text"`
	Calls []ToolCall `json:"calls,omitempty"`
	// Cut says that the reply stopped before its end.
	Cut          bool `json:"cut,omitempty"`
	PromptTokens int  `json:"prompt_tokens"`
	OutputTokens int  `json:"output_tokens"`
	// Tokens are the reply's tokens with their likelihoods, where the server gives them.
	Tokens []Token `json:"tokens,omitempty"`
}

// Token is a piece of a reply, and the natural logarithm of the model's probability for it.
type Token struct {
	Text    string  `json:"text"`
	LogProb float64 `json:"log_prob"`
}

// The failures that a caller can act on.
var (
	ErrNoServer      = errors.New("no Ollama server")
	ErrNoModel       = errors.New("no model")
	ErrCloud         = errors.New("cloud model refused")
	ErrPromptTooLong = errors.New("the prompt does not fit the model's context")
	ErrNoTools       = errors.New("the model cannot call tools")
)
