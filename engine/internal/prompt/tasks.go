package prompt

import (
	"encoding/json"
	"errors"
	"fmt"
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
	// ColumnsPerDescription is how many columns one call describes.
	ColumnsPerDescription = 15
	maxSynonyms           = 3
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
	largeWord   = regexp.MustCompile(`(?i)\b(?:\w+teen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|million|billion|dozen)\b`)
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
		if value := slices.Index(figureWords, strings.Trim(word, ".,;:")); value > 1 && !strings.Contains(strings.ToLower(known.String()), figureWords[value]) {
			written = append(written, strconv.Itoa(value))
		}
	}
	stored := figure.FindAllString(known.String(), -1)
	return !slices.ContainsFunc(largeWord.FindAllString(sentence, -1), func(word string) bool { return !strings.Contains(known.String(), word) }) &&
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

// Describe asks for descriptions of a table and some of its columns.
func (b *Builder) Describe(table *kg.Table, columns []*kg.Column) llm.Request {
	const notes = `"description":{"type":"string"},"synonyms":{"type":"array","items":{"type":"string"},"maxItems":3}`
	var properties, names []string
	for _, column := range columns {
		name, _ := json.Marshal(column.Name)
		names = append(names, string(name))
		properties = append(properties, fmt.Sprintf(`%s:{"type":"object","properties":{%s},"required":["description","synonyms"]}`, name, notes))
	}
	schema := fmt.Sprintf(`{"type":"object","properties":{%s,"columns":{"type":"object","properties":{%s},"required":[%s]}},"required":["description","synonyms","columns"]}`,
		notes, strings.Join(properties, ","), strings.Join(names, ","))
	line := b.tableLine(table, rich, func(column *kg.Column) bool { return slices.Contains(columns, column) })
	return llm.Request{Schema: json.RawMessage(schema), MaxTokens: 150 + 80*len(columns), Messages: []llm.Message{
		{Role: llm.System, Content: render("describe.txt", nil)},
		{Role: llm.User, Content: Observation(line)},
	}}
}

// ReadNotes validates a reply to Describe.
func ReadNotes(reply string) (kg.TableNotes, error) {
	var notes kg.TableNotes
	if start := strings.Index(reply, "{"); start < 0 || json.NewDecoder(strings.NewReader(reply[start:])).Decode(&notes) != nil || strings.TrimSpace(notes.Description) == "" {
		return notes, errors.New("the model's reply was not the JSON asked for")
	}
	tidy := func(n kg.Notes) kg.Notes {
		n.Synonyms = slices.DeleteFunc(n.Synonyms, func(synonym string) bool { return strings.TrimSpace(synonym) == "" || len(synonym) > maxValueRunes })
		return kg.Notes{Description: oneLine(n.Description, maxDescriptionRunes), Synonyms: slices.Compact(n.Synonyms[:min(len(n.Synonyms), maxSynonyms)])}
	}
	notes.Notes = tidy(notes.Notes)
	for name, column := range notes.Columns {
		notes.Columns[name] = tidy(column)
	}
	return notes, nil
}

// TableLine is a table as prompts show it.
func (b *Builder) TableLine(table *kg.Table) string { return b.tableLine(table, rich, nil) }
