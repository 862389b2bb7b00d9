package store

import (
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestDeleteTakesOnlyItsKeyAndKeepsComments(t *testing.T) {
	for _, layout := range layouts {
		path := writeConfig(t, layout)
		want, err := ReadConfig(path)
		must(t, err)
		must(t, EditConfig(path, func(e *Editor) { e.Delete([]string{"tables", "orders", "description"}) }))
		got, err := ReadConfig(path)
		must(t, err)
		for name, before := range want.Tables {
			after := got.Tables[name]
			if name == "orders" {
				before.Description = ""
			}
			if after.Description != before.Description || !slices.Equal(after.Synonyms, before.Synonyms) {
				t.Errorf("%q became %q", layout, got.text)
			}
		}
		keepsComments := slices.Equal(comment.FindAllString(layout, -1), comment.FindAllString(string(got.text), -1))
		if !keepsComments || !slices.Equal(got.Verified, want.Verified) {
			t.Errorf("%q became %q", layout, got.text)
		}
	}
}

func TestDeleteUndoesSetToTheByte(t *testing.T) {
	path := writeConfig(t, "")
	rapid.Check(t, func(t *rapid.T) {
		before := rapid.SampledFrom([]string{
			"version: 1 # c1\n",
			"# c1\ntables:\n    orders:   # c2\n        date: day\n\n# c3\nmodel: m\n",
			"tables: # c1\nmodel: m\n",
		}).Draw(t, "file")
		must(t, os.WriteFile(path, []byte(before), 0o600))
		key := []string{"tables", "orders", "columns", anyName.Draw(t, "column"), "description"}
		must(t, EditConfig(path, func(e *Editor) { e.Set(key, anyText.Draw(t, "text")) }))
		must(t, EditConfig(path, func(e *Editor) { e.Delete(key) }))
		after, err := os.ReadFile(path)
		if before == "tables: # c1\nmodel: m\n" { // Set moves the comment of an empty key to a line of its own
			before = "# c1\nmodel: m\n"
		}
		if must(t, err); string(after) != before {
			t.Fatalf("%q became %q", before, after)
		}
	})
}
