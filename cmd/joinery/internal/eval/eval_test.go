package eval

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/engine/sample/testshop"
	"joinery/llm"
)

func table(rows ...[]any) engine.Rows {
	return engine.Rows{Columns: make([]engine.Column, len(rows[0])), Rows: rows}
}

func TestSomeChoiceOfColumnsMustEqualTheGold(t *testing.T) {
	expected := table([]any{"a", int64(1)}, []any{"b", json.Number("0.333333")})
	for name, c := range map[string]struct {
		answer         engine.Rows
		ordered, right bool
	}{
		"extra and swapped columns": {table([]any{json.Number("1.0"), "x", "a"}, []any{json.Number("0.3333349"), "x", "b"}), true, true},
		"another order":             {table([]any{"b", json.Number("0.333333")}, []any{"a", int64(1)}), false, true},
		"another order, if ordered": {table([]any{"b", json.Number("0.333333")}, []any{"a", int64(1)}), true, false},
		"cells paired otherwise":    {table([]any{"b", int64(1)}, []any{"a", json.Number("0.333333")}), false, false},
		"the fifth digit":           {table([]any{"a", int64(1)}, []any{"b", json.Number("0.33334")}), false, false},
		"a missing column":          {table([]any{"a"}, []any{"b"}), false, false},
		"a missing row":             {table([]any{"a", int64(1)}), false, false},
	} {
		if got := (gold{results: []engine.Rows{expected}, ordered: c.ordered}).accepts(c.answer); got != c.right {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestOnlyABusinessAnswerMayBeSpeltOtherwise(t *testing.T) {
	expected := []engine.Rows{table([]any{"2024-03-01", json.Number("12.5")})}
	respelt, wrong := table([]any{"2024-03", json.Number("0.125")}), table([]any{"2024-04", json.Number("0.125")})
	if business := (gold{results: expected, lenient: true}); !business.accepts(respelt) || business.accepts(wrong) {
		t.Error("a business answer was scored wrongly")
	}
	if (gold{results: expected}).accepts(respelt) {
		t.Error("another spelling was accepted")
	}
}

func TestARunCountsOutcomesResumesAndCompares(t *testing.T) {
	dir := t.TempDir()
	if err := testshop.WriteShop(t.Context(), filepath.Join(dir, "set", "shop", "data")); err != nil {
		t.Fatal(err)
	}
	const joined = "SELECT SUM(quantity) FROM order_items AS i JOIN orders AS o ON i.order_id = o.order_id WHERE o.status = 'returned'"
	for name, text := range map[string]string{
		"keys.json": `{"foreign_keys": [{"table": "customers", "columns": ["customer_id"],
			"ref_table": "orders", "ref_columns": ["customer_id"], "holds": true},
			{"table": "orders", "columns": ["status"], "ref_table": "products", "ref_columns": ["name"], "holds": true}]}`,
		"questions.jsonl": `{"id": "1", "question": "How many orders are there?", "sql": "SELECT count(*) FROM orders", "tables": ["orders"]}
			{"id": "2", "question": "How many orders are large?", "sql": "SELECT 5"}
			{"id": "3", "question": "What is the total quantity of returned orders?", "sql": "` + joined + `"}`,
		"drafts.jsonl": `{"id": "1", "sql": "SELECT count(*) FROM ` + "`order`" + `", "outcome": "error"}`,
		"dialogues.jsonl": `{"id": "d", "turns": [{"question": "Count the orders", "sql": "SELECT 600"}, ` +
			`{"question": "Count them again", "sql": "SELECT 600"}]}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, "set", "shop", name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	calls := 0
	options := Options{Dirs: []string{filepath.Join(dir, "set")}, Suites: Suites, Baseline: true, Run: filepath.Join(dir, "run.jsonl"),
		Engine: engine.Options{
			Store: filepath.Join(dir, "store"),
			Model: llm.Func(func(context.Context, llm.Request) (llm.Reply, error) {
				calls++
				return llm.Reply{Text: "SELECT count(*) FROM orders"}, nil
			}),
		}}
	scores, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("keys %d %d %d\n", scores.Keys[0].Found, scores.Keys[0].Missed, scores.Keys[0].False)
	for _, s := range scores.Answers {
		got += fmt.Sprintf("%s, %s: %d %d %d\n", s.Suite, s.Arm, s.Right, s.WrongFlagged, s.SilentlyWrong)
	}
	for _, want := range []string{
		"keys 1 1 4", "linking, own schema: 1 0 0", "drafts, was error: 1 0 0", "faults, lost join condition: 0 1 0",
		"faults, misspelt value: 0 1 0",
		"questions, joinery: 1 1 1", "questions, baseline: 1 0 2", "dialogues, no history: 1 0 0",
	} {
		if !strings.Contains(got, want+"\n") {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
	calls, options.Compare = 0, options.Run
	again, err := Run(t.Context(), options)
	if err != nil || calls > 0 || fmt.Sprint(again.Answers) != fmt.Sprint(scores.Answers) || again.Comparison.Shared == 0 ||
		len(again.Comparison.Lost) > 0 {
		t.Errorf("resuming made %d calls and gave %+v, %v", calls, again, err)
	}
}

func TestASampleDependsOnlyOnItsSeed(t *testing.T) {
	draw := func(size int, seed int64) string {
		db := &database{}
		for i := range 50 {
			db.questions = append(db.questions, question{ID: fmt.Sprint(i)})
		}
		sampleOf([]*database{db}, size, seed, func(db *database) *[]question { return &db.questions }, func(q question) string { return q.ID })
		if len(db.questions) != size {
			t.Errorf("drew %d, want %d", len(db.questions), size)
		}
		return fmt.Sprint(db.questions)
	}
	if first := draw(10, 1); first != draw(10, 1) || first == draw(10, 2) {
		t.Error("the sample does not follow its seed")
	}
}
