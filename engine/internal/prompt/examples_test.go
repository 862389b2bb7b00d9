package prompt_test

import (
	"strings"
	"testing"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/ruletest"
)

func TestEveryExampleInThePromptRuns(t *testing.T) {
	v := ruletest.Open(t)
	ran := 0
	for line := range strings.Lines(v.Prompts().Prefix().Messages[0].Content) {
		if !strings.HasPrefix(line, "SELECT ") {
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
