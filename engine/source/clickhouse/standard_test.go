package clickhouse

import (
	"strings"
	"testing"
	"time"

	"joinery/engine/source/server"
	"joinery/kg"
)

func TestOnlyWhatWouldMisleadIsRewritten(t *testing.T) {
	const same = ""
	for sql, want := range map[string]string{
		"lag(a)OVER w":                      "lag(toNullable(a))OVER w",
		"LEAD(f(a,b),[1,2][1])OVER w":       "LEAD(toNullable(f(a,b)),[1,2][1])OVER w",
		"lag(lag(a)OVER w)OVER w":           "lag(toNullable(lag(toNullable(a))OVER w))OVER w",
		"last_value(a)OVER w":               "last_value(a) RESPECT NULLS OVER w",
		"a%b/c":                             "a%b * 1e0 /c",
		"divide(a,b)":                       "divide(toFloat64(a),b)",
		"lag(a,1,0)OVER w":                  same,
		"last_value(a)IGNORE NULLS OVER w":  same,
		"first_value(a)":                    same,
		"lag,lead,intDiv(a,b), 'lag(a)/2' ": same,
		"x FROM numbers(1) AS lead(x)":      same,
	} {
		statement, err := server.NewTables(syntax, nil).Confine("SELECT " + sql)
		if err != nil {
			t.Fatal(err)
		}
		if want == same {
			want = sql
		}
		followStandard(statement)
		if got := strings.TrimPrefix(statement.SQL(), "SELECT "); got != want {
			t.Errorf("%s became %s", sql, got)
		}
	}
}

func TestEveryTimeInAColumnTakesTheZone(t *testing.T) {
	for sqlType, want := range map[string]string{
		"Nullable(DateTime64(3, 'Asia/Tokyo'))":  "toTimeZone(`c`, 'UTC') AS `c`",
		"Map(String, DateTime64(6))":             "CAST(`c`, 'Map(String, DateTime64(6, ''UTC''))') AS `c`",
		"Tuple(DateTime DateTime('Asia/Tokyo'))": "CAST(`c`, 'Tuple(DateTime DateTime(''UTC''))') AS `c`",
		"Date":                                   "`c`",
		"Array(Enum8('DateTime' = 1))":           "`c`",
		"AggregateFunction(max, DateTime)":       "`c`",
	} {
		if got := inZone(time.UTC, &kg.Column{Name: "c", Type: sqlType, Kind: parseType(sqlType).kind()}); got != want {
			t.Errorf("%s is read as %s", sqlType, got)
		}
	}
}
