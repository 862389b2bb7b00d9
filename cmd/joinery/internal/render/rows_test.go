package render

import (
	"encoding/json"
	"strings"
	"testing"

	"joinery/engine"
)

func TestRows(t *testing.T) {
	rows := engine.Rows{
		Columns: []engine.Column{{Name: "id"}, {Name: "note"}},
		Rows:    [][]any{{json.Number("-1234567890123456789.50"), "a|<b>, \"c\"\n\x1b[2J"}, {nil, ""}},
	}
	for format, want := range map[string]string{
		"csv":      "id,note\n-1234567890123456789.50,\"a|<b>, \"\"c\"\"\n\x1b[2J\"\n,\"\"\n",
		"markdown": "| id | note |\n| ---: | --- |\n" + `| -1234567890123456789.50 | a\|\<b\>, "c"\\n\\x1b\[2J |` + "\n| NULL |  |\n",
		"table": `┌─────────────────────────┬─────────────────────┐
│                      id │ note                │
├─────────────────────────┼─────────────────────┤
│ -1234567890123456789.50 │ a|<b>, "c"\n\x1b[2J │
│                    NULL │                     │
└─────────────────────────┴─────────────────────┘
`,
	} {
		var out strings.Builder
		if err := Rows(&out, rows, format); err != nil || out.String() != want {
			t.Errorf("%s: %v\n%s\nwant\n%s", format, err, out.String(), want)
		}
	}
}

func TestJSONCannotDriveATerminal(t *testing.T) {
	var out strings.Builder
	if err := JSON(&out, "\x1b[2J\u009b2J é"); err != nil || out.String() != `"\u001b[2J\u009b2J é"`+"\n" {
		t.Errorf("%q, %v", out.String(), err)
	}
}
