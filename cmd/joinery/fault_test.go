package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"joinery/engine"
	"joinery/llm/ollamatest"
	"joinery/store"
)

const (
	countQuestion = "How many orders exist?"
	countSQL      = "SELECT count(*) FROM orders"
)

// twoVersions writes orders and customers twice, with 10 and with 20 rows, and gives a way to put either in place.
func twoVersions(w *workplace) (use func(rows int)) {
	for _, rows := range []int{10, 20} {
		w.parquet(fmt.Sprint("orders", rows), fmt.Sprintf("SELECT n AS order_id, n AS customer_id, %d AS amount FROM range(%[1]d) r(n)", rows))
		w.parquet(fmt.Sprint("customers", rows), fmt.Sprintf("SELECT n AS customer_id, 'Name ' || n AS name FROM range(%d) r(n)", rows))
	}
	use = func(rows int) {
		for _, table := range []string{"orders", "customers"} {
			w.write("next", w.read(fmt.Sprint(table, rows)))
			must(w, os.Rename(w.path("next"), w.path("data/"+table+".parquet")))
		}
	}
	use(10)
	return use
}

func TestKilledRefreshLeavesTheOldOrNewGraph(t *testing.T) {
	t.Parallel()
	w, random := newWorkplace(t), rand.New(rand.NewPCG(1, 1))
	use := twoVersions(w)
	started := time.Now()
	w.expect(w.run("refresh"), 0)
	oneRefresh, stored, renewed := time.Since(started), 10, 0
	for range 100 {
		use(30 - stored)
		ctx, kill := context.WithCancel(t.Context())
		_, finish := w.start(ctx, "", "refresh")
		timer := time.AfterFunc(time.Duration((0.2+random.Float64())*float64(oneRefresh)), kill)
		finish()
		timer.Stop()
		kill()
		snapshot, _, err := store.For(w.path("store"), []string{w.path("data")}).Load(t.Context(), true)
		must(t, err)
		rows := int(snapshot.Tables[0].Rows)
		if len(snapshot.Tables) != 2 || int(snapshot.Tables[1].Rows) != rows || (len(snapshot.Values.Find("name 15")) > 0) != (rows == 20) {
			t.Fatalf("the graph mixes two refreshes: %+v", snapshot)
		}
		// Follow the machine's pace, so that the kills stay spread over a whole refresh.
		if rows != stored {
			stored, renewed, oneRefresh = rows, renewed+1, oneRefresh*85/100
		} else {
			oneRefresh = oneRefresh * 104 / 100
		}
	}
	t.Logf("%d of 100 refreshes had replaced the graph when they were killed", renewed)
	use(20)
	w.expectRows(w.run("sql", countSQL), "[[20]]")
}

func TestEightProcessesOnOneNewStore(t *testing.T) {
	t.Parallel()
	w := newShop(t)
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() { w.expect(w.run("refresh", "--full"), 0) })
		group.Go(func() { w.expect(w.run("context", "orders from Germany"), 0, "customers") })
		group.Go(func() { w.expectRows(w.run("sql", countSQL), "[[600]]") })
		group.Go(func() { w.expectRows(w.run("ask", countQuestion), "[[600]]") })
	}
	group.Wait()
}

func TestDamagedStoreIsRebuiltWithoutLosingWhatPeopleWrote(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	twoVersions(w)
	const knowledge = "sources: [data]\nhidden: [customers.name] # private\n"
	w.write("joinery.yaml", knowledge)
	w.expect(w.run("discover"), 0)
	s := store.For(w.path("store"), []string{w.path("data")})
	must(t, s.Write(store.Conversations, "mine", engine.Conversation{Turns: []engine.Turn{{Question: countQuestion}}}))
	for _, pattern := range []string{"head.json", "graph-*/*.sst", "graph-*/MANIFEST"} {
		files, _ := filepath.Glob(filepath.Join(w.storeDir(), pattern))
		must(t, os.Truncate(files[0], 9))
		w.expect(w.run("sql", countSQL), 1, "store_damaged", "refresh --full")
		w.expect(w.run("refresh", "--full"), 0)
		w.expectRows(w.run("sql", "SELECT * FROM customers WHERE customer_id = 3"), "[[3]]")
	}
	var conversation engine.Conversation
	if must(t, s.Read(store.Conversations, "mine", &conversation)); len(conversation.Turns) != 1 || w.read("joinery.yaml") != knowledge {
		t.Errorf("the conversation is %v, and joinery.yaml %q", conversation, w.read("joinery.yaml"))
	}
}

func TestNewerStoreIsLeftAlone(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	twoVersions(w)
	w.expect(w.run("discover"), 0)
	head, err := filepath.Rel(w.dir, filepath.Join(w.storeDir(), "head.json"))
	must(t, err)
	newer := fmt.Sprintf(`{"format":%d}`, store.Format+1)
	w.write(head, newer)
	w.expect(w.run("sql", countSQL), 1, "store_newer", "upgrade")
	w.expect(w.run("refresh", "--full"), 1, "store_newer")
	if w.read(head) != newer {
		t.Error("the newer store was overwritten")
	}
	w.expect(w.run("sql", countSQL, "--store", "joinery.yaml"), 1, "--store")
}

