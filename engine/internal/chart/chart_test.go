package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine/internal/display"
	"joinery/engine/source"
)

// table is the result of SQL, with its rows written as JSON.
func table(sql, names, rows string) display.Table {
	var result source.Rows
	for name := range strings.FieldsSeq(names) {
		result.Columns = append(result.Columns, source.Column{Name: name})
	}
	for _, row := range source.FromJSON("[" + rows + "]").([]any) {
		result.Rows = append(result.Rows, row.([]any))
	}
	return display.Of(result, sql, nil)
}

func describe(charts []Chart) string {
	if len(charts) == 0 {
		return "none"
	}
	c := charts[0]
	text := fmt.Sprintf("%s %s", c.Kind, strings.Join(c.Labels, "|"))
	if c.Stacked {
		text = "stacked " + text
	}
	for _, s := range c.Series {
		text += "; " + s.Name + ":"
		for _, mark := range s.Marks {
			if mark == nil {
				text += " _"
			} else {
				text += " " + mark.Text
			}
		}
	}
	return text
}

var choices = []struct{ sql, names, rows, want string }{
	{"SELECT sum(x), count(*) FROM t", "total n", `[1234.5, 7]`, "headline ; total: 1,234.50; n: 7"},
	{"SELECT kind, count(*) FROM t GROUP BY 1", "kind n", `["a", 3], ["b", 5]`, "bars a|b; n: 3 5"},
	{"SELECT stars, count(*) FROM t GROUP BY 1", "stars n", `[1, 3], [2, 5]`, "bars 1|2; n: 3 5"},
	{"SELECT kind, count(*) n, sum(x) s FROM t GROUP BY 1 ORDER BY s DESC", "kind n s", `["a", 3, 9], ["b", 5, 8]`, "bars a|b; s: 9 8"},
	{"SELECT kind, sum(x), sum(y) FROM t GROUP BY 1", "kind x y", `["a", 3, 9], ["b", 5, 8]`, "bars a|b; x: 3 5; y: 9 8"},
	{"SELECT kind, sum(x), sum(y) FROM t GROUP BY 1", "kind x y", `["a", 3, 900], ["b", 5, 800]`, "bars a|b; x: 3 5"},
	{"SELECT date_trunc('month', d), avg(x) FROM t GROUP BY 1", "m x", `["2024-03-01", 2], ["2024-01-01", 1], [null, 9]`,
		"line Jan 2024|Feb 2024|Mar 2024; x: 1 _ 2"},
	{"SELECT date_trunc('month', d), sum(x) FROM t GROUP BY 1 ORDER BY 2 DESC", "m x", `["2024-03-01", 2], ["2024-01-01", 1]`,
		"bars Mar 2024|Jan 2024; x: 2 1"},
	{"SELECT year(d), count(*) FROM t GROUP BY 1", "y n", `[2021, 2], [2023, 1]`, "columns 2021|2022|2023; n: 2 _ 1"},
	{"SELECT d, avg(x) FROM t GROUP BY 1", "d x", `["2024-01-31", 1], ["2024-02-29", 2], ["2024-04-30", 3]`,
		"line Jan 2024|Feb 2024|Mar 2024|Apr 2024; x: 1 2 _ 3"},
	{"SELECT d, avg(x) FROM t GROUP BY 1", "d x", `["2024-01-02", 1], ["2024-01-04", 2]`, "line 2024-01-02|2024-01-03|2024-01-04; x: 1 _ 2"},
	{"SELECT kind, m, sum(x) FROM t GROUP BY ALL", "kind m x", `["a", "2024-01", 1], ["b", "2024-01", 2], ["a", "2024-02", 3]`,
		"stacked columns Jan 2024|Feb 2024; a: 1 3; b: 2 _"},
	{"SELECT kind, m, avg(x) FROM t GROUP BY ALL", "kind m x", `["a", "2024-01", 1], ["b", "2024-01", 2], ["a", "2024-02", 3]`,
		"line Jan 2024|Feb 2024; a: 1 3; b: 2 _"},
	{"SELECT a, b, count(*) FROM t GROUP BY ALL", "a b n", `["p", "x", 1], ["p", "y", 2], ["q", "x", 3]`, "stacked bars p|q; x: 1 3; y: 2 _"},
	{"SELECT a, b, count(DISTINCT c) FROM t GROUP BY ALL", "a b n", `["p", "x", 1], ["p", "y", 2], ["q", "x", 3]`,
		"bars p|q; x: 1 3; y: 2 _"},
	{"SELECT id, name, sum(x) FROM t GROUP BY ALL", "id name x", `[1, "Ann", 1], [2, "Ann", 2], [3, "Bo", 2]`, "bars Ann|Ann|Bo; x: 1 2 2"},
	{"SELECT sum(x), avg(y) FROM t GROUP BY z", "x y", `[1, 2], [3, 4], [5, 6]`, "scatter ||; x: 1 3 5; y: 2 4 6"},
	{"SELECT kind, x FROM t", "kind x", `["a", 1], ["a", 2], ["b", 2]`, "none"},
	{"SELECT name, id FROM t", "name id", `["a", 1], ["b", 2]`, "none"},
}

