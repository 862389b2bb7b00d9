package explain

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/workspace"
	"joinery/engine/sample"
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "joinery-explain"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// viewOf opens a folder, with its store and knowledge file beside it.
func viewOf(dir string) (*workspace.Workspace, *workspace.View, error) {
	w, _, err := workspace.Open(workspace.Options{Sources: []string{dir}, Store: dir + ".store", Config: dir + ".yaml"})
	if err != nil {
		return nil, nil, err
	}
	v, err := w.Acquire(context.Background(), nil)
	return w, v, err
}

var sharedShop = sync.OnceValues(func() (*workspace.View, error) {
	dir := filepath.Join(scratch, "shop")
	if err := sample.WriteShop(context.Background(), dir); err != nil {
		return nil, err
	}
	const config = "terms: [{name: postage band, table: orders, sql: round(shipping_fee / 5)}]"
	if err := os.WriteFile(dir+".yaml", []byte(config), 0o600); err != nil {
		return nil, err
	}
	_, v, err := viewOf(dir)
	return v, err
})

func shop(t *testing.T) *workspace.View {
	t.Helper()
	v, err := sharedShop()
	must(t, err)
	return v
}

// folder opens files, given as a name and then its text.
func folder(t *testing.T, files ...string) *workspace.View {
	t.Helper()
	return configured(t, "", files...)
}

// configured is folder, with a knowledge file.
func configured(t *testing.T, config string, files ...string) *workspace.View {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data")
	must(t, os.Mkdir(dir, 0o700))
	must(t, os.WriteFile(dir+".yaml", []byte(config), 0o600))
	for file := range slices.Chunk(files, 2) {
		must(t, os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o600))
	}
	w, v, err := viewOf(dir)
	must(t, err)
	t.Cleanup(func() {
		v.Release()
		w.Close()
	})
	return v
}

func rowsOf(t *testing.T, v *workspace.View, query string) [][]any {
	t.Helper()
	rows, err := fetch(t.Context(), v, query)
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return rows
}

func why(t *testing.T, v *workspace.View, request WhyRequest) *Explanation {
	t.Helper()
	e, err := Why(t.Context(), v, request)
	if err != nil {
		t.Fatalf("%+v: %v", request, err)
	}
	return e
}

func isClose(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(a), math.Abs(b)) }

func wantIn(t *testing.T, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprint(got); !strings.Contains(text, part) {
			t.Errorf("no %q in: %s", part, text)
		}
	}
}

func codes(findings []finding.Finding) string {
	var all []string
	for _, f := range findings {
		all = append(all, f.Code)
	}
	return strings.Join(all, " ")
}

func labels(causes []Cause) (all []string) {
	for _, c := range causes {
		all = append(all, c.Label)
	}
	return all
}
