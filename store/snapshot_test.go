package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"joinery/kg"
)

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t testing.TB) *Store { return For(t.TempDir(), []string{"/data"}) }

// numbered is a snapshot of about the given size, whose every part says which one it is.
func numbered(number, size int) *kg.Snapshot {
	name := fmt.Sprint("table-", number)
	return &kg.Snapshot{
		Tables: []*kg.Table{{Name: name}}, Cutoff: number,
		Values: &kg.ValueIndex{
			Columns: []kg.ColumnRef{{Table: name}}, Pages: []*kg.ValuePage{{Packed: bytes.Repeat([]byte(name), 1+size/len(name))}},
		},
		Evidence: &kg.Evidence{Sketches: map[kg.ColumnRef]kg.Sketch{{Table: name}: {Shape: name}}, Matched: map[string]float64{name: 1}},
	}
}

// save gives the folder of the first volume.
func save(t rapid.TB, s *Store, snapshot *kg.Snapshot) (dir string) {
	t.Helper()
	_, err := s.Save(snapshot)
	must(t, err)
	return filepath.Join(s.Dir(), volumes(t, s)[0].Folder)
}

func volumes(t rapid.TB, s *Store) []volume {
	current, err := s.readHead()
	must(t, err)
	return current.Volumes
}

func expectStored(t testing.TB, s *Store, want *kg.Snapshot) {
	t.Helper()
	got, _, err := s.Load(t.Context(), true)
	if must(t, err); !reflect.DeepEqual(got, want) {
		t.Fatalf("loaded %.200v, want %.200v", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func someOf[T any](item *rapid.Generator[T]) *rapid.Generator[[]T] {
	return rapid.SliceOfN(item, 1, 3)
}

var anyColumn = rapid.Custom(func(t *rapid.T) *kg.Column {
	return &kg.Column{
		Name: rapid.String().Draw(t, "name"), Min: rapid.String().Draw(t, "min"), Unique: rapid.Bool().Draw(t, "unique"),
		Values: someOf(rapid.String()).Draw(t, "values"), Counts: someOf(rapid.Int64()).Draw(t, "counts"),
		Fields: []kg.Field{{Name: rapid.String().Draw(t, "field"), Fields: []kg.Field{{Kind: kg.List}}}},
	}
})

var anyTable = rapid.Custom(func(t *rapid.T) *kg.Table {
	return &kg.Table{
		Name: rapid.String().Draw(t, "name"), Rows: rapid.Int64().Draw(t, "rows"), Columns: someOf(anyColumn).Draw(t, "columns"),
		PrimaryKey: rapid.SliceOfN(rapid.String(), 0, 2).Draw(t, "key"),
		Location:   kg.Location{Files: someOf(rapid.String()).Draw(t, "files")},
	}
})

func TestGraphSurvivesSavingAndLoading(t *testing.T) {
	s := newStore(t)
	rapid.Check(t, func(r *rapid.T) {
		tables := someOf(anyTable).Draw(r, "tables")
		column := kg.ColumnRef{Table: tables[0].Name, Column: tables[0].Columns[0].Name}
		link := kg.Link{Table: column.Table, Columns: []string{column.Column}}
		snapshot := &kg.Snapshot{
			Tables: tables, Metrics: []kg.Term{{Name: column.Column, SQL: column.Table}},
			Relationships: []*kg.Relationship{{Link: link, Matched: rapid.Float64Range(0, 1).Draw(r, "matched")}},
			DiscoveredAt:  time.Unix(0, rapid.Int64Min(0).Draw(r, "time")).UTC(), Hidden: []kg.ColumnRef{column},
			Values:   kg.NewValueIndex([]kg.ColumnRef{column}, map[kg.ColumnRef][]string{column: append(tables[0].Columns[0].Values, "a b")}),
			Evidence: &kg.Evidence{Sketches: map[kg.ColumnRef]kg.Sketch{column: {Hashes: someOf(rapid.Uint32()).Draw(r, "hashes")}}},
		}
		save(r, s, snapshot)
		got, _, err := s.Load(t.Context(), true)
		if must(r, err); !reflect.DeepEqual(got, snapshot) {
			r.Fatalf("loaded %+v, want %+v", got, snapshot)
		}
	})
}

func TestRecordsOfEverySize(t *testing.T) {
	s := newStore(t)
	for _, size := range []int{1, chunkBytes - 1, chunkBytes, chunkBytes + 1, 60 << 20} {
		snapshot := numbered(1, 0)
		snapshot.Values.Pages[0].Packed = bytes.Repeat([]byte("x"), size)
		save(t, s, snapshot)
		expectStored(t, s, snapshot)
	}
}

func TestLoadingAnEmptyStoreWritesNothing(t *testing.T) {
	s := newStore(t)
	expectStored(t, s, nil)
	if _, err := os.Stat(s.Dir()); sharedReading && !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder was made: %v", err)
	}
}

func TestSaveLeavesNothingOfThePreviousGraph(t *testing.T) {
	s := newStore(t)
	save(t, s, numbered(4711, 1000))
	save(t, s, numbered(2, 1000))
	must(t, filepath.WalkDir(s.Dir(), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "table-4711") {
			t.Errorf("%s still holds it", path)
		}
		return err
	}))
	info, err := os.Stat(s.Dir())
	if must(t, err); runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the store's mode is %s", info.Mode())
	}
}

