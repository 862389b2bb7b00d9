package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/llm/ollamatest"
)

// A refusal must come before the work, so each runs with too little memory to do it.
const littleMemory = "--memory-limit=64MB"

func TestInputPastALimitIsRefused(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	twoVersions(w)
	nested := func(depth int) string {
		return "SELECT " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth)
	}
	sql := func(command, text string) document {
		_, finish := w.start(t.Context(), text, command, "-", littleMemory)
		return finish()
	}
	w.expectRows(sql("sql", nested(90)), "[[1]]")
	w.expectRows(sql("sql", "SELECT length('"+strings.Repeat("x", 200_000)+"')"), "[[200000]]")
	for _, command := range []string{"sql", "check"} {
		w.expect(sql(command, nested(50_000)), 3, "levels of brackets")
		w.expect(sql(command, "SELECT 1"+strings.Repeat(" ", 20<<20)+"+ 1"), 3, "KiB")
		// Depth that takes no brackets must not overflow a stack either.
		for _, deep := range []string{"SELECT 1" + strings.Repeat("+1", 100_000), "SELECT " + strings.Repeat("NOT ", 50_000) + "true"} {
			if d := sql(command, deep); d.exit != 1 && d.exit != 3 {
				t.Errorf("%s of %.20s...: status %d, %.300s", command, deep, d.exit, d.text)
			}
		}
	}

	w.expect(w.run("context", strings.Repeat("é", engine.MaxQuestionLength)), 0)
	for _, command := range []string{"ask", "context"} {
		w.expect(w.run(command, strings.Repeat("é", engine.MaxQuestionLength+1)), 2, fmt.Sprint("the limit is ", engine.MaxQuestionLength))
	}
	if len(w.ollama.Requests(ollamatest.Chat)) > 0 {
		t.Error("the model was given a question past the limit")
	}
}

func TestTableWithTooManyColumnsIsSetAside(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	twoVersions(w)
	columns := make([]string, engine.MaxColumns+1)
	for i := range columns {
		columns[i] = fmt.Sprint("true AS c", i)
	}
	w.parquet("data/wide.parquet", "SELECT "+strings.Join(columns, ", "))
	w.expect(w.run("discover", littleMemory), 0, fmt.Sprint("the limit is ", engine.MaxColumns))
	w.expectRows(w.run("sql", countSQL), "[[10]]")
}

func TestTooManyFilesAreRefusedUnopened(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	twoVersions(w)
	for i := range engine.MaxTables {
		// Opened, these would be set aside as unreadable, and discovery would succeed.
		must(t, os.WriteFile(w.path(fmt.Sprintf("data/x%dx%dx.parquet", i/100, i%100)), nil, 0o600))
	}
	w.expect(w.run("discover", littleMemory), 1, fmt.Sprint("the limit is ", engine.MaxTables))
}

func TestWorkbookThatUnpacksTooLargeIsSetAside(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	twoVersions(w)
	file, err := os.Create(w.path("data/huge.xlsx"))
	must(t, err)
	archive := zip.NewWriter(file)
	_, err = archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 1 << 30})
	must(t, errors.Join(err, archive.Close(), file.Close()))
	w.expect(w.run("discover", littleMemory), 0, "huge.xlsx", "unzip size exceeds")
}

func TestQueryPastItsMemoryOrCellSizeIsStopped(t *testing.T) {
	t.Parallel()
	w := newWorkplace(t)
	twoVersions(w)
	w.expect(w.run("sql", "SELECT len(list(n)) FROM range(1000000000) r(n)", littleMemory, "--spill-limit=1MB"), 1, "--memory-limit")
	if d := w.run("sql", "SELECT repeat('x', 20000000)"); d.exit == 0 || !strings.Contains(d.Error.Message, "16 MiB") {
		t.Errorf("a cell of 20 MB gave status %d and %.300s", d.exit, d.text)
	}
}
