package eval

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"joinery/kg"
)

// database is a folder with data, and whatever is known to be right about it.
type database struct {
	name      string
	set       string
	data      string
	keys      *keysFile
	questions []question
	drafts    []draft
	dialogues []dialogue
}

type keysFile struct {
	ForeignKeys []struct {
		kg.Link
		Holds bool `json:"holds"`
	} `json:"foreign_keys"`
}

type question struct {
	ID       string   `json:"id"`
	Question string   `json:"question"`
	SQL      string   `json:"sql"`
	Ordered  bool     `json:"ordered"`
	Tables   []string `json:"tables"`
	Evidence string   `json:"evidence"`
	AltSQL   []string `json:"alt_sql"`
	// Kind is set for a business question, whose answer may spell periods, ratios and names in several ways.
	Kind string `json:"kind"`
}

// text is what is asked: the question, followed by its authors' hint.
func (q question) text() string { return strings.TrimSpace(q.Question + " " + q.Evidence) }

type draft struct {
	ID      string `json:"id"`
	Model   string `json:"model"`
	SQL     string `json:"sql"`
	Outcome string `json:"outcome"`
}

type dialogue struct {
	ID    string     `json:"id"`
	Turns []question `json:"turns"`
}

// findDatabases lists the folders, at or below the given ones, that have a data folder.
func findDatabases(roots []string) ([]*database, error) {
	var found []*database
	for _, root := range roots {
		root, err := filepath.Abs(root)
		if err != nil {
			return nil, err
		}
		before := len(found)
		err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			}
			if _, err := os.Stat(filepath.Join(path, "data")); errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			db, err := readDatabase(filepath.Clean(path))
			found = append(found, db)
			return cmp.Or(err, filepath.SkipDir)
		})
		if err != nil {
			return nil, err
		}
		if len(found) == before {
			return nil, fmt.Errorf("%s has no folder named data at or below it", root)
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(found, func(db *database) bool {
		repeated := seen[db.data]
		seen[db.data] = true
		return repeated
	}), nil
}

func readDatabase(dir string) (*database, error) {
	db := &database{name: filepath.Base(dir), set: filepath.Base(filepath.Dir(dir)), data: filepath.Join(dir, "data")}
	var keys []keysFile
	err := errors.Join(
		readJSON(filepath.Join(dir, "keys.json"), &keys),
		readJSON(filepath.Join(dir, "questions.jsonl"), &db.questions),
		readJSON(filepath.Join(dir, "drafts.jsonl"), &db.drafts),
		readJSON(filepath.Join(dir, "dialogues.jsonl"), &db.dialogues),
	)
	if len(keys) > 0 {
		db.keys = &keys[0]
	}
	for i := range db.questions {
		db.questions[i].ID = cmp.Or(db.questions[i].ID, fmt.Sprint(i+1))
	}
	return db, err
}

// readJSON appends every JSON value in a file, which need not exist.
func readJSON[T any](path string, into *[]T) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
		var value T
		line := 1 + bytes.Count(data[:decoder.InputOffset()], []byte("\n"))
		if err := decoder.Decode(&value); err != nil {
			return fmt.Errorf("%s, line %d: %w", path, line, err)
		}
		*into = append(*into, value)
	}
	return err
}

// sampleOf keeps size of the items across all databases, chosen by the seed. A larger sample contains a smaller one.
func sampleOf[T any](databases []*database, size int, seed int64, items func(*database) *[]T, id func(T) string) {
	lot := func(db *database, item T) string {
		return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, seed, "/", db.name, "/", id(item))))
	}
	var lots []string
	for _, db := range databases {
		for _, item := range *items(db) {
			lots = append(lots, lot(db, item))
		}
	}
	if size <= 0 || size >= len(lots) {
		return
	}
	slices.Sort(lots)
	for _, db := range databases {
		*items(db) = slices.DeleteFunc(*items(db), func(item T) bool { return lot(db, item) >= lots[size] })
	}
}
