package chart

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-analyze/charts"

	"joinery/engine/internal/display"
	"joinery/engine/internal/failure"
)

// The formats of a picture.
const (
	SVG = "svg"
	PNG = "png"
)

const (
	width, plotHeight, margin = 880, 400, 16
	// A bar takes this much height, and a title with its note this much.
	barHeight, headHeight = 28, 56
	longestLabel          = 36
	longestTitle          = 90
)

var (
	ink, muted = charts.ColorRGB(0x1b, 0x23, 0x33), charts.ColorRGB(0x5f, 0x6a, 0x7e)
	padding    = charts.NewBox(margin, margin, 2*margin, margin)
)

func font(size float64, colour charts.Color) charts.FontStyle {
	return charts.FontStyle{FontSize: size, FontColor: colour}
}

// Draw gives the chart as a picture: SVG or PNG.
func (c Chart) Draw(format string) ([]byte, error) {
	if format != SVG && format != PNG {
		return nil, failure.Invalid("a chart is drawn as svg or png, not %q", format)
	}
	p := charts.NewPainter(charts.PainterOptions{OutputFormat: format, Width: width, Height: c.height()})
	var err error
	switch c.Kind {
	case Headline:
		c.drawHeadline(p)
	case Line:
		err = p.LineChart(c.lineOptions())
	case Scatter:
		err = p.ScatterChart(c.scatterOptions())
	case Columns:
		err = p.BarChart(c.barOptions())
	default:
		err = p.BarChart(c.reversed().barOptions())
	}
	if err != nil {
		return nil, err
	}
	return p.Bytes()
}

// reversed puts the first label last, since the library lays bars from the bottom up.
func (c Chart) reversed() Chart {
	c.Labels, c.Series = backwards(c.Labels), slices.Clone(c.Series)
	for i, s := range c.Series {
		c.Series[i].Marks = backwards(s.Marks)
	}
	return c
}

