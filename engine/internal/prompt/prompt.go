// Package prompt fits what the model must know into a token budget, and reads its replies.
//
// What is the same for every question comes first, so that the server reuses its cached prefix.
package prompt

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template"

	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/llm"
)

const (
	maxSQLTokens     = 500
	maxStarters      = 6
	maxFailedRunes   = 1500
	maxFocusedTables = 4
	// turnTokens is what a chat template adds around a question and its reply.
	turnTokens = 12
	// One part in so many of the budget is kept for examples, and one in so many goes to a schema that is chosen for the question.
	exampleShare, partialShare = 4, 2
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
	whole  schemaText
	casts  func() []cast
	taught func() []kg.Verified
}

// NewBuilder prepares for prompts whose schema and examples take at most budget tokens.
func NewBuilder(g *kg.Graph, dialect *source.Dialect, budget int) *Builder {
	b := &Builder{graph: g, dialect: dialect, budget: budget}
	b.whole = b.wholeSchema(budget - budget/exampleShare)
	b.casts, b.taught = sync.OnceValue(b.makeCasts), sync.OnceValue(b.examples)
	return b
}

// Input is what one prompt is about.
type Input struct {
	Question *link.Question
	// History is the earlier questions of the conversation, with their SQL.
	History []kg.Verified
	// Preface goes before the question, to say what the conversation has settled.
	Preface string
	Retry   Retry
}

// Retry says how a draft after the first is asked for. Its zero value asks for the first.
type Retry struct {
	// Plain asks afresh, for SQL with FROM. It shares little with a short query, so it seldom has the same mistake.
	Plain bool
	// Failed is the SQL that the engine rejected with Error, or that drew Doubts.
	Failed, Error string
	Doubts        []string
	// Fix is SQL that would meet one of the doubts, if any is known.
	Fix string
}

func (r Retry) String() string {
	switch {
	case r.Plain:
		return "in plain SQL"
	case r.Error != "":
		return "with the engine's error"
	case r.Doubts != nil:
		return "with the findings"
	}
	return "first draft"
}

// advice leaves the decision about a doubt to the model, since a finding may be mistaken.
func (r Retry) advice() string {
	if r.Error != "" {
		return "That failed: " + oneLine(r.Error, maxDescriptionRunes*2) + "\nWrite a corrected query for: "
	}
	advice := "A check says: " + oneLine(strings.Join(r.Doubts, " "), maxFailedRunes)
	if r.Fix != "" {
		advice += "\nIt suggests: " + oneLine(r.Fix, maxFailedRunes)
	}
	return advice + "\nIf the check is mistaken, repeat your query. Otherwise write a corrected one for: "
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
	q, retry, schema := input.Question, input.Retry, b.whole
	if schema.tables == nil {
		schema = b.partialSchema(q, b.budget/partialShare)
	}
	p := b.start(schema, q.Terms)
	p.Joins, p.Values = b.joins(q, schema.tables), b.values(q, schema.tables)
	examples := slices.Concat(q.Examples, input.History)
	if !retry.Plain {
		examples = append(b.remindersFor(q), examples...)
	}
	for _, example := range examples {
		p.add(llm.User, example.Question)
		p.add(llm.Assistant, example.SQL)
	}
	ask := input.Preface + b.question(q, schema.tables, !retry.Plain)
	if b.whole.tables == nil {
		ask = "Tables:\n" + schema.text + "\n\n" + ask // what depends on the question comes last, so that the rest is read once
	}
	switch {
	case retry.Failed != "":
		p.add(llm.User, ask)
		p.add(llm.Assistant, oneLine(retry.Failed, maxFailedRunes))
		ask = retry.advice() + q.Text
	case retry.Plain:
		ask = b.definitions(q) + ask + "\nThis time write ordinary " + b.dialect.Name + " SQL, with FROM."
	}
	p.add(llm.User, ask)
	return p
}

// start is the system message and the examples. A small model follows those far better as turns of the chat than as a list.
func (b *Builder) start(schema schemaText, said []kg.Term) Prompt {
	p, terms := Prompt{Tables: schema.tables}, b.termLines(said)
	left := b.budget - Tokens(terms) - cmp.Or(Tokens(b.whole.text), b.budget/partialShare)
	p.add(llm.System, render("system.txt", map[string]any{
		"Dialect": b.dialect.Name, "Hints": b.dialect.Hints, "Context": b.graph.Knowledge.Context,
		"Schema": b.whole.text, "Terms": terms,
	}))
	for _, example := range b.taught() {
		if left -= Tokens(example.Question+example.SQL) + turnTokens; left >= 0 {
			p.add(llm.User, example.Question)
			p.add(llm.Assistant, example.SQL)
		}
	}
	return p
}

// Starters are questions that the data can answer: some that people have verified, and the first examples.
func (b *Builder) Starters() []kg.Verified {
	verified := b.graph.Knowledge.Verified
	starters := slices.Concat(verified[:min(maxStarters/2, len(verified))], b.taught())
	return starters[:min(len(starters), maxStarters)]
}

// Prefix is a call that has the model read what every prompt starts with, and write next to nothing.
func (b *Builder) Prefix() llm.Request {
	p := b.start(b.whole, nil)
	p.add(llm.User, "?")
	return llm.Request{Messages: p.Messages, MaxTokens: 1}
}

func coreNames(q *link.Question) []string {
	var names []string
	for _, table := range q.Tables[:q.Core] {
		names = append(names, table.Name)
	}
	return names
}

// definitions repeats, just before the question, the tables that it most likely needs and the formulas of its metrics.
func (b *Builder) definitions(q *link.Question) string {
	var text strings.Builder
	for _, table := range q.Tables[:min(q.Core, maxFocusedTables)] {
		text.WriteString(b.fittedLine(table, q, false, 0) + "\n")
	}
	for _, metric := range q.Metrics() {
		text.WriteString(metric.Name + " is " + oneLine(metric.SQL, maxDescriptionRunes) + "\n")
	}
	return text.String()
}

func (b *Builder) joins(q *link.Question, shown []*kg.Table) []*kg.Relationship {
	core := slices.DeleteFunc(coreNames(q), func(name string) bool { return !slices.Contains(shown, b.graph.Table(name)) })
	plan, _ := b.graph.Connect(core[:min(1, len(core))], core, q.Prefers)
	var joins []*kg.Relationship
	for _, step := range plan.Steps {
		joins = append(joins, step.Over)
	}
	return joins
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
