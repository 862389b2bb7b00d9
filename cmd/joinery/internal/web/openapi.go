package web

import (
	"context"
	"net/http"
	"path"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"joinery/cmd/joinery/internal/render"
)

// openAPIDocument has the parts of OpenAPI 3.1 that this API needs.
type openAPIDocument struct {
	OpenAPI    string                                  `json:"openapi"`
	Info       map[string]string                       `json:"info"`
	Paths      map[string]map[string]operation         `json:"paths"`
	Components map[string]map[string]map[string]string `json:"components"`
	Security   []map[string][]string                   `json:"security"`
}

type operation struct {
	ID        string          `json:"operationId"`
	Summary   string          `json:"summary"`
	Request   *body           `json:"requestBody,omitempty"`
	Responses map[string]body `json:"responses"`
}

type body struct {
	Description string           `json:"description"`
	Content     map[string]media `json:"content"`
}

type media struct {
	Schema *jsonschema.Schema `json:"schema"`
}

func (s *server) openAPI(context.Context) (*openAPIDocument, error) {
	document := &openAPIDocument{
		OpenAPI: "3.1.0", Info: map[string]string{"title": "joinery", "version": "1"},
		Paths:      map[string]map[string]operation{},
		Components: map[string]map[string]map[string]string{"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
		Security:   []map[string][]string{{}, {"token": {}}},
	}
	for _, call := range s.endpoints() {
		described, err := call.operation()
		if err != nil {
			return nil, err
		}
		document.Paths[call.path] = map[string]operation{strings.ToLower(call.method): described}
	}
	return document, nil
}

func (call endpoint) operation() (operation, error) {
	var bodies []body
	for _, t := range []reflect.Type{call.request, call.response, reflect.TypeFor[failed]()} {
		content, err := contentOf(t)
		if err != nil {
			return operation{}, err
		}
		bodies = append(bodies, body{Content: content})
	}
	request, response, failure := bodies[0], bodies[1], bodies[2]
	request.Description, response.Description = "The request", "The outcome"
	failure.Description = "A failure. SQL that could not run also has its findings"
	failure.Content["application/json"].Schema.AdditionalProperties = nil
	if call.streams() {
		response.Content[eventStream] = media{&jsonschema.Schema{
			Type: "string", Description: `"progress" events (stage, message, done, total), then one "result" event with the JSON outcome`,
		}}
	}
	described := operation{ID: path.Base(call.path), Summary: call.summary, Responses: map[string]body{"200": response, "default": failure}}
	if call.method == http.MethodPost {
		described.Request = &request
	}
	return described, nil
}

func contentOf(t reflect.Type) (map[string]media, error) {
	switch t {
	case reflect.TypeFor[file]():
		return map[string]media{"*/*": {&jsonschema.Schema{Type: "string", Format: "binary"}}}, nil
	case reflect.TypeFor[openAPIDocument]():
		return map[string]media{"application/json": {&jsonschema.Schema{Type: "object"}}}, nil
	}
	schema, err := render.Schema(t)
	return map[string]media{"application/json": {schema}}, err
}
