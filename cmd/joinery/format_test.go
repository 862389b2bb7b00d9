package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joinery/store"
)

var writeFixture = flag.Bool("write-fixture", false, "write testdata's store of the current format, which must not be a released one")

func fixture(format int, name string) string {
	return filepath.Join("..", "..", "testdata", fmt.Sprint("format", format), name)
}

// shopOfFormat is the shop with that format's knowledge file, and its empty store.
func shopOfFormat(t *testing.T, format int) (*workplace, *store.Store) {
	w := newShop(t)
	knowledge, err := os.ReadFile(fixture(format, "joinery.yaml"))
	must(t, err)
	w.write("joinery.yaml", string(knowledge))
	return w, store.For(w.path("store"), []string{w.path("data")})
}

func TestEveryFormatStillOpens(t *testing.T) {
	t.Parallel()
	for format := 1; format <= store.Format; format++ {
		w, s := shopOfFormat(t, format)
		must(t, os.CopyFS(s.Dir(), os.DirFS(fixture(format, "store"))))
		snapshot, _, err := s.Load(t.Context(), true)
		must(t, err)
		if len(snapshot.Tables) != 6 || len(snapshot.Relationships) == 0 || len(snapshot.Evidence.Sketches) == 0 {
			t.Fatalf("format %d loads as %+v", format, snapshot)
		}
		found := snapshot.Values.Find("amber bakery")
		if len(found) != 1 || found[0].Value != "Amber Bakery" || found[0].String() != "customers.name" {
			t.Errorf("the value index of format %d gives %v", format, found)
		}

		// Only the old graph knows that there were carts.
		must(t, os.Remove(w.path("data/carts.parquet")))
		w.expect(w.run("refresh"), 0, `"table":"carts"`)
		w.expect(w.run("graph"), 0, "Charged once for an order.", `"origin":"user"`)
		w.expect(w.run("sql", "SELECT signed_up FROM customers"), 1)
		w.expectRows(w.run("ask", "How many kinds of goods are there?"), "[[4]]")
		w.expectRows(w.run("ask", "--conversation", "old", countQuestion), "[[600]]")
		if conversation, _ := os.ReadFile(s.Path(store.Conversations, "old")); !strings.Contains(string(conversation), firstQuestion) {
			t.Errorf("the conversation of format %d became %s", format, conversation)
		}
	}
}

const firstQuestion = "How many orders do we have?"

func TestWriteFixture(t *testing.T) {
	if !*writeFixture {
		t.Skip("-write-fixture is not set")
	}
	w, s := shopOfFormat(t, store.Format)
	w.expectRows(w.run("ask", "--conversation", "old", firstQuestion), "[[600]]")

	// The fixture names no folder of the machine that wrote it.
	neutral := func(data []byte) []byte { return bytes.ReplaceAll(data, []byte(w.dir), []byte("/shop")) }
	snapshot, _, err := s.Load(t.Context(), true)
	must(t, err)
	graph, err := json.Marshal(snapshot)
	must(t, err)
	must(t, json.Unmarshal(neutral(graph), snapshot))
	_, err = s.Save(snapshot)
	must(t, err)
	documents, _ := filepath.Glob(filepath.Join(s.Dir(), "*", "*.json"))
	for _, path := range documents {
		data, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, neutral(data), 0o600))
	}
	locks, _ := filepath.Glob(filepath.Join(s.Dir(), "*.lock"))
	for _, path := range append(locks, s.CacheDir(), fixture(store.Format, "store")) {
		must(t, os.RemoveAll(path))
	}
	must(t, os.CopyFS(fixture(store.Format, "store"), os.DirFS(s.Dir())))
}
