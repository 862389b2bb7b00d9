package workspace

import (
	"testing"

	"joinery/engine/source"
)

// A DuckDB file stands in for the server: the search is written against any dialect.
func TestAServersJSONIsLeftOutOnlyIfItMayHaveAHiddenKey(t *testing.T) {
	d := newDesk(t, map[string]string{"data/.keep": ""})
	d.exec("duckdb", "data/d.duckdb", `CREATE TABLE t AS SELECT '{"a": {"Pin": 1}}'::JSON AS has, '{"spin": 1}'::JSON AS lacks, 'x' AS text`)
	v, err := d.open("elsewhere.yaml", "data").Acquire(t.Context(), nil)
	d.must(err)
	defer v.Release()
	search, table := keySearch{v.Reader, v.Dialect, *v.options}, v.Graph.Table("t")
	for pattern, want := range map[string]string{"*.pin": "has", "*.p?n": "has", "t.lacks.pin": "lacks", "t.text.pin": "text", "*.other": ""} {
		hidden := ""
		for _, column := range table.Columns {
			entries, err := search.entriesFor(t.Context(), table, column, source.NewHiding(pattern).Within("t").Within(column.Name))
			if d.must(err); len(entries) > 0 {
				hidden += column.Name
			}
		}
		if hidden != want {
			t.Errorf("%s leaves out %q, want %q", pattern, hidden, want)
		}
	}
}
