package eval

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"joinery/engine"
	"joinery/llm"
)

const (
	baselineRows      = 3
	baselineRetries   = 2
	baselineCellRunes = 100
	baselineMaxTokens = 300
)

// baseline is the usual way to ask a model for SQL: every CREATE TABLE with three rows, and two retries on errors.
type baseline struct {
	engine *engine.Engine
	model  llm.Model
	system string
}

var fence = regexp.MustCompile("(?s)```(?:sql)?(.*?)(?:```|$)")

func (b *baseline) ask(ctx context.Context, text string) (*engine.Answer, error) {
	answer := &engine.Answer{Status: engine.Failed}
	if err := b.describeSchema(ctx); err != nil {
		return answer, err
	}
	started := time.Now()
	defer func() { answer.Usage.Seconds = time.Since(started).Seconds() }()
	messages := []llm.Message{{Role: llm.System, Content: b.system}, {Role: llm.User, Content: text}}
	for attempt := 0; ; attempt++ {
		reply, err := b.model.Chat(ctx, llm.Request{Messages: messages, MaxTokens: baselineMaxTokens, Stop: []string{";"}})
		if err != nil {
			return answer, err
		}
		answer.Usage.Add(reply)
		sql := reply.Text
		if match := fence.FindStringSubmatch(sql); match != nil {
			sql = match[1]
		}
		answer.Steps = append(answer.Steps, engine.Step{Kind: "draft", SQL: strings.TrimSpace(sql)})
		result, err := b.engine.Query(ctx, engine.QueryRequest{SQL: strings.TrimSpace(sql), Limit: engine.AllRows, Unchecked: true})
		if err == nil {
			answer.Status, answer.Result = engine.Answered, *result
		}
		if err == nil || attempt == baselineRetries {
			return answer, err
		}
		messages = append(messages, llm.Message{Role: llm.Assistant, Content: reply.Text},
			llm.Message{Role: llm.User, Content: fmt.Sprintf("That query failed: %v\nWrite a corrected query.", err)})
	}
}

func (b *baseline) describeSchema(ctx context.Context) error {
	g, err := b.engine.Graph(ctx)
	if err != nil || b.system != "" {
		return err
	}
	var system strings.Builder
	system.WriteString("Write one DuckDB SQL query that answers the user's question about this database. Reply with only the SQL.\n")
	for _, table := range g.Tables {
		var columns []string
		for _, column := range table.Columns {
			columns = append(columns, plainOrQuoted(column.Name)+" "+column.Type)
		}
		fmt.Fprintf(&system, "\nCREATE TABLE %s (%s);\n/* %d rows:\n", plainOrQuoted(table.Name), strings.Join(columns, ", "), baselineRows)
		result, err := b.engine.Query(ctx, engine.QueryRequest{SQL: "SELECT * FROM " + engine.QuoteName(table.Path()...),
			Limit: baselineRows, Unchecked: true})
		if err != nil {
			return err
		}
		for _, row := range result.Rows.Rows {
			var cells []string
			for _, cell := range row {
				cells = append(cells, fmt.Sprintf("%.*s", baselineCellRunes, engine.CellText(cell)))
			}
			system.WriteString(strings.Join(cells, "\t") + "\n")
		}
		system.WriteString("*/\n")
	}
	b.system = system.String()
	return nil
}

var plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func plainOrQuoted(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return engine.QuoteName(name)
}
