package workspace

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"joinery/engine/internal/failure"
	"joinery/engine/internal/progress"
	"joinery/kg"
)

func clearServerEnvironment(t *testing.T) {
	for name := range strings.FieldsSeq("PGHOST PGPORT PGUSER PGDATABASE PGSERVICE PGSSLMODE CLICKHOUSE_USER CLICKHOUSE_PASSWORD") {
		t.Setenv(name, "")
	}
}

func TestAServersNameHasNoSecret(t *testing.T) {
	clearServerEnvironment(t)
	t.Setenv("PGDATABASE", "from_environment")
	for url, want := range map[string]string{
		"postgresql://ana:s3cret@127.0.0.1/shop?sslmode=require": "postgres://ana@127.0.0.1:5432/shop?sslmode=require",
		"postgres://127.0.0.1:6432?user=ana&password=s3cret":     "postgres://ana@127.0.0.1:6432/from_environment",
		"postgres://ana@/shop?host=/sockets&sslpassword=s3cret":  "postgres://ana@/shop?host=%2Fsockets&port=5432",
		"clickhouse://ana:s3cret%40@127.0.0.1/shop":              "clickhouse://ana@127.0.0.1:8123/shop",
		"clickhouse://127.0.0.1?password=s3cret&secure=true":     "clickhouse://default@127.0.0.1:8443/?secure=true",
		"sc://127.0.0.1": "sc://127.0.0.1:15002/",
		"sc://127.0.0.1:443/;token=s3cret;x-key=s3cret;database=sales": "sc://127.0.0.1:443/;database=sales",
	} {
		// The name is written to joinery.yaml, so it must open the same graph.
		for _, given := range []string{url, want} {
			w, _, err := Open(Options{Sources: []string{given}, Store: t.TempDir()})
			if err != nil {
				t.Errorf("%s: %v", given, err)
			} else if got := w.RelativeSources()[0]; got != want {
				t.Errorf("%s is called %s", given, got)
			}
		}
	}
}

func TestABadURLIsRefusedWithoutBeingQuoted(t *testing.T) {
	clearServerEnvironment(t)
	for _, sources := range [][]string{
		{"mysql://ana:s3cret@127.0.0.1/shop"}, {"jdbc:postgresql://127.0.0.1/shop?password=s3cret"},
		{"postgres://ana:s3cret@127.0.0.1:port/shop"},
		{"postgres://ana:12/s3cret@127.0.0.1/shop"}, {"postgres://ana:12#s3cret@127.0.0.1/shop"},
		{"postgres://ana:s3cret@127.0.0.1/shop?sslmode=maybe"},
		{"clickhouse://ana:s3cret%@127.0.0.1"}, {"clickhouse://127.0.0.1?pasword=s3cret"},
		{"sc://ana:s3cret@127.0.0.1"}, {"sc://127.0.0.1/;s3cret"},
		{"sc://127.0.0.1;token=s3cret"}, {"postgres://ana:s3cret@127.0.0.1/shop",
			"orders.csv"}, {"sc://127.0.0.1/;token=s3cret", "sc://127.0.0.1:1"},
	} {
		if _, _, err := Open(Options{Sources: sources, Store: t.TempDir()}); !failsDiscreetly(err, failure.CodeInvalid) {
			t.Errorf("%v: %v", sources, err)
		}
	}
}

func TestAReplyFromSomethingElseIsAClearErrorWithoutThePassword(t *testing.T) {
	for name, reply := range map[string]http.HandlerFunc{
		"echo": func(w http.ResponseWriter, r *http.Request) {
			_, password, _ := r.BasicAuth()
			http.Error(w, "no such password: "+password, http.StatusBadGateway)
		},
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/again", http.StatusTemporaryRedirect)
		},
		"cut short": func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, `{"meta": [], "data": [`) },
		"other API": func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, `{"status": "ok"}`) },
	} {
		other := httptest.NewServer(reply)
		host := other.Listener.Addr().String()
		for _, url := range []string{"clickhouse://ana:s3cret@" + host, "sc://" + host + "/;token=s3cret"} {
			w, _, err := Open(Options{Sources: []string{url}, Store: t.TempDir()})
			if err == nil {
				_, err = w.Graph(t.Context())
			}
			if !failsDiscreetly(err, "source_unavailable") || !strings.Contains(err.Error(), host) {
				t.Errorf("%s, %s: %v", name, url, err)
			}
		}
		other.Close()
	}
}

func TestOnlyAnOldGraphOfAServerDrawsANotice(t *testing.T) {
	for _, c := range []struct {
		source  string
		age     time.Duration
		notices int
	}{{"sc://127.0.0.1", time.Hour, 0}, {"sc://127.0.0.1", 3 * oldGraph, 1}, {"files", 3 * oldGraph, 0}} {
		w, _, err := Open(Options{Sources: []string{c.source}, Store: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		var notices []string
		v := &View{Graph: &kg.Graph{}, Snapshot: &kg.Snapshot{DiscoveredAt: time.Now().Add(-c.age)}}
		w.markAge(v, func(event progress.Event) { notices = append(notices, event.Message) })
		saysAge := len(notices) == c.notices && (c.notices == 0 || strings.Contains(notices[0], "3 weeks ago"))
		if !saysAge || v.Graph.DiscoveredAt.IsZero() != (c.source == "files") {
			t.Errorf("%+v: %v", c, notices)
		}
	}
}

// failsDiscreetly reports whether an error has the code, and does not show the password.
func failsDiscreetly(err error, code string) bool {
	return err != nil && failure.Of(err).Code == code && !strings.Contains(err.Error(), "s3cret")
}
