package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"joinery/engine/internal/chart"
	"joinery/engine/internal/display"
	"joinery/engine/internal/finding"
	"joinery/engine/source/files"
)

const (
	frontSheet, chartSheet = "Report", "Chart data"
	// Widths are in characters.
	narrowest, widest, proseWidth = 12, 50, 120
	// A sheet's name has at most 31 characters, of which one outside the basic plane takes two.
	longestSheetName = 27
)

// workbook is a report on its way into sheets. It keeps the first error, so that its writers need not check each cell.
type workbook struct {
	*excelize.File
	err    error
	styles map[string]int
	// numberStyles are by number format, and momentStyles by SQL type.
	numberStyles, momentStyles map[string]int
	// chartRows counts the rows of chartSheet that are in use.
	chartRows int
}

// The styles of text, besides those named after a severity.
const (
	titleStyle, headingStyle, proseStyle = "title", "heading", "prose"
	headerStyle, numberHeaderStyle       = "header", "number header"
	codeStyle, linkStyle                 = "code", "link"
)

func textStyles() map[string]*excelize.Style {
	wrapped := &excelize.Alignment{WrapText: true, Vertical: "top"}
	header := func(side string) *excelize.Style {
		return &excelize.Style{
			Font: &excelize.Font{Bold: true}, Fill: solid("#e8edf7"), Alignment: &excelize.Alignment{Horizontal: side},
		}
	}
	return map[string]*excelize.Style{
		titleStyle:              {Font: &excelize.Font{Bold: true, Size: 16}},
		headingStyle:            {Font: &excelize.Font{Bold: true, Size: 13}},
		proseStyle:              {Alignment: wrapped},
		headerStyle:             header("left"),
		numberHeaderStyle:       header("right"),
		codeStyle:               {Font: &excelize.Font{Family: "Consolas", Size: 9}},
		linkStyle:               {Font: &excelize.Font{Color: "#2f5fd0", Underline: "single"}},
		string(finding.Note):    {Font: &excelize.Font{Color: "#5f6a7e"}},
		string(finding.Warning): {Font: &excelize.Font{Color: "#8a5a00", Bold: true}},
		string(finding.Error):   {Font: &excelize.Font{Color: "#b42332", Bold: true}},
	}
}

func solid(colour string) excelize.Fill {
	return excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour}}
}

func (b *workbook) check(err error) { b.err = cmp.Or(b.err, err) }

func (b *workbook) newStyle(style *excelize.Style) int {
	id, err := b.NewStyle(style)
	b.check(err)
	return id
}

func (b *workbook) newSheet(name string) {
	_, err := b.NewSheet(name)
	b.check(err)
	b.fitToPage(name)
}

func (b *workbook) fitToPage(sheet string) {
	b.check(b.SetSheetView(sheet, 0, &excelize.ViewOptions{ShowGridLines: new(false)}))
	b.check(b.SetSheetProps(sheet, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	b.check(b.SetPageLayout(sheet, &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToWidth: new(1), FitToHeight: new(0)}))
}

func cellName(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column, row)
	return name
}

func (r *Report) writeWorkbook(w io.Writer) error {
	b := &workbook{File: excelize.NewFile(), styles: map[string]int{}, numberStyles: map[string]int{}}
	for name, style := range textStyles() {
		b.styles[name] = b.newStyle(style)
	}
	b.momentStyles, b.err = files.MomentStyles(b.File)
	b.check(b.SetSheetName(b.GetSheetName(0), frontSheet))
	names := sheetNames(r.Figures)
	b.writeFront(r, names)
	for _, name := range names {
		b.newSheet(name)
	}
	for i, f := range r.Figures {
		b.writeFigure(f, names[i])
	}
	if b.err == nil {
		b.check(b.Write(w))
	}
	return errors.Join(b.err, b.Close())
}

// sheetNames numbers the figures' titles, less what a sheet's name may not hold.
func sheetNames(figures []*Figure) []string {
	names := make([]string, len(figures))
	for i, f := range figures {
		isBarred := func(r rune) bool { return strings.ContainsRune(`:\/?*[]'`, r) || !unicode.IsPrint(r) || r > 0xffff }
		title := strings.Join(strings.FieldsFunc(f.Title, func(r rune) bool { return r == ' ' || isBarred(r) }), " ")
		names[i] = strings.TrimSpace(fmt.Sprintf("%d %.*s", i+1, longestSheetName, title))
	}
	return names
}

// writeFront writes the report's prose, with its headline figures and a link to each figure's sheet.
func (b *workbook) writeFront(r *Report, sheets []string) {
	b.fitToPage(frontSheet)
	b.check(b.SetColWidth(frontSheet, "A", "A", proseWidth))
	row := 0
	line := func(style, text string) {
		row++
		b.check(b.SetCellStr(frontSheet, cellName(1, row), text))
		b.check(b.SetCellStyle(frontSheet, cellName(1, row), cellName(1, row), b.styles[style]))
	}
	line(string(finding.Note), r.About())
	if r.InDoubt() {
		line(string(finding.Warning), r.Warning())
	}
	for i, piece := range r.prose() {
		for _, p := range paragraphs(piece) {
			if p.level > 0 {
				row++
			}
			line([]string{proseStyle, titleStyle, headingStyle}[min(p.level, 2)], p.text)
		}
		if i == len(r.Figures) {
			break
		}
		for _, sentence := range r.Figures[i].summary() {
			line(proseStyle, sentence)
		}
		line(linkStyle, "Sheet "+sheets[i])
		b.check(b.SetCellHyperLink(frontSheet, cellName(1, row), "'"+sheets[i]+"'!A1", "Location"))
	}
}

