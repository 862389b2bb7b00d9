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

// reader is read-only in layers: the rewritten query, the gate on the server's parse of it, and readonly=1.
type reader struct {
	*Source
	tables *server.Tables
	client *http.Client
	failed error
	// settings are those that this server has and this user may change.
	settings atomic.Pointer[url.Values]
}

func (s *Source) newReader(tables []*kg.Table) *reader {
	r := &reader{Source: s, tables: server.NewTables(syntax, tables)}
	r.client, r.failed = server.NewClient(s.rootCertificates, nil)
	return r
}

func (r *reader) Query(ctx context.Context, request source.Request) (*source.Rows, error) {
	statement, err := r.tables.Confine(request.SQL)
	if err != nil {
		return nil, err
	}
	sql := statement.Subquery(request)
	if request.OwnTables == nil {
		if err := r.vet(ctx, statement, sql); err != nil {
			return nil, err
		}
	}
	rows, err := r.run(ctx, sql)
	if err != nil {
		return nil, err
	}
	return server.Cut(rows, request), nil
}

// run sends SQL that is known to be safe.
func (r *reader) run(ctx context.Context, sql string) (*source.Rows, error) {
	settings, err := r.negotiate(ctx)
	if err != nil {
		return nil, err
	}
	id := "joinery-" + rand.Text()
	settings.Set("query_id", id)
	// The server's own limit ends the query even if this process is killed.
	if deadline, ok := ctx.Deadline(); ok && settings.Has("max_execution_time") {
		settings.Set("max_execution_time", fmt.Sprint(int(max(0, time.Until(deadline).Seconds()))+2))
	} else {
		settings.Del("max_execution_time")
	}
	rows, err := r.post(ctx, sql, settings)
	if err != nil && ctx.Err() != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.StopTimeout)
		defer cancel()
		_, _ = r.post(ctx, "KILL QUERY WHERE query_id = '"+id+"' ASYNC", url.Values{})
	}
	return rows, err
}

func (r *reader) post(ctx context.Context, sql string, parameters url.Values) (*source.Rows, error) {
	if r.failed != nil {
		return nil, server.Unavailable(ctx, r.identity, r.failed)
	}
	parameters.Set("default_format", "JSONCompact")
	// The whole result is made before any is sent, so a late error is still an HTTP error.
	parameters.Set("wait_end_of_query", "1")
	if r.database != "" {
		parameters.Set("database", r.database)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.endpoint+"?"+parameters.Encode(), strings.NewReader(sql))
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth(r.user, r.password)
	response, err := server.Send(r.client, request)
	if err != nil {
		return nil, server.Unavailable(ctx, r.identity, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		said, _ := io.ReadAll(io.LimitReader(response.Body, 1<<20))
		return nil, r.classify(ctx, response.Status, said)
	}
	rows, err := readRows(response.Body)
	if err != nil {
		return nil, server.Unavailable(ctx, r.identity, fmt.Errorf("the reply is cut short, or is not ClickHouse's: %w", err))
	}
	return rows, nil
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
	case "159": // the server's time limit
		return fmt.Errorf("%s: %w", message, context.DeadlineExceeded)
	case "81", "192", "193", "194", "195", "202", "209", "210", "279", "394", "516": // no database, login, load, network, shutdown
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