func backwards[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func (c Chart) height() int {
	switch {
	case c.Kind == Headline:
		return (len(c.Series)+figuresAcross-1)/figuresAcross*figureHeight + margin
	case c.Kind != Bars && c.Kind != Waterfall:
		return plotHeight
	case c.Stacked || len(c.Series) == 1:
		return 2*headHeight + barHeight*(len(c.Labels)+1)
	}
	return 2*headHeight + barHeight*(len(c.Labels)*(len(c.Series)+1)/2+1)
}

// snip keeps a label to one line of a length that leaves room for the chart.
func snip(text string, longest int) string {
	if runes := []rune(display.Safe(text)); len(runes) > longest {
		return string(runes[:longest-1]) + "…"
	}
	return display.Safe(text)
}

func theme(series []Series) charts.ColorPalette {
	var palette []charts.Color
	for _, s := range series {
		if s.Colour == "" {
			palette = append(palette, charts.ColorTransparent)
		} else {
			palette = append(palette, charts.ColorFromHex(s.Colour))
		}
	}
	return charts.MakeTheme(charts.ThemeOption{
		BackgroundColor: charts.ColorWhite, TextColor: muted, TextColorTitle: ink, TextColorLabel: ink, SeriesColors: palette,
		AxisStrokeColor: charts.ColorFromHex("#cdd3df"), AxisSplitLineColor: charts.ColorFromHex("#e4e7ee"),
	})
}

func (c Chart) titleOptions() charts.TitleOption {
	return charts.TitleOption{
		Text: snip(c.Title, longestTitle), Subtext: c.Note, Offset: charts.OffsetLeft, FontStyle: font(12, ink), SubtextFontStyle: font(9, muted),
	}
}

func (c Chart) legend() charts.LegendOption {
	legend := charts.LegendOption{
		Show: new(c.HasLegend()), FontStyle: font(10, muted), Symbol: charts.SymbolSquare,
		Offset: charts.OffsetStr{Left: charts.PositionCenter, Top: charts.PositionBottom},
	}
	for _, s := range c.Series {
		if *legend.Show {
			legend.SeriesNames = append(legend.SeriesNames, snip(s.Name, longestLabel))
		}
	}
	return legend
}

func (c Chart) labelAxis() charts.CategoryAxisOption {
	axis := charts.CategoryAxisOption{LabelFontStyle: font(10, muted)}
	for _, label := range c.Labels {
		axis.Labels = append(axis.Labels, snip(label, longestLabel*3/2))
	}
	if c.Kind == Bars || c.Kind == Waterfall {
		axis.LabelCount = len(c.Labels)
	} else if len(c.Labels) <= mostStacks {
		// Left to itself, the library skips labels unevenly. These count back from the latest period.
		const characterWidth, gap = 8, 3
		stride := 1 + len(c.Labels)*(len(c.Labels[0])+gap)*characterWidth/width
		for i := range axis.Labels {
			if (len(c.Labels)-1-i)%stride != 0 {
				axis.Labels[i] = ""
			}
		}
		axis.LabelCount = len(c.Labels)
	}
	return axis
}

// ticks is an axis whose marks are round numbers, zero among them.
type ticks struct {
	low, step float64
	steps     int
	percent   bool
}

func ticksFor(low, high float64, format display.Format) ticks {
	const mostSteps = 6
	span := cmp.Or(high-low, 1)
	unit := math.Pow10(int(math.Floor(math.Log10(span / mostSteps))))
	multiples := []float64{1, 2, 5, 10}
	step := unit * multiples[max(0, slices.IndexFunc(multiples, func(m float64) bool { return span/(m*unit) <= mostSteps }))]
	if format.Decimals == 0 {
		step = max(step, 1)
	}
	first := math.Floor(low / step)
	return ticks{first * step, step, max(1, int(math.Ceil(high/step)-first)), format.Percent}
}

func (t ticks) high() float64 { return t.low + t.step*float64(t.steps) }

// name spells a mark as 0.5, 20,000 or 1.5M.
func (t ticks) name(value float64) string {
	unit, suffix := 1.0, ""
	for i, name := range []string{"M", "bn", "tn"} {
		if size := math.Pow10(6 + 3*i); t.step >= size/10 {
			unit, suffix = size, name
		}
	}
	format := display.Format{Role: display.Measure, Separated: true, Percent: t.percent}
	rounded := math.Round(value/t.step) * t.step / unit
	if rounded == 0 {
		return format.Number(0)
	}
	format.Decimals = max(0, -int(math.Floor(math.Log10(t.step/unit)+1e-9)))
	return format.Number(rounded) + suffix
}

func (t ticks) axis() []charts.ValueAxisOption {
	return []charts.ValueAxisOption{{
		Min: new(t.low), Max: new(t.high()), LabelCount: t.steps + 1, ValueFormatter: t.name, LabelFontStyle: font(10, muted),
	}}
}

func (s Series) values() []float64 {
	values := make([]float64, len(s.Marks))
	for i, mark := range s.Marks {
		values[i] = cmp.Or(mark, &Mark{Value: charts.GetNullValue()}).Value
	}
	return values
}

func (c Chart) lineOptions() charts.LineChartOption {
	low, high := extent(c.Series, false)
	options := charts.LineChartOption{
		Theme: theme(c.Series), Padding: padding, Title: c.titleOptions(), Legend: c.legend(), XAxis: c.labelAxis(),
		YAxis: ticksFor(low, high, c.Series[0].Format).axis(), LineStrokeWidth: 2,
	}
	for _, s := range c.Series {
		// A figure between two gaps has no line, so it needs a dot however many there are.
		symbol := charts.Symbol{Shape: charts.SymbolNone}
		if len(c.Labels) <= mostStacks {
			symbol = charts.Symbol{Shape: charts.SymbolDot, Size: 2.5}
		} else if s.hasGaps() {
			symbol = charts.Symbol{Shape: charts.SymbolDot, Size: 1}
		}
		options.SeriesList = append(options.SeriesList, charts.LineSeries{Values: s.values(), Symbol: symbol})
	}
	return options
}

func (c Chart) barOptions() charts.BarChartOption {
	series := c.Series
	if c.Kind == Waterfall {
		series = c.Stack()
	}
	low, high := extent(series, c.Stacked)
	isLabelled := !c.Stacked && (c.Kind == Bars || len(c.Series) == 1)
	if isLabelled || c.Kind == Waterfall {
		// The longest bar's figure needs room beyond it.
		room := (high - low) / 8
		low, high = low-min(room, -low*8), high+min(room, high*8)
	}
	options := charts.BarChartOption{
		Theme: theme(series), Padding: padding, Title: c.titleOptions(), Legend: c.legend(), CategoryAxis: c.labelAxis(),
		ValueAxis: ticksFor(low, high, series[0].Format).axis(), Horizontal: c.Kind != Columns, StackSeries: &c.Stacked,
	}
	for _, s := range series {
		label := charts.SeriesLabel{Show: &isLabelled, ValueFormatter: s.Format.Number, FontStyle: font(9, ink)}
		options.SeriesList = append(options.SeriesList, charts.BarSeries{Values: s.values(), Label: label})
	}
	if c.Kind == Waterfall {
		options.SeriesList = append(options.SeriesList, c.stepLabels())
	}
	return options
}

// stepLabels is a series of no length that writes each bar's figure at its end. The library asks for them in order.
func (c Chart) stepLabels() charts.BarSeries {
	at := -1
	next := func(float64) (text string) {
		at++
		for _, s := range c.Series {
			text += cmp.Or(s.Marks[at], &Mark{}).Text
		}
		return text
	}
	label := charts.SeriesLabel{Show: new(true), ValueFormatter: next, FontStyle: font(9, ink)}
	return charts.BarSeries{Values: make([]float64, len(c.Labels)), Label: label}
}

// scatterOptions puts each point in the nearest of many slots, since the library's horizontal axis has only slots.
func (c Chart) scatterOptions() charts.ScatterChartOption {
	const slotsInStep = 100
	ticksOf := func(s Series) ticks {
		low, high := extent([]Series{s}, false)
		return ticksFor(low, high, s.Format)
	}
	x, y := c.Series[0], c.Series[1]
	across := ticksOf(x)
	slots := make([][]float64, across.steps*slotsInStep+1)
	for i, mark := range x.Marks {
		if mark != nil && y.Marks[i] != nil {
			slot := int(math.Round((mark.Value - across.low) / across.step * slotsInStep))
			slots[slot] = append(slots[slot], y.Marks[i].Value)
		}
	}
	axis := charts.CategoryAxisOption{LabelCount: across.steps + 1, LabelFontStyle: font(10, muted), BoundaryGap: new(false)}
	for slot := range slots {
		axis.Labels = append(axis.Labels, across.name(across.low+across.step*float64(slot)/slotsInStep))
	}
	return charts.ScatterChartOption{
		Theme: theme(c.Series), Padding: padding, Title: c.titleOptions(), Legend: c.legend(), XAxis: axis, YAxis: ticksOf(y).axis(),
		SeriesList: charts.ScatterSeriesList{{Values: slots}}, Symbol: charts.Symbol{Shape: charts.SymbolDot, Size: 2.5},
	}
}

const figuresAcross, figureHeight = 3, 84

func (c Chart) drawHeadline(p *charts.Painter) {
	p.FilledRect(0, 0, p.Width(), p.Height(), charts.ColorWhite, charts.ColorWhite, 0)
	for i, s := range c.Series {
		x, y := margin+i%figuresAcross*width/figuresAcross, margin+i/figuresAcross*figureHeight
		p.Text(snip(s.Name, longestLabel), x, y+16, 0, font(11, muted))
		text, style := snip(s.Marks[0].Text, longestLabel), font(24, ink)
		// A long figure is made smaller to fit its place.
		style.FontSize *= min(1, float64(width/figuresAcross-2*margin)/float64(p.MeasureText(text, 0, style).Width()+1))
		p.Text(text, x, y+52, 0, style)
	}
}
