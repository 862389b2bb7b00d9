package web

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"time"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// The codes of the failures that are the server's own.
const (
	codeUnauthorized = "unauthorized"
	codeForbidden    = "forbidden"
	codeNotFound     = "not_found"
	codeMethod       = "method_not_allowed"
	codeTooLarge     = "too_large"
	codeBusy         = "busy"
)

const (
	eventStream = "text/event-stream"
	// writeTimeout frees the place of a client that has stopped reading.
	writeTimeout = 10 * time.Minute
)

var statusOfCode = map[string]int{
	engine.CodeInvalid:   http.StatusBadRequest,
	codeUnauthorized:     http.StatusUnauthorized,
	codeForbidden:        http.StatusForbidden,
	codeNotFound:         http.StatusNotFound,
	codeMethod:           http.StatusMethodNotAllowed,
	codeConflict:         http.StatusConflict,
	engine.CodeStale:     http.StatusConflict,
	codeTooLarge:         http.StatusRequestEntityTooLarge,
	engine.CodeRefused:   http.StatusUnprocessableEntity,
	engine.CodeSQL:       http.StatusUnprocessableEntity,
	codeBusy:             http.StatusTooManyRequests,
	"no_ollama":          http.StatusServiceUnavailable,
	"no_model":           http.StatusServiceUnavailable,
	"source_unavailable": http.StatusServiceUnavailable,
	engine.CodeTimeout:   http.StatusGatewayTimeout,
}

func fail(code, format string, args ...any) error {
	return &engine.Failure{Code: code, Message: fmt.Sprintf(format, args...)}
}

// failed is the body of a call that has nothing else to give.
type failed struct {
	Error *engine.Failure `json:"error"`
}

// file is a response that is not JSON.
type file struct {
	contentType string
	content     io.Reader
	// status, if set, is that of a report, since a download has no other place for it.
	status string
	// remove, if set, is called once the content has been sent.
	remove func()
}

func writeFailure(w http.ResponseWriter, err error) { respond(w, nil, err) }

func respond(w http.ResponseWriter, response any, err error) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
	if f, ok := response.(*file); ok {
		if f.remove != nil {
			defer f.remove()
		}
		w.Header().Set("Content-Type", f.contentType)
		if f.status != "" {
			w.Header().Set("Joinery-Status", f.status)
		}
		_, _ = io.Copy(w, f.content)
		return
	}
	status := http.StatusOK
	if err != nil {
		status = cmp.Or(statusOfCode[engine.FailureOf(err).Code], http.StatusInternalServerError)
	}
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = render.JSON(w, document(response, err))
}

func document(response any, err error) any {
	if response == nil {
		return failed{engine.FailureOf(err)}
	}
	return response
}
