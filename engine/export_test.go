package engine_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joinery/engine"
)

// openFiles opens a folder named data, beside a joinery.yaml.
func openFiles(t *testing.T, contents map[string]string) (e *engine.Engine, dir string) {
	t.Helper()
	dir = t.TempDir()
	writeFiles(t, dir, map[string]string{"joinery.yaml": "sources: [data]\n"})
	writeFiles(t, dir, contents)
	e, err := engine.Open(engine.Options{Config: filepath.Join(dir, "joinery.yaml"), Store: filepath.Join(dir, "store")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return e, dir
}

func writeFiles(t *testing.T, dir string, contents map[string]string) {
	t.Helper()
	for name, content := range contents {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestExportIsWholeOrAbsentAndNeverOverASource(t *testing.T) {
	e, dir := openFiles(t, map[string]string{"data/t.csv": "a\n1\n", "data/broken.csv": "\xff", "out/old.csv": "kept"})
	if err := os.Symlink(filepath.Join(dir, "data"), filepath.Join(dir, "link")); err != nil {
		t.Skip("no symbolic links here")
	}
	for path, code := range map[string]string{"data/t.csv": engine.CodeRefused, "link/t.csv": engine.CodeRefused,
		"data/broken.csv": engine.CodeRefused, "out/a.txt": engine.CodeInvalid, "out/old.csv": engine.CodeSQL} {
		before, _ := os.ReadFile(filepath.Join(dir, path))
		_, err := e.Export(t.Context(), "SELECT if(i < 5000, i, error('late')) FROM range(6000) r(i)", filepath.Join(dir, path))
		if after, _ := os.ReadFile(filepath.Join(dir, path)); err == nil || engine.FailureOf(err).Code != code || !slices.Equal(before, after) {
			t.Errorf("%s: %v, and it now holds %.20q", path, err, after)
		}
	}
	for limit, want := range map[int]int64{0: 1000, 7: 7} {
		result, err := e.Query(t.Context(), engine.QueryRequest{SQL: "FROM t, range(1000); -- all",
			Output: filepath.Join(dir, "out/old.csv"), Limit: limit})
		if text, _ := os.ReadFile(filepath.Join(dir, "out/old.csv")); err != nil || result.Written != want || len(result.Rows.Rows) > 0 ||
			strings.Count(string(text), "\n") != int(want)+1 {
			t.Errorf("limit %d: %+v, %v", limit, result, err)
		}
	}
	if entries, _ := os.ReadDir(filepath.Join(dir, "out")); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}
