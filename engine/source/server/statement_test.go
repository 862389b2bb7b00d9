package server

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine/source"
	"joinery/kg"
)

var (
	standard    = &Syntax{Quote: source.DoubleQuote, TableFunctions: NewWords("unnest")}
	backslashed = &Syntax{Quote: source.Backtick, Backslashes: true, Comments: []string{"#", "//"}, Implied: NewWords("final")}
)

func confine(syntax *Syntax, sql string) (*Statement, error) {
	listing := &Listing{DefaultSchema: "public"}
	tables := []*kg.Table{listing.NewTable("public", "t"), listing.NewTable("old", "t")}
	for _, table := range tables {
		table.Columns = []*kg.Column{{Name: "a", Type: "int"}}
	}
	return NewTables(syntax, tables).Confine(sql)
}

// brief spells a statement with <schema> for each confined table, and CTE for each CTE.
func brief(s *Statement) string {
	sql := regexp.MustCompile(s.Mark+`_\d+`).ReplaceAllString(s.SQL(), "CTE")
	sql = regexp.MustCompile(`\(SELECT .a. FROM .(\w+).\..t. AS `+s.Mark+`(.*?)\) (AS|$| )`).ReplaceAllString(sql, "<$1$2> $3")
	return strings.Join(strings.Fields(sql), " ")
}

func TestTablesAreReplacedWhereverTheyStand(t *testing.T) {
	for syntax, cases := range map[*Syntax]map[string]string{
		standard: {
			"SELECT * FROM t; -- done":                                "SELECT * FROM <public> AS t",
			"SELECT * FROM public.T x, (old.t y JOIN t AS z ON true)": "SELECT * FROM <public> x, ( <old> y JOIN <public> AS z ON true)",
			"SELECT old.t.a, public.t.a FROM t JOIN old.t USING (a)": `SELECT "old_t".a, "public_t".a ` +
				`FROM <public> AS "public_t" JOIN <old> AS "old_t" USING (a)`,
			"WITH t AS (SELECT a FROM t) SELECT a FROM t":         "WITH CTE AS (SELECT a FROM <public> AS t ) SELECT a FROM CTE AS t",
			"WITH RECURSIVE t(a) AS (SELECT a FROM t u) SELECT 1": "WITH RECURSIVE CTE (a) AS (SELECT a FROM CTE u) SELECT 1",
			"SELECT (WITH t AS (SELECT 1) SELECT 2) FROM t":       "SELECT (WITH CTE AS (SELECT 1) SELECT 2) FROM <public> AS t",
			"SELECT extract(day FROM a), a IS DISTINCT FROM b":    "SELECT extract(day FROM a), a IS DISTINCT FROM b",
			"SELECT 1 FROM t GROUP BY a, b UNION SELECT t.a FROM old.t": "SELECT 1 FROM <public> AS t GROUP BY a, b " +
				"UNION SELECT t.a FROM <old> AS t",
			"SELECT 1 FROM t, LATERAL unnest((SELECT a FROM t u)) v": "SELECT 1 FROM <public> AS t , " +
				"LATERAL unnest((SELECT a FROM <public> u)) v",
			"SELECT 1 FROM t TABLESAMPLE SYSTEM (0.5) WHERE a":         "SELECT 1 FROM <public TABLESAMPLE SYSTEM (0.5)> AS t WHERE a",
			`SELECT 'x\', U&"\0061", /* FROM v */ E'\' FROM v' FROM t`: `SELECT 'x\' , U& "\0061", E'\' FROM v' FROM <public> AS t`,
		},
		backslashed: {
			`SELECT 'it''s', '\\', '\' FROM v', "a" FROM t FINAL`:   "SELECT 'it\\'s' , '\\\\' , '\\' FROM v' , `a` FROM <public> AS t",
			"SELECT 1 FROM t ARRAY JOIN a AS x, b AS y":             "SELECT 1 FROM <public> AS t ARRAY JOIN a AS x, b AS y",
			"SELECT 1 FROM t LATERAL VIEW posexplode(a) u AS i, x":  "SELECT 1 FROM <public> AS t LATERAL VIEW posexplode(a) u AS i, x",
			"WITH 1 AS n, c AS (SELECT n) SELECT 1 FROM c JOIN t u": "WITH 1 AS n, CTE AS (SELECT n) SELECT 1 FROM CTE AS c JOIN <public> u",
		},
	} {
		for sql, want := range cases {
			if s, err := confine(syntax, sql); err != nil {
				t.Errorf("%s: %v", sql, err)
			} else if got := brief(s); got != want {
				t.Errorf("%s\n got %s\nwant %s", sql, got, want)
			}
		}
	}
}

