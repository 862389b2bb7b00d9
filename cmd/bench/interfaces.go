package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// interfaces times every operation at the usual size, and at ten times it in each dimension.
func (b *bench) interfaces() error {
	u := b.usual
	for _, s := range []shape{u, {10 * u.rows, u.tables, u.columns}, {u.rows, 10 * u.tables, u.columns}, {u.rows, u.tables, 10 * u.columns}} {
		if err := b.compare(s, operations); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) wideSchema() error {
	return b.compare(shape{b.usual.rows, b.wide, 20}, []operation{discoverOperation, refreshOperation, contextOperation})
}

func (b *bench) compare(s shape, operations []operation) error {
	data, err := b.generateShape(s)
	if err != nil {
		return err
	}
	printHeading(s.String(), "", "CLI, whole process", "DuckDB, whole process", "HTTP", "MCP", "Go", "DuckDB, running")
	for _, op := range operations {
		row := []string{op.label}
		for _, measure := range []func(string, operation) (figure, error){b.overCLI, b.plainCold, b.overHTTP, b.overMCP, b.overGo, b.plainWarm} {
			f, err := measure(data, op)
			if err != nil {
				return fmt.Errorf("%s: %w", op.name, err)
			}
			row = append(row, f.String())
		}
		printRow(row...)
	}
	return nil
}

func (b *bench) overCLI(data string, op operation) (figure, error) {
	return b.cold("", slices.Concat([]string{b.joinery, "-d", data}, op.args)...)
}

func (b *bench) overGo(data string, op operation) (figure, error) {
	return b.warm([]string{b.self, "-embed", data}, !op.steady, sending(contextOperation.name, op.name))
}

// plainViews gives the plain query the same table names as joinery's.
func plainViews(data string) string {
	return fmt.Sprintf("CREATE VIEW orders AS FROM %s; CREATE VIEW customers AS FROM %s;",
		parquetPath(data, "orders"), parquetPath(data, "customers"))
}

func (b *bench) plainCold(data string, op operation) (figure, error) {
	if op.plainSQL == "" {
		return figure{}, nil
	}
	return b.cold(plainViews(data)+op.plainSQL+"\n", b.plainduck)
}

func (b *bench) plainWarm(data string, op operation) (figure, error) {
	if op.plainSQL == "" {
		return figure{}, nil
	}
	return b.warm([]string{b.plainduck}, true, sending(plainViews(data), op.plainSQL))
}

func (b *bench) overHTTP(data string, op operation) (figure, error) {
	return b.warm(b.serving(data), !op.steady, func(c *child) (func() error, error) {
		address, err := c.address()
		return func() error { return op.post(address) }, err
	})
}

func (b *bench) serving(data string) []string {
	return []string{b.joinery, "-d", data, "serve", "--addr", "127.0.0.1:0", "--format", "json"}
}

// address waits for a server to say where it listens.
func (c *child) address() (string, error) {
	var server struct{ URL string }
	err := json.NewDecoder(c.output).Decode(&server)
	return server.URL, err
}

func (op operation) post(server string) error {
	response, err := http.Post(server+"/api/"+op.path, "application/json", strings.NewReader(op.body))
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	start, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err == nil {
		_, err = io.Copy(io.Discard, response.Body)
	}
	if err != nil {
		return err
	}
	return op.prove(string(start), response.StatusCode == http.StatusOK)
}

func (b *bench) overMCP(data string, op operation) (figure, error) {
	if op.tool == "" {
		return figure{}, nil
	}
	return b.warm([]string{b.joinery, "-d", data, "mcp"}, true, func(c *child) (func() error, error) {
		_, err := c.exchange(`{"jsonrpc":"2.0","id":0,"method":"initialize",` +
			`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}`)
		if err == nil {
			_, err = fmt.Fprintln(c.input, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
		}
		id := 0
		return func() error {
			id++
			const call = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`
			reply, err := c.exchange(fmt.Sprintf(call, id, op.tool, op.body))
			if err != nil {
				return err
			}
			return op.prove(reply, !strings.Contains(reply, `"isError":true`))
		}, err
	})
}

// prove keeps a quick failure from being timed as a success.
func (op operation) prove(reply string, succeeded bool) error {
	if !succeeded || !strings.Contains(reply, op.proof) {
		return fmt.Errorf("the reply is not a success with %s in it: %.600s", op.proof, reply)
	}
	return nil
}
