package spark

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"maps"
	"regexp"
	"strings"
	"time"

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
	zone   *time.Location
	tables *server.Tables
	client *connect.Client
	failed error
}

func (s *Source) newReader(tables []*kg.Table) *reader {
	r := &reader{name: s.identity, zone: s.zone, tables: server.NewTables(syntax, tables)}
	options := s.options
	options.Settings = maps.Clone(settings)
	options.Settings["spark.sql.session.timeZone"] = s.zone.String()
	r.client, r.failed = connect.New(options)
	return r
}

func (r *reader) Query(ctx context.Context, request source.Request) (*source.Rows, error) {
	return source.Collect(ctx, r, request)
}

func (r *reader) Stream(ctx context.Context, request source.Request, sink source.Sink) error {
	statement, err := r.tables.Confine(request.SQL)
	if err != nil {
		return err
	}
	if request.OwnTables == nil {
		if err := r.vet(ctx, statement); err != nil {
			return err
		}
	}
	_, err = r.stream(ctx, statement.Subquery(request), sink)
	return err
}

// run gives all the rows of SQL that is known to be safe.
func (r *reader) run(ctx context.Context, sql string) (*source.Rows, error) {
	var rows source.Collector
	_, err := r.stream(ctx, sql, &rows)
	return &rows.Result, err
}

// stream also gives the result's types. Every batch has them, and even an empty result has one batch.
func (r *reader) stream(ctx context.Context, sql string, sink source.Sink) (fields []arrow.Field, err error) {
	if r.failed != nil {
		return nil, r.classify(ctx, r.failed)
	}
	err = r.client.Execute(ctx, sql, func(batch []byte) error {
		records, err := ipc.NewReader(bytes.NewReader(batch))
		if err != nil {
			return err
		}
		defer records.Release()
		if fields == nil {
			fields = records.Schema().Fields()
			err = sink.Begin(columnsOf(fields))
		}
		for err == nil && records.Next() {
			err = addRows(sink, records.RecordBatch(), r.zone)
		}
		return cmp.Or(err, records.Err())
	})
	return fields, r.classify(ctx, err)
}

func columnsOf(fields []arrow.Field) []source.Column {
	columns := make([]source.Column, len(fields))
	for i, field := range fields {
		columns[i] = source.Column{Name: field.Name, Type: newField(field).Type}
	}
	return columns
}

var (
	// noise is what follows a message: its state, the rewritten query and the plan.
	noise = regexp.MustCompile(`(?s)\s*(SQLSTATE: |\n).*`)
	// mistakeState is the state of an error in the SQL or its data. Such a message may quote any text.
	mistakeState = regexp.MustCompile(`SQLSTATE: (2|42)`)
	// Spark reports every failure alike, and not all have a state.
	outOfMemory  = regexp.MustCompile(`SQLSTATE: 53|OutOfMemoryError|Not enough memory|maxResultSize|No space left on device`)
	clusterFault = regexp.MustCompile(`SQLSTATE: (08|57|HY)|ExecutorLostFailure|FetchFailed|Job \d+ cancelled|SparkContext`)
)

// classify tells a mistake in the SQL from a failure that no other SQL would avoid.
func (r *reader) classify(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	failure, ok := errors.AsType[*connect.Error](err)
	if !ok || ctx.Err() != nil || failure.Code != "13" && failure.Code != "2" {
		return server.Unavailable(ctx, r.name, err)
	}
	message := noise.ReplaceAllString(strings.TrimSpace(failure.Message), "")
	switch {
	case mistakeState.MatchString(failure.Message):
	case outOfMemory.MatchString(failure.Message):
		return server.Exhausted(r.name, message)
	case clusterFault.MatchString(failure.Message):
		return server.Unavailable(ctx, r.name, errors.New(message))
	}
	return &source.QueryError{Message: message}
}

func (r *reader) Close() error {
	if r.failed == nil {
		r.client.Close()
	}
	return nil
}
