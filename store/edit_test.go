package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/kg"
)

// layouts are ways in which people write the file. Each comment has a number of its own.
var layouts = []string{
	"", "# c1", "---\n# c1\n",
	"tables:\nverified: # c1\nrelationships:\n",
	"tables: {}\nverified: []\nrelationships: {confirmed: []} # c1\n",
	"# c1\nverified:\n- question: a # c2\n  sql: b\n# c3\n- question: c\n  sql: d\n\n# c4\ntables:\n  orders:\n    description: old # c5\n",
	"tables:\n    Orders: # c1\n        synonyms:\n            - a # c2\n            - b\n    2024:\n        description: x\n" +
		"verified:\n    -\n      question: a\n      sql: b",
	"verified:\n  - question: a\n    sql: |\n      SELECT 1\n\n      # not a comment\n" +
		"tables:\n  orders:\n    description: >\n      text\n      # nor this\n# c1\n",
	"verified: [\n  {question: a, sql: b}, # c1\n  {question: c, sql: d}\n]\n" +
		"tables: {\n  orders: {description: x}, 2024: {synonyms: [a]}\n}\n",
	"---\ntables:\n  \"orders\":\n    description: \"two\n      lines\"\nverified:\n- {question: a, sql: b}\n---\n",
	"version: 1\r\n# c1\r\nrelationships:\r\n  rejected:\r\n  - {table: a, columns: [b], ref_table: c, ref_columns: [d]} # c2\r\n...\r\n",
	"  version: 1 # c1\n  model: m\n",
	"tables: {orders: {description: 1.50, synonyms: [007, yes]}}\nverified: [{question: 1e3, sql: 0x10}]\n",
}

// hardLayouts may be refused, but never spoiled.
var hardLayouts = []string{
	"{model: m, verified: [{question: a, sql: b}]}\n",
	"tables:\n  orders: &same\n    description: x\n  2024: *same\n",
	"verified:\n- &first {question: a, sql: b}\n- *first\n",
}

var (
	anyText = rapid.OneOf(rapid.StringN(1, 12, -1), rapid.StringMatching(`[a\-:#'" \n\t\\\[\]{},&*|>!%@?]{1,6}`),
		rapid.SampledFrom([]string{"null", "no", "1.0", "a: b", "a #b", "a, b", "x ", "<<", "SELECT *\r\nFROM t"}))
	anyLowerText = anyText.Filter(func(name string) bool { return name == strings.ToLower(name) })
	anyName      = rapid.OneOf(rapid.SampledFrom([]string{"orders", "2024"}), anyLowerText)
	comment      = regexp.MustCompile(`# c\d`)
)

// anyEdit draws an edit, and makes the same change in want by plain Go.
func anyEdit(t *rapid.T, want *Config) func(*Editor) {
	text := anyText.Draw(t, "text")
	switch kind := rapid.SampledFrom([]string{"describe", "synonyms", "verify", "unverify", "confirm"}).Draw(t, "kind"); kind {
	case "verify":
		verified := kg.Verified{Question: text, SQL: anyText.Draw(t, "sql")}
		want.Verified = append(want.Verified, verified)
		return func(e *Editor) { e.Append([]string{"verified"}, verified) }
	case "unverify":
		at := rapid.IntRange(-1, len(want.Verified)-1).Draw(t, "at")
		if at >= 0 {
			want.Verified = slices.Delete(want.Verified, at, at+1)
		}
		return func(e *Editor) { e.Remove([]string{"verified"}, at) }
	case "confirm":
		link := kg.Link{Table: text, Columns: []string{text}, RefTable: "b", RefColumns: []string{"c"}}
		want.Relationships.Confirmed = append(want.Relationships.Confirmed, link)
		return func(e *Editor) { e.Append([]string{"relationships", "confirmed"}, link) }
	default:
		name := anyName.Draw(t, "table")
		written := name
		for other := range want.Tables {
			if strings.EqualFold(other, name) {
				written = other
			}
		}
		notes, key, value := want.Tables[written], "description", any(text)
		if kind == "describe" {
			notes.Description = text
		} else {
			notes.Synonyms, key, value = []string{text}, kind, []string{text}
		}
		want.Tables[written] = notes
		return func(e *Editor) { e.Set([]string{"tables", name, key}, value) }
	}
}

