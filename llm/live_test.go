package llm

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// TestLive checks the protocol against a real server. scripts/roundtrip.sh runs it, with a model too small to be right.
func TestLive(t *testing.T) {
	name := os.Getenv("JOINERY_LIVE_MODEL")
	if name == "" {
		t.Skip("JOINERY_LIVE_MODEL names no model")
	}
	client := NewOllama(OllamaOptions{Model: name})
	chat := func(request Request) Reply {
		t.Helper()
		reply, err := client.Chat(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		return reply
	}
	story := []Message{{Role: System, Content: "You are a storyteller."}, {Role: User, Content: "Tell a long story."}}

	fresh := chat(Request{Messages: story, MaxTokens: 4})
	if !fresh.Cut || fresh.Text == "" || fresh.OutputTokens != 4 || fresh.PromptTokens == 0 || len(fresh.Tokens) == 0 {
		t.Errorf("a reply cut at 4 tokens is %+v", fresh)
	}
	// A closed turn and the opening of another would add several tokens to the one word.
	continued := chat(Request{Messages: append(story, Message{Role: Assistant, Content: "Once"}), MaxTokens: 4})
	if added := continued.PromptTokens - fresh.PromptTokens; added != 1 {
		t.Errorf("beginning the reply with one word added %d tokens to the prompt", added)
	}
	shaped := chat(Request{Messages: story, MaxTokens: 50, Schema: json.RawMessage(`{"enum":["yes","no"]}`)})
	if text := strings.TrimSpace(shaped.Text); shaped.Cut || text != `"yes"` && text != `"no"` {
		t.Errorf("a reply that must be yes or no is %+v", shaped)
	}

	_, err := client.Chat(t.Context(), Request{Messages: []Message{{Role: User, Content: strings.Repeat("word ", 2*ContextTokens)}},
		MaxTokens: 1})
	expectFailure(t, err, ErrPromptTooLong, "")
	_, err = NewOllama(OllamaOptions{Model: "absent:1b"}).Chat(t.Context(), question)
	expectFailure(t, err, ErrNoModel, name)
}
