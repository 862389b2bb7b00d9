package report

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/source"
)

// FolderName is the folder of reports, unless another is named.
const FolderName = "joinery-reports"

// CodeStale is the failure of a change to a file that is no longer as it was read.
const CodeStale = "stale"

const (
	suffix       = ".md"
	longestName  = 200
	notInAName   = `/\<>:"|?*`
	versionBytes = 12
)

// Folder keeps report files. Its path is absolute, and it is made when the first file is.
type Folder struct{ Path string }

// writing makes the test of a file's version and its replacement one step.
var writing sync.Mutex

// ChooseFolder gives the folder that is named, or else one beside the knowledge file. If that would be among the sources,
// it goes beside them.
func ChooseFolder(named, config string, sources []string) (Folder, error) {
	if named != "" {
		path, err := filepath.Abs(named)
		if err == nil && isAmong(sources, path) {
			err = source.Refuse("%s is among the sources, which are never written: choose another folder for reports", named)
		}
		return Folder{path}, err
	}
	for dir := range upFrom(filepath.Dir(config)) {
		if path := filepath.Join(dir, FolderName); !isAmong(sources, path) {
			return Folder{path}, nil
		}
	}
	return Folder{}, source.Refuse("every folder above %s is among the sources: name one for reports with --reports", config)
}

// upFrom yields a path and each folder above it.
func upFrom(path string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for yield(path) && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
	}
}

// isAmong reports whether a folder is within a source, or holds one. Links are followed.
func isAmong(sources []string, folder string) bool {
	folders := []string{folder}
	for dir := range upFrom(folder) {
		if target, err := filepath.EvalSymlinks(dir); err == nil {
			folders = append(folders, filepath.Join(target, folder[len(dir):]))
			break
		}
	}
	for _, pattern := range sources {
		found, _ := filepath.Glob(pattern)
		for _, path := range append(found, pattern) {
			if isSame(filepath.Dir(path), folder) && !isFolder(path) || slices.ContainsFunc(folders, isWithin(path)) {
				return true
			}
		}
	}
	return false
}

// isWithin tests for the folders that a source, or a glob, takes in.
func isWithin(pattern string) func(folder string) bool {
	return func(folder string) bool {
		for dir := range upFrom(folder) {
			if matches, _ := filepath.Match(pattern, dir); matches || isSame(pattern, dir) {
				return true
			}
		}
		return false
	}
}

func isSame(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func checkName(name string) error {
	isPlain := !strings.ContainsAny(name, notInAName) && !strings.ContainsFunc(name, unicode.IsControl) && utf8.ValidString(name)
	switch {
	case strings.TrimSpace(name) == "":
		return failure.Invalid("a report needs a name")
	case len(name) > longestName:
		return failure.Invalid("a report's name has at most %d bytes", longestName)
	case !isPlain || name[0] == '.' || !filepath.IsLocal(name):
		return failure.Invalid("a report's name is its file's, so it cannot start with a dot or have any of %s", notInAName)
	}
	return nil
}

// Listed is a report in a folder.
type Listed struct {
	// Name is the file's, less .md.
	Name     string    `json:"name"`
	Modified time.Time `json:"modified"`
}

// List gives the reports, with the latest changed first.
func (f Folder) List() ([]Listed, error) {
	entries, err := os.ReadDir(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listed := []Listed{}
	for _, entry := range entries {
		name, isReport := strings.CutSuffix(entry.Name(), suffix)
		if info, err := entry.Info(); err == nil && isReport && info.Mode().IsRegular() && checkName(name) == nil {
			listed = append(listed, Listed{name, info.ModTime()})
		}
	}
	slices.SortFunc(listed, func(a, b Listed) int { return cmp.Or(b.Modified.Compare(a.Modified), cmp.Compare(a.Name, b.Name)) })
	return listed, nil
}

// stored is a report's text as it is on disk. The version is empty if there is no such file.
type stored struct{ text, version string }

func storedAs(text string) stored {
	sum := sha256.Sum256([]byte(text))
	return stored{text, fmt.Sprintf("%x", sum[:versionBytes])}
}

func (f Folder) pathOf(name string) string { return filepath.Join(f.Path, name+suffix) }

func (f Folder) read(name string) (stored, error) {
	if err := checkName(name); err != nil {
		return stored{}, err
	}
	switch info, err := os.Lstat(f.pathOf(name)); {
	case errors.Is(err, fs.ErrNotExist):
		return stored{}, nil
	case err == nil && !info.Mode().IsRegular():
		return stored{}, failure.Invalid("%s is not an ordinary file", f.pathOf(name))
	}
	file, err := os.OpenInRoot(f.Path, name+suffix)
	if err != nil {
		return stored{}, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	switch {
	case err == nil && len(text) > MaxBytes:
		err = errTooLarge
	case err == nil && !utf8.Valid(text):
		err = failure.Invalid("%s is not UTF-8: save it as that, so that no letter is lost", f.pathOf(name))
	}
	return storedAs(string(text)), err
}

// change replaces a report with what is made of it, whole or not at all. An empty version removes it.
func (f Folder) change(name string, revise func(old stored) (stored, error)) (stored, error) {
	writing.Lock()
	defer writing.Unlock()
	old, err := f.read(name)
	if err != nil {
		return old, err
	}
	next, err := revise(old)
	switch {
	case err != nil || next == old:
		return old, err
	case len(next.text) > MaxBytes:
		return old, errTooLarge
	case next.version == "":
		return next, os.Remove(f.pathOf(name))
	}
	if err := os.MkdirAll(f.Path, 0o777); err != nil {
		return old, fmt.Errorf("%w; name another folder for reports with --reports", err)
	}
	return next, execute.WriteWhole(f.pathOf(name), func(draft string) error { return os.WriteFile(draft, []byte(next.text), 0o666) })
}
