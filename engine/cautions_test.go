package engine_test

import (
	"slices"
	"strings"
	"testing"

	"joinery/engine"
)

func TestAnAmbiguousFileWarnsEveryQueryUntilItIsSettled(t *testing.T) {
	e, dir := openFiles(t, map[string]string{"data/visits.csv": "id,seen\n1,03/04/2024\n", "data/legacy.csv": "a\nZo\xeb\n"})
	run := func(sql string) (first string, warned bool) {
		t.Helper()
		result, err := e.Query(t.Context(), engine.QueryRequest{SQL: sql})
		if err != nil {
			return err.Error(), false
		}
		return engine.CellText(result.Rows.Rows[0][0]), slices.ContainsFunc(result.Findings, func(finding engine.Finding) bool {
			return finding.Code == engine.CodeFileReading && finding.Severity == engine.Warning && strings.Contains(finding.Message, "dates: dmy")
		})
	}
	if _, warned := run("SELECT id FROM visits"); warned {
		t.Error("a query of another column was warned")
	}
	if value, warned := run("SELECT max(seen) FROM visits"); value != "03/04/2024" || !warned {
		t.Errorf("got %s, warned %t", value, warned)
	}
	if _, warned := run("SELECT * FROM visits"); !warned {
		t.Error("a query of all columns was not warned")
	}
	if findings, err := e.Check(t.Context(), "SELECT seen FROM visits", ""); err != nil || !engine.InDoubt(findings) {
		t.Errorf("a check found %v, %v", findings, err)
	}
	for sql, setting := range map[string]string{"SELECT year(seen) FROM visits": "dates: dmy", "FROM legacy": "encoding:"} {
		if message, _ := run(sql); !strings.Contains(message, setting) {
			t.Errorf("%s: %s", sql, message)
		}
	}
	for order, want := range map[string]string{"dmy": "2024-04-03", "mdy": "2024-03-04", "d/m": "line 4: write dmy, mdy or ymd"} {
		writeFiles(t, dir, map[string]string{"joinery.yaml": "sources: [data]\nfiles:\n  - match: visits.csv\n    dates: " + order + "\n# " +
			want})
		if value, warned := run("SELECT max(seen) FROM visits"); !strings.HasSuffix(value, want) || warned {
			t.Errorf("%s: got %s, warned %t", order, value, warned)
		}
	}
}
