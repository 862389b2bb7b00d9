package main

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// runLimited runs joinery with at most so many KiB of data.
func (w *workplace) runLimited(kibibytes string, args ...string) (d document, stderr string) {
	var out, diagnostics bytes.Buffer
	command := exec.Command("sh", append([]string{"-c", `ulimit -d "$0" && exec joinery "$@" --format json`, kibibytes}, args...)...)
	command.Dir, command.Env, command.Stdout, command.Stderr = w.dir, w.env, &out, &diagnostics
	_ = command.Run()
	d = document{exit: command.ProcessState.ExitCode(), text: out.String()}
	if err := json.Unmarshal(out.Bytes(), &d); err != nil {
		w.Errorf("the output is not one document: %v\n%.500s", err, &diagnostics)
	}
	return d, diagnostics.String()
}

func TestRunningOutOfMemoryIsAMessageAndNoCrash(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector cannot start under a limit")
	}
	t.Parallel()
	w := newWorkplace(t)
	w.write("data/t.csv", "n\n7\n")
	const limit = "800000"
	small, _ := w.runLimited(limit, "sql", "FROM t")
	w.expectRows(small, "[[7]]")
	refused, _ := w.runLimited(limit, "sql", "DROP TABLE t")
	w.expect(refused, 3, "refused")

	large, stderr := w.runLimited(limit, "sql", "--limit=2000000", "SELECT repeat('x', 400) || range FROM range(2000000)")
	if large.exit != 1 || !strings.Contains(strings.ToLower(large.Error.Message), "out of memory") || strings.Contains(stderr, "goroutine") {
		t.Errorf("got status %d, %.300s and %.300s", large.exit, large.text, stderr)
	}
}