func meaning(c *Config) string { return fmt.Sprintf("%q %#v", c.Model, fmt.Sprint(c.Knowledge())) }

func TestEditsChangeWhatTheyNameAndKeepComments(t *testing.T) {
	for i, layout := range slices.Concat(layouts, hardLayouts) {
		path := writeConfig(t, "")
		t.Run(fmt.Sprint("layout ", i), rapid.MakeCheck(func(t *rapid.T) {
			must(t, os.WriteFile(path, []byte(layout), 0o600))
			want, err := ReadConfig(path)
			if must(t, err); want.Tables == nil {
				want.Tables = map[string]kg.TableNotes{}
			}
			var edits []func(*Editor)
			for range rapid.IntRange(1, 4).Draw(t, "edits") {
				edits = append(edits, anyEdit(t, want))
			}
			refusal := EditConfig(path, func(e *Editor) {
				for _, edit := range edits {
					edit(e)
				}
			})
			got, err := ReadConfig(path)
			if must(t, err); refusal != nil && i >= len(layouts) && string(got.text) == layout {
				return
			}
			if must(t, refusal); meaning(got) != meaning(want) {
				t.Fatalf("the file\n%s\nmeans %s\nwant  %s", got.text, meaning(got), meaning(want))
			}
			for _, kept := range comment.FindAllString(layout, -1) {
				if !strings.Contains(string(got.text), kept) {
					t.Fatalf("%s is gone from\n%s", kept, got.text)
				}
			}
			if text := string(got.text); strings.Contains(layout, "\r\n") && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
				t.Fatalf("line ends are mixed in %q", text)
			}
		}))
	}
}

func TestEditTouchesNoOtherLine(t *testing.T) {
	const above, below = "sources: [ 'a' ]   # mine\n\ntables:\n    orders:\n        description:   'x'\n", "\n# The rest.\nmodel:    m\n"
	path := writeConfig(t, above+below)
	must(t, EditConfig(path, func(e *Editor) { e.Set([]string{"tables", "ORDERS", "synonyms"}, []string{"sales"}) }))
	if got, _ := os.ReadFile(path); string(got) != above+"        synonyms:\n        - sales\n"+below {
		t.Errorf("got\n%s", got)
	}
}

func TestInvalidEditWritesNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), ConfigName)
	for _, edit := range []func(*Editor){
		func(e *Editor) { e.Append([]string{"verified"}, kg.Verified{Question: "no SQL"}) },
		func(e *Editor) { e.Remove([]string{"verified"}, 3) },
	} {
		err := EditConfig(path, edit)
		if _, statErr := os.Stat(path); err == nil || !errors.Is(statErr, os.ErrNotExist) {
			t.Errorf("got %v, and of the file %v", err, statErr)
		}
	}
}

func TestEditKeepsLinkAndMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no file modes")
	}
	path, link := writeConfig(t, "version: 1\n"), filepath.Join(t.TempDir(), ConfigName)
	must(t, os.Symlink(path, link))
	setModel := func(e *Editor) { e.Set([]string{"model"}, "m") }
	must(t, EditConfig(link, setModel))
	text, _ := os.ReadFile(path)
	if info, _ := os.Stat(path); string(text) != "version: 1\nmodel: m\n" || info.Mode().Perm() != 0o600 {
		t.Errorf("the file has mode %s and holds %q", info.Mode(), text)
	}
	must(t, os.Chmod(path, 0o400))
	if err := EditConfig(link, setModel); !errors.Is(err, os.ErrPermission) {
		t.Errorf("editing a read-only file gave %v", err)
	}
}
