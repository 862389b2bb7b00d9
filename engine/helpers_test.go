package engine_test

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"joinery/engine"
	"joinery/engine/internal/ruletest"
	"joinery/engine/sample/testshop"
	"joinery/llm"
)

// fixture is an engine over Parquet files of its own, with a scripted model.
type fixture struct {
	*engine.Engine
	t       *testing.T
	options engine.Options
	dir     string
	// replies are what the model says next. requests are what it was asked.
	replies  []llm.Reply
	requests []llm.Request
}

var warehouse = ruletest.Warehouse

// shopAnd is the shop, with what more SQL makes.
func shopAnd(t *testing.T, more string) *fixture { return newFixture(t, testshop.ShopSQL+more) }

func newFixture(t *testing.T, setUp string) *fixture {
	t.Helper()
	f := &fixture{t: t, dir: t.TempDir()}
	f.write(setUp)
	must(t, os.WriteFile(filepath.Join(f.dir, "joinery.yaml"), []byte("version: 1\n"), 0o600))
	f.options = engine.Options{
		Sources: []string{filepath.Join(f.dir, "data")}, Store: filepath.Join(f.dir, "store"), Config: filepath.Join(f.dir, "joinery.yaml"),
		Today: time.Date(2025, time.February, 14, 0, 0, 0, 0, time.UTC), Model: llm.Func(f.reply),
	}
	f.reopen()
	return f
}

func (f *fixture) reopen() {
	e, err := engine.Open(f.options)
	must(f.t, err)
	f.t.Cleanup(func() { _ = e.Close() })
	f.Engine = e
}

// write saves every table that SQL makes as a Parquet file.
func (f *fixture) write(setUp string) {
	f.t.Helper()
	db, err := sql.Open("duckdb", "")
	must(f.t, err)
	defer func() { _ = db.Close() }()
	must(f.t, os.MkdirAll(filepath.Join(f.dir, "data"), 0o700))
	_, err = db.Exec(setUp)
	must(f.t, err)
	var names string
	must(f.t, db.QueryRow("SELECT string_agg(table_name, '/') FROM duckdb_tables()").Scan(&names))
	for name := range strings.SplitSeq(names, "/") {
		_, err = db.Exec(fmt.Sprintf(`COPY "%s" TO '%s'`, name, filepath.Join(f.dir, "data", name+".parquet")))
		must(f.t, err)
	}
}

func (f *fixture) reply(_ context.Context, request llm.Request) (llm.Reply, error) {
	if f.requests = append(f.requests, request); len(f.replies) == 0 {
		f.t.Errorf("the model was called %d times, more than scripted", len(f.requests))
		return llm.Reply{}, llm.ErrNoServer
	}
	reply := f.replies[0]
	f.replies = f.replies[1:]
	return reply, nil
}

// ask scripts the model's replies, all of which must be used, and asks.
func (f *fixture) ask(question engine.Question, replies ...string) *engine.Answer {
	f.t.Helper()
	f.requests = nil
	for _, text := range replies {
		f.replies = append(f.replies, llm.Reply{Text: text})
	}
	answer, _ := f.Ask(f.t.Context(), question)
	if len(f.replies) > 0 {
		f.t.Fatalf("%d scripted replies were not asked for; the answer was %+v", len(f.replies), answer)
	}
	return answer
}

func (f *fixture) askText(text string, replies ...string) *engine.Answer {
	f.t.Helper()
	return f.ask(engine.Question{Text: text}, replies...)
}

// said is everything in one of the last question's requests.
func (f *fixture) said(call int) string {
	text := ""
	for _, message := range f.requests[call].Messages {
		text += message.Content + "\n"
	}
	return text
}

func (f *fixture) rows(query string) string {
	f.t.Helper()
	result, err := f.Query(f.t.Context(), engine.QueryRequest{SQL: query, Limit: engine.AllRows, Unchecked: true})
	must(f.t, err)
	return fmt.Sprint(result.Rows.Rows)
}

// wantRows checks that an answer is plain, and has the rows of a query.
func (f *fixture) wantRows(answer *engine.Answer, query string) {
	f.t.Helper()
	if got, want := fmt.Sprint(answer.Rows.Rows), f.rows(query); answer.Status != engine.Answered || got != want {
		f.t.Errorf("%s gave %s (%s, %v %v), want %s", answer.SQL, got, answer.Status, answer.Findings, answer.Error, want)
	}
}

func (f *fixture) prompt(question string) string {
	f.t.Helper()
	linked, err := f.Context(f.t.Context(), question)
	must(f.t, err)
	return linked.Prompt
}

func (f *fixture) relationships() string {
	f.t.Helper()
	g, err := f.Graph(f.t.Context())
	must(f.t, err)
	return fmt.Sprint(g.Relationships)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func wantNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

func llmReply(text string) llm.Reply { return llm.Reply{Text: text} }
