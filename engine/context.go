package engine

import (
	"context"
	"strings"
	"unicode/utf8"

	"joinery/engine/internal/prompt"
	"joinery/kg"
	"joinery/kg/link"
)

// MaxQuestionLength is the most characters in a question.
const MaxQuestionLength = 4000

// Context is what the model would be told for a question.
type Context struct {
	// Tables are those that the prompt shows with their columns.
	Tables []string `json:"tables"`
	// Joins connect the tables that the question refers to.
	Joins  []*kg.Relationship `json:"joins"`
	Values []kg.Value         `json:"values"`
	Prompt string             `json:"prompt"`
	// Tokens estimates the prompt's length.
	Tokens int `json:"tokens"`
}

// Context links a question to the graph and builds its prompt, without calling a model.
func (e *Engine) Context(ctx context.Context, question string) (*Context, error) {
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.release()
	linked, err := e.linkQuestion(v, question)
	if err != nil {
		return nil, err
	}
	p := v.prompts().Build(prompt.Input{Question: linked})
	result := &Context{Joins: orEmpty(p.Joins), Values: orEmpty(p.Values), Prompt: p.String(), Tokens: prompt.Tokens(p.String())}
	for _, table := range p.Tables {
		result.Tables = append(result.Tables, table.Name)
	}
	return result, nil
}

// Starters are questions that the data can answer, drawn from the graph.
func (e *Engine) Starters(ctx context.Context) ([]string, error) {
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.release()
	starters := []string{}
	for _, example := range v.prompts().Starters() {
		starters = append(starters, example.Question)
	}
	return starters, nil
}

func (e *Engine) linkQuestion(v *view, question string) (*link.Question, error) {
	if err := checkQuestion(question); err != nil {
		return nil, err
	}
	return v.linker().Link(strings.TrimSpace(question), e.today()), nil
}

func checkQuestion(question string) error {
	switch length := utf8.RuneCountInString(question); {
	case strings.TrimSpace(question) == "":
		return invalid("the question is empty")
	case length > MaxQuestionLength:
		return invalid("the question has %d characters, and the limit is %d", length, MaxQuestionLength)
	case !utf8.ValidString(question):
		return invalid("the question is not valid UTF-8")
	}
	return nil
}
