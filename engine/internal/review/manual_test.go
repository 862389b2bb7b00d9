package review_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"joinery/engine/internal/review"
	"joinery/engine/internal/rule"
)

const (
	manual = "../../../docs/checking.md"
	marker = "<!-- The rest is made from the table of rules and their tests: go test ./engine/internal/review -run Manual -rewrite -->\n"
)

var sections = []struct {
	class           rule.Class
	heading, folder string
}{
	{rule.MakesSQLRun, "Rules that make SQL run", "repair"},
	{rule.ProvedByData, "Rules that are proved by the data", "check"},
	{rule.ReadsQuestion, "Rules that read the question", "fit"},
}

func TestTheManualListsEveryRuleWithItsFirstTest(t *testing.T) {
	page, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(page), marker)
	want := written + marker
	for _, section := range sections {
		want += "\n## " + section.heading + "\n"
		for _, r := range review.Rules {
			if r.Class == section.class {
				want += entry(t, r, "../"+section.folder+"/testdata/"+r.Name)
			}
		}
	}
	if flag.Lookup("rewrite").Value.String() == "true" {
		page, err = []byte(want), os.WriteFile(manual, []byte(want), 0o600)
	}
	if err != nil || string(page) != want {
		t.Errorf("%s is out of date (%v): run this test with -rewrite", manual, err)
	}
}

// entry shows a rule's first case: the SQL, what is said of it, and the SQL after the repair or fix.
func entry(t *testing.T, r *rule.Rule, cases string) string {
	text, err := os.ReadFile(cases)
	if err != nil {
		t.Fatal(err)
	}
	_, first, _ := strings.Cut(string(text), "fires\n")
	first, _, _ = strings.Cut(first, "\n\n")
	var example []string
	for line := range strings.SplitSeq(strings.TrimSpace(first), "\n") {
		switch label, rest, _ := strings.Cut(line, ": "); {
		case label == "repaired" || label == "fix" || label == "meant":
			example = append(example, "-- "+label+":", rest)
		case label == "rows":
			example[len(example)-1] += "  -- " + rest
		case label == "Q" || strings.Contains(label, "["+r.Code+"]"):
			example = append(example, "-- "+line)
		case line != "----" && !strings.HasSuffix(label, "]"):
			example = append(example, line)
		}
	}
	about := r.About
	if r.Applied {
		about += " Applied."
	}
	return fmt.Sprintf("\n**`%s`** (rule `%s`). %s\n\n```sql\n%s\n```\n", r.Code, r.Name, about, strings.Join(example, "\n"))
}
