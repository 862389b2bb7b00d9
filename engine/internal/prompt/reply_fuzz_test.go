package prompt_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine/internal/prompt"
)

var replyWrappings = []string{
	"%s", "%s;", "\n  %s\n", "```sql\n%s\n```", "```\n%s;\n```\nThis counts them.", "```SQL\r\n%s\r\n```", "```sql\n%s",
	"Here is the query:\n\n%s\n\nThis query joins the tables.", "Sure, let's select them.\n```sql\n%s\n```\nIt's simple.",
	"```sql\nSELECT 0\n```\nThat was wrong. Use:\n```sql\n%s\n```", "%s;\nSELECT 2;", "SQL: %s", "%s\n\n**Explanation**: it counts.",
}

func FuzzReadSQL(f *testing.F) {
	for _, wrapping := range replyWrappings {
		f.Add(fmt.Sprintf(wrapping, "WITH a AS (SELECT 'x;' /* y */) SELECT \"b\" -- c\nFROM a"))
	}
	f.Add("Use `SELECT $$ (( e'\\")
	f.Fuzz(func(t *testing.T, reply string) {
		if sql := prompt.ReadSQL(reply); !strings.Contains(reply, sql) || sql != strings.TrimSpace(sql) {
			t.Errorf("%q is not a trimmed part of the reply", sql)
		}
	})
}

// A statement that lost a clause on the way would still run, and give a wrong answer.
func TestSQLIsReadWholeFromAnyWrapping(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "part") }
		literal := "'" + strings.ReplaceAll(rapid.StringMatching(`(Ann|;|'|"|\n|--|\(| |: SELECT ){0,5}`).Draw(t, "literal"), "'", "''") + "'"
		parts := []string{
			pick("SELECT", "select", "Select", "WITH t AS (SELECT 1 AS Total)\nSELECT", "SELECT DISTINCT"),
			pick("Name", "count(*)", `"Unit; Price"`, "Name,\nTotal AS Amount", "CASE WHEN a THEN 1\nEnd", "Price *\nQuantity AS Amount"),
			pick("FROM", "From"), pick("Orders", "Orders o", "Orders\nLeft Join Items USING (id)", "Orders\nNatural Join Items"),
			pick("WHERE", "Where"), pick("Name =", "Name LIKE", "NOT\nName =", "Total >\nLimits AND Name <>"), literal,
			pick("AND b", "And Total IS NULL", "GROUP BY\nName HAVING true", "Order By Name\nLimit 3\nOffset 1", "Qualify rank() OVER () = 1"),
		}
		sql := parts[0]
		for _, part := range parts[1:] {
			sql += pick(" ", "\n", "\n  ") + part
		}
		reply := fmt.Sprintf(pick(replyWrappings...), sql)
		if got := prompt.ReadSQL(reply); got != sql {
			t.Fatalf("read %q\nfrom %q", got, reply)
		}
	})
}
