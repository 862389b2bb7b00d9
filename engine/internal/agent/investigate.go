package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"joinery/engine/internal/prompt"
	"joinery/llm"
)

// The bounds of an investigation.
const (
	MaxSteps            = 8
	MaxDuration         = 10 * time.Minute
	maxObservationBytes = 1500
	maxStepTokens       = 500
)

// Tool is something that the model may do while it investigates.
type Tool struct {
	llm.Tool
	// Use returns what the model is told. An error is told to it too, so that it can try otherwise.
	Use func(ctx context.Context, arguments map[string]string) (string, error)
}

// Investigation is a bounded loop of tool calls.
type Investigation struct {
	Model llm.Model
	Tools []Tool
	// Observe hears of each call and what came of it.
	Observe func(call llm.ToolCall, observation string)

	// inText says that the model has no native tool calls, and names its tool in JSON instead.
	inText bool
}

// Run lets the model use the tools until it concludes, repeats itself or runs out of steps or time.
// It returns the model's conclusion, which is empty unless the model gave one.
func (v *Investigation) Run(parent context.Context, question string, tables []string) (string, error) {
	ctx, cancel := context.WithTimeout(parent, MaxDuration)
	defer cancel()
	var dialogue []llm.Message
	var made []string
	for range MaxSteps {
		reply, err := v.next(ctx, question, tables, dialogue)
		if errors.Is(err, llm.ErrPromptTooLong) || ctx.Err() != nil && parent.Err() == nil {
			break
		}
		if err != nil || len(reply.Calls) == 0 {
			return strings.TrimSpace(reply.Text), err
		}
		call := reply.Calls[0]
		if slices.Contains(made, fmt.Sprint(call)) {
			break
		}
		made = append(made, fmt.Sprint(call))
		observation := v.use(ctx, call)
		v.Observe(call, observation)
		if v.inText {
			dialogue = append(dialogue, llm.Message{Role: llm.Assistant, Content: reply.Text},
				llm.Message{Role: llm.User, Content: prompt.Observation(observation)})
		} else {
			dialogue = append(dialogue, llm.Message{Role: llm.Assistant, Calls: reply.Calls[:1]},
				llm.Message{Role: llm.ToolRole, Content: prompt.Observation(observation)})
		}
	}
	return "", parent.Err()
}

func (v *Investigation) next(ctx context.Context, question string, tables []string, dialogue []llm.Message) (llm.Reply, error) {
	var tools []llm.Tool
	for _, tool := range v.Tools {
		tools = append(tools, tool.Tool)
	}
	request := prompt.Investigate(question, tables, tools, v.inText)
	request.Messages, request.MaxTokens = append(request.Messages, dialogue...), maxStepTokens
	reply, err := v.Model.Chat(ctx, request)
	if errors.Is(err, llm.ErrNoTools) && !v.inText {
		v.inText = true
		return v.next(ctx, question, tables, dialogue)
	}
	var call llm.ToolCall
	if start := strings.Index(reply.Text, "{"); len(reply.Calls) == 0 && start >= 0 &&
		json.NewDecoder(strings.NewReader(reply.Text[start:])).Decode(&call) == nil && call.Name != "" {
		reply.Calls = []llm.ToolCall{call}
	}
	return reply, err
}

func (v *Investigation) use(ctx context.Context, call llm.ToolCall) string {
	at := slices.IndexFunc(v.Tools, func(tool Tool) bool { return tool.Name == call.Name })
	if at < 0 {
		return "Error: there is no tool named " + call.Name
	}
	observation, err := v.Tools[at].Use(ctx, call.Arguments)
	if err != nil {
		observation = "Error: " + err.Error()
	}
	if len(observation) > maxObservationBytes {
		return strings.ToValidUTF8(observation[:maxObservationBytes], "") + " (cut)"
	}
	return observation
}
