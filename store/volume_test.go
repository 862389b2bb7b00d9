package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joinery/kg"
)

// large is a snapshot whose tables take several volumes.
func large() *kg.Snapshot {
	snapshot := numbered(1, 1000)
	for i := range 100 {
		snapshot.Tables = append(snapshot.Tables, &kg.Table{Name: fmt.Sprint("t", i), Description: strings.Repeat("x", volumeBytes/40)})
	}
	link := kg.Link{Table: "t1", Columns: []string{"a"}, RefTable: "t2", RefColumns: []string{"b"}}
	snapshot.Relationships, snapshot.Metrics = []*kg.Relationship{{Link: link}}, []kg.Term{{Name: "revenue"}}
	return snapshot
}

func keysOf(t *testing.T, s *Store, volumes []volume) (keys []string) {
	for _, v := range volumes {
		content, err := s.readVolume(v)
		must(t, err)
		for key := range content {
			keys = append(keys, key)
		}
	}
	return keys
}

func TestASaveWritesOnlyTheVolumesThatChanged(t *testing.T) {
	s, snapshot := newStore(t), large()
	snapshot.Tables[8].Fingerprint = "superseded"
	save(t, s, snapshot)
	before := volumes(t, s)
	for _, key := range []string{"table/t7", "relationship/t1.a%20-%3E%20t2.b", "metric/revenue"} {
		if !slices.Contains(keysOf(t, s, before), key) {
			t.Errorf("there is no key %s", key)
		}
	}
	snapshot.Tables[8].Fingerprint = "new"
	save(t, s, snapshot)
	expectStored(t, s, snapshot)
	written := slices.DeleteFunc(volumes(t, s), func(v volume) bool {
		return slices.ContainsFunc(before, func(old volume) bool { return old.Folder == v.Folder })
	})
	if keys := keysOf(t, s, written); len(written) != 1 || !slices.Contains(keys, "table/t7") || len(keys) > 40 {
		t.Errorf("%d volumes were written, with %v", len(written), keys)
	}
	files, _ := filepath.Glob(filepath.Join(s.Dir(), "*", "*.sst"))
	for _, path := range files {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "superseded") {
			t.Errorf("%s still holds the old table", path)
		}
	}
}

func TestOnlyARefreshReadsEvidenceAndASaveMendsIt(t *testing.T) {
	s := newStore(t)
	save(t, s, large())
	for _, v := range volumes(t, s) {
		if v.ForRefresh {
			must(t, os.Truncate(filepath.Join(s.Dir(), v.Folder, "MANIFEST"), 8))
		}
	}
	if _, _, err := s.Load(t.Context(), false); err != nil {
		t.Errorf("without evidence: %v", err)
	}
	if _, _, err := s.Load(t.Context(), true); !errors.Is(err, ErrDamaged) {
		t.Errorf("with evidence: %v", err)
	}
	save(t, s, large())
	expectStored(t, s, large())
}
