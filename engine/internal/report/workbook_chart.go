package report

import (
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"

	"joinery/engine/internal/chart"
)

// addChart adds a chart that a spreadsheet draws itself. Its figures go on chartSheet, a row for each label, blank at a gap.
func (b *workbook) addChart(c chart.Chart, sheet, corner string) {
	series := c.Series
	if c.Kind == chart.Waterfall {
		series = c.Stack()
	}
	head := b.writeChartData(c, series)
	within := func(column, from, to int) string {
		name, _ := excelize.ColumnNumberToName(column)
		return fmt.Sprintf("'%s'!$%s$%d:$%[2]s$%[4]d", chartSheet, name, from, to)
	}
	figures := func(column int) string { return within(column, head+1, head+len(c.Labels)) }
	native := nativeChart(c)
	for i, s := range series {
		drawn := excelize.ChartSeries{Name: within(i+2, head, head), Categories: figures(1), Values: figures(i + 2), Fill: solid(s.Colour)}
		if s.Colour == "" {
			drawn.Fill = excelize.Fill{Type: "pattern", Pattern: 1}
		}
		if c.Kind == chart.Line || c.Kind == chart.Scatter {
			drawn.Line, drawn.Marker = excelize.LineOptions{Width: 2}, excelize.ChartMarker{Symbol: "circle", Size: 4, Fill: drawn.Fill}
		}
		native.Series = append(native.Series, drawn)
	}
	if c.Kind == chart.Scatter {
		native.Series[1].Categories = native.Series[0].Values
		native.Series = native.Series[1:]
	}
	b.check(b.AddChart(sheet, corner, native))
}

// writeChartData gives the row of the series' names.
func (b *workbook) writeChartData(c chart.Chart, series []chart.Series) (head int) {
	if b.chartRows == 0 {
		b.newSheet(chartSheet)
		b.check(b.SetColWidth(chartSheet, "A", "A", widest))
	}
	head = b.chartRows + 1
	b.chartRows = head + len(c.Labels) + 1
	b.check(b.SetSheetCol(chartSheet, cellName(1, head), new(append([]string{c.Title}, c.Labels...))))
	for i, s := range series {
		b.check(b.SetCellStr(chartSheet, cellName(i+2, head), s.Name))
		for at, mark := range s.Marks {
			if mark != nil {
				b.check(b.SetCellFloat(chartSheet, cellName(i+2, head+1+at), mark.Value, -1, 64))
			}
		}
		b.check(b.SetCellStyle(chartSheet, cellName(i+2, head+1), cellName(i+2, head+len(c.Labels)), b.numberStyle(numberFormat(s.Format))))
	}
	b.check(b.SetRowStyle(chartSheet, head, head, b.styles[headerStyle]))
	return head
}

func nativeChart(c chart.Chart) *excelize.Chart {
	const width, leastHeight, barHeight = 720, 360, 22
	ink := excelize.Font{Color: "#1b2333", Size: 9}
	native := &excelize.Chart{
		Type: excelize.Col, ShowBlanksAs: "gap", VaryColors: new(false), GapWidth: new(uint(60)),
		Title:     excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: strings.TrimSpace(c.Title + "  " + c.Note)}}},
		Dimension: excelize.ChartDimension{Width: width, Height: leastHeight},
		XAxis:     excelize.ChartAxis{Font: ink, TickLabelPosition: excelize.ChartTickLabelLow},
		YAxis:     excelize.ChartAxis{Font: ink, MajorGridLines: true},
	}
	native.YAxis.NumFmt.CustomNumFmt = numberFormat(c.Series[len(c.Series)-1].Format)
	if !c.HasLegend() {
		native.Legend.Position = "none"
	}
	if c.Stacked {
		native.Type = excelize.ColStacked
	}
	switch c.Kind {
	case chart.Line:
		native.Type = excelize.Line
	case chart.Scatter:
		native.Type = excelize.Scatter
	case chart.Bars, chart.Waterfall:
		native.Type, native.XAxis.ReverseOrder = excelize.Bar, true
		native.Dimension.Height = uint(max(leastHeight, barHeight*len(c.Labels)))
		if c.Stacked {
			native.Type = excelize.BarStacked
		}
	}
	return native
}
