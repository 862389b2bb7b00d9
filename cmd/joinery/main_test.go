package main

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"joinery/engine"
	"joinery/engine/sample/testshop"
	"joinery/engine/source"
	"joinery/llm/ollamatest"
)

// TestMain puts this binary on the PATH as joinery, so that the tests run real processes.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"joinery": main}) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workplace is a user's folder with data in data/, a store in store/, and a mock Ollama.
type workplace struct {
	*testing.T
	dir    string
	ollama *ollamatest.Server
	env    []string
}

func newWorkplace(t *testing.T) *workplace {
	w := &workplace{T: t, dir: t.TempDir(), ollama: ollamatest.New(ollamatest.Reply("SELECT count(*) FROM orders"))}
	t.Cleanup(w.ollama.Close)
	w.env = append(os.Environ(), "OLLAMA_HOST="+w.ollama.URL, "JOINERY_MODEL=", "JOINERY_STORE="+w.path("store"))
	must(t, os.Mkdir(w.path("data"), 0o700))
	w.write("joinery.yaml", "sources: [data]\n")
	return w
}

func newShop(t *testing.T) *workplace {
	w := newWorkplace(t)
	must(t, testshop.WriteShop(t.Context(), w.path("data")))
	return w
}

func (w *workplace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workplace) write(name, text string) {
	must(w, os.WriteFile(w.path(name), []byte(text), 0o600))
}

func (w *workplace) read(name string) string {
	text, err := os.ReadFile(w.path(name))
	must(w, err)
	return string(text)
}

// parquet writes a query's rows to a file.
func (w *workplace) parquet(name, query string) {
	db, err := sql.Open("duckdb", "")
	must(w, err)
	_, err = db.ExecContext(w.Context(), fmt.Sprintf("COPY (%s) TO %s (FORMAT parquet)", query, source.SingleQuote(w.path(name))))
	must(w, errors.Join(err, db.Close()))
}

// storeDir is the folder of this workplace's graph.
func (w *workplace) storeDir() string {
	e, err := engine.Open(engine.Options{Config: w.path("joinery.yaml"), Store: w.path("store")})
	must(w, err)
	must(w, e.Close())
	return e.StoreDir()
}

// document has the fields that the tests look at, of any command's JSON.
type document struct {
	Error  engine.Failure
	Status engine.Status
	Rows   [][]any
	Usage  engine.Usage
	exit   int
	text   string
}

// start runs joinery with --format json. finish waits, and insists on exactly one document, whatever happened.
func (w *workplace) start(ctx context.Context, stdin string, args ...string) (process *os.Process, finish func() document) {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, "joinery", append(args, "--format", "json")...)
	command.Dir, command.Env, command.Stdin, command.Stdout, command.Stderr = w.dir, w.env, strings.NewReader(stdin), &stdout, &stderr
	must(w, command.Start())
	return command.Process, func() document {
		w.Helper()
		_ = command.Wait()
		d := document{exit: command.ProcessState.ExitCode(), text: stdout.String()}
		if err := json.Unmarshal(stdout.Bytes(), &d); err != nil && ctx.Err() == nil {
			w.Errorf("joinery %.80q exited with %d, and its output is not one document: %v\n%.500s\n%.2000s", args, d.exit, err, &stdout, &stderr)
		}
		return d
	}
}

func (w *workplace) run(args ...string) document {
	w.Helper()
	_, finish := w.start(w.Context(), "", args...)
	return finish()
}

// expect checks an exit status, and that the document contains each text.
func (w *workplace) expect(d document, exit int, texts ...string) {
	w.Helper()
	if d.exit != exit {
		w.Errorf("the exit status is %d, want %d: %.600s", d.exit, exit, d.text)
	}
	for _, text := range texts {
		if !strings.Contains(d.text, text) {
			w.Errorf("%q is not in %.600s", text, d.text)
		}
	}
}

func (w *workplace) expectRows(d document, rows string) {
	w.Helper()
	if d.exit != 0 || fmt.Sprint(d.Rows) != rows {
		w.Errorf("got status %d and %.600s; want the rows %s", d.exit, d.text, rows)
	}
}
