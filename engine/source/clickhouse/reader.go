package clickhouse

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"joinery/engine/source"
	"joinery/engine/source/server"
	"joinery/kg"
)

// idleTimeout is below the 3 seconds after which ClickHouse may close an idle connection.
const idleTimeout = 2 * time.Second

// reader is read-only in layers: the rewritten query, the gate on the server's parse of it, and readonly=1.
type reader struct {
	*Source
	tables *server.Tables
	client *http.Client
	failed error
	// profile is read at the first query.
	profile atomic.Pointer[profile]
}

func (s *Source) newReader(tables []*kg.Table) *reader {
	r := &reader{Source: s, tables: server.NewTables(syntax, tables)}
	r.tables.Read = func(column *kg.Column) string { return inZone(s.zone, column) }
	r.client, r.failed = server.NewClient(s.rootCertificates, &http.Transport{IdleConnTimeout: idleTimeout})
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
	followStandard(statement)
	sql := statement.Subquery(request)
	if request.OwnTables == nil {
		if err := r.vet(ctx, statement, sql); err != nil {
			return err
		}
	}
	return r.stream(ctx, sql, sink)
}

// run gives all the rows of SQL that is known to be safe.
func (r *reader) run(ctx context.Context, sql string) (*source.Rows, error) {
	var rows source.Collector
	return &rows.Result, r.stream(ctx, sql, &rows)
}

func (r *reader) stream(ctx context.Context, sql string, sink source.Sink) error {
	settings, err := r.settings(ctx)
	if err != nil {
		return err
	}
	id := "joinery-" + rand.Text()
	settings.Set("query_id", id)
	err = r.post(ctx, sql, settings, sink)
	if err != nil && ctx.Err() != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.StopTimeout)
		defer cancel()
		_ = r.post(ctx, "KILL QUERY WHERE query_id = '"+id+"' ASYNC", url.Values{}, &source.Collector{})
	}
	return err
}

func (r *reader) post(ctx context.Context, sql string, parameters url.Values, sink source.Sink) error {
	if r.failed != nil {
		return server.Unavailable(ctx, r.identity, r.failed)
	}
	parameters.Set("default_format", "JSONCompact")
	// The whole result is made before any is sent, so a late error is still an HTTP error.
	parameters.Set("wait_end_of_query", "1")
	if r.database != "" {
		parameters.Set("database", r.database)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.endpoint+"?"+parameters.Encode(), strings.NewReader(sql))
	if err != nil {
		return err
	}
	request.SetBasicAuth(r.user, r.password)
	response, err := server.Send(r.client, request)
	if err != nil {
		return server.Unavailable(ctx, r.identity, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		said, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20))
		return r.classify(ctx, response.Status, said)
	}
	if err := readRows(response.Body, r.zone, sink); err != nil {
		return server.Unavailable(ctx, r.identity, fmt.Errorf("the reply is cut short, or is not ClickHouse's: %w", err))
	}
	return nil
}

var (
	exception = regexp.MustCompile(`(?s)^\s*Code: (\d+).*?Exception: (.*)`)
	// noise is the rewritten query, which the server quotes, and what follows the message.
	noise = regexp.MustCompile(`(?s),? [iI]n scope .*?(\. Maybe you meant|$)|\. Expected one of.*|, e\.what\(\).*| \(version .*`)
)

// classify tells a mistake in the SQL from a failure that no other SQL would avoid.
func (r *reader) classify(ctx context.Context, status string, body []byte) error {
	said := exceptionIn(body)
	match := exception.FindStringSubmatch(said)
	if match == nil || ctx.Err() != nil {
		return server.Unavailable(ctx, r.identity, fmt.Errorf("%s: %.300s", status, server.Redact(strings.TrimSpace(said), r.password)))
	}
	message := strings.TrimSpace(noise.ReplaceAllString(match[2], "$1"))
	switch match[1] {
	case "164", "497": // read-only; no privilege
		return source.Refuse("%s", message)
	case "159", "160": // the server's time limit
		return server.OutOfTime(message)
	case "158", "173", "191", "241", "243", "307", "396": // a limit on rows, bytes, a set, memory or disk
		return server.Exhausted(r.identity, message)
	case "81", "192", "193", "194", "195", "201", "202", "209", "210", "279", "394", "452", "473", "516":
		// No database, login, quota, load, network, shutdown, a constraint on a setting, or a lock.
		return server.Unavailable(ctx, r.identity, errors.New(message))
	}
	return &source.QueryError{Message: message}
}

func (r *reader) Close() error {
	if r.client != nil {
		r.client.CloseIdleConnections()
	}
	return nil
}