func TestCallsFieldsAndTypesAreListed(t *testing.T) {
	s, err := confine(standard, `WITH c(x) AS (SELECT f (1)) SELECT "g"(x), u.y, x::varchar(3), CAST(x AS old.t),
		sum(x) FILTER (WHERE x IN (1)) OVER () FROM c u(y), t v(h(1))`)
	if err != nil {
		t.Fatal(err)
	}
	calls := []string{"f", "g", "CAST", "sum", "FILTER", "IN", "OVER", "v", "h"}
	if !slices.Equal(s.Calls, calls) || !slices.Contains(s.Fields, "y") || !slices.Equal(s.Types, []string{"varchar", "t"}) {
		t.Errorf("calls %v, fields %v, types %v", s.Calls, s.Fields, s.Types)
	}
}

func TestWhatIsNotOneQueryIsTurnedAway(t *testing.T) {
	for sql, refused := range map[string]bool{
		"drop table t": true, "SELECT 1; SELECT 2": true, "WITH c AS (SELECT 1) UPDATE t SET a = 1": true, "SELECT a INTO u FROM t": true,
		"SELECT * FROM file('x')": true, "SELECT * FROM 'x.csv'": true, "SELECT s.f(1)": true, "SELECT * FROM a.b.c": true,
		"SELECT " + strings.Repeat("(", 1000): true, "SELECT 1" + strings.Repeat(" ", maxSQLBytes): true,
		"": false, "hello": false, "SELECT 1) AS q, (SELECT 2": false, "SELECT (1]": false, "SELECT 'open": false, "SELECT $$x$$": false,
		"SELECT 1 # comment": false, "SELECT 1 // comment": false, "SELECT '\x00'": false,
		"SELECT * FROM u": false, "SELECT * FROM t, , t": false,
		"SELECT 1 FROM old.t WHERE EXISTS (SELECT 1 FROM (SELECT 1 AS a) t WHERE old.t.a = t.a)": false,
	} {
		if _, err := confine(backslashed, sql); err == nil || errors.Is(err, source.ErrRefused) != refused {
			t.Errorf("%.50s: %v", sql, err)
		}
	}
}

func TestAnyLiteralOrNameStaysOneToken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("'\"`\\-/*;()# \né"))).Draw(t, "text")
		for syntax, spell := range map[*Syntax]func(string) string{standard: source.SingleQuote, backslashed: source.BackslashQuote} {
			s, err := confine(syntax, "SELECT "+spell(text)+" AS "+source.DoubleQuote(text))
			if err != nil {
				t.Fatal(err)
			}
			if sent, err := syntax.tokenize(s.SQL()); err != nil || len(sent) != 4 || sent[1].text != s.tokens[1].text || sent[3].name != text {
				t.Fatalf("%s is read again as %v: %v", s.SQL(), sent, err)
			}
		}
	})
}

// Whatever is accepted must be balanced and single when read again, or it could escape the query put around it.
func FuzzConfine(f *testing.F) {
	f.Add("WITH c(x) AS (SELECT 1) SELECT old.t.a, 'b' FROM old.t TABLESAMPLE SYSTEM (1), c JOIN (t x) ON a[1] -- c")
	f.Add("SELECT -/**/-1 FROM t FINAL JOIN")
	f.Fuzz(func(t *testing.T, sql string) {
		for _, syntax := range []*Syntax{standard, backslashed} {
			s, err := confine(syntax, sql)
			if err != nil {
				continue
			}
			tokens, err := syntax.tokenize(s.Subquery(source.Request{}))
			if !errors.Is(err, source.ErrRefused) && (err != nil || tokens[3].closing != len(tokens)-3) {
				t.Fatalf("%q became %q: %v", sql, s.SQL(), err)
			}
		}
	})
}

func TestSelectionOfSchemas(t *testing.T) {
	for want, listing := range map[string]Listing{
		"shop.a shop.b logs.a": {},
		"shop.a shop.b":        {Narrow: true},
		"shop.a logs.a":        {Narrow: true, Selection: source.Selection{Include: []string{"a", "LOGS.*"}}},
		"shop.b":               {Selection: source.Selection{Include: []string{"shop.*"}, Exclude: []string{"a"}}},
	} {
		listing.DefaultSchema = "shop"
		got := slices.DeleteFunc([]string{"shop.a", "shop.b", "logs.a"}, func(name string) bool { return !listing.Wants(name[:4], name[5:]) })
		if strings.Join(got, " ") != want {
			t.Errorf("%+v selects %v", listing.Selection, got)
		}
	}
}
