package web

import (
	"context"
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"joinery/cmd/joinery/internal/shoptest"
)

var (
	soakTime     = flag.Duration("soak", time.Second, "how long TestSoak runs; from 30s it also checks that memory stays flat")
	loadData     = flag.String("data", "", "the data of TestSoak and BenchmarkWarm (default: the sample shop)")
	loadQuestion = flag.String("question", shoptest.Question, "their question")
	loadSQL      = flag.String("sql", shoptest.SQL, "their SQL")
)

const soakClients = 16

type loadCall struct{ name, body, want string }

func newLoad(t testing.TB) (*site, []loadCall) {
	options := shoptest.Options(t, shoptest.Absent)
	if *loadData != "" {
		options.Sources = []string{*loadData}
	}
	s := newSite(t, options, Options{})
	s.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = soakClients
	question, _ := json.Marshal(questionRequest{*loadQuestion})
	sql, _ := json.Marshal(checkRequest{SQL: *loadSQL})
	calls := []loadCall{{"context", string(question), `"prompt"`}, {"check", string(sql), `"findings"`}, {"sql", string(sql), `"rows":[[`}}
	for _, call := range calls {
		call.send(s)
	}
	return s, calls
}

func (c loadCall) send(s *site) { s.expect(http.StatusOK, c.want, "/api/"+c.name, c.body) }

// memoryMB is the resident size where Linux tells it, since DuckDB's memory is not Go's. Elsewhere it is Go's alone.
func memoryMB() float64 {
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		pages, _ := strconv.ParseFloat(strings.Fields(string(statm))[1], 64)
		return pages * float64(os.Getpagesize()) / 1e6
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.Sys) / 1e6
}

func TestSoak(t *testing.T) {
	s, calls := newLoad(t)
	ctx, stop := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	var sent atomic.Int64
	for range soakClients {
		clients.Go(func() {
			for ctx.Err() == nil && !t.Failed() {
				calls[int(sent.Add(1))%len(calls)].send(s)
			}
		})
	}
	memory := make([]float64, 6)
	for i := range memory {
		time.Sleep(*soakTime / time.Duration(len(memory)))
		memory[i] = memoryMB()
	}
	stop()
	clients.Wait()
	t.Logf("%d calls from %d clients in %s; memory in MB at each sixth: %.0f", sent.Load(), soakClients, *soakTime, memory)
	if settled, last := memory[1], memory[len(memory)-1]; *soakTime >= 30*time.Second && last > 1.2*settled {
		t.Errorf("memory grew from %.0f to %.0f MB", settled, last)
	}
}

func BenchmarkWarm(b *testing.B) {
	s, calls := newLoad(b)
	for _, call := range calls {
		b.Run(call.name, func(b *testing.B) {
			for b.Loop() {
				call.send(s)
			}
		})
	}
}
