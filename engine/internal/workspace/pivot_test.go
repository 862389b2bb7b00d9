package workspace

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine/internal/sqlast"
)

func TestAnyTextCanBeSearchedForAPivot(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("PIVOT PIVOT ON ON IN USING JOIN CROSS WITH AS SELECT FOR ( ( ) ) , . ; t x"))
	rapid.Check(t, func(t *rapid.T) {
		sql := strings.Join(rapid.SliceOfN(word, 1, 14).Draw(t, "words"), " ")
		for _, text := range []string{sql, "PIVOT t " + sql, sql + " ( PIVOT t ON x"} {
			open, found := pivotText{text, sqlast.Tokenize(text)}.firstOpen()
			if found && !strings.HasPrefix(text[open.span.Start:open.span.End], open.name) {
				t.Fatalf("in %s, the span of %s is %v", text, open.name, open.span)
			}
		}
	})
}
