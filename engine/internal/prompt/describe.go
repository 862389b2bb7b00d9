package prompt

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/llm"
)

const (
	// ColumnsPerDescription is how many columns one call describes.
	ColumnsPerDescription = 15
	maxSynonyms           = 3
	maxSuggestedMetrics   = 4
	maxKnownMetrics       = 12
)

// The JSON schemas of a reply's parts.
const (
	synonymsSchema = `"synonyms":{"type":"array","items":{"type":"string"},"maxItems":3}`
	notesSchema    = `"description":{"type":"string"},` + synonymsSchema
	metricSchema   = `{"type":"object","properties":{"name":{"type":"string"},"meaning":{"type":"string"},"sql":{"type":"string"},` +
		synonymsSchema + `},"required":["name","meaning","sql","synonyms"]}`
)

// Describe asks for descriptions of a table and some of its columns, and for metrics if any of those is a measure.
func (b *Builder) Describe(table *kg.Table, columns []*kg.Column) llm.Request {
	var properties, names []string
	for _, column := range columns {
		name, _ := json.Marshal(column.Name)
		names = append(names, string(name))
		properties = append(properties, fmt.Sprintf(`%s:{"type":"object","properties":{%s},"required":["description","synonyms"]}`,
			name, notesSchema))
	}
	parts := fmt.Sprintf(`%s,"columns":{"type":"object","properties":{%s},"required":[%s]}`,
		notesSchema, strings.Join(properties, ","), strings.Join(names, ","))
	required, tokens := `"description","synonyms","columns"`, 150+80*len(columns)
	shown := b.tableLine(table, rich, func(column *kg.Column) bool { return slices.Contains(columns, column) })
	hasMeasure := slices.ContainsFunc(columns, func(column *kg.Column) bool { return column.Role == kg.Measure })
	if hasMeasure {
		parts += fmt.Sprintf(`,"metrics":{"type":"array","items":%s,"maxItems":%d}`, metricSchema, maxSuggestedMetrics)
		required, tokens, shown = required+`,"metrics"`, tokens+100*maxSuggestedMetrics, shown+b.knownMetrics(table)
	}
	schema := fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s]}`, parts, required)
	return llm.Request{Schema: json.RawMessage(schema), MaxTokens: tokens, Messages: []llm.Message{
		{Role: llm.System, Content: render("describe.txt", map[string]any{"Metrics": hasMeasure, "Most": maxSuggestedMetrics})},
		{Role: llm.User, Content: Observation(shown)},
	}}
}

func (b *Builder) knownMetrics(table *kg.Table) string {
	var lines []string
	for _, term := range b.graph.Terms {
		if term.Origin == kg.Proposed && term.Table == table.Name && len(lines) < maxKnownMetrics {
			lines = append(lines, "\nKnown metric: "+oneLine(term.Name+" = "+term.SQL, maxDescriptionRunes))
		}
	}
	return strings.Join(lines, "")
}

// ReadDescription validates a reply to Describe. Its metrics are yet to be tested.
func ReadDescription(reply string) (kg.TableNotes, []kg.Term, error) {
	var said struct {
		kg.Notes
		Columns map[string]kg.Notes
		// Metrics of the wrong shape do not spoil the descriptions.
		Metrics json.RawMessage
	}
	start := max(0, strings.Index(reply, "{"))
	if json.NewDecoder(strings.NewReader(reply[start:])).Decode(&said) != nil || strings.TrimSpace(said.Description) == "" {
		return kg.TableNotes{}, nil, errors.New("the model's reply was not the JSON asked for")
	}
	for name, column := range said.Columns {
		said.Columns[name] = tidyNotes(column)
	}
	var metrics []kg.Term
	_ = json.Unmarshal(said.Metrics, &metrics)
	metrics = metrics[:min(len(metrics), maxSuggestedMetrics)]
	for i, metric := range metrics {
		notes := tidyNotes(kg.Notes{Description: metric.Meaning, Synonyms: metric.Synonyms})
		metrics[i] = kg.Term{
			Name: strings.ToLower(oneLine(strings.ReplaceAll(metric.Name, "_", " "), maxValueRunes)), SQL: strings.TrimSpace(metric.SQL),
			Meaning: notes.Description, Synonyms: notes.Synonyms,
		}
	}
	return kg.TableNotes{Notes: tidyNotes(said.Notes), Columns: said.Columns}, metrics, nil
}

func tidyNotes(notes kg.Notes) kg.Notes {
	isUseless := func(synonym string) bool { return strings.TrimSpace(synonym) == "" || len(synonym) > maxValueRunes }
	synonyms := slices.DeleteFunc(notes.Synonyms, isUseless)
	return kg.Notes{
		Description: oneLine(notes.Description, maxDescriptionRunes), Synonyms: slices.Compact(synonyms[:min(len(synonyms), maxSynonyms)]),
	}
}
