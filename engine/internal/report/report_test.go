package report

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine/internal/period"
	"joinery/engine/internal/sqlast"
	"joinery/engine/source"
)

var (
	standard = &source.Dialect{Literal: source.SingleQuote}
	escaping = &source.Dialect{Literal: source.BackslashQuote}
	june     = &period.Period{Name: "June 2024", Start: "2024-06-01", End: "2024-07-01"}
)

func filled(sql, value string, dialect *source.Dialect) (string, error) {
	p, err := newParameters(june, map[string]string{"v": value}, dialect)
	if err != nil {
		return "", err
	}
	sql, _, err = p.query(sql)
	return sql, err
}

func TestPlaceholders(t *testing.T) {
	for _, c := range []struct{ sql, value, want string }{
		{"a = '{v}' AND b LIKE '%{v}%'", "it's", "a = 'it''s' AND b LIKE '%it''s%'"},
		{"LIMIT {v}", "5", "LIMIT 5"},
		{"LIMIT {v}", "5; DROP", "LIMIT '5; DROP'"},
		{"a = {v}", "007", "a = '007'"},
		{"1-{v}, t{v}", "-2", "1- (-2), t (-2)"},
		{"f({{a:1}})", "", "f({a:1})"},
		{"'{v}'", "{start}", "'{start}'"},
		{"NOT {period} OR d = '{last_day}' OR '{period}'", "", "NOT (month = '2024-06') OR d = '2024-06-30' OR 'June 2024'"},
		{"'{{v}}', 'a{2}', {v:1}, {'k': 1} -- {unset}", "x", "'{v}', 'a{2}', {v:1}, {'k': 1} -- {unset}"},
		{`regexp_matches(a, '\d{v}')`, "it's", `regexp_matches(a, '\dit''s')`},
		{`"{v}"`, "x", "within single quotes"},
		{`$$ {v} $$`, "x", "within single quotes"},
		{`$q$ '{v}' $q$`, "$q$", "cannot safely"},
		{`'\{v}'`, "'", "cannot safely"},
		{"'{v}'", "a\nb", "line break"},
	} {
		got, err := filled(c.sql, c.value, standard)
		if got != c.want && !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s with %q: got %s, %v; want %s", c.sql, c.value, got, err, c.want)
		}
	}
	if got, err := filled("'{v}'", `\' OR 1`, escaping); err == nil {
		t.Errorf("a backslash reached an engine that obeys it: %s", got)
	}
}

func TestAValueIsOnlyEverALiteral(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOf(rapid.RuneFrom([]rune(`'"\-/*$;{}v ()é`))).Draw(t, "value")
		sql, err := filled("SELECT '{v}', {v} -- '", value, standard)
		if err != nil {
			t.Fatal(err)
		}
		statement, err := sqlast.Parse(t.Context(), sql)
		if err != nil || len(statement.Query.Select) != 2 {
			t.Fatalf("%s: %v", sql, err)
		}
		for _, item := range statement.Query.Select {
			if item.Kind != sqlast.StringExpr || item.Name != value {
				t.Fatalf("%s selects %+v", sql, item)
			}
		}
	})
}

func TestBlocksAreFoundWhereMarkdownHasThem(t *testing.T) {
	d, err := parseDocument(strings.ReplaceAll(`---
period: 2024
parameters: {code: 007, rate: 1.10, none: }
---
one
~~~SQL chart=none

SELECT 1
~~~
> two
> ~~~sql
> SELECT 2
> ~~~
~~~~text
~~~sql
SELECT 'not run'
~~~
~~~~
~~~overview
~~~
~~~why
revenue`, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%s %v %q", d.period, d.values, d.closing)
	for _, b := range d.blocks {
		got += fmt.Sprintf("\n%d %s %v %q after %q", b.line, b.kind, b.options, b.body, b.lead)
	}
	const want = `2024 map[code:007 rate:1.10] ""
6 sql [chart=none] "SELECT 1" after "one\n"
11 sql [] "SELECT 2" after "> two\n"
19 overview [] "" after "~~~~text\n~~~sql\nSELECT 'not run'\n~~~\n~~~~\n"
21 why [] "revenue" after ""`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
