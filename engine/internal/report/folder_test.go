package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheFolderIsNeverAmongTheSources(t *testing.T) {
	top := t.TempDir()
	in := func(path string) string { return filepath.Join(top, path) }
	must(t, os.MkdirAll(in("work/data/deep"), 0o700))
	must(t, os.WriteFile(in("work/data/a.csv"), nil, 0o600))
	must(t, os.Symlink(in("work/data/deep"), in("link")))
	for _, c := range []struct{ named, from, source, want string }{
		{"", "work", "work/data", "work/joinery-reports"},
		{"", "work/data/deep", "work/data", "work/joinery-reports"},
		{"", "work/data", "work/data/*.csv", "work/data/joinery-reports"},
		{"", "work/data", "work/data/*", "work/joinery-reports"},
		{"", "link", "work/data", "joinery-reports"},
		{"work/mine", "work", "work/data", "work/mine"},
		{"work/data/new", "work", "work/data", ""},
		{"link/new", "work", "work/data", ""},
		{"work/data", "work", "work/data/a.csv", ""},
	} {
		if c.named != "" {
			c.named = in(c.named)
		}
		folder, err := ChooseFolder(c.named, in(c.from+"/joinery.yaml"), []string{in(c.source)})
		if isRefused := err != nil; isRefused != (c.want == "") || !isRefused && folder.Path != in(c.want) {
			t.Errorf("%+v: got %s, %v", c, folder.Path, err)
		}
	}
}

func TestNoNameLeavesTheFolder(t *testing.T) {
	top := t.TempDir()
	folder, outside := Folder{filepath.Join(top, "reports")}, filepath.Join(top, "outside.md")
	must(t, os.Mkdir(folder.Path, 0o700))
	must(t, os.WriteFile(outside, []byte("private"), 0o600))
	must(t, os.Symlink(outside, folder.pathOf("link")))
	write := func(stored) (stored, error) { return storedAs("new"), nil }
	for _, name := range []string{
		"../outside", `..\outside`, filepath.Join(top, "outside"), "link", "", " ", "..", ".hidden", "a\x00b", "a\nb", strings.Repeat("n", 300),
	} {
		if file, err := folder.read(name); err == nil {
			t.Errorf("%q was read: %q", name, file.text)
		}
		if _, err := folder.change(name, write); err == nil {
			t.Errorf("%q was written", name)
		}
	}
	_, err := folder.change("Größe & more, v1.2", write)
	must(t, err)
	listed, err := folder.List()
	if kept, _ := os.ReadFile(outside); string(kept) != "private" || err != nil || len(listed) != 1 || listed[0].Name != "Größe & more, v1.2" {
		t.Errorf("outside is %q, and inside %v (%v)", kept, listed, err)
	}
}
