package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"joinery/engine"
	"joinery/engine/sample"
	"joinery/llm"
)

// openSampleShop opens the sample shop in a temporary folder. A nil model means Ollama.
func openSampleShop(model llm.Model) (e *engine.Engine, remove func()) {
	dir, err := os.MkdirTemp("", "joinery-example-")
	if err != nil {
		log.Fatal(err)
	}
	if err := sample.WriteShop(context.Background(), filepath.Join(dir, "shop")); err != nil {
		log.Fatal(err)
	}
	if e, err = engine.Open(engine.Options{Sources: []string{filepath.Join(dir, "shop")}, Store: filepath.Join(dir, "store"),
		Model: model}); err != nil {
		log.Fatal(err)
	}
	return e, func() {
		_ = e.Close()
		_ = os.RemoveAll(dir)
	}
}

// This needs Ollama and a folder of data.
func Example() {
	e, err := engine.Open(engine.Options{Sources: []string{"exports"}})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = e.Close() }()
	answer, err := e.Ask(context.Background(), engine.Question{Text: "Who are the top 3 customers by spend?"})
	fmt.Println(answer.Status, answer.SQL, answer.Rows.Rows, err)
}

// Any function can stand in for Ollama. This one always writes the same SQL.
func ExampleEngine_Ask() {
	e, remove := openSampleShop(llm.Func(func(context.Context, llm.Request) (llm.Reply, error) {
		return llm.Reply{Text: "SELECT count(*) FROM orders"}, nil
	}))
	defer remove()
	answer, err := e.Ask(context.Background(), engine.Question{Text: "How many orders have we had?"})
	fmt.Println(answer.Status, answer.Rows.Rows, err)
	// Output: answered [[14544]] <nil>
}

func ExampleEngine_Query() {
	e, remove := openSampleShop(nil)
	defer remove()
	result, err := e.Query(context.Background(), engine.QueryRequest{SQL: "SELECT name FROM categories ORDER BY name", Limit: 2})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, row := range result.Rows.Rows {
		fmt.Println(engine.CellText(row[0]))
	}
	fmt.Println("more:", result.Truncated)
	// Output:
	// Coffee
	// Equipment
	// more: true
}

func ExampleEngine_Check() {
	e, remove := openSampleShop(nil)
	defer remove()
	findings, err := e.Check(context.Background(), "SELECT total FROM orders", "")
	fmt.Println(engine.InDoubt(findings), err)
	// Output: true <nil>
}

func ExampleEngine_Routes() {
	e, remove := openSampleShop(nil)
	defer remove()
	routes, err := e.Routes(context.Background(), "customers", "products")
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, join := range routes[0].Joins {
		fmt.Println(join)
	}
	// Output:
	// orders.customer_id -> customers.customer_id
	// order_items.order_id -> orders.order_id
	// order_items.product_id -> products.product_id
}
