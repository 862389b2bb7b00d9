package engine_test

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"

	"joinery/engine"
)

const hostile = `=1+1 <script>x</script> | [a](b) *c* 'd' & {start} ` + "```"

var ledger = `CREATE TABLE sales AS SELECT * FROM (VALUES
	(1, DATE '2024-05-31', 'North', 1000.25), (2, DATE '2024-05-01', 'South', 200), (3, DATE '2024-06-01', 'North', 36000.5),
	(4, DATE '2024-06-30', '` + strings.ReplaceAll(hostile, "'", "''") + `', 362.3), (5, DATE '2024-08-31', 'South', 7)
) t(sale_id, sold_on, region, amount)`

// fences lets a report be written in a raw string.
var fences = strings.NewReplacer("~~~", "```")

var monthEnd = fences.Replace(`---
parameters: {region: North}
---
# Sales in {period}

~~~sql
SELECT sum(amount) AS total FROM sales WHERE sold_on >= '{start}' AND sold_on < '{end}'
~~~

## By region

~~~sql
SELECT region, SUM(amount) AS sold, share(SUM(amount)) WHERE {period}
~~~

## Only {region}

~~~sql
SELECT SUM(amount) AS own WHERE region = '{region}' AND date <= '{last_day}' AND date >= '{start}'
~~~
`)

func (f *fixture) report(text, period string, values map[string]string) *engine.Document {
	f.t.Helper()
	report, err := f.Report(f.t.Context(), engine.ReportRequest{Text: text, Period: period, Values: values})
	must(f.t, err)
	return report
}

func written(t *testing.T, report *engine.Document, format string) string {
	t.Helper()
	var out bytes.Buffer
	must(t, report.Write(&out, format))
	return out.String()
}

func holdsAll(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in:\n%s", want, text)
		}
	}
}

func TestReports(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ledger)
	for name, test := range map[string]func(*testing.T, *fixture){
		"one file gives two months": twoMonths, "data stays text in a page and Markdown": textInPages, "a workbook": reportAsWorkbook,
		"doubts are kept": doubtsInReports, "bad files are refused": badReports, "a file is whole and no source": savedReports,
	} {
		t.Run(name, func(t *testing.T) { test(t, f) })
	}
}

func twoMonths(t *testing.T, f *fixture) {
	holdsAll(t, written(t, f.report(monthEnd, "2024-05", nil), "md"),
		"# Sales in May 2024", "| 1,200.25 |", "| North | 1,000.25 | 83.3% |", "## Only North\n\n| own |\n| ---: |\n| 1,000.25 |",
		"Data through 2024-08-31", "sold_on >= '2024-05-01' AND sold_on < '2024-06-01'")
	june := f.report(monthEnd, "2024-06", nil)
	holdsAll(t, written(t, june, "html"), "<h1>Sales in June 2024</h1>", "<dd>36,362.80</dd>", "99.0%", "<dd>36,000.50</dd>", "<svg")
	if june.InDoubt() || len(f.requests) > 0 {
		t.Errorf("%s, after %d model calls", june.Warning(), len(f.requests))
	}
}

func textInPages(t *testing.T, f *fixture) {
	report := f.report(monthEnd, "2024-06", map[string]string{"region": hostile})
	markdown := []byte(written(t, report, "md"))
	var rendered bytes.Buffer
	tree := parser.New(parser.WithExtensions(extension.NewTableParser())).Parse(markdown)
	must(t, html.New(html.WithUnsafe(), html.WithExtensions(extension.NewTableHTMLRenderer())).Render(&rendered, markdown, tree))
	escaped := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(hostile)
	for _, page := range []string{rendered.String(), written(t, report, "html")} {
		holdsAll(t, strings.ReplaceAll(page, "&#39;", "'"), ">"+escaped+"</td>", "<h2>Only "+escaped+"</h2>")
		if strings.Contains(page, "<script") || strings.Contains(page, "<em>") {
			t.Errorf("the data became markup:\n%s", page)
		}
	}
	if got := engine.CellText(report.Figures[2].Rows.Rows[0][0]); got != "362.30" {
		t.Errorf("the value picked %s", got)
	}
}

