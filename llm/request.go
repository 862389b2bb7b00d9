package llm

import (
	"cmp"
	"encoding/json"

	"github.com/ollama/ollama/api"
)

// chatRequest spells out every option whose default would cut the prompt, vary the reply or reload the model.
func chatRequest(info Info, request Request) *api.ChatRequest {
	chat := &api.ChatRequest{
		Model: info.Name, Format: request.Schema, Think: &api.ThinkValue{Value: false},
		Truncate: new(false), Shift: new(false), Logprobs: len(request.Tools) == 0,
		Options: map[string]any{
			"num_ctx": info.ContextTokens, "num_predict": cmp.Or(request.MaxTokens, defaultMaxTokens),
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
