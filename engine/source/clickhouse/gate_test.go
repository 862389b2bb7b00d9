package clickhouse

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"joinery/engine/source"
)

func TestATreeMayNameOnlyMarkedTables(t *testing.T) {
	const tree = `SelectQuery (children 2)
 ExpressionList (children 1)
  Function in (children 1)
   ExpressionList (children 2)
    Identifier a
    Literal UInt64_1
 TableExpression (children 1)
  TableIdentifier shop.t (alias mark)`
	if err := vetTree(strings.Split(tree, "\n"), "mark"); err != nil {
		t.Error(err)
	}
	for to, from := range map[string]string{
		"Identifier vault": "Literal", "alias t": "alias mark", "Function url": "TableIdentifier", "InsertQuery": "SelectQuery", "": tree,
	} {
		if vetTree(strings.Split(strings.Replace(tree, from, to, 1), "\n"), "mark") == nil {
			t.Errorf("a tree with %q passed", to)
		}
	}
}

func TestCellsDoNotDependOnWhatTheServerQuotes(t *testing.T) {
	const meta = `{"meta": [{"type": "Array(Tuple(\n  id Nullable(Int64),\n  ` + "`unit, price`" +
		` Decimal(9, 2), kind Enum8('a,)' = 1), Float64))"}], "data": [[[%s]]]}`
	for _, element := range []string{`["7", "1.5", "a,)", "-inf"]`, `{"id": 7, "unit, price": 1.5, "kind": "a,)", "4": "-inf"}`} {
		var rows source.Collector
		if err := readRows(strings.NewReader(strings.Replace(meta, "%s", element, 1)), time.UTC, &rows); err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(rows.Result.Rows); string(got) != `[[[{"id":7,"unit, price":1.50,"kind":"a,)","4":"-Infinity"}]]]` {
			t.Errorf("%s is read as %s", element, got)
		}
	}
}
