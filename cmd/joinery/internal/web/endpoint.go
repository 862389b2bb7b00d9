package web

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"time"

	"joinery/engine"
)

// MaxBody is the most bytes in a request.
const MaxBody = 1 << 20

// endpoint is one call of the API. The OpenAPI document is made from the same values that serve it.
type endpoint struct {
	method, path, summary string
	request, response     reflect.Type
	// slow work waits for the model, for discovery or for a whole result.
	slow bool
	run  func(ctx context.Context, body []byte, progress engine.Progress) (any, error)
}

// none is an empty request or response.
type none struct{}

// handler does a call's work. It may give a response together with an error, which then sets only the HTTP status.
type handler[In, Out any] func(ctx context.Context, request In, progress engine.Progress) (*Out, error)

func get[Out any](path, summary string, handle func(context.Context) (*Out, error)) endpoint {
	call := post(path, summary, func(ctx context.Context, _ none, _ engine.Progress) (*Out, error) { return handle(ctx) })
	call.method = http.MethodGet
	return call
}

func post[In, Out any](path, summary string, handle handler[In, Out]) endpoint {
	return endpoint{
		method: http.MethodPost, path: path, summary: summary, request: reflect.TypeFor[In](), response: reflect.TypeFor[Out](),
		run: func(ctx context.Context, body []byte, progress engine.Progress) (any, error) {
			var request In
			if err := decode(body, &request); err != nil {
				return nil, err
			}
			response, err := handle(ctx, request, progress)
			if response == nil {
				return nil, err
			}
			return response, err
		},
	}
}

func slow(call endpoint) endpoint {
	call.slow = true
	return call
}

// streams reports whether the call can send its progress as events.
func (call endpoint) streams() bool { return call.slow && call.response != reflect.TypeFor[file]() }

func decode(body []byte, request any) error {
	if len(body) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(request); err != nil {
		return fail(engine.CodeInvalid, "the body is not the JSON object that this call takes: %v", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return fail(engine.CodeInvalid, "the body has more after its JSON object")
	}
	return nil
}

func (s *server) serve(call endpoint) http.HandlerFunc {
	gate := s.quick
	if call.slow {
		gate = s.slow
	}
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != call.method {
			w.Header().Set("Allow", call.method)
			writeFailure(w, fail(codeMethod, "%s takes %s, not %s", call.path, call.method, r.Method))
			return
		}
		body, err := readBody(w, r)
		if err != nil {
			writeFailure(w, err)
			return
		}
		leave, err := gate.enter(r.Context())
		if err != nil {
			writeFailure(w, err)
			return
		}
		defer leave()
		if call.streams() && strings.Contains(r.Header.Get("Accept"), eventStream) {
			events := &stream{w: w}
			events.finish(call.run(r.Context(), body, events.progress))
			return
		}
		response, err := call.run(r.Context(), body, nil)
		w.Header().Set("Joinery-Data", s.engine.DataStamp())
		respond(w, response, err)
	}
}

func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	// The deadline is lifted afterwards, since it would also cancel a long answer.
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(readTimeout))
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, MaxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, fail(codeTooLarge, "the body is over the limit of %d bytes", MaxBody)
	}
	if err != nil {
		return nil, fail(engine.CodeInvalid, "the body could not be read: %v", err)
	}
	_ = connection.SetReadDeadline(time.Time{})
	return body, nil
}