func TestTheChartSuitsTheResult(t *testing.T) {
	for _, c := range choices {
		charts := Choose(table(c.sql, c.names, c.rows))
		if got := describe(charts); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.sql, got, c.want)
		}
		for _, chart := range charts {
			picture, err := chart.Draw(PNG)
			if _, decodeErr := png.DecodeConfig(bytes.NewReader(picture)); err != nil || decodeErr != nil {
				t.Errorf("%s: %v, %v", c.sql, err, decodeErr)
			}
		}
	}
}

func TestManySeriesStillAddUp(t *testing.T) {
	var rows []string
	for i := range 20 {
		rows = append(rows, fmt.Sprintf(`["k%d", "2024-0%d", %d]`, i/2, 1+i%2, i))
	}
	c := Choose(table("SELECT kind, m, sum(x) FROM t GROUP BY ALL", "kind m x", strings.Join(rows, ",")))[0]
	if _, high := extent(c.Series, true); len(c.Series) != mostSeries || c.Series[mostSeries-1].Name != "3 others" || high != 100 {
		t.Errorf("February's stack is %v high: %s", high, describe([]Chart{c}))
	}
}

func svgTexts(t *testing.T, c Chart) (texts []string) {
	picture, err := c.Draw(SVG)
	if err != nil {
		t.Fatal(err)
	}
	for decoder := xml.NewDecoder(bytes.NewReader(picture)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
}

func TestLabelsStayText(t *testing.T) {
	c := Choose(table("SELECT kind, count(*) FROM t GROUP BY 1", "kind n", `["</text><script>&", 3], ["\u0000\n", 5000]`))[0]
	texts := strings.Join(svgTexts(t, c), "|")
	for _, want := range []string{"|</text><script>&|", `|\x00\n|`, "|5,000"} {
		if !strings.Contains(texts, want) {
			t.Errorf("%s is not among %s", want, texts)
		}
	}
}

func TestAWaterfallIsLabelledFromTheBottomUp(t *testing.T) {
	c := NewWaterfall("revenue", "May", "June", 100, []Step{{"Tea", -130}, {"Rest", 10}}, false)
	if texts := strings.Join(svgTexts(t, c), "|"); !strings.HasSuffix(texts, "|-20|+10|-130|100") {
		t.Error(texts)
	}
}

func TestAStackedWaterfallCoversEachStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before, change := float64(rapid.IntRange(-50, 50).Draw(t, "before")), float64(rapid.IntRange(-99, 99).Draw(t, "change"))
		stack := NewWaterfall("", "", "", before, []Step{{"", change}}, false).Stack()
		painted := 0.0
		for _, s := range stack {
			if s.Colour != "" && s.Marks[1] != nil {
				painted += math.Abs(s.Marks[1].Value)
			}
		}
		low, high := extent(stack, true)
		if painted != math.Abs(change) || low != min(0, before, before+change) || high != max(0, before, before+change) {
			t.Fatalf("%v is painted, from %v to %v", painted, low, high)
		}
	})
}
