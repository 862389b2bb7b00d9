package prompt_test

import (
	"strings"
	"testing"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/prompt"
	"joinery/engine/internal/ruletest"
	"joinery/llm"
)

func TestEveryExampleInThePromptRuns(t *testing.T) {
	v := ruletest.Open(t)
	ran := 0
	messages := v.Prompts().Prefix().Messages
	for question := range strings.SplitSeq("moving,cumulative growth,change,but never,% rate,average days,average per,whether,"+
		"how many over,different daily,worst,including,the best in each", ",") {
		reminded := v.Prompts().Build(prompt.Input{Question: v.Linker().Link(question, v.Today())}).Messages
		messages = append(messages, reminded[len(reminded)-4:]...)
	}
	for _, message := range messages {
		line := message.Content
		if message.Role != llm.Assistant {
			continue
		}
		if _, _, err := execute.Run(t.Context(), v, execute.Reviewer(v, nil), execute.Request{SQL: line}); err != nil {
			t.Errorf("%s: %v", line, err)
		}
		ran++
	}
	if ran < 10 {
		t.Errorf("the prompt has %d examples", ran)
	}
}

func TestDataWithNoDatesIsTaughtByListsAndFilters(t *testing.T) {
	v := ruletest.OpenSQL(t, `
		CREATE TABLE keepers AS SELECT i AS keeper_id, 'Keeper ' || i AS name, ['day', 'night'][i % 2 + 1] AS shift FROM range(5) t(i);
		CREATE TABLE animals AS SELECT i AS animal_id, 'Animal ' || i AS name, i % 5 AS keeper_id, ['owl', 'fox', 'elk'][i % 3 + 1] AS species,
			i * 1.5 AS weight FROM range(8) t(i);`, "keepers", "animals")
	var filters int
	for _, message := range v.Prompts().Prefix().Messages {
		if message.Role != llm.Assistant {
			continue
		}
		if _, _, err := execute.Run(t.Context(), v, execute.Reviewer(v, nil), execute.Request{SQL: message.Content}); err != nil {
			t.Errorf("%s: %v", message.Content, err)
		}
		filters += strings.Count(message.Content, " WHERE ")
	}
	if filters < 3 {
		t.Errorf("%d examples have a filter", filters)
	}
}

func TestOnlyAQuestionOfAKnownShapeGetsAReminder(t *testing.T) {
	v := ruletest.Open(t)
	plain := len(v.Prompts().Prefix().Messages)
	for question, want := range map[string]bool{
		"cumulative revenue": true, "daily orders": true,
		"How many orders came from France?": false, "List the customers of Germany": false, "Revenue by month in 2024": false,
	} {
		messages := v.Prompts().Build(prompt.Input{Question: v.Linker().Link(question, v.Today())}).Messages
		if got := len(messages) > plain; got != want {
			t.Errorf("%q has a reminder: %t", question, got)
		}
	}
}
