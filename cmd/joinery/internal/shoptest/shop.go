// Package shoptest gives the tests of front ends an engine over the tests' shop.
package shoptest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"joinery/engine"
	"joinery/engine/sample/testshop"
	"joinery/llm"
)

// Question is answered by SQL, which joins two tables and gives four rows, Coffee first.
const (
	Question = "How many products are in each category?"
	SQL      = "SELECT c.name, count(*) AS products FROM products p JOIN categories c ON c.category_id = p.category_id GROUP BY c.name " +
		"ORDER BY c.name"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Replying is a model that always says the same.
func Replying(text string) llm.Func {
	return func(context.Context, llm.Request) (llm.Reply, error) {
		return llm.Reply{Model: "scripted", Text: text}, nil
	}
}

// Absent is a model whose server is not running.
func Absent(context.Context, llm.Request) (llm.Reply, error) { return llm.Reply{}, llm.ErrNoServer }

// Options name a new copy of the shop, with a store and an empty knowledge file of its own.
func Options(t testing.TB, model llm.Func) engine.Options {
	dir := t.TempDir()
	options := engine.Options{Sources: []string{filepath.Join(dir, "shop")}, Store: filepath.Join(dir, "store"),
		Config: filepath.Join(dir, "joinery.yaml"), Model: model}
	Must(t, testshop.WriteShop(t.Context(), options.Sources[0]))
	Must(t, os.WriteFile(options.Config, nil, 0o600))
	return options
}

// Open opens an engine until the test ends.
func Open(t testing.TB, options engine.Options) *engine.Engine {
	e, err := engine.Open(options)
	Must(t, err)
	t.Cleanup(func() { Must(t, e.Close()) })
	return e
}
