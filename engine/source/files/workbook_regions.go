package files

import (
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// area is a rectangle of cells. It counts from 0, and ends before bottom and right.
type area struct{ top, left, bottom, right int }

func parseArea(reference string) area {
	from, to, _ := strings.Cut(strings.ReplaceAll(reference, "$", ""), ":")
	left, top, _ := excelize.CellNameToCoordinates(from)
	right, bottom, _ := excelize.CellNameToCoordinates(to)
	return area{top - 1, left - 1, max(top, bottom), max(left, right)}
}

func (a area) contains(at position) bool {
	return a.top <= at.row && at.row < a.bottom && a.left <= at.column && at.column < a.right
}

// region is the part of a sheet that makes one table: an Excel Table, or all that is in none.
type region struct {
	*grid
	area
	name string
	// declared is what the workbook says of an Excel Table, and is nil for the rest of the sheet.
	declared *excelTable
	// others are the Excel Tables, whose cells the rest of the sheet lacks.
	others []*region
	// besideOthers says that the sheet has other cells, too few to be a table.
	besideOthers bool
}

// excelTable is a range that was formatted as a table. Excelize does not give its counts of header and totals rows.
type excelTable struct {
	Name        string `xml:"name,attr"`
	DisplayName string `xml:"displayName,attr"`
	Reference   string `xml:"ref,attr"`
	HeaderRows  *int   `xml:"headerRowCount,attr"`
	TotalsRows  int    `xml:"totalsRowCount,attr"`
	Columns     []struct {
		Name string `xml:"name,attr"`
	} `xml:"tableColumns>tableColumn"`
}

// readExcelTables gives those of every sheet.
func readExcelTables(file *excelize.File) (tables []*excelTable) {
	for path, content := range file.Pkg.Range {
		table := &excelTable{}
		data, _ := content.([]byte)
		if strings.Contains(fmt.Sprint(path), "tables/") && xml.Unmarshal(data, table) == nil && parseArea(table.Reference).top >= 0 {
			tables = append(tables, table)
		}
	}
	return tables
}

func (w *workbook) excelTables(sheet string) (tables []*excelTable) {
	if len(w.tables) == 0 {
		return nil
	}
	listed, _ := w.GetTables(sheet) // a chart has none
	for _, wanted := range listed {
		isSame := func(t *excelTable) bool { return t.Name == wanted.Name && t.Reference == wanted.Range }
		if at := slices.IndexFunc(w.tables, isSame); at >= 0 {
			tables = append(tables, w.tables[at])
		}
	}
	return tables
}

// nameOf is what an Excel Table is called where it shares its sheet.
func (w *workbook) nameOf(table *excelTable) string {
	name := table.DisplayName
	if name == "" {
		name = table.Name
	}
	for slices.ContainsFunc(w.GetSheetList(), func(sheet string) bool { return strings.EqualFold(sheet, name) }) {
		name += "_table"
	}
	return name
}

// restSuffix names what is left of a sheet beside its one Excel Table.
const restSuffix = "_other"

// sheetOf gives the sheet that has a name, or that holds the Excel Table of that name.
func (w *workbook) sheetOf(name string) string {
	sheets := w.GetSheetList()
	if slices.Contains(sheets, name) {
		return name
	}
	for _, sheet := range sheets {
		if name == sheet+restSuffix || slices.ContainsFunc(w.excelTables(sheet), func(t *excelTable) bool { return w.nameOf(t) == name }) {
			return sheet
		}
	}
	return name
}

// regions cuts a sheet into its tables. A lone one is named after the sheet. A header_row in joinery.yaml makes the sheet one.
func (w *workbook) regions(sheet string, settings Settings, maxRows int) ([]*region, error) {
	if len(w.tables) > 0 {
		maxRows = math.MaxInt // where they end decides what else the sheet holds
	}
	// The cells come first: once Excelize has loaded a sheet for its tables, it takes twice as long to give them.
	g, err := w.grid(sheet, maxRows)
	if err != nil {
		return nil, err
	}
	var tables []*excelTable
	if settings.For(w.path, []string{sheet}).HeaderRow == nil {
		tables = w.excelTables(sheet)
	}
	rest := &region{grid: g, area: area{0, 0, len(g.rows), maxColumns}, name: sheet}
	for _, table := range tables {
		r := &region{grid: g, area: parseArea(table.Reference), name: w.nameOf(table), declared: table}
		r.bottom = max(r.top, min(r.bottom, len(g.rows)))
		rest.others = append(rest.others, r)
	}
	if len(tables) == 0 {
		return []*region{rest}, nil
	}
	for _, r := range rest.others {
		r.grow(rest)
	}
	wide := slices.DeleteFunc(rest.cut(), func(r row) bool { return r.filled() < 2 })
	isTable := len(wide) > 2 || len(wide) == 2 && wide[0].isLabels() && !wide[1].isLabels()
	if len(tables) == 1 {
		lone := rest.others[0]
		lone.name, rest.name = sheet, sheet+restSuffix
		lone.besideOthers = !isTable && len(wide) > 0
	}
	if isTable {
		return append(rest.others, rest), nil
	}
	return rest.others, nil
}

// grow takes in the columns and rows that were typed against an Excel Table without extending it.
func (r *region) grow(rest *region) {
	isFree := func(at position) bool { return at.row < len(r.rows) && at.column >= 0 && !rest.cellAt(at).isBlank() }
	for r.hasHeader() && isFree(position{r.top, r.right}) {
		r.right++
	}
	for r.hasHeader() && isFree(position{r.top, r.left - 1}) {
		r.left--
	}
	for next := r.bottom; next < len(r.rows) && r.declared.TotalsRows == 0; next++ {
		below := r.rows[next].between(r.left, r.right)
		isTaken := slices.ContainsFunc(rest.others, func(other *region) bool {
			return other != r && other.top <= next && next < other.bottom && other.left < r.right && r.left < other.right
		})
		// After a gap, only a complete row of values goes on with the table.
		continues := next == r.bottom || below.filled() == r.right-r.left && !below.isLabels()
		if isTaken || !below.isBlank() && !continues {
			return
		}
		if !below.isBlank() {
			r.bottom = next + 1
		}
	}
}

func (r *region) hasHeader() bool { return r.declared.HeaderRows == nil || *r.declared.HeaderRows > 0 }

func (r *region) owns(at position) bool {
	return r.contains(at) && !slices.ContainsFunc(r.others, func(other *region) bool { return other.contains(at) })
}

func (r *region) cellAt(at position) cell {
	if !r.owns(at) {
		return cell{}
	}
	return r.rows[at.row].at(at.column)
}

// cut gives the region's rows.
func (r *region) cut() []row {
	var rows []row
	for i := r.top; i < r.bottom; i++ {
		own := r.rows[i].between(r.left, r.right)
		if r.others != nil {
			own.cells = slices.Clone(own.cells)
			for j := range own.cells {
				own.cells[j] = r.cellAt(position{i, j})
			}
		}
		rows = append(rows, own)
	}
	return rows
}

// sheet finds the region's header and rows.
func (r *region) sheet(book *workbook, settings Settings) (*sheet, error) {
	s := &sheet{path: book.path, settings: settings.forEither(book.path, r.grid.name, r.name), byHand: true}
	rows := r.cut()
	s.each = func(visit func(row) error) error {
		for _, r := range rows {
			if err := visit(r); err != nil {
				return err
			}
		}
		return nil
	}
	if r.declared != nil && len(rows) > 0 {
		rows = r.applyDeclaration(s, rows)
	} else if err := s.findHeader(); err != nil {
		return nil, err
	}
	width := len(s.names)
	for _, data := range rows {
		if data.line > s.dataAfter {
			width = max(width, len(data.cells))
		}
	}
	s.nameColumns(width)
	merged, err := book.GetMergeCells(r.grid.name, true)
	r.fillMerged(s, rows, merged)
	r.describeRows(s)
	return s, err
}

// applyDeclaration takes the header and the totals row from what the Excel Table says, and gives the rows that are left.
func (r *region) applyDeclaration(s *sheet, rows []row) []row {
	s.dataAfter = r.top
	if r.hasHeader() {
		s.header, s.dataAfter = rows[0].cells, r.top+1
	} else {
		for _, column := range r.declared.Columns {
			s.header = append(s.header, cell{text: column.Name})
		}
	}
	s.nameColumns(r.right - r.left)
	if r.besideOthers {
		s.note(false, "the cells of sheet %s outside its Excel Table are set aside", r.grid.name)
	}
	firstTotal := parseArea(r.declared.Reference).bottom - r.declared.TotalsRows
	if firstTotal >= r.bottom || r.declared.TotalsRows == 0 || s.keepsTotals() || s.settings.FooterRows != nil {
		return rows
	}
	r.bottom = max(firstTotal, r.top)
	s.note(false, "row %d is the totals row of an Excel Table, and is set aside", r.bottom+1)
	return rows[:r.bottom-r.top]
}

// describeRows gives the sheet the looks of its rows, and warns of formulas that were never calculated.
func (r *region) describeRows(s *sheet) {
	s.looks = map[int]look{}
	var uncalculated oddRows
	for i := s.dataAfter; i < r.bottom; i++ {
		l, lacksResult := r.lookOf(i, s.dataAfter)
		if l != (look{}) {
			s.looks[i+1] = l
		}
		if lacksResult && l.formula == noSummary {
			uncalculated.add(r.rows[i])
		}
	}
	if uncalculated.count > 0 {
		s.note(true, "%s of sheet %s has a formula with no saved result, which is read as missing: save the workbook from a spreadsheet",
			uncalculated, r.grid.name)
	}
}

func (r *region) lookOf(i, firstDataRow int) (l look, lacksResult bool) {
	l.outline = r.outline[i+1]
	typed := false
	for j, c := range r.rows[i].cells {
		if !r.owns(position{i, j}) {
			continue
		}
		details := r.details[position{i, j}]
		l.bold, l.indent = l.bold || details.bold, max(l.indent, details.indent)
		l.formula = max(l.formula, summaryOf(details.formula, position{i, j}, firstDataRow))
		typed = typed || c.isAmount() && details.formula == ""
		lacksResult = lacksResult || details.formula != "" && c.text == "" && !strings.Contains(details.formula, `""`)
	}
	l.typedNumbers = typed && l.formula != noSummary
	return l, lacksResult
}
