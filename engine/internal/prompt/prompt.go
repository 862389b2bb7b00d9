// Package prompt fits what the model must know into a token budget, and reads its replies.
//
// What is the same for every question comes first, so that the server reuses its cached prefix.
package prompt

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/llm"
)

const (
	maxSQLTokens = 600
	// The share of the budget that examples may take.
	exampleShare = 4
	// A value is listed with at most this many of the places that hold it.
	placesPerValue = 2
)

//go:embed *.txt
var files embed.FS

var templates = template.Must(template.ParseFS(files, "*.txt"))

func render(name string, data any) string {
	var text strings.Builder
	if err := templates.ExecuteTemplate(&text, name, data); err != nil {
		panic(err) // the templates are embedded, and tested
	}
	return strings.TrimSpace(text.String())
}

// Builder writes the prompts for one graph. It is safe for concurrent use.
type Builder struct {
	graph   *kg.Graph
	dialect *source.Dialect
	budget  int
	// whole is the schema shown for every question. It has no tables if the schema does not fit.
	whole schemaText
}

// NewBuilder prepares for prompts whose schema and examples take at most budget tokens.
func NewBuilder(g *kg.Graph, dialect *source.Dialect, budget int) *Builder {
	b := &Builder{graph: g, dialect: dialect, budget: budget}
	b.whole = b.wholeSchema(budget - budget/exampleShare/2)
	return b
}

// Input is what one prompt is about.
type Input struct {
	Question *link.Question
}

// Prompt is a conversation that ends where the model should write SQL.
type Prompt struct {
	Messages []llm.Message
	Tables   []*kg.Table
	Joins    []*kg.Relationship
	Values   []kg.Value
}

// Build writes the prompt for a question.
func (b *Builder) Build(input Input) Prompt {
	q, schema := input.Question, b.whole
	if schema.tables == nil {
		schema = b.partialSchema(q, b.budget-b.budget/exampleShare)
	}
	p := Prompt{Tables: schema.tables, Joins: b.joins(q, schema.tables), Values: b.values(q, schema.tables)}
	p.add(llm.System, render("system.txt", map[string]string{
		"Dialect": b.dialect.Name, "Hints": b.dialect.Hints, "Schema": schema.text, "Context": b.graph.Knowledge.Context,
	}))
	left := b.budget - Tokens(schema.text)
	for _, example := range slices.Concat(b.examples(schema.tables), q.Examples) {
		if left -= Tokens(example.Question+example.SQL) + 10; left >= 0 {
			p.add(llm.User, example.Question)
			p.add(llm.Assistant, example.SQL)
		}
	}
	p.add(llm.User, q.Text+b.valueHints(p.Values))
	return p
}

// Starters are questions that the graph's most central tables can answer.
func (b *Builder) Starters() []kg.Verified {
	return slices.Concat(b.graph.Knowledge.Verified[:min(3, len(b.graph.Knowledge.Verified))], b.examples(b.graph.Tables))
}

func (b *Builder) joins(q *link.Question, shown []*kg.Table) []*kg.Relationship {
	var core []string
	for _, table := range q.Tables[:q.Core] {
		if slices.Contains(shown, table) {
			core = append(core, table.Name)
		}
	}
	plan, _ := b.graph.Connect(core[:min(1, len(core))], core, q.Prefers)
	var joins []*kg.Relationship
	for _, step := range plan.Steps {
		joins = append(joins, step.Over)
	}
	return joins
}

func (b *Builder) values(q *link.Question, shown []*kg.Table) []kg.Value {
	var values []kg.Value
	for _, mention := range q.Values {
		places := slices.DeleteFunc(slices.Clone(mention.Values), func(v kg.Value) bool { return !slices.Contains(shown, b.graph.Table(v.Table)) })
		values = append(values, places[:min(len(places), placesPerValue)]...)
	}
	return values
}

func (b *Builder) valueHints(values []kg.Value) string {
	var hints []string
	for _, value := range values {
		hints = append(hints, fmt.Sprintf("%s.%s = %s", b.dialect.Table(b.graph.Table(value.Table)), b.dialect.Ident(value.Column), b.dialect.Literal(value.Value)))
	}
	if len(hints) == 0 {
		return ""
	}
	return "\nValues: " + strings.Join(hints, ", ")
}

func (p *Prompt) add(role llm.Role, content string) {
	p.Messages = append(p.Messages, llm.Message{Role: role, Content: content})
}

// Request is the call that asks for the SQL.
func (p Prompt) Request() llm.Request {
	return llm.Request{Messages: p.Messages, MaxTokens: maxSQLTokens}
}

// String is the prompt as people read it.
func (p Prompt) String() string {
	var text strings.Builder
	for _, message := range p.Messages {
		fmt.Fprintf(&text, "[%s]\n%s\n", message.Role, message.Content)
	}
	return text.String()
}
