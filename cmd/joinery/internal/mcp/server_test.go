package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"joinery/cmd/joinery/internal/shoptest"
	"joinery/kg"
	"joinery/llm"
)

// connect joins the SDK's client to a server through pipes, as standard input and output would.
func connect(t *testing.T, model llm.Func, resultLimit int) *sdk.ClientSession {
	options := Options{SummaryLimit: DefaultSummaryLimit, ResultLimit: resultLimit}
	server, err := NewServer(t.Context(), shoptest.Open(t, shoptest.Options(t, model)), options)
	shoptest.Must(t, err)
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	served := make(chan error, 1)
	go func() { served <- Serve(context.Background(), server, serverIn, serverOut) }()
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(t.Context(), &sdk.IOTransport{Reader: clientIn, Writer: clientOut}, nil)
	shoptest.Must(t, err)
	t.Cleanup(func() {
		shoptest.Must(t, session.Close())
		shoptest.Must(t, <-served)
	})
	return session
}

func callTool(t *testing.T, session *sdk.ClientSession, name, arguments string) (*sdk.CallToolResult, string) {
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	shoptest.Must(t, err)
	return result, result.Content[0].(*sdk.TextContent).Text
}

func fitsSchema(t *testing.T, tool *sdk.Tool, result any) {
	encoded, err := json.Marshal(tool.OutputSchema)
	shoptest.Must(t, err)
	var schema jsonschema.Schema
	shoptest.Must(t, json.Unmarshal(encoded, &schema))
	resolved, err := schema.Resolve(nil)
	shoptest.Must(t, err)
	if err := resolved.Validate(result); err != nil || len(schema.Properties) == 0 {
		t.Errorf("the result of %s does not fit its schema: %v", tool.Name, err)
	}
}

func TestTheClientCallsEveryTool(t *testing.T) {
	const longNumbers = "9007199254740993,0.1234567890123456789012"
	calls := map[string]struct{ arguments, want string }{
		"list_tables":    {`{"search": "SHIPPING"}`, `{"tables":[{"name":"orders","rows":600`},
		"describe_table": {`{"table": "Orders"}`, `"values":["delivered",`},
		"top_values":     {`{"table": "orders", "column": "status", "limit": 1}`, `"rows":[["delivered",`},
		"find_value":     {`{"text": "germany"}`, `{"table":"customers","column":"country","value":"Germany"}`},
		"join_path":      {`{"from": "orders", "to": "products"}`, `"tables":["orders","order_items","products"]`},
		"get_context":    {`{"question": "Orders from Germany"}`, `"value":"Germany"`},
		"check_sql":      {`{"sql": "SELECT missing FROM orders"}`, `"severity":"error"`},
		"run_sql":        {`{"sql": "SELECT ` + longNumbers + `"}`, `"rows":[[` + longNumbers + `]]`},
		"why":            {`{"metric": "revenue", "period": "2024-06"}`, `"verdict":"`},
		"overview":       {`{"metrics": ["orders"]}`, `"trend":[{"start":"`},
		"drill":          {`{"query": "SELECT COUNT(orders)", "by": ["status"]}`, `"figure":600`},
		"diff":           {`{"old": "orders", "new": "orders"}`, `"same":600`},
		"list_metrics":   {`{"search": "units_sold", "values": true}`, `"origin":"proposed","value":`},
		"run_report":     {`{"text": "~~~sql\nSELECT COUNT(orders) * {n}\n~~~", "values": {"n": "2"}}`, `| 1,200 |`},
		"ask":            {fmt.Sprintf(`{"question": %q}`, shoptest.Question), `"rows":[["Coffee",`},
	}
	withModel, without := connect(t, shoptest.Replying(shoptest.SQL), DefaultResultLimit), connect(t, shoptest.Absent, DefaultResultLimit)
	listed, err := without.ListTools(t.Context(), nil)
	shoptest.Must(t, err)
	if len(listed.Tools) != len(calls) {
		t.Errorf("there are %d tools, and %d are tested", len(listed.Tools), len(calls))
	}
	for _, tool := range listed.Tools {
		session := without
		if tool.Name == "ask" {
			session = withModel
		}
		result, text := callTool(t, session, tool.Name, calls[tool.Name].arguments)
		if result.IsError || !strings.Contains(text, calls[tool.Name].want) || !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s (%+v) gave %.800s", tool.Name, tool.Annotations, text)
		}
		fitsSchema(t, tool, result.StructuredContent)
	}
	if instructions := without.InitializeResult().Instructions; !strings.Contains(instructions, "orders (600 rows): order_id") {
		t.Error(instructions)
	}
}

func TestTheShortQueriesThatAreTaughtRun(t *testing.T) {
	session, examples := connect(t, shoptest.Absent, DefaultResultLimit), 0
	for line := range strings.Lines(shortForm) {
		if !strings.HasPrefix(line, "  SELECT") {
			continue
		}
		examples++
		result, text := callTool(t, session, "run_sql", fmt.Sprintf(`{"sql": %q}`, line))
		if result.IsError || !strings.Contains(text, `"reading":"`) || strings.Contains(text, `"rows":[]`) {
			t.Errorf("%s gave %.800s", line, text)
		}
	}
	if examples == 0 {
		t.Error("no example was found")
	}
}

func TestFailuresAreToolErrorsThatNameTheCause(t *testing.T) {
	session := connect(t, shoptest.Absent, DefaultResultLimit)
	for _, c := range []struct{ tool, arguments, want string }{
		{"run_sql", `{"sql": "DROP TABLE orders"}`, `"code":"refused"`},
		{"run_sql", `{"sql": "SELECT missing FROM orders"}`, `"severity":"error"`},
		{"run_sql", `{"sql": "SELECT 1", "limit": -1}`, "limit is from 1"},
		{"run_sql", `{}`, "sql"},
		{"describe_table", `{"table": "ordrs"}`, "did you mean orders?"},
		{"ask", fmt.Sprintf(`{"question": %q}`, shoptest.Question), "no_ollama"},
	} {
		if result, text := callTool(t, session, c.tool, c.arguments); !result.IsError || !strings.Contains(text, c.want) {
			t.Errorf("%s %s gave %s", c.tool, c.arguments, text)
		}
	}
}

func TestResultsAreBoundedAndSaySo(t *testing.T) {
	session := connect(t, shoptest.Absent, MinResultLimit)
	result, text := callTool(t, session, "run_sql", `{"sql": "SELECT * FROM orders", "limit": 1000}`)
	if result.IsError || len(text) > MinResultLimit || !strings.Contains(text, `"truncated":true`) {
		t.Errorf("got %d bytes: %.500s", len(text), text)
	}
	result, text = callTool(t, session, "run_sql", `{"sql": "SELECT repeat('x', 5000)"}`)
	if !result.IsError || !strings.Contains(text, "too_large") {
		t.Errorf("one huge cell gave %.500s", text)
	}
}

func TestTheSummaryKeepsToItsLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var schema kg.Schema
		for i := range rapid.IntRange(1, 300).Draw(t, "tables") {
			schema.Tables = append(schema.Tables, &kg.Table{Name: fmt.Sprint("表", i), Columns: []*kg.Column{{Name: "id"}}})
		}
		limit := rapid.IntRange(0, 5000).Draw(t, "limit")
		if text := summary(kg.New(schema, nil, kg.Knowledge{}), limit); len(text) > limit || limit > 300 && !strings.Contains(text, "表0") {
			t.Fatalf("%d bytes: %s", len(text), text)
		}
	})
}
