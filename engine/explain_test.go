package engine_test

import (
	"fmt"
	"testing"

	"joinery/engine"
)

func TestWhyAndHowAreWeDoingNeedNoModel(t *testing.T) {
	f := shopAnd(t, "")
	for question, want := range map[string]string{
		"Why did sales change in June 2024?": "From May 2024 to June 2024, revenue",
		"How are we doing?":                  "Revenue was",
	} {
		answer, err := f.Ask(t.Context(), engine.Question{Text: question})
		must(t, err)
		wantIn(t, answer.Text, want)
		if answer.Usage.ModelCalls > 0 || (answer.Why == nil) == (answer.Overview == nil) || fmt.Sprint(answer.Rows.Rows) != f.rows(answer.SQL) {
			t.Errorf("%s: got %+v", question, answer)
		}
	}
}
