package llm

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/ollama/ollama/api"
)

// thinkingTokens is the room that a model which cannot stop thinking gets, on top of that for its reply.
const thinkingTokens = 2048

// keepAlive holds the model, and with it the prompt that it has read, between one question and the next.
func keepAlive() *api.Duration { return &api.Duration{Duration: 30 * time.Minute} }

// chatRequest spells out every option whose default would cut the prompt, vary the reply or reload the model.
func chatRequest(info Info, request Request) *api.ChatRequest {
	think, room := any(false), 0
	if info.Thinks != nil {
		think, room = info.Thinks, thinkingTokens
	}
	chat := &api.ChatRequest{
		Model: info.Name, Format: request.Schema, Think: &api.ThinkValue{Value: think}, KeepAlive: keepAlive(),
		Truncate: new(false), Shift: new(false), Logprobs: len(request.Tools) == 0,
		Options: map[string]any{
			"num_ctx": info.ContextTokens, "num_predict": cmp.Or(request.MaxTokens, defaultMaxTokens) + room,
			"temperature": request.Temperature, "seed": request.Seed,
			"repeat_penalty": 1, "presence_penalty": 0, "frequency_penalty": 0,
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
