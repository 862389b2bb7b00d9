package prompt

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/llm"
)

const (
	// RowsShown is the most rows of a result that a model reads.
	RowsShown        = 20
	maxCellRunes     = 80
	maxWordingTokens = 200
)

// Observation fences off text that comes from the data.
func Observation(text string) string {
	return "<data>\n" + strings.ReplaceAll(text, "</data", "<\\/data") + "\n</data>"
}

// RowsText is the start of a result, one row a line.
func RowsText(rows source.Rows, limit int) string {
	var names []string
	for _, column := range rows.Columns {
		names = append(names, oneLine(column.Name, maxCellRunes))
	}
	var text strings.Builder
	text.WriteString(strings.Join(names, " | "))
	for _, row := range rows.Rows[:min(limit, len(rows.Rows))] {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = oneLine(source.Text(cell), maxCellRunes); cell == nil {
				cells[i] = "NULL"
			}
		}
		text.WriteString("\n" + strings.Join(cells, " | "))
	}
	if len(rows.Rows) == 0 {
		return text.String() + "\n(no rows)"
	} else if len(rows.Rows) > limit || rows.Truncated {
		return text.String() + "\n(more rows are not shown)"
	}
	return text.String()
}

// Investigate opens the tool loop. Without native tool calls, the tools are described in the text.
func Investigate(question string, tables []string, tools []llm.Tool, inText bool) llm.Request {
	request := llm.Request{Messages: []llm.Message{
		{Role: llm.System, Content: render("investigate.txt", map[string]any{"Tools": tools, "InText": inText})},
		{Role: llm.User, Content: question + "\nTables that may matter: " + strings.Join(tables, ", ")},
	}}
	if !inText {
		request.Tools = tools
	}
	return request
}

// Wording asks for a result in words.
func Wording(question string, rows source.Rows) llm.Request {
	return llm.Request{MaxTokens: maxWordingTokens, Messages: []llm.Message{
		{Role: llm.System, Content: render("wording.txt", nil)},
		{Role: llm.User, Content: Observation(RowsText(rows, RowsShown)) + "\n" + question},
	}}
}

var (
	figure = regexp.MustCompile(`\d+(?:[.,]\d+)*`)
	// Figures in words cannot be checked digit by digit.
	figureWords = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	largeWord   = regexp.MustCompile(`(?i)\b(?:\w+teen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|` +
		`hundred|thousand|million|billion|dozen)\b`)
)

// FiguresHold reports whether every figure of a sentence is in the rows, perhaps rounded, or in the question.
func FiguresHold(sentence, question string, rows source.Rows) bool {
	var known strings.Builder
	known.WriteString(question + " " + strconv.Itoa(len(rows.Rows)))
	for _, row := range rows.Rows {
		for _, cell := range row {
			known.WriteString(" " + source.Text(cell))
		}
	}
	written := figure.FindAllString(sentence, -1)
	for word := range strings.FieldsSeq(strings.ToLower(sentence)) {
		value := slices.Index(figureWords, strings.Trim(word, ".,;:"))
		if value > 1 && !strings.Contains(strings.ToLower(known.String()), figureWords[value]) {
			written = append(written, strconv.Itoa(value))
		}
	}
	stored := figure.FindAllString(known.String(), -1)
	isUnknown := func(word string) bool { return !strings.Contains(known.String(), word) }
	return !slices.ContainsFunc(largeWord.FindAllString(sentence, -1), isUnknown) &&
		!slices.ContainsFunc(written, func(text string) bool {
			return !slices.ContainsFunc(stored, func(value string) bool { return spells(text, value) })
		})
}

// spells reports whether a figure, with either a decimal point or a decimal comma, is a stored value rounded.
func spells(text, stored string) bool {
	value, err := strconv.ParseFloat(stored, 64)
	for _, plain := range []string{strings.ReplaceAll(text, ",", ""), strings.NewReplacer(".", "", ",", ".").Replace(text)} {
		_, fraction, _ := strings.Cut(plain, ".")
		rounds := err == nil && strings.Contains(stored, ".") && strconv.FormatFloat(value, 'f', len(fraction), 64) == plain
		if text == stored || strings.TrimLeft(plain, "0") == strings.TrimLeft(stored, "0") || rounds {
			return true
		}
	}
	return false
}

// TableLine is a table as prompts show it.
func (b *Builder) TableLine(table *kg.Table) string { return b.tableLine(table, rich, nil) }
