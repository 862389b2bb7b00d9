package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"joinery/engine"
)

const (
	question            = "What is the total amount of delivered orders by customer country?"
	ordersWithCustomers = " FROM orders o JOIN customers c ON o.customer_id = c.customer_id"
	joinSQL             = "SELECT c.country, sum(o.amount) AS total" + ordersWithCustomers + " WHERE o.status = 'delivered' GROUP BY c.country"
	exportSQL           = "SELECT o.order_id, o.amount, o.status, c.name" + ordersWithCustomers
	// exported is relative to the children's working folder.
	exported = "export.csv"
)

// operation is one job, as each interface spells it. One that an interface lacks is left empty.
type operation struct {
	name, label string
	args        []string
	// path and tool take the body, over HTTP and MCP. Their reply must contain proof.
	path, tool, body, proof string
	call                    func(context.Context, *engine.Engine) error
	plainSQL                string
	// steady says that a first call costs no more than later ones.
	steady bool
}

var (
	questionBody = fmt.Sprintf(`{"question":%q}`, question)
	sqlBody      = fmt.Sprintf(`{"sql":%q}`, joinSQL)

	discoverOperation = operation{
		name: "discover", label: "discover", args: []string{"discover", "--full"}, steady: true,
		path: "refresh", body: `{"full":true}`, proof: `"orders"`,
		call: func(ctx context.Context, e *engine.Engine) error {
			return failure(e.Refresh(ctx, engine.RefreshRequest{Full: true}))
		},
	}
	refreshOperation = operation{
		name: "refresh", label: "refresh, nothing changed", args: []string{"refresh"},
		path: "refresh", body: `{}`, proof: `"changes":[]`,
		call: func(ctx context.Context, e *engine.Engine) error {
			return failure(e.Refresh(ctx, engine.RefreshRequest{}))
		},
	}
	contextOperation = operation{
		name: "context", label: "context", args: []string{"context", question},
		path: "context", tool: "get_context", body: questionBody, proof: "customers",
		call: func(ctx context.Context, e *engine.Engine) error { return failure(e.Context(ctx, question)) },
	}
	operations = []operation{discoverOperation, refreshOperation, contextOperation, {
		name: "check", label: "check", args: []string{"check", joinSQL},
		path: "check", tool: "check_sql", body: sqlBody, proof: `"findings"`,
		call: func(ctx context.Context, e *engine.Engine) error { return failure(e.Check(ctx, joinSQL, "")) },
	}, {
		name: "sql", label: "sql", args: []string{"sql", joinSQL}, plainSQL: joinSQL,
		path: "sql", tool: "run_sql", body: sqlBody, proof: `["Germany",`,
		call: func(ctx context.Context, e *engine.Engine) error {
			return failure(e.Query(ctx, engine.QueryRequest{SQL: joinSQL}))
		},
	}, {
		name: "export", label: "export to CSV", args: []string{"sql", exportSQL, "--output", exported},
		plainSQL: "COPY (" + exportSQL + ") TO '" + exported + "'",
		path:     "export", body: fmt.Sprintf(`{"sql":%q,"format":"csv"}`, exportSQL), proof: "order_id,amount",
		call: func(ctx context.Context, e *engine.Engine) error { return failure(e.Export(ctx, exportSQL, exported)) },
	}, {
		name: "ask", label: "ask, overhead only: a mock model replies at once", args: []string{"ask", question}, plainSQL: joinSQL,
		path: "ask", tool: "ask", body: questionBody, proof: `"status":"answered"`,
		call: func(ctx context.Context, e *engine.Engine) error {
			answer, err := e.Ask(ctx, engine.Question{Text: question})
			if err == nil && answer.Status != engine.Answered {
				return fmt.Errorf("the answer is %s", answer.Status)
			}
			return err
		},
	}}
)

func failure[T any](_ T, err error) error { return err }

// serveEmbedded is a Go program that uses the engine. It does each operation named on its input.
func serveEmbedded(data string) error {
	e, err := engine.Open(engine.Options{Sources: []string{data}})
	if err != nil {
		return err
	}
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		reply, err := perform(context.Background(), e, input.Text())
		if err != nil {
			return err
		}
		fmt.Println(reply)
	}
	return e.Close()
}

// perform does what a line asks: an operation by its name, or "compile" or "rows" of the query that follows.
func perform(ctx context.Context, e *engine.Engine, line string) (reply string, err error) {
	name, query, _ := strings.Cut(line, " ")
	switch name {
	case "compile":
		return "done", failure(e.Compile(ctx, query))
	case "rows":
		return roundedRows(ctx, e, query)
	}
	at := slices.IndexFunc(operations, func(op operation) bool { return op.name == name })
	if at < 0 {
		return "", fmt.Errorf("there is no operation %q", name)
	}
	return "done", operations[at].call(ctx, e)
}
