package link

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/kg"
	"joinery/kg/words"
)

const (
	quarterPattern = `q[1-4]|(?:1st|2nd|3rd|4th|first|second|third|fourth) quarter`
)

var (
	namedPeriod = regexp.MustCompile(`(?i)\b(\d\w* (?:of )?)?((` + words.MonthPattern + `|` + quarterPattern +
		`),? (?:of )?((?:19|20)\d\d))\b`)
	// periodWord is a sign of a second period, as in "from March to May 2024" or "the first and second quarter of 2024".
	periodWord = regexp.MustCompile(`(?i)\b(?:` + words.MonthPattern +
		`|q[1-4]|(?:1st|2nd|3rd|first|second|third) (?:and|or|to|quarter)|(?:19|20)\d\d)\b`)
	quarters = []string{"q1 1st first", "q2 2nd second", "q3 3rd third", "q4 4th fourth"}
)

// namedPeriod resolves the one month or quarter that a text names with its year, if the data has dates and does not hold the
// phrase as a label.
func (l *Linker) namedPeriod(text string) []Period {
	match := namedPeriod.FindStringSubmatch(text)
	if match == nil || match[1] != "" || periodWord.MatchString(strings.Replace(text, match[2], "", 1)) ||
		len(l.values.Find(words.Fold(match[2]))) > 0 || !l.hasDates() {
		return nil
	}
	name, _, _ := strings.Cut(strings.ToLower(match[3]), " ")
	month, unit := int(words.Month(name)), "month"
	if month == 0 {
		if l.graph.Knowledge.Calendar.FiscalYearStart > time.January {
			return nil // which year a fiscal quarter belongs to is a matter of custom
		}
		month, unit = 3*slices.IndexFunc(quarters, func(spellings string) bool { return strings.Contains(spellings, name) })+1, "quarter"
	}
	year, _ := strconv.Atoi(match[4])
	start := time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC)
	return []Period{{Phrase: match[2], Start: start.Format(time.DateOnly), End: shift(start, unit, 1).Format(time.DateOnly), Named: true}}
}

func (l *Linker) hasDates() bool {
	return slices.ContainsFunc(l.graph.Tables, func(table *kg.Table) bool {
		return slices.ContainsFunc(table.Columns, func(column *kg.Column) bool { return column.Kind.IsTime() })
	})
}
