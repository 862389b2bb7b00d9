// Package mcp offers the engine to other assistants as read-only tools of the Model Context Protocol.
package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"sync/atomic"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"joinery/cmd/joinery/internal/render"
	"joinery/engine"
)

// The defaults and bounds of Options.
const (
	DefaultSummaryLimit = 2000
	DefaultResultLimit  = 60_000
	MinResultLimit      = 2000
)

// Options bound what an assistant is sent.
type Options struct {
	Version string
	// SummaryLimit is the most bytes in the server's description.
	SummaryLimit int
	// ResultLimit is the most bytes in a tool's result.
	ResultLimit int
	// Limit is the rows returned where a call does not say.
	Limit int
}

type tools struct {
	engine  *engine.Engine
	options Options
	server  *sdk.Server
}

// NewServer describes the data, discovering it if need be, and offers the tools.
func NewServer(ctx context.Context, e *engine.Engine, options Options) (*sdk.Server, error) {
	g, err := e.Graph(ctx)
	if err != nil {
		return nil, err
	}
	t := &tools{engine: e, options: options}
	t.server = sdk.NewServer(&sdk.Implementation{Name: "joinery", Version: options.Version},
		&sdk.ServerOptions{Instructions: summary(g, options.SummaryLimit)})
	return t.server, errors.Join(
		add(t, "list_tables", "List the tables with their row counts and descriptions.", t.listTables),
		add(t, "describe_table", "Describe a table: its columns with their types and values, its key, grain and relationships.", t.describeTable),
		add(t, "list_metrics", "List the metrics that a short query can name, with their formulas and origins.", t.listMetrics),
		add(t, "top_values", "Count the rows of a column's commonest values.", t.topValues),
		add(t, "find_value", "Find which columns store a name, place or code, and how it is spelt there. "+
			"Use it before filtering on text.", t.findValue),
		add(t, "join_path", "List the ways to join two tables, best first, each with its FROM clause.", t.joinPath),
		add(t, "get_context", "Get the tables, joins, stored values, definitions and examples that bear on a question. "+
			"Call it before writing SQL. Its examples leave out ON: write yours in full, or call run_sql with repair.", t.context),
		add(t, "check_sql", "Check a SELECT for wrong joins, multiplied totals and missing values, without returning rows.", t.checkSQL),
		add(t, "run_sql", "Run one SELECT read-only. A finding of severity error or warning means that the rows may be wrong.\n"+
			shortForm, t.runSQL),
		t.addExplaining(),
		add(t, "run_report", aboutReports, t.runReport),
		add(t, "ask", "Have the local model answer a question in plain language. It needs Ollama, and may take a minute.", t.ask),
	)
}

// Serve speaks the protocol until the input or the context ends.
func Serve(ctx context.Context, server *sdk.Server, in io.Reader, out io.Writer) error {
	err := server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}})
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// shortener is a result that can leave out its end, and say so. It reports whether there was anything to leave out.
type shortener interface{ shorten() bool }

// failer is a result that may tell of a failure.
type failer interface{ failed() bool }

// add offers a tool. It encodes the result itself, because the SDK would round big integers and decimals to floats.
func add[In, Out any](t *tools, name, description string, run func(context.Context, In, engine.Progress) (*Out, error)) error {
	schema, err := render.Schema(reflect.TypeFor[Out]())
	if err != nil {
		return err
	}
	tool := &sdk.Tool{
		Name: name, Description: description, OutputSchema: schema,
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, DestructiveHint: new(false), OpenWorldHint: new(false)},
	}
	sdk.AddTool(t.server, tool, func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		out, err := run(ctx, in, progressOf(ctx, request))
		if err != nil {
			failure := engine.FailureOf(err)
			return nil, nil, fmt.Errorf("%s: %.*s", failure.Code, MinResultLimit/4, failure.Message)
		}
		encoded, err := t.encode(out)
		if err != nil {
			return nil, nil, err
		}
		outcome, canFail := any(out).(failer)
		return &sdk.CallToolResult{
			Content: []sdk.Content{&sdk.TextContent{Text: encoded}}, StructuredContent: json.RawMessage(encoded),
			IsError: canFail && outcome.failed(),
		}, nil, nil
	})
	return nil
}

func (t *tools) encode(result any) (string, error) {
	for {
		var encoded bytes.Buffer
		if err := render.JSON(&encoded, result); err != nil {
			return "", err
		}
		if encoded.Len() <= t.options.ResultLimit {
			return strings.TrimSpace(encoded.String()), nil
		}
		if long, ok := result.(shortener); !ok || !long.shorten() {
			return "", fmt.Errorf("too_large: the result has %d bytes, and the limit is %d (see --result-limit)",
				encoded.Len(), t.options.ResultLimit)
		}
	}
}

// dropLast removes the last quarter of a list, but never its first item.
func dropLast[T any](list *[]T) bool {
	if len(*list) <= 1 {
		return false
	}
	*list = (*list)[:len(*list)*3/4]
	return true
}

func progressOf(ctx context.Context, request *sdk.CallToolRequest) engine.Progress {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	var step atomic.Int64
	return func(event engine.Event) {
		_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
			ProgressToken: token, Message: event.Message, Progress: float64(step.Add(1)),
		})
	}
}
