package web

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"joinery/cmd/joinery/internal/shoptest"
)

const cartLink = `{"table": "carts", "columns": ["customer_id"], "ref_table": "customers", "ref_columns": ["customer_id"]}`

func TestEveryCallAnswersAsItsDocumentSays(t *testing.T) {
	s := newShop(t, shoptest.Replying(shoptest.SQL))
	var document openAPIDocument
	shoptest.Must(t, json.Unmarshal([]byte(s.expect(http.StatusOK, "3.1.0", "/api/openapi.json", "").body), &document))
	fits := func(path string, described body, text string) {
		content, isJSON := described.Content["application/json"]
		if !isJSON {
			return
		}
		var value any
		shoptest.Must(t, json.Unmarshal([]byte(text), &value))
		schema, err := content.Schema.Resolve(nil)
		shoptest.Must(t, err)
		if err := schema.Validate(value); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	var called []string
	for _, c := range []struct{ path, body, want string }{
		{"/api/openapi.json", "", `"/api/ask"`},
		{"/api/graph", "", `"ref_table":"customers"`},
		{"/api/ask", askBody, `"rows":[["Coffee",`},
		{"/api/context", `{"question": "Orders from Germany"}`, `"value":"Germany"`},
		{"/api/check", `{"sql": "SELECT missing FROM orders"}`, `"severity":"error"`},
		{"/api/sql", `{"sql": "SELECT 9007199254740993 FROM orders", "limit": 1}`, `"rows":[[9007199254740993]],"truncated":true`},
		{"/api/sql", `{"sql": "SELECT count(*) FROM orders", "question": "How many?", "turn": true}`, `"turn":{"question":"How many?"`},
		{"/api/metrics", "", `"origin":"proposed"`},
		{"/api/define", `{"name": "postage paid", "sql": "count(orders)"}`, "joinery.yaml"},
		{"/api/metrics", "", `"sql":"count(orders)","origin":"user","value":600`},
		{"/api/sql", `{"sql": "SELECT postage_paid"}`, `"reading":"`},
		{"/api/remove", `{"name": "postage_paid"}`, `"removed":["postage paid"]`},
		{"/api/why", `{"metric": "revenue", "period": "2024-06"}`, `"verdict":"`},
		{"/api/standings", `{"metrics": ["orders"]}`, `"trend":[{"start":"`},
		{"/api/drill", `{"query": "SELECT COUNT(orders)", "by": ["status"]}`, `"figure":600`},
		{"/api/why", `{"metric": "revenue", "display": true}`, `"kind":"waterfall"`},
		{"/api/change", `{"query": "SELECT month, revenue", "row": 3}`, `{"metric":"revenue","period":"2024-03"}`},
		{"/api/sql", `{"sql": "SELECT revenue WHERE year = 2024", "display": true}`, `"period":{"conditions":["year = 2024"],"label":"2024"}`},
		{"/api/compose", `{"parts": [{"expression": "revenue", "kind": "metric"}], "limit": "5"}`, `"SELECT revenue LIMIT 5"`},
		{"/api/offers", `{"for": "metric", "text": "reven"}`, `"expression":"revenue"`},
		{"/api/complete", `{"before": "Sales in germ"}`, `{"text":"Germany","replaces":"germ"`},
		{"/api/diff", `{"old": "orders", "new": "orders"}`, `"same":600`},
		{"/api/warm", "{}", "{}"},
		{"/api/remember", `{"word": "postage", "column": {"table": "orders", "column": "shipping_fee"}}`, "joinery.yaml"},
		{"/api/graph", "", `"synonyms":["postage"]`},
		{"/api/export", `{"sql": "SELECT order_id FROM orders ORDER BY 1", "format": "csv"}`, "5600"},
		{"/api/export", `{"sql": "SELECT orders.status, COUNT(orders)", "format": "svg"}`, ">delivered</text>"},
		{"/api/sql", `{"sql": "SELECT year, COUNT(orders) * 1000", "display": true}`, `"cells":[["2024","4`},
		{"/api/ask", `{"question": "` + shoptest.Question + `", "display": true}`, `"charts":[{"kind":"bars"`},
		{"/api/report", `{"text": "~~~sql\nSELECT {n} AS n\n~~~", "values": {"n": "7"}}`, `"rows":[[7]]`},
		{"/api/document", `{"text": "# In {period}", "period": "2024-Q2", "format": "html"}`, "<h1>In Q2 2024</h1>"},
		{"/api/figures", `{"text": "~~~why\nrevenue\n~~~"}`, `"kind":"waterfall"`},
		{"/api/pin", `{"name": "a", "title": "In 2024", "query": "SELECT COUNT(orders) WHERE year = 2024"}`, `"follows":true`},
		{"/api/reports", "", `"name":"a"`},
		{"/api/open-report", `{"name": "a"}`, `"title":"In {period}"`},
		{"/api/change-report", `{"name": "b", "version": "", "action": "write", "text": "~~~sql odd\n~~~"}`, "options are"},
		{"/api/questions", `{"period": "2024"}`, "Top customers by revenue in 2024"},
		{"/api/formulas", "", `"computed":false`},
		{"/api/diagram", `{"tables": ["Orders", "customers"], "detail": "keys"}`, `data-child="orders" data-parent="customers"`},
		{"/api/path", `{"from": "orders", "to": "products"}`, `["orders","order_items","products"]`},
		{"/api/values", `{"table": "orders", "column": "status"}`, `[["delivered",`},
		{"/api/find", `{"text": "germany"}`, `"column":"country"`},
		{"/api/refresh", `{"full": true}`, `"tables":6`},
		{"/api/annotate", `{"table": "orders", "column": "status", "description": "Where the parcel is"}`, "joinery.yaml"},
		{"/api/graph", "", "Where the parcel is"},
		{"/api/verify", `{"question": "How many sales?", "sql": "SELECT count(*) FROM orders"}`, "joinery.yaml"},
		{"/api/reject", cartLink, "joinery.yaml"},
		{"/api/overview", "", `"verified":[{"question":"How many sales?","sql":"SELECT count(*) FROM orders"}],"rejected":[{"table":"carts"`},
		{"/api/unverify", `{"question": "How many sales?"}`, "joinery.yaml"},
		{"/api/overview", "", `"verified":[]`},
		{"/api/confirm", cartLink, "joinery.yaml"},
		{"/api/graph", "", `"origin":"user"`},
		{"/api/reset", cartLink, "joinery.yaml"},
		{"/api/forget", `{"word": "postage"}`, "joinery.yaml"},
		{"/api/card", `{"conversation": "talk", "sql": "SELECT COUNT(orders)", "display": true}`, `"rows":[[600]]`},
		{"/api/card", `{"conversation": "talk", "why": {"metric": "revenue"}}`, `"verdict":"`},
		{"/api/cards", `{"conversation": "talk"}`, `"rows":[]`},
		{"/api/conversations", "", `"title":"number of orders"`},
		{"/api/discard", `{"conversation": "talk"}`, "{}"},
	} {
		got := s.expect(http.StatusOK, c.want, c.path, c.body)
		for _, described := range document.Paths[c.path] {
			if fits(c.path, described.Responses["200"], got.body); described.Request != nil {
				fits(c.path, *described.Request, c.body)
			}
		}
		called = append(called, c.path)
	}
	for path := range document.Paths {
		if !slices.Contains(called, path) {
			t.Errorf("%s is not tested", path)
		}
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	for _, c := range []struct {
		status           int
		want, path, body string
	}{
		{400, "not the JSON object", "/api/sql", `{"sql":`},
		{400, "more after", "/api/sql", `{"sql": "SELECT 1"} {}`},
		{400, `unknown field \"query\"`, "/api/sql", `{"query": "SELECT 1"}`},
		{400, "sql is missing", "/api/check", `{}`},
		{400, "limit is from 1", "/api/sql", `{"sql": "SELECT 1", "limit": -1}`},
		{400, "question is empty", "/api/ask", `{"question": " "}`},
		{400, "return mode", "/api/ask", `{"question": "Why?", "return": "song"}`},
		{400, "format is", "/api/export", `{"sql": "SELECT 1", "format": "docx"}`},
		{400, "format is", "/api/document", `{"text": "x", "format": "../x.html"}`},
		{400, "give text or conversation", "/api/report", `{}`},
		{400, "not a verified question", "/api/unverify", `{"question": "Who?"}`},
		{400, "no table", "/api/diagram", `{"tables": ["nothing"]}`},
		{400, "did you mean orders", "/api/values", `{"table": "ordrs", "column": "status"}`},
		{404, "not_found", "/api/nothing", ""},
		{405, "takes POST", "/api/sql", ""},
		{413, "too_large", "/api/sql", `{"sql": "` + strings.Repeat(" ", MaxBody) + `"}`},
		{422, `"code":"refused"`, "/api/sql", `{"sql": "DELETE FROM orders"}`},
		{422, `"code":"refused"`, "/api/export", `{"sql": "DELETE FROM orders", "format": "csv"}`},
		{422, `"severity":"error"`, "/api/sql", `{"sql": "SELECT missing FROM orders"}`},
		{200, `"code":"no_ollama"`, "/api/ask", askBody},
	} {
		s.expect(c.status, c.want, c.path, c.body)
	}
}

func TestProgressIsStreamedBeforeTheResult(t *testing.T) {
	s := newShop(t, shoptest.Replying(shoptest.SQL))
	got := s.expect(http.StatusOK, `"stage":"writing"`, "/api/ask", askBody, "Accept", eventStream)
	events := strings.Split(strings.TrimSpace(got.body), "\n\n")
	last := events[len(events)-1]
	endsInResult := strings.HasPrefix(last, "event: result\ndata: {") && strings.Contains(last, "Coffee")
	if got.header.Get("Content-Type") != eventStream || !endsInResult {
		t.Error(got)
	}
	s.expect(http.StatusBadRequest, "limit is", "/api/ask", `{"question": "Why?", "limit": -1}`, "Accept", eventStream)
}
