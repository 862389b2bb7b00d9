package web

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"joinery/cmd/joinery/internal/shoptest"
	"joinery/engine"
)

func TestForeignHostsAndOriginsAreRefused(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	for _, host := range []string{"example.test", "localhost.example.test:80", "127.0.0.1.example.test"} {
		s.expect(http.StatusForbidden, "host", "/api/graph", "", "Host", host)
	}
	for _, origin := range []string{"https://example.test", "null", "http://127.0.0.1:1"} {
		s.expect(http.StatusForbidden, "site", "/api/reject", cartLink, "Origin", origin)
	}
	if s.knowledge() != "" {
		t.Error("a refused call wrote the knowledge file")
	}
	s.expect(http.StatusOK, "orders", "/api/graph", "", "Origin", s.URL)
	s.expect(http.StatusOK, "orders", "/api/graph", "", "Host", "[::1]:7744")
	policy := s.expect(http.StatusOK, "<title>joinery", "/", "", "Host", "localhost:7744").header.Get("Content-Security-Policy")
	if !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Error(policy)
	}
}

func TestATokenGuardsEveryCall(t *testing.T) {
	s := newSite(t, shoptest.Options(t, shoptest.Absent), Options{Token: "sesame"})
	for _, call := range new(server).endpoints() {
		s.expect(http.StatusUnauthorized, "token", call.path, "")
		s.expect(http.StatusUnauthorized, "token", call.path, "{}", "Authorization", "Bearer sesam")
	}
	s.expect(http.StatusOK, "orders", "/api/graph", "", "Authorization", "Bearer sesame", "Host", "data.example.test")
	s.expect(http.StatusOK, "<title>joinery", "/", "")
}

func TestADisconnectCancelsTheModel(t *testing.T) {
	model := newHeldModel()
	s := newShop(t, model.chat)
	ctx, disconnect := context.WithCancel(t.Context())
	go func() {
		<-model.called
		disconnect()
	}()
	if got, err := s.send(ctx, "/api/ask", askBody); err == nil {
		t.Fatal(got)
	}
	<-model.cancelled
}

func TestAFullQueueTurnsQuestionsAwayButNotQueries(t *testing.T) {
	model := newHeldModel()
	s := newSite(t, shoptest.Options(t, model.chat), Options{Concurrency: 1})
	const admitted = 1 + waitingPerRunning
	statuses := make(chan int, admitted+1)
	for range admitted + 1 {
		go func() {
			got, _ := s.send(t.Context(), "/api/ask", askBody)
			statuses <- got.status
		}()
	}
	if first := <-statuses; first != http.StatusTooManyRequests {
		t.Errorf("the first to return had the status %d", first)
	}
	s.expect(http.StatusOK, "[[600]]", "/api/sql", `{"sql": "SELECT count(*) FROM orders"}`)
	close(model.release)
	for range admitted {
		if status := <-statuses; status != http.StatusOK {
			t.Errorf("a queued question had the status %d", status)
		}
	}
}

// watchedListener tells when the server stops accepting.
type watchedListener struct {
	net.Listener
	closed func()
}

func (l watchedListener) Close() error {
	l.closed()
	return l.Listener.Close()
}

func TestShutdownLetsACallFinish(t *testing.T) {
	model := newHeldModel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	shoptest.Must(t, err)
	handler := Handler(shoptest.Open(t, shoptest.Options(t, model.chat)), Options{})
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- Serve(ctx, watchedListener{listener, func() { close(model.release) }}, handler) }()
	go func() {
		<-model.called
		stop()
	}()
	response, err := http.Post("http://"+listener.Addr().String()+"/api/ask", "application/json", strings.NewReader(askBody))
	shoptest.Must(t, err)
	shoptest.Must(t, response.Body.Close())
	shoptest.Must(t, <-served)
	if response.StatusCode != http.StatusOK || len(model.cancelled) > 0 {
		t.Errorf("the call in progress got %s", response.Status)
	}
}

func TestAServerAChatAndARefreshShareOneStore(t *testing.T) {
	s := newShop(t, shoptest.Replying(shoptest.SQL))
	chat, refresher := shoptest.Open(t, s.options), shoptest.Open(t, s.options)
	ctx, stop := context.WithCancel(t.Context())
	var others sync.WaitGroup
	defer others.Wait()
	defer stop()
	others.Go(func() {
		for ctx.Err() == nil {
			if answer, err := chat.Ask(t.Context(), engine.Question{Text: shoptest.Question}); err != nil || len(answer.Rows.Rows) != 4 {
				t.Errorf("the chat got %v, %v", answer.Rows, err)
				return
			}
		}
	})
	others.Go(func() {
		for ctx.Err() == nil && !t.Failed() {
			s.expect(http.StatusOK, "[[600]]", "/api/sql", `{"sql": "SELECT count(*) FROM orders"}`)
		}
	})
	for i := range 3 {
		name := fmt.Sprintf("extra_%c", 'a'+i)
		s.addTable(name, fmt.Sprintf("SELECT %d AS %s", i, name))
		_, err := refresher.Refresh(t.Context(), engine.RefreshRequest{})
		shoptest.Must(t, err)
		s.expect(http.StatusOK, `"name":"`+name+`"`, "/api/graph", "")
	}
}
