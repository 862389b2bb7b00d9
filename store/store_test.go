package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestStoreBelongsToASetOfSources(t *testing.T) {
	dir := func(sources ...string) string { return For("root", sources).Dir() }
	if dir("/a", "/b") != dir("/b", "/a", "/b") {
		t.Error("order or repetition changed the store")
	}
	if dir("/a", "/b") == dir("/a/b") || dir("/a") == dir("/a", "/b") {
		t.Error("different sources share a store")
	}
}

func TestLockWaitsForItsHolder(t *testing.T) {
	s := newStore(t)
	unlock, err := s.Lock(t.Context(), "refresh")
	must(t, err)
	impatient, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := s.Lock(impatient, "refresh"); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a second lock gave %v", err)
	}
	unlock()
	unlock, err = s.Lock(t.Context(), "refresh")
	must(t, err)
	unlock()
}

func TestDocumentOfAnyNameStaysOnItsShelf(t *testing.T) {
	s := newStore(t)
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.OneOf(rapid.StringN(1, 15, -1), rapid.SampledFrom([]string{"..", "../head", `a\b`, "a b+c", ".json"})).Draw(r, "name")
		want, got := rapid.String().Draw(r, "content"), ""
		must(r, s.Write(Conversations, name, want))
		must(r, s.Read(Conversations, name, &got))
		if names := s.List(Conversations); got != want || !slices.Equal(names, []string{name}) {
			r.Fatalf("read %q from a shelf of %q", got, names)
		}
		if path := s.Path(Conversations, name); filepath.Dir(path) != filepath.Join(s.Dir(), string(Conversations)) {
			r.Fatalf("it was written to %s", path)
		}
		must(r, s.Delete(Conversations, name))
	})
}

func TestAbsentAndDamagedDocuments(t *testing.T) {
	s, content := newStore(t), "untouched"
	if must(t, s.Read(Memory, "a", &content)); content != "untouched" {
		t.Errorf("reading nothing gave %q", content)
	}
	must(t, s.Write(Memory, "a", "text"))
	must(t, os.Truncate(s.Path(Memory, "a"), 2))
	if err := s.Read(Memory, "a", &content); err == nil || !strings.Contains(err.Error(), s.Path(Memory, "a")) {
		t.Errorf("got %v; want an error that names the file", err)
	}
}
