package files

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"
	"github.com/goccy/go-yaml"
	"github.com/xuri/excelize/v2"

	"joinery/kg"
)

// TestReading reads the files of testdata. A line "_" stands for an empty one, and each argument is a setting.
//
//	csv, jsonl: one file, or a series with "--" between the files.
//	xlsx: cells between |, and lines such as "!merge A2:A3". A cell may be *bold, 5@format, =formula or 5=formula.
func TestReading(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			entry := kg.FileSettings{Match: "*"}
			for _, arg := range d.CmdArgs {
				must(t, yaml.Unmarshal([]byte(arg.Key+": "+arg.Vals[0]), &entry))
			}
			input := regexp.MustCompile(`(?m)^_$`).ReplaceAllString(d.Input, "")
			var out strings.Builder
			for _, table := range tablesOf(t, &out, d.Cmd, input, Settings{entry}) {
				describeTable(t, &out, table, Settings{entry})
			}
			return out.String()
		})
	})
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tablesOf(t *testing.T, out *strings.Builder, extension, input string, settings Settings) []*kg.Table {
	dir, format := t.TempDir(), formats["."+extension]
	var paths []string
	for i, text := range strings.Split(input, "\n--\n") {
		path := filepath.Join(dir, fmt.Sprintf("t%d.%s", i+1, extension))
		if format == Workbook {
			writeTestWorkbook(t, path, text)
		} else {
			must(t, os.WriteFile(path, []byte(text+"\n"), 0o600))
		}
		paths = append(paths, path)
	}
	if len(paths) > 1 {
		return []*kg.Table{{Name: "t", Location: kg.Location{Format: format, Files: paths, Root: dir}}}
	}
	listing, err := List(t.Context(), format, paths[0], settings)
	must(t, err)
	for _, note := range listing.Unreadable {
		fmt.Fprintln(out, "left out:", note.Message)
	}
	return listing.Tables
}

func stageRows(t testing.TB, location kg.Location, settings Settings) (*Staged, [][]string) {
	staged, err := Stage(t.Context(), location, settings, filepath.Join(filepath.Dir(location.Files[0]), "staged"))
	must(t, err)
	if staged.Rewrite != nil {
		staged, err = staged.Rewrite()
		must(t, err)
	}
	text, err := os.ReadFile(staged.Path)
	must(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	must(t, err)
	return staged, rows
}

// The advice is the same in many notes, so only its setting is shown.
var adviceText = regexp.MustCompile(`in joinery.yaml, set files: \[\{match: "[^"]*", (.*?)\}\]`)

func describeTable(t *testing.T, out *strings.Builder, table *kg.Table, settings Settings) {
	staged, rows := stageRows(t, table.Location, settings)
	var columns, lines []string
	for _, column := range staged.Columns {
		columns = append(columns, strings.TrimSpace(column.Name+" "+strings.TrimPrefix(column.Type, "VARCHAR")+" "+staged.Shapes[column.Name]))
	}
	for _, r := range rows {
		lines = append(lines, strings.Join(r, "|"))
	}
	fmt.Fprintf(out, "%s(%s): %s\n", table.Name, strings.Join(columns, ", "), strings.Join(lines, "; "))
	for _, note := range staged.Notes {
		kind := map[bool]string{true: "CAUTION", false: "note"}[note.Caution]
		fmt.Fprintf(out, "%s: %s\n", kind, adviceText.ReplaceAllString(note.Message, "<$1>"))
	}
}

func writeTestWorkbook(t *testing.T, path, text string) {
	book, sheet, line := excelize.NewFile(), "Sheet1", 0
	for cells := range strings.SplitSeq(text, "\n") {
		switch command := strings.Fields(cells + " "); {
		case strings.HasPrefix(cells, "!merge"):
			must(t, book.MergeCell(sheet, command[1], command[2]))
		case strings.HasPrefix(cells, "!table"):
			must(t, book.AddTable(sheet, &excelize.Table{Name: command[1], Range: command[2]}))
		case strings.HasPrefix(cells, "!totals"):
			content, _ := book.Pkg.Load("xl/tables/table1.xml")
			book.Pkg.Store("xl/tables/table1.xml", []byte(strings.Replace(string(content.([]byte)), " ref=", ` totalsRowCount="1" ref=`, 1)))
		case strings.HasPrefix(cells, "!sheet"):
			sheet, line = command[1], 0
			_, err := book.NewSheet(sheet)
			must(t, err)
			must(t, book.SetSheetVisible(sheet, false, command[2] == "veryHidden"))
		default:
			line++
			for i, value := range strings.Split(cells, "|") {
				address, _ := excelize.CoordinatesToCellName(i+1, line)
				writeTestCell(t, book, sheet, address, value)
			}
		}
	}
	must(t, book.SaveAs(path))
}

func writeTestCell(t *testing.T, book *excelize.File, sheet, address, text string) {
	text, bold := strings.CutPrefix(text, "*")
	text, formula, _ := strings.Cut(text, "=")
	text, format, _ := strings.Cut(text, "@")
	if value, err := strconv.ParseFloat(text, 64); err == nil {
		must(t, book.SetCellValue(sheet, address, value))
	} else if text != "" {
		must(t, book.SetCellValue(sheet, address, text))
	}
	if formula != "" {
		must(t, book.SetCellFormula(sheet, address, formula))
	}
	if bold || format != "" {
		style := &excelize.Style{Font: &excelize.Font{Bold: bold}}
		if format != "" {
			style.CustomNumFmt = &format
		}
		id, err := book.NewStyle(style)
		must(t, err)
		must(t, book.SetCellStyle(sheet, address, address, id))
	}
}
