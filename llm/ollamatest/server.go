// Package ollamatest is a stand-in for an Ollama server, for tests and benchmarks.
package ollamatest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
)

// Model is the one model that a new Server has.
const Model = "qwen2.5-coder:7b"

// The paths that a client uses.
const (
	Version = "/api/version"
	Tags    = "/api/tags"
	Show    = "/api/show"
	Chat    = "/api/chat"
)

// Server listens on loopback, and keeps the requests that it gets.
type Server struct {
	*httptest.Server

	mu       sync.Mutex
	handlers map[string]http.HandlerFunc
	bodies   map[string][]string
}

// New starts a server that answers chats with the handler. The caller closes it.
func New(chat http.HandlerFunc) *Server {
	s := &Server{bodies: map[string][]string{}, handlers: map[string]http.HandlerFunc{
		Version: Lines(http.StatusOK, `{"version":"0.24.0"}`),
		Tags:    Lines(http.StatusOK, `{"models":[{"name":"`+Model+`"}]}`),
		Show:    Lines(http.StatusOK, `{"capabilities":["completion","tools"],"details":{"parameter_size":"7.6B"}}`),
		Chat:    chat,
	}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mu.Lock()
	handler := s.handlers[r.URL.Path]
	s.bodies[r.URL.Path] = append(s.bodies[r.URL.Path], string(body))
	s.mu.Unlock()
	if handler == nil {
		handler = http.NotFound
	}
	handler(w, r)
}

// Host is the server's address.
func (s *Server) Host() *url.URL { return &url.URL{Scheme: "http", Host: s.Listener.Addr().String()} }

// Handle changes how a path is answered.
func (s *Server) Handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[path] = handler
}

// Requests are the bodies sent to a path so far.
func (s *Server) Requests(path string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.bodies[path])
}

// Done is the line that ends a whole reply.
const Done = `{"done":true,"done_reason":"stop","prompt_eval_count":120,"eval_count":12}`

// Piece is a line with part of a reply.
func Piece(text string) string {
	quoted, _ := json.Marshal(text)
	return `{"message":{"role":"assistant","content":` + string(quoted) + `}}`
}

// Reply answers with the text.
func Reply(text string) http.HandlerFunc { return Lines(http.StatusOK, Piece(text), Done) }

// Lines answers with a status and lines.
func Lines(status int, lines ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		for _, line := range lines {
			_, _ = io.WriteString(w, line+"\n")
		}
		_ = http.NewResponseController(w).Flush()
	}
}

// Stall begins a reply, and then says nothing until the client leaves.
func Stall(w http.ResponseWriter, r *http.Request) {
	Lines(http.StatusOK, Piece("SELECT 1"))(w, r)
	<-r.Context().Done()
}

// Die begins a reply, and drops the connection.
func Die(w http.ResponseWriter, r *http.Request) {
	Lines(http.StatusOK, Piece("SELECT 1"))(w, r)
	panic(http.ErrAbortHandler)
}
