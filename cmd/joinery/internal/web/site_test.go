package web

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joinery/cmd/joinery/internal/shoptest"
	"joinery/engine"
	"joinery/llm"
)

const askBody = `{"question": "` + shoptest.Question + `"}`

// site is a running server.
type site struct {
	testing.TB
	*httptest.Server
	options engine.Options
}

func newSite(t testing.TB, options engine.Options, serving Options) *site {
	s := &site{t, httptest.NewServer(Handler(shoptest.Open(t, options), serving)), options}
	t.Cleanup(s.Close)
	return s
}

func newShop(t testing.TB, model llm.Func) *site {
	return newSite(t, shoptest.Options(t, model), Options{})
}

type reply struct {
	status int
	header http.Header
	body   string
}

// send posts the body, or gets the path if there is none. Headers are names and values in turn.
func (s *site) send(ctx context.Context, path, body string, headers ...string) (reply, error) {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := s.Client().Do(request)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text)}, err
}

// expect makes a call, and checks its status and that its body has a text.
func (s *site) expect(status int, text, path, body string, headers ...string) reply {
	s.Helper()
	got, err := s.send(s.Context(), path, body, headers...)
	if err != nil || got.status != status || !strings.Contains(got.body, text) {
		s.Errorf("%s %.100s %q gave %d %.600s (%v); want %d with %s", path, body, headers, got.status, got.body, err, status, text)
	}
	return got
}

// addTable puts a query's rows among the sources. The file appears whole, since others may be reading the folder.
func (s *site) addTable(name, query string) {
	draft := filepath.Join(s.TempDir(), "draft.parquet")
	_, err := shoptest.Open(s, s.options).Export(s.Context(), query, draft)
	shoptest.Must(s, err)
	shoptest.Must(s, os.Rename(draft, filepath.Join(s.options.Sources[0], name+".parquet")))
}

func (s *site) knowledge() string {
	text, err := os.ReadFile(s.options.Config)
	shoptest.Must(s, err)
	return string(text)
}

// heldModel answers only once it is released, and tells of each call and each cancellation.
type heldModel struct{ called, cancelled, release chan struct{} }

func newHeldModel() *heldModel {
	return &heldModel{make(chan struct{}, 1000), make(chan struct{}, 1000), make(chan struct{})}
}

func (m *heldModel) chat(ctx context.Context, request llm.Request) (llm.Reply, error) {
	m.called <- struct{}{}
	select {
	case <-m.release:
		return shoptest.Replying(shoptest.SQL)(ctx, request)
	case <-ctx.Done():
		m.cancelled <- struct{}{}
		return llm.Reply{}, ctx.Err()
	}
}
