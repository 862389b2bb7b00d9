package files

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestScan(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.csv", "b.txt", "._a.csv", "sub/c.JSON.gz", ".git/d.json", "store/0123456789abcdef/memory/hidden.json"} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(dir, filepath.Join(dir, "sub", "loop")); err != nil {
		t.Skip("no symbolic links here")
	}
	cases := map[string]string{". a.csv": "a.csv c.JSON.gz", "?.*": "a.csv", "*.txt": "b.txt", "b.txt": "b.txt", "*.none": ""}
	for given, want := range cases {
		var paths, names []string
		for path := range strings.FieldsSeq(given) {
			paths = append(paths, filepath.Join(dir, path))
		}
		found, err := Scan(paths, filepath.Join(dir, "store"))
		for _, file := range found {
			names = append(names, filepath.Base(file.Path))
		}
		if strings.Join(names, " ") != want || (err == nil) != (want != "") {
			t.Errorf("%s gave %v, %v; want %s", given, names, err, want)
		}
	}
}
