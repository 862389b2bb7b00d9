package spark

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/engine/source/spark/connect"
	"joinery/kg"
)

// reader is read-only in layers, since Spark has no read-only mode: the rewritten
// query, a subquery around it that no command parses in, and the gate on the server's plan.
type reader struct {
	name   string
	tables *server.Tables
	client *connect.Client
	failed error
}

func (s *Source) newReader(tables []*kg.Table) *reader {
	r := &reader{name: s.identity, tables: server.NewTables(syntax, tables)}
	r.client, r.failed = connect.New(s.options)
	return r
}

func (r *reader) Query(ctx context.Context, request source.Request) (*source.Rows, error) {
	statement, err := r.tables.Confine(request.SQL)
	if err != nil {
		return nil, err
	}
	if request.OwnTables == nil {
		if err := r.vet(ctx, statement); err != nil {
			return nil, err
		}
	}
	rows, _, err := r.run(ctx, statement.Subquery(request))
	if err != nil {
		return nil, err
	}
	return server.Cut(rows, request), nil
}

// run sends SQL that is known to be safe. It also gives the result's types.
func (r *reader) run(ctx context.Context, sql string) (*source.Rows, []arrow.Field, error) {
	if r.failed != nil {
		return nil, nil, r.classify(ctx, r.failed)
	}
	result := &source.Rows{Rows: [][]any{}}
	var fields []arrow.Field
	err := r.client.Execute(ctx, sql, func(batch []byte) error {
		records, err := ipc.NewReader(bytes.NewReader(batch))
		if err != nil {
			return err
		}
		defer records.Release()
		for fields = records.Schema().Fields(); records.Next(); {
			result.Rows = appendRows(result.Rows, records.RecordBatch())
		}
		return records.Err()
	})
	for _, field := range fields {
		result.Columns = append(result.Columns, source.Column{Name: field.Name, Type: newField(field).Type})
	}
	return result, fields, r.classify(ctx, err)
}

// noise is what follows a message: its state, the rewritten query and the plan.
var noise = regexp.MustCompile(`(?s)\s*(SQLSTATE: |\n).*`)

// classify tells a mistake in the SQL from a failure that no other SQL would avoid.
func (r *reader) classify(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	failure, ok := errors.AsType[*connect.Error](err)
	if !ok || ctx.Err() != nil || failure.Code != "13" && failure.Code != "2" {
		return server.Unavailable(ctx, r.name, err)
	}
	return &source.QueryError{Message: noise.ReplaceAllString(strings.TrimSpace(failure.Message), "")}
}

func (r *reader) Close() error {
	if r.failed == nil {
		r.client.Close()
	}
	return nil
}