func TestAVolumeIsNotDeletedUnderItsReader(t *testing.T) {
	if !sharedReading {
		t.Skip("readers take turns here")
	}
	s := newStore(t)
	old := save(t, s, numbered(1, 1000))
	reader, err := s.open(filepath.Base(old), true)
	must(t, err)
	saved := make(chan error, 1)
	go func() { _, err := s.Save(numbered(2, 1000)); saved <- err }()
	for volumes(t, s)[0].Folder == filepath.Base(old) && len(saved) == 0 {
		runtime.Gosched()
	}
	expectStored(t, s, numbered(2, 1000))
	time.Sleep(50 * time.Millisecond) // for a save that does not wait to delete it
	if _, err := os.Stat(old); err != nil {
		t.Errorf("it went while it was open: %v", err)
	}
	must(t, errors.Join(reader.Close(), <-saved))
	if _, err := os.Stat(old); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("it stayed after its reader left: %v", err)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	s := newStore(t)
	newer := fmt.Appendf(nil, `{"format":%d,"generation":{"other":"shape"}}`, Format+1)
	must(t, replaceFile(filepath.Join(s.Dir(), headFile), newer, 0o600))
	if _, _, err := s.Load(t.Context(), false); !errors.Is(err, ErrNewer) {
		t.Errorf("got %v", err)
	}
}

// FuzzDamage spoils one file of a store. Loading must then give the graph as it was saved, or say how to rebuild it.
func FuzzDamage(f *testing.F) {
	const overwrite, truncate, remove = 0, 1, 2
	for file := range uint8(6) {
		f.Add(file, uint8(remove), 0, []byte{})
		for _, at := range []int{0, 9, 20, 3000, -1, -6, -20, -60, -200, -400} {
			f.Add(file, uint8(overwrite), at, []byte{0x7f, 0xff})
			f.Add(file, uint8(truncate), at, []byte{})
		}
	}
	original, snapshot := newStore(f), numbered(1, 5000)
	files, _ := filepath.Glob(filepath.Join(save(f, original, snapshot), "*"))
	files = append(files, filepath.Join(original.Dir(), headFile))
	f.Fuzz(func(t *testing.T, file, how uint8, at int, noise []byte) {
		s := newStore(t)
		must(t, os.CopyFS(s.Dir(), os.DirFS(original.Dir())))
		path := strings.Replace(files[int(file)%len(files)], original.Dir(), s.Dir(), 1)
		data, err := os.ReadFile(path)
		must(t, err)
		at = (at%len(data) + len(data)) % len(data)
		switch how % 3 {
		case overwrite:
			copy(data[at:], noise)
			must(t, os.WriteFile(path, data, 0o600))
		case truncate:
			must(t, os.Truncate(path, int64(at)))
		case remove:
			must(t, os.Remove(path))
		}
		got, _, err := s.Load(t.Context(), true)
		switch {
		case errors.Is(err, ErrDamaged) && strings.Contains(err.Error(), "refresh --full"):
		case filepath.Base(path) == headFile && (errors.Is(err, ErrNewer) || err == nil && got == nil):
		case err != nil || !reflect.DeepEqual(got, snapshot):
			t.Fatalf("with %s spoiled, got another graph or the error %v", filepath.Base(path), err)
		}
	})
}