func TestSourceDeletedOrReplacedWhileTheModelWrites(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	use, orders := twoVersions(w), w.path("data/orders.parquet")
	askWhile := func(change func()) document {
		use(10)
		var once sync.Once
		w.ollama.Handle(ollamatest.Chat, func(rw http.ResponseWriter, r *http.Request) {
			once.Do(change)
			ollamatest.Reply("SELECT sum(amount) FROM orders")(rw, r)
		})
		return w.run("ask", "What is the total amount of orders?")
	}
	w.expectRows(askWhile(func() { use(20) }), "[[400]]")
	w.expect(askWhile(func() { _ = os.Remove(orders) }), 1, "source_unavailable", "orders.parquet")
	w.expect(askWhile(func() { _ = os.Truncate(orders, 30) }), 1, "orders.parquet")
	w.expectRows(askWhile(func() {}), "[[100]]")
}

func TestSourceReplacedDuringQueriesNeverGivesAMixture(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	use := twoVersions(w)
	e, err := engine.Open(engine.Options{Config: w.path("joinery.yaml"), Store: w.path("store")})
	must(t, err)
	defer func() { must(t, e.Close()) }()
	total := func() (string, error) {
		result, err := e.Query(t.Context(), engine.QueryRequest{SQL: "SELECT sum(amount) FROM orders"})
		if err != nil {
			return "", err
		}
		return engine.CellText(result.Rows.Rows[0][0]), nil
	}
	for i := range 20 {
		_, err := total()
		must(t, err)
		rows := 20 - i%2*10
		var replacing sync.WaitGroup
		replacing.Go(func() {
			time.Sleep(time.Duration(i) * 200 * time.Microsecond)
			use(rows)
		})
		if during, err := total(); err == nil && during != "100" && during != "400" {
			t.Errorf("a total of %s is of neither file", during)
		}
		replacing.Wait()
		if after, err := total(); err != nil || after != fmt.Sprint(rows*rows) {
			t.Fatalf("after the change to %d rows the total is %s, %v", rows, after, err)
		}
	}
}

func TestFaultyOllamaNeverYieldsAnAnswer(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	twoVersions(w)
	for name, c := range map[string]struct {
		chat http.HandlerFunc
		says string
	}{
		"stalls":          {ollamatest.Stall, "--model-timeout"},
		"dies":            {ollamatest.Die, "broke off"},
		"reports a crash": {ollamatest.Lines(200, ollamatest.Piece(countSQL), `{"error":"runner stopped"}`), "runner stopped"},
		"sends no JSON":   {ollamatest.Lines(200, "\x00\xff<html>"), "failed"},
		"talks nonsense":  {ollamatest.Reply("purple ) monkey ' \x1b[2J"), ""},
	} {
		w.ollama.Handle(ollamatest.Chat, c.chat)
		d := w.run("ask", countQuestion, "--model-timeout", "1s")
		if d.Status != engine.Failed && d.Status != engine.Declined || len(d.Rows) > 0 || d.exit == 0 {
			t.Errorf("when Ollama %s: status %d, %.600s", name, d.exit, d.text)
		}
		w.expect(d, d.exit, c.says)
	}
}

func TestInterruptCancelsTheModelAndTheQuery(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a test cannot send Ctrl-C")
	}
	t.Parallel()
	w := newShop(t)
	const endless = "SELECT count(*) FROM orders WHERE order_id > " +
		"(WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n)"
	for _, chat := range []http.HandlerFunc{ollamatest.Stall, ollamatest.Reply(endless)} {
		asked := make(chan struct{}, 100)
		w.ollama.Handle(ollamatest.Chat, func(rw http.ResponseWriter, r *http.Request) {
			asked <- struct{}{}
			chat(rw, r)
		})
		process, finish := w.start(t.Context(), "", "ask", countQuestion)
		select {
		case <-asked:
			time.Sleep(300 * time.Millisecond) // long enough for the query to begin, though either moment must work
		case <-time.After(time.Minute):
			t.Error("the model was not asked")
		}
		must(t, process.Signal(os.Interrupt))
		w.expect(finish(), 1, engine.CodeCancelled)
	}
}

// TestLive is run by scripts/roundtrip.sh, with a model too small to be right.
func TestLive(t *testing.T) {
	model := os.Getenv("JOINERY_LIVE_MODEL")
	if model == "" {
		t.Skip("JOINERY_LIVE_MODEL names no model")
	}
	w := newShop(t)
	w.env = append(w.env, "OLLAMA_HOST="+os.Getenv("OLLAMA_HOST"), "JOINERY_MODEL="+model)
	w.expect(w.run("doctor"), 0, model)
	d := w.run("ask", countQuestion)
	if t.Log(d.text); d.Usage.Model != model || d.Usage.ModelCalls == 0 || d.Usage.PromptTokens < 100 || d.Usage.OutputTokens == 0 {
		t.Errorf("the usage is %+v", d.Usage)
	}
}
