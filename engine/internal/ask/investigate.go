package ask

import (
	"context"
	"fmt"
	"strings"

	"joinery/engine/internal/agent"
	"joinery/engine/internal/execute"
	"joinery/engine/internal/progress"
	"joinery/engine/internal/prompt"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
	"joinery/llm"
)

const (
	tablesSuggested = 20
	sampleRowsShown = 3
	topValuesShown  = 15
)

// investigate lets the model explore with tools. The answer is the last query that ran, or an ordinary draft if none did.
func (a *asking) investigate(ctx context.Context, q *link.Question) (best attempt, conclusion string, err error) {
	preface := a.inConversation(q).Preface
	var last *attempt
	loop := agent.Investigation{
		Model: a, Tools: a.tools(q, func(ran attempt) { last = &ran }),
		Observe: func(call llm.ToolCall, observation string) {
			a.listener.Say(progress.Running, "Using "+call.Name)
			step := Step{Kind: "tool", Detail: call.Name, SQL: call.Arguments["sql"], Outcome: observation}
			if step.SQL == "" && len(call.Arguments) > 0 {
				step.Detail += strings.TrimPrefix(fmt.Sprint(call.Arguments), "map")
			}
			a.answer.Steps = append(a.answer.Steps, step)
		},
	}
	var tables []string
	for _, table := range q.Tables[:min(len(q.Tables), tablesSuggested)] {
		tables = append(tables, table.Name)
	}
	a.listener.Say(progress.Writing, "Investigating")
	if conclusion, err = loop.Run(ctx, preface+a.view.Prompts().Question(q), tables); err != nil {
		return best, "", err
	}
	if last == nil {
		best, err = a.write(ctx, q)
		return best, "", err
	}
	last.periods = q.Periods
	return *last, conclusion, nil
}

func (a *asking) tools(q *link.Question, ran func(attempt)) []agent.Tool {
	type arguments = map[string]string
	v, reviewer := a.view, execute.Reviewer(a.view, q)
	tool := func(name, description, parameters string, use func(context.Context, arguments) (string, error)) agent.Tool {
		return agent.Tool{Name: name, Description: description, Parameters: strings.Fields(parameters), Use: use}
	}
	rowsText := func(limit int) func(*source.Rows, error) (string, error) {
		return func(rows *source.Rows, err error) (string, error) {
			if err != nil {
				return "", err
			}
			return prompt.RowsText(*rows, limit), nil
		}
	}
	return []agent.Tool{
		tool("list_tables", "List the tables.", "", func(context.Context, arguments) (string, error) {
			return listTables(v.Graph.Tables), nil
		}),
		tool("describe_table", "Show a table's columns and a few rows.", "table", func(ctx context.Context, args arguments) (string, error) {
			table, err := workspace.FindTable(v.Graph, args["table"])
			if err != nil {
				return "", err
			}
			sample := source.Request{SQL: "SELECT * FROM " + v.Dialect.Table(table), MaxRows: sampleRowsShown}
			rows, err := rowsText(sampleRowsShown)(v.Run(ctx, sample))
			return v.Prompts().TableLine(table) + "\n" + rows, err
		}),
		tool("top_values", "Show a column's commonest values.", "table column", func(ctx context.Context, args arguments) (string, error) {
			return rowsText(topValuesShown)(v.TopValues(ctx, kg.ColumnRef{Table: args["table"], Column: args["column"]}, topValuesShown))
		}),
		tool("join_path", "Show how to join two tables.", "from to", func(_ context.Context, args arguments) (string, error) {
			routes, err := v.Routes(args["from"], args["to"])
			return describeRoutes(routes), err
		}),
		tool("run_sql", "Check and run one "+v.Dialect.Name+" SELECT.", "sql", func(ctx context.Context, args arguments) (string, error) {
			current := a.try(ctx, reviewer, llm.Reply{Text: args["sql"]})
			if current.err != nil || current.declined != "" {
				return current.declined, current.err
			}
			ran(current)
			var text strings.Builder
			for _, doubt := range current.doubts() {
				text.WriteString("Warning: " + doubt.Message + "\n")
			}
			return text.String() + prompt.RowsText(current.Rows, prompt.RowsShown), nil
		}),
	}
}
