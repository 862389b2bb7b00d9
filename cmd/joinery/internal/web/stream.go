package web

import (
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// stream sends server-sent events: any number of "progress", then one "result".
type stream struct {
	mu            sync.Mutex
	w             http.ResponseWriter
	started, done bool
}

func (s *stream) progress(event engine.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.done {
		s.send("progress", event)
	}
}

func (s *stream) finish(response any, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.done = true
	if err != nil && !s.started { // there is still time for a proper status
		respond(s.w, response, err)
		return
	}
	s.send("result", document(response, err))
}

func (s *stream) send(name string, data any) {
	if !s.started {
		s.started = true
		s.w.Header().Set("Content-Type", eventStream)
	}
	connection := http.NewResponseController(s.w)
	_ = connection.SetWriteDeadline(time.Now().Add(writeTimeout))
	_, _ = fmt.Fprintf(s.w, "event: %s\ndata: ", name)
	_ = render.JSON(s.w, data)
	_, _ = io.WriteString(s.w, "\n")
	_ = connection.Flush()
}
