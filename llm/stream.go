package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/ollama/ollama/api"
)

// maxChunks is far beyond any reply that fits the context, so only a faulty server reaches it.
const maxChunks = 4 * ContextTokens

var errEndless = errors.New("its reply does not end")

func (o *Ollama) stream(ctx context.Context, info Info, request Request) (Reply, error) {
	reply := Reply{Model: info.Name}
	var text strings.Builder
	done, chunks := false, 0
	err := o.client.Chat(ctx, chatRequest(info, request), func(response api.ChatResponse) error {
		if chunks++; chunks > maxChunks {
			return errEndless
		} else if chunks == 1 && request.OnStart != nil {
			request.OnStart()
		}
		text.WriteString(response.Message.Content)
		for _, call := range response.Message.ToolCalls {
			reply.Calls = append(reply.Calls, readCall(call.Function))
		}
		for _, token := range response.Logprobs {
			reply.Tokens = append(reply.Tokens, Token{token.Token, token.Logprob})
		}
		if response.Done {
			done, reply.Cut = true, response.DoneReason == "length"
			reply.PromptTokens, reply.OutputTokens = response.PromptEvalCount, response.EvalCount
		} else if loops(text.String()) {
			reply.OutputTokens = chunks
			return errLooping
		}
		return nil
	})
	// Newer servers end a reply that repeats one token with an error of their own.
	if errors.Is(err, errLooping) || err != nil && strings.Contains(err.Error(), "token repeat limit") {
		err = nil
	}
	switch err = cmp.Or(err, ctx.Err()); {
	case err != nil:
		return Reply{}, err
	case reply.PromptTokens >= info.ContextTokens: // the server filled the context and said nothing
		return Reply{}, ErrPromptTooLong
	case !done && text.Len() == 0 && len(reply.Calls) == 0:
		return Reply{}, errNoReply
	}
	// A reply that repeats itself ends without "done", whether it was stopped here or by Ollama.
	reply.Text, reply.Cut = thinking.ReplaceAllString(text.String(), ""), reply.Cut || !done
	return reply, nil
}

// thinking matches what a model writes before its answer, where the server did not set it apart.
var thinking = regexp.MustCompile(`(?s)^.*?</think(?:ing)?>|^\s*<think(?:ing)?>.*`)

// readCall spells as JSON any argument that the model did not give as text.
func readCall(function api.ToolCallFunction) ToolCall {
	call := ToolCall{Name: function.Name, Arguments: map[string]string{}}
	for name, value := range function.Arguments.All() {
		text, isText := value.(string)
		if !isText && value != nil {
			encoded, _ := json.Marshal(value) // it was JSON a moment ago
			text = string(encoded)
		}
		call.Arguments[name] = text
	}
	return call
}
