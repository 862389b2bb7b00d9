package files

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestEverySpellingOfANumberReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole, cents := strconv.Itoa(rapid.IntRange(0, 1e12).Draw(t, "whole")), rapid.IntRange(1, 99).Draw(t, "cents")
		style := rapid.SampledFrom([][2]string{{"", "."}, {",", "."}, {"'", "."}, {"", ","}, {".", ","}, {"\u00a0", ","}}).Draw(t, "style")
		grouped := whole
		for at := len(whole) - 3; at > 0; at -= 3 {
			grouped = grouped[:at] + style[0] + grouped[at:]
		}
		dress := rapid.SampledFrom([]string{"-%s", "(%s)", "%s-", "−%s", "-$%s", "€ -%s", "-%s kg"}).Draw(t, "dress")
		text := fmt.Sprintf(dress, fmt.Sprintf("%s%s%02d", grouped, style[1], cents))
		want := strings.TrimRight(fmt.Sprintf("-%s.%02d", whole, cents), "0")
		if n, ok := parseNumber(text, style[1][0]); !ok || n.String() != want {
			t.Fatalf("%q read as %s, %t", text, n, ok)
		}
	})
}

func TestEveryDoubleReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Float64().Draw(t, "value")
		text := numberCell(strconv.FormatFloat(value, 'g', -1, 64)).text
		if n, ok := parseNumber(text, '.'); !ok || n.float() != value {
			t.Fatalf("%q read as %s, %t", text, n, ok)
		}
	})
}

func TestEverySpellingOfADateReadsBack(t *testing.T) {
	layouts := [][2]string{
		{"2006-01-02", "dmy"}, {"2006/1/2", "mdy"}, {"02/01/2006", "dmy"}, {"1/2/06", "mdy"}, {"02.01.06", "dmy"}, {"06-01-02", "ymd"},
		{"2 January 2006", "mdy"}, {"Jan 2, 2006", "dmy"}, {"02-Jan-06", "mdy"}, {"02Jan2006", "mdy"},
	}
	rapid.Check(t, func(t *rapid.T) {
		want := time.Unix(rapid.Int64Range(0, 3e9).Draw(t, "second"), 0).UTC()
		layout := rapid.SampledFrom(layouts).Draw(t, "layout")
		text := want.Format(layout[0] + rapid.SampledFrom([]string{" 15:04:05", " 3:04:05 PM"}).Draw(t, "clock"))
		order := strings.Index("dmy mdy ymd", layout[1]) / 4
		if m, ok := parseMoment(text); !ok || m.spell(order, posixFirstYear) != want.Format(time.DateTime) {
			t.Fatalf("%q read as %s, %t", text, m.spell(order, posixFirstYear), ok)
		}
	})
}

func TestAnyValueCanBeSurveyedAndSpelt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("0019.,-+/:eE%$()T n\u00a0")), 0, 12, -1), 1, 3).Draw(t, "texts")
		c := &column{file: &part{sheet: &sheet{}}}
		for _, text := range texts {
			c.add(cell{text: text}, &place{})
		}
		c.file.columns = []*column{c}
		c.file.weighConventions()
		f := &field{name: "c", columns: c.file.columns}
		f.settle()
		for _, text := range texts {
			spelt, null := c.spell(cell{text: text}, f.how)
			_, err := strconv.ParseFloat(spelt, 64)
			if !null && (f.how.respell == nil && spelt != tidy(text) || f.how.sqlType == "BIGINT" && err != nil) {
				t.Fatalf("%q became %q as %s", text, spelt, f.how.sqlType)
			}
		}
	})
}
