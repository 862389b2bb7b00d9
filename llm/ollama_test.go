package llm

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	mock "joinery/llm/ollamatest"
)

var question = Request{Messages: []Message{{Role: User, Content: "How many orders?"}}, MaxTokens: 50}

func serve(t *testing.T, model string, chat http.HandlerFunc) (*Ollama, *mock.Server) {
	server := mock.New(chat)
	t.Cleanup(server.Close)
	return NewOllama(OllamaOptions{Host: server.Host(), Model: model}), server
}

func ok(lines ...string) http.HandlerFunc { return mock.Lines(http.StatusOK, lines...) }

// expectFailure checks an error's message, and its cause if one is given.
func expectFailure(t *testing.T, err, cause error, message string) {
	t.Helper()
	if err == nil || cause != nil && !errors.Is(err, cause) || !strings.Contains(err.Error(), message) {
		t.Fatalf("got the error %v; want one that is %v and says %q", err, cause, message)
	}
}

func TestRequestLeavesNothingToTheServersDefaults(t *testing.T) {
	client, server := serve(t, "", mock.Reply("1"))
	_, err := client.Chat(t.Context(), Request{
		Messages: []Message{
			{Role: Assistant, Calls: []ToolCall{{Name: "run", Arguments: map[string]string{"sql": "SELECT 1"}}}},
			{Role: ToolRole, Content: "1"}, {Role: Assistant, Content: "SELECT"},
		},
		Stop: []string{";"}, Schema: json.RawMessage(`{"type":"object"}`), Tools: []Tool{{Name: "run", Parameters: []string{"sql"}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	sent := server.Requests(mock.Chat)[0]
	for _, part := range []string{
		`"truncate":false`, `"shift":false`, `"think":false`, `"num_ctx":8192`, `"num_predict":1024`, `"temperature":0`, `"repeat_penalty":1`,
		`"presence_penalty":0`, `"frequency_penalty":0`, `"keep_alive":"30m0s"`,
		`"stop":[";"]`, `"format":{"type":"object"}`, `"required":["sql"]`, `"arguments":{"sql":"SELECT 1"}`,
		`{"role":"assistant","content":"SELECT"}]`,
	} {
		if !strings.Contains(sent, part) {
			t.Errorf("the request lacks %s: %s", part, sent)
		}
	}
}

func TestReplies(t *testing.T) {
	whole := func(text string) Reply { return Reply{Text: text, PromptTokens: 120, OutputTokens: 12} }
	const loop = " WHERE id IN (SELECT id FROM orders AS inner_orders"
	alike := strings.Repeat("-", 200) + loop + "1" + loop + "2" + loop + "3"
	for name, c := range map[string]struct {
		chat http.HandlerFunc
		want Reply
	}{
		"pieces":               {ok(mock.Piece(" count"), mock.Piece("(*)"), mock.Done), whole(" count(*)")},
		"cut at its length":    {ok(mock.Piece("SEL"), `{"done":true,"done_reason":"length"}`), Reply{Text: "SEL", Cut: true}},
		"ended for repetition": {ok(mock.Piece("a, a, a")), Reply{Text: "a, a, a", Cut: true}},
		"a loop is left": {
			ok(mock.Piece(loop), mock.Piece(loop), mock.Piece(loop), mock.Piece("never read"), mock.Done),
			Reply{Text: loop + loop + loop, Cut: true, OutputTokens: 3},
		},
		"likeness is no loop":   {ok(mock.Piece(alike[:200]), mock.Piece(alike[200:]), mock.Done), whole(alike)},
		"thinking set apart":    {ok(`{"message":{"thinking":"hm"}}`, mock.Piece("x"), mock.Done), whole("x")},
		"thinking in the text":  {mock.Reply("<think>SELECT 0\n</think>SELECT '</think>'"), whole("SELECT '</think>'")},
		"thinking never opened": {mock.Reply("hm</think>x"), whole("x")},
		"thinking never closed": {mock.Reply("\n<think>SELECT 0"), whole("")},
		"unknown tool dropped":  {ok(mock.Done), whole("")},
		"likelihoods": {
			ok(`{"message":{"content":"x"},"logprobs":[{"token":"x","logprob":-0.5}],"done":true}`),
			Reply{Text: "x", Tokens: []Token{{"x", -0.5}}},
		},
		"arguments that are not text": {
			ok(`{"message":{"tool_calls":[{"function":{"name":"find","arguments":{"a":"x","b":21000000,"c":["x"],"d":null}}}]},"done":true}`),
			Reply{Calls: []ToolCall{{"find", map[string]string{"a": "x", "b": "21000000", "c": `["x"]`, "d": ""}}}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := serve(t, "", c.chat)
			got, err := client.Chat(t.Context(), question)
			if c.want.Model = mock.Model; err != nil || !reflect.DeepEqual(got, c.want) {
				t.Errorf("got %+v, %v; want %+v", got, err, c.want)
			}
		})
	}
}

func TestTheServersAbortOfARepeatingReplyIsACut(t *testing.T) {
	client, _ := serve(t, "", ok(mock.Piece("a"), `{"error":"prediction aborted, token repeat limit reached"}`))
	if got, err := client.Chat(t.Context(), question); err != nil || got.Text != "a" || !got.Cut {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAModelThatMustThinkGetsRoomTo(t *testing.T) {
	for values, want := range map[string][]string{
		`["high","low"]`: {`"think":"low"`, `"num_predict":2098`},
		`[true]`:         {`"think":true`, `"num_predict":2098`},
		`[false,true]`:   {`"think":false`, `"num_predict":50`},
	} {
		client, server := serve(t, "", mock.Reply("x"))
		server.Handle(mock.Show, ok(`{"thinking":{"values":`+values+`}}`))
		if _, err := client.Chat(t.Context(), question); err != nil {
			t.Fatal(err)
		}
		if sent := server.Requests(mock.Chat)[0]; !strings.Contains(sent, want[0]) || !strings.Contains(sent, want[1]) {
			t.Errorf("a model that thinks %s was sent %s", values, sent)
		}
	}
}

func TestFailures(t *testing.T) {
	endless := func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, "{}\n")
		}
	}
	for name, c := range map[string]struct {
		chat    http.HandlerFunc
		cause   error
		message string
	}{
		"error in mid-stream": {ok(mock.Piece("SELECT 1"), `{"error":"runner stopped"}`), nil, "runner stopped"},
		"death in mid-stream": {mock.Die, nil, "broke off"},
		"model removed":       {mock.Lines(404, `{"error":"not found"}`), ErrNoModel, "`ollama pull " + mock.Model + "`"},
		"no tools":            {mock.Lines(400, `{"error":"m does not support tools"}`), ErrNoTools, ""},
		"another capability":  {mock.Lines(400, `{"error":"m does not support chat"}`), nil, "does not support chat"},
		"overflow": {mock.Lines(400, `{"error":"the input length exceeds the context length"}`), ErrPromptTooLong,
			"--prompt-budget"},
		"overflow in other words": {ok(`{"error":"request (9000 tokens) exceeds the available context size"}`), ErrPromptTooLong, ""},
		"overflow unreported":     {ok(mock.Piece("x"), `{"done":true,"prompt_eval_count":8192}`), ErrPromptTooLong, ""},
		"the server's deadline":   {mock.Lines(500, `{"error":"context deadline exceeded"}`), nil, "deadline exceeded"},
		"status with no body":     {mock.Lines(502), nil, "no reply"},
		"other JSON":              {ok(`{"hello":1}`), nil, "no reply"},
		"JSON of the wrong type":  {ok(`{"message":7}`), nil, "failed"},
		"a long page":             {ok(strings.Repeat("<p>", 9000)), nil, "<p>"},
		"no end":                  {endless, nil, "does not end"},
	} {
		t.Run(name, func(t *testing.T) {
			client, _ := serve(t, "", c.chat)
			reply, err := client.Chat(t.Context(), question)
			if expectFailure(t, err, c.cause, c.message); reply.Text != "" || len(err.Error()) > 500 {
				t.Errorf("got the text %q with an error of %d bytes", reply.Text, len(err.Error()))
			}
		})
	}
}

func TestFullQueueIsRetried(t *testing.T) {
	t.Parallel()
	busy := mock.Lines(503, `{"error":"maximum pending requests exceeded"}`)
	client, server := serve(t, "", busy)
	_, err := client.Chat(t.Context(), question)
	expectFailure(t, err, nil, "busy")

	server.Handle(mock.Chat, func(w http.ResponseWriter, r *http.Request) {
		server.Handle(mock.Chat, mock.Reply("x"))
		busy(w, r)
	})
	if reply, err := client.Chat(t.Context(), question); err != nil || reply.Text != "x" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestStallEndsAtTheTimeout(t *testing.T) {
	for _, path := range []string{mock.Tags, mock.Show, mock.Chat} {
		_, server := serve(t, "", nil)
		server.Handle(path, mock.Stall)
		_, err := NewOllama(OllamaOptions{Host: server.Host(), Timeout: 100 * time.Millisecond}).Chat(t.Context(), question)
		expectFailure(t, err, context.DeadlineExceeded, "--model-timeout")
	}
}

func TestCancellingEndsTheRequest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	client, _ := serve(t, "", func(w http.ResponseWriter, r *http.Request) {
		cancel()
		mock.Stall(w, r) // closing the server waits for this to return
	})
	_, err := client.Chat(ctx, question)
	expectFailure(t, err, context.Canceled, "")
}

func TestLongPromptIsKeptFromAServerThatWouldCutIt(t *testing.T) {
	long := Request{Messages: []Message{{Role: User, Content: strings.Repeat("word ", ContextTokens)}}}
	for version, refused := range map[string]bool{"0.9.6": true, "0.24.0": false, "0.0.0": false} {
		client, server := serve(t, "", mock.Reply("x"))
		server.Handle(mock.Version, ok(`{"version":"`+version+`"}`))
		if _, err := client.Chat(t.Context(), long); errors.Is(err, ErrPromptTooLong) != refused {
			t.Errorf("version %s: %v", version, err)
		}
		if _, err := client.Chat(t.Context(), question); err != nil {
			t.Errorf("version %s, with a short prompt: %v", version, err)
		}
	}
}

func TestPromptIsNotRedirected(t *testing.T) {
	_, elsewhere := serve(t, "", mock.Reply("x"))
	client, _ := serve(t, "", http.RedirectHandler(elsewhere.URL+mock.Chat, http.StatusTemporaryRedirect).ServeHTTP)
	_, err := client.Chat(t.Context(), question)
	if expectFailure(t, err, nil, "redirected"); len(elsewhere.Requests(mock.Chat)) > 0 {
		t.Error("the prompt reached the other server")
	}
}

func TestNoServer(t *testing.T) {
	client, server := serve(t, "", nil)
	for _, other := range []http.HandlerFunc{http.NotFound, ok("<html>")} {
		server.Handle(mock.Tags, other)
		_, err := client.Chat(t.Context(), question)
		expectFailure(t, err, nil, "is not Ollama")
	}
	server.Close()
	_, err := NewOllama(OllamaOptions{Host: server.Host()}).Chat(t.Context(), question)
	expectFailure(t, err, ErrNoServer, "`ollama serve`")
}

// Nothing is dialled here: the address and the advice are all that is looked at.
func TestHostFromTheEnvironment(t *testing.T) {
	for host, want := range map[string]string{
		"": "http://127.0.0.1:11434:", "box.invalid": "http://box.invalid:11434:",
		"http://box.invalid": "http://box.invalid:80 (an OLLAMA_HOST with http://",
	} {
		t.Setenv("OLLAMA_HOST", host)
		expectFailure(t, NewOllama(OllamaOptions{}).noServer(), ErrNoServer, want)
	}
}
