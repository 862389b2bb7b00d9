// Package web serves the page and the HTTP API.
package web

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"time"

	"joinery/engine"
)

//go:embed page
var embedded embed.FS

// Options say who may call, and how much at once.
type Options struct {
	// Token, if set, must come with every API call. Without one, only loopback names are answered.
	Token string
	// Limit is the rows returned where a request does not say.
	Limit int
	// Concurrency is how many calls run at once. Calls that wait for the model are counted apart.
	Concurrency int
	// Reports is the folder of report files. The default is joinery-reports, beside the knowledge file.
	Reports string
}

// DefaultConcurrency is that of Options.
const DefaultConcurrency = 8

const (
	shutdownGrace = 5 * time.Second
	readTimeout   = 30 * time.Second
)

type server struct {
	engine  *engine.Engine
	options Options
	// Slow work has its own gate, so that a queue of questions never holds up a query.
	quick, slow *gate
}

// Handler serves the page at / and the API under /api/.
func Handler(e *engine.Engine, options Options) http.Handler {
	options.Concurrency = cmp.Or(options.Concurrency, DefaultConcurrency)
	s := &server{engine: e, options: options, quick: newGate(options.Concurrency), slow: newGate(options.Concurrency)}
	page, _ := fs.Sub(embedded, "page")
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(page))
	mux.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		writeFailure(w, fail(codeNotFound, "there is no %s; /api/openapi.json lists the calls", r.URL.Path))
	})
	for _, call := range s.endpoints() {
		mux.Handle(call.path, s.serve(call))
	}
	return s.guard(mux)
}

// Serve answers on the listener until the context ends. Calls in progress then get a few seconds to finish, and are cancelled.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	httpServer := &http.Server{Handler: handler, ReadHeaderTimeout: readTimeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := httpServer.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return httpServer.Close()
}
