package conformance

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"joinery/engine"
)

var (
	hostInURL   = regexp.MustCompile(`127\.0\.0\.1:\d+`)
	secretInURL = regexp.MustCompile(`(:|;token=)([0-9a-f]{24})`)
)

// relay stands between a client and a server, so that it can add TLS or cut the line.
type relay struct {
	address string
	cut     context.CancelFunc
}

func newRelay(t *testing.T, address string, config *tls.Config) *relay {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	if config != nil {
		listener = tls.NewListener(listener, config)
	}
	ctx, cut := context.WithCancel(t.Context())
	var work sync.WaitGroup
	t.Cleanup(work.Wait)
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	work.Go(func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", hostInURL.FindString(address))
			if err != nil {
				t.Error(err)
				return
			}
			hangUp := func() { _, _ = near.Close(), far.Close() }
			context.AfterFunc(ctx, hangUp)
			work.Go(func() { _, _ = io.Copy(near, far); hangUp() })
			work.Go(func() { _, _ = io.Copy(far, near); hangUp() })
		}
	})
	return &relay{hostInURL.ReplaceAllString(address, listener.Addr().String()), cut}
}

func onlyCategories() engine.Options { return engine.Options{Include: []string{"categories"}} }

func assertUnavailable(t *testing.T, err error, cause, password string) {
	t.Helper()
	if codeOf(err) != "source_unavailable" || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), password) {
		t.Errorf("want a clear error with %q, got %s: %v", cause, codeOf(err), err)
	}
}

func passwordOf(b *backend) string { return secretInURL.FindStringSubmatch(b.address)[2] }

func TestCredentials(t *testing.T) {
	variables := map[*backend]string{
		postgreSQL: "PGPASSWORD", oldClickHouse: "CLICKHOUSE_PASSWORD", sparkSQL: "SPARK_CONNECT_AUTHENTICATE_TOKEN",
	}
	each(t, func(t *testing.T, b *backend) {
		password := passwordOf(b)
		e := open(t, b.address, "", onlyCategories())
		linked, err := e.Context(t.Context(), "How many categories are there?")
		must(t, err)
		if strings.Contains(asJSON(linked)+asJSON(e.Sources()), password) {
			t.Error("the password is in the prompt or the source's name")
		}
		assertAbsent(t, e.StoreDir(), password)

		_, err = open(t, strings.Replace(b.address, password, "mistaken", 1), "", onlyCategories()).Graph(t.Context())
		assertUnavailable(t, err, hostInURL.FindString(b.address), "mistaken")

		t.Setenv(variables[b], password)
		bare := open(t, secretInURL.ReplaceAllString(b.address, ""), "", onlyCategories())
		_, err = bare.Graph(t.Context())
		if must(t, err); bare.Sources()[0] != e.Sources()[0] {
			t.Errorf("%v and %v are different sources", bare.Sources(), e.Sources())
		}
	}, postgreSQL, oldClickHouse, sparkSQL)
}

func TestTLS(t *testing.T) {
	each(t, func(t *testing.T, b *backend) {
		root := os.Getenv("JOINERY_TEST_CERTIFICATE")
		certificate, err := tls.LoadX509KeyPair(root, os.Getenv("JOINERY_TEST_KEY"))
		must(t, err)
		config := &tls.Config{Certificates: []tls.Certificate{certificate}}
		address, separator := b.address+"?sslmode=verify-full", "&"
		switch b {
		case oldClickHouse:
			address = newRelay(t, b.address, config).address + "?secure=true"
		case sparkSQL:
			config.NextProtos = []string{"h2"}
			address, separator = newRelay(t, b.address, config).address+";use_ssl=true", ";"
		}
		_, err = open(t, address, "", onlyCategories()).Graph(t.Context())
		assertUnavailable(t, err, "certificate", passwordOf(b))
		_, err = open(t, address+separator+"sslrootcert="+root, "", onlyCategories()).Graph(t.Context())
		must(t, err)
	}, postgreSQL, oldClickHouse, sparkSQL)
}

func TestALostServerLeavesTheGraph(t *testing.T) {
	each(t, func(t *testing.T, b *backend) {
		line, options := newRelay(t, b.address, nil), onlyCategories()
		options.Store = t.TempDir()
		before, err := open(t, line.address, "", options).Graph(t.Context())
		must(t, err)

		// The line is cut in the middle of a refresh, and stays down.
		e := open(t, line.address, "", options)
		_, err = e.Refresh(t.Context(), engine.RefreshRequest{Progress: func(engine.Event) { line.cut() }})
		assertUnavailable(t, err, hostInURL.FindString(line.address), passwordOf(b))
		_, err = e.Query(t.Context(), engine.QueryRequest{SQL: "SELECT * FROM categories"})
		assertUnavailable(t, err, "connection refused", passwordOf(b))
		after, err := e.Graph(t.Context())
		if must(t, err); asJSON(after) != asJSON(before) || after.DiscoveredAt.IsZero() {
			t.Errorf("the graph is now %s", asJSON(after))
		}
	}, postgreSQL, oldClickHouse, sparkSQL)
}

func TestAConnectionDroppedInMidQuery(t *testing.T) {
	postgreSQL.require(t)
	line := newRelay(t, postgreSQL.address, nil)
	e := open(t, line.address, "", engine.Options{Include: []string{"orders"}, Timeout: 5 * time.Second})
	rowsOf(t, e, "SELECT 1")
	done := make(chan error, 1)
	go func() {
		_, err := e.Query(t.Context(), engine.QueryRequest{SQL: postgreSQL.slow})
		done <- err
	}()
	awaitJobs(t, postgreSQL, true)
	line.cut()
	assertUnavailable(t, <-done, hostInURL.FindString(line.address), passwordOf(postgreSQL))
	awaitJobs(t, postgreSQL, false) // no cancellation can reach it, so the server's own limit ends it
}
