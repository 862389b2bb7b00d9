package engine

import (
	"context"

	"joinery/engine/internal/prompt"
	"joinery/engine/internal/workspace"
	"joinery/kg"
)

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
	v, err := e.workspace.Acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.Release()
	linked, err := v.Link(question)
	if err != nil {
		return nil, err
	}
	p := v.Prompts().Build(prompt.Input{Question: linked})
	result := &Context{Joins: workspace.OrEmpty(p.Joins), Values: workspace.OrEmpty(p.Values), Prompt: p.String(),
		Tokens: prompt.Tokens(p.String())}
	for _, table := range p.Tables {
		result.Tables = append(result.Tables, table.Name)
	}
	return result, nil
}

// Starters are questions that the data can answer, drawn from the graph.
func (e *Engine) Starters(ctx context.Context) ([]string, error) {
	v, err := e.workspace.Acquire(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer v.Release()
	starters := []string{}
	for _, example := range v.Prompts().Starters() {
		starters = append(starters, example.Question)
	}
	return starters, nil
}