// summary is what a figure says in a few lines.
func (f *Figure) summary() []string {
	lines := f.Sentences()
	if f.Chart != nil && f.Chart.Kind == chart.Headline {
		for _, s := range f.Chart.Series {
			lines = append(lines, s.Name+": "+s.Marks[0].Text)
		}
	}
	return lines
}

// writeFigure fills a sheet: what to know first, the table with the chart beside it, and then the SQL.
func (b *workbook) writeFigure(f *Figure, sheet string) {
	text := func(style, text string) []any { return []any{excelize.Cell{StyleID: b.styles[style], Value: text}} }
	above := [][]any{text(titleStyle, f.Title), text(string(finding.Note), f.Caption())}
	for _, found := range f.Findings {
		above = append(above, text(string(found.Severity), fmt.Sprintf("%s: %s", found.Severity, found.Message)))
	}
	above = append(above, nil)
	// The sheet is streamed, so all else that it has must be in place before.
	if f.Chart != nil && f.Chart.Kind != chart.Headline {
		b.addChart(*f.Chart, sheet, cellName(len(f.Columns)+2, len(above)+1))
	}
	stream, err := b.NewStreamWriter(sheet)
	if b.check(err); err != nil {
		return
	}
	header := make([]any, len(f.Columns))
	for i, name := range f.table.Names() {
		header[i] = excelize.Cell{StyleID: b.styles[headerStyle], Value: name}
		if f.table.Formats[i].Numeric {
			header[i] = excelize.Cell{StyleID: b.styles[numberHeaderStyle], Value: name}
		}
		b.check(stream.SetColWidth(i+1, i+1, columnWidth(f.table, i)))
	}
	row := 0
	add := func(cells []any) {
		row++
		b.check(stream.SetRow(cellName(1, row), cells))
	}
	for _, cells := range append(above, header) {
		add(cells)
	}
	for i := range f.Rows.Rows {
		add(b.cells(f.table, i))
	}
	for _, sql := range f.Statements() {
		row++
		for line := range strings.SplitSeq(sql, "\n") {
			for part := range slices.Chunk([]rune(line), excelize.TotalCellChars/2) {
				add(text(codeStyle, string(part)))
			}
		}
	}
	b.check(stream.Flush())
}

func columnWidth(table display.Table, column int) float64 {
	const sampled, spare = 200, 3
	longest := utf8.RuneCountInString(table.Name(column))
	for row := range min(sampled, len(table.Rows.Rows)) {
		longest = max(longest, utf8.RuneCountInString(table.Text(row, column)))
	}
	return float64(min(max(longest+spare, narrowest), widest))
}

// cells keeps numbers and dates as they are, and gives them the formats of the table.
func (b *workbook) cells(table display.Table, row int) []any {
	cells := make([]any, len(table.Columns))
	for i, cell := range table.Rows.Rows[row] {
		format := table.FormatAt(row, i)
		switch value := files.SheetCell(cell, table.Columns[i].Type, b.momentStyles).(type) {
		case float64:
			cells[i] = excelize.Cell{StyleID: b.numberStyle(numberFormat(format)), Value: value}
		case excelize.Cell:
			if format.Grain == "month" {
				value.StyleID = b.numberStyle("mmm yyyy")
			}
			cells[i] = value
			if display.GrainMonths[format.Grain] > 1 {
				cells[i] = table.Text(row, i) // a sheet has no format for a quarter
			}
		case string:
			cells[i] = value
			// An amount is kept as a number, so that it adds up, even if a sheet keeps fewer of its digits.
			if format.Role == display.Measure && format.Decimals > 0 && display.IsNumber(cell) {
				cells[i] = excelize.Cell{StyleID: b.numberStyle(numberFormat(format)), Value: display.Float(cell)}
			} else if files.OverflowsCell(value) {
				b.check(fmt.Errorf("a cell holds %d characters, and %s has more: write the report as .html", excelize.TotalCellChars, table.Name(i)))
			}
		default:
			cells[i] = value
		}
	}
	return cells
}

func numberFormat(format display.Format) string {
	if format.Role == display.Label {
		return "General"
	}
	code := "0"
	if format.Separated {
		code = "#,##0"
	}
	if format.Decimals > 0 {
		code += "." + strings.Repeat("0", format.Decimals)
	}
	if format.Percent {
		code += `\%` // a bare sign would multiply by a hundred
	}
	return code
}

func (b *workbook) numberStyle(code string) int {
	if _, known := b.numberStyles[code]; !known {
		b.numberStyles[code] = b.newStyle(&excelize.Style{CustomNumFmt: &code})
	}
	return b.numberStyles[code]
}
