package llm

import (
	"strings"
	"testing"

	mock "joinery/llm/ollamatest"
)

const (
	forwardedBest = `{"name":"qwen2.5-coder:7b","remote_host":"https://cloud.invalid"}`
	installed     = `{"models":[{"name":"qwen2.5-coder:3b","details":{"parameter_size":"3.1B"}},{"name":"Mine:latest"},` +
		`{"name":"qwen2.5-coder:7b-base"},{"name":"qwen3:8b"},{"name":"gemma4:e4b-it-q8_0"},` + forwardedBest + `]}`
)

func TestChoice(t *testing.T) {
	for wanted, want := range map[string]string{"": "gemma4:e4b-it-q8_0", "mine": "Mine:latest", "qwen2.5-coder:3b": "qwen2.5-coder:3b"} {
		client, server := serve(t, wanted, nil)
		server.Handle(mock.Tags, ok(installed))
		if info, err := client.Info(t.Context()); err != nil || info.Name != want {
			t.Errorf("asking for %q gave %+v, %v; want %s", wanted, info, err, want)
		}
	}
}

func TestMissingModelGivesTheCommand(t *testing.T) {
	for wanted, pull := range map[string]string{"": Recommended, "other:1b": "other:1b"} {
		client, server := serve(t, wanted, nil)
		server.Handle(mock.Tags, ok(`{"models":[{"name":"mine:latest"},`+forwardedBest+`]}`))
		_, err := client.Chat(t.Context(), question)
		expectFailure(t, err, ErrNoModel, "`ollama pull "+pull+"`")
		expectFailure(t, err, ErrNoModel, "(installed: mine:latest)")
	}
}

func TestCloudModelIsNotEvenAskedAbout(t *testing.T) {
	for _, name := range []string{"big:cloud", "big:120b-cloud", "big:120b:CLOUD", "host:5000/a/big:cloud", "qwen2.5-coder:7b"} {
		client, server := serve(t, name, mock.Reply("x"))
		server.Handle(mock.Tags, ok(installed))
		_, err := client.Chat(t.Context(), question)
		if expectFailure(t, err, ErrCloud, name); len(server.Requests(mock.Show))+len(server.Requests(mock.Chat)) > 0 {
			t.Errorf("%s: a request was sent that Ollama would forward", name)
		}
	}
	for _, name := range []string{"cloud", "word-cloud", "cloud:7b", "host:5000/word-cloud"} {
		if hasCloudTag(name) {
			t.Errorf("%s is a local name", name)
		}
	}
}

func TestNameGivenToACloudModelLaterIsRefused(t *testing.T) {
	client, server := serve(t, mock.Model, mock.Reply("x"))
	for range 2 {
		if _, err := client.Chat(t.Context(), question); err != nil {
			t.Fatal(err)
		}
	}
	server.Handle(mock.Tags, ok(installed))
	_, err := client.Chat(t.Context(), question)
	expectFailure(t, err, ErrCloud, "")
	if shows, chats := len(server.Requests(mock.Show)), len(server.Requests(mock.Chat)); shows != 1 || chats != 2 {
		t.Errorf("the model was shown %d times and prompted %d; want 1 and 2", shows, chats)
	}
}

func TestModelThatCannotServeIsNotPrompted(t *testing.T) {
	withTools := Request{Messages: question.Messages, Tools: []Tool{{Name: "run"}}}
	for shown, cause := range map[string]error{
		`{"remote_host":"https://cloud.invalid"}`: ErrCloud, `{"capabilities":["embedding"]}`: ErrNoModel,
		`{"capabilities":["completion"]}`: ErrNoTools,
	} {
		client, server := serve(t, "", mock.Reply("x"))
		server.Handle(mock.Show, ok(shown))
		_, err := client.Chat(t.Context(), withTools)
		if expectFailure(t, err, cause, ""); len(server.Requests(mock.Chat)) > 0 {
			t.Errorf("%s: the prompt was sent", shown)
		}
	}
}

func TestContextIsNoLongerThanTheModels(t *testing.T) {
	client, server := serve(t, "", mock.Reply("x"))
	server.Handle(mock.Show, ok(`{"model_info":{"general.architecture":"llama","llama.context_length":2048}}`))
	if _, err := client.Chat(t.Context(), question); err != nil {
		t.Fatal(err)
	}
	if sent := server.Requests(mock.Chat)[0]; !strings.Contains(sent, `"num_ctx":2048`) {
		t.Errorf("sent %s", sent)
	}
}