func reportAsWorkbook(t *testing.T, f *fixture) {
	content := written(t, f.report(monthEnd, "2024-06", map[string]string{"region": hostile}), "xlsx")
	book, err := excelize.OpenReader(strings.NewReader(content))
	must(t, err)
	sheets := book.GetSheetList()
	if len(sheets) != 5 || !slices.Equal(sheets[:3], []string{"Report", "1 Sales in June 2024", "2 By region"}) {
		t.Fatalf("the sheets are %q", sheets)
	}
	shown := func(sheet string, options ...excelize.Options) (text string) {
		rows, err := book.GetRows(sheet, options...)
		must(t, err)
		for _, row := range rows {
			text += strings.Join(row, ";") + "\n"
		}
		return text
	}
	holdsAll(t, shown("Report"), "total: 36,362.80", "Only "+hostile)
	holdsAll(t, shown("2 By region"), "North;36,000.50;99.0%", hostile+";362.30;1.0%", "Data through 2024-08-31", "GROUP BY")
	holdsAll(t, shown("2 By region", excelize.Options{RawCellValue: true}), "North;36000.5;99.003")
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	must(t, err)
	parts := map[string]string{}
	for _, file := range archive.File {
		reader, err := file.Open()
		must(t, err)
		part, err := io.ReadAll(reader)
		must(t, err)
		if parts[file.Name] = string(part); strings.Contains(file.Name, "worksheets") && bytes.Contains(part, []byte("<f>")) {
			t.Errorf("%s has a formula", file.Name)
		}
	}
	holdsAll(t, parts["xl/worksheets/sheet3.xml"], "<drawing ")
	holdsAll(t, parts["xl/charts/chart1.xml"], "barChart", "!$B$2:$B$3")
	holdsAll(t, shown("Chart data"), "sold by region;sold\nNorth;36,000.50\n")
}

func doubtsInReports(t *testing.T, f *fixture) {
	late := f.report(monthEnd, "2024-10", nil)
	if !late.InDoubt() {
		t.Error("a month after the data is not in doubt")
	}
	for _, format := range []string{"html", "md"} {
		holdsAll(t, written(t, late, format), "Some figures are doubtful", "The data ends on 2024-08-31, before October 2024 starts.")
	}
	holdsAll(t, written(t, f.report(fences.Replace("~~~sql\nFROM sales\n~~~"), "2024-06", nil), "md"), "does not use the report's period")

	turn := engine.Turn{Question: "Is it {a} *b*?", SQL: "SELECT '{start}```' AS mark", Doubtful: true}
	must(t, f.AddTurn(t.Context(), "talk", turn))
	text, err := f.ConversationText(t.Context(), "talk")
	must(t, err)
	talk := f.report(text, "", nil)
	if figure := talk.Figures[0]; !talk.InDoubt() || figure.Title != turn.Question || figure.SQL != turn.SQL {
		t.Errorf("%+v came of:\n%s", figure, text)
	}
}

func badReports(t *testing.T, f *fixture) {
	for _, c := range []struct{ text, period, name, want string }{
		{monthEnd, "", "", "line 6: {start} needs a period"},
		{monthEnd, "2024-06", "regoin", "no {regoin} to set"},
		{monthEnd, "2024-06", "start", "comes from the period"},
		{"\n~~~sql\nSELECT '{who}'\n~~~", "", "", "line 2: {who} has no value"},
		{"~~~sql\nSELECT missing FROM sales\n~~~", "", "", "missing"},
		{"~~~sql\nDELETE FROM sales\n~~~", "", "", "only a single SELECT"},
		{"~~~sql chart=pie\nSELECT 1\n~~~", "", "", `not "chart=pie"`},
		{strings.Repeat("~~~sql\nSELECT 1\n~~~\n", 201), "", "", "at most 200 blocks"},
		{strings.Repeat("x", engine.MaxReportBytes+1), "", "", "at most 1024 KiB"},
	} {
		request := engine.ReportRequest{Text: c.text, Period: c.period}
		if c.name != "" {
			request.Values = map[string]string{c.name: "x"}
		}
		if _, err := f.Report(t.Context(), request); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func savedReports(t *testing.T, f *fixture) {
	report := f.report(monthEnd, "2024-06", nil)
	if err := f.SaveReport(report, filepath.Join(f.dir, "data", "june.xlsx")); err == nil || engine.FailureOf(err).Code != engine.CodeRefused {
		t.Errorf("a workbook among the sources gave %v", err)
	}
	path := filepath.Join(t.TempDir(), "june.xlsx")
	must(t, os.WriteFile(path, []byte("earlier"), 0o600))
	if err := f.SaveReport(f.report("~~~sql\nSELECT repeat('x', 40000)\n~~~", "", nil), path); err == nil {
		t.Error("a cell that is too long was written")
	}
	kept, _ := os.ReadFile(path)
	beside, _ := os.ReadDir(filepath.Dir(path))
	sources, _ := os.ReadDir(filepath.Join(f.dir, "data"))
	if string(kept) != "earlier" || len(beside) != 1 || len(sources) != 1 {
		t.Errorf("the file has %.20q; there are %v and %v", kept, beside, sources)
	}
}
