package duckdb

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"joinery/engine/source"
	"joinery/engine/source/files"
)

func TestCellsAreExact(t *testing.T) {
	t.Setenv("TZ", "Pacific/Auckland")
	f := newFolder(t, map[string]string{"t.csv": "a\n1\n"}).discover()
	for _, test := range [][2]string{
		{"9223372036854775807, 18446744073709551615::UBIGINT, (-128)::TINYINT", `9223372036854775807,18446744073709551615,-128`},
		{"170141183460469231731687303715884105727::HUGEINT", `170141183460469231731687303715884105727`},
		{"'1000000000000000000000000000000000000000001'::BIGNUM", `1000000000000000000000000000000000000000001`},
		{"1.50, -0.05, 12345678901234567890.123456789012345678", `1.50,-0.05,12345678901234567890.123456789012345678`},
		{"0.1::FLOAT, 0.1::DOUBLE + 0.2, 1e300, 'nan'::DOUBLE, '-inf'::FLOAT", `0.1,0.30000000000000004,1e+300,"NaN","-Infinity"`},
		{
			"DATE '2024-02-29', 'infinity'::DATE, '-infinity'::TIMESTAMP, 'infinity'::TIMESTAMP_NS",
			`"2024-02-29","infinity","-infinity","infinity"`,
		},
		{"TIMESTAMP '2024-03-10 02:30:00.5', TIMESTAMPTZ '2024-01-01 00:00:00+02'", `"2024-03-10T02:30:00.5","2023-12-31T22:00:00Z"`},
		{"TIME '24:00:00', TIMETZ '01:02:03+05:30', '01:02:03.123456789'::TIME_NS", `"24:00:00","01:02:03+05:30","01:02:03.123456789"`},
		{"INTERVAL '14 months 3 days 90 minutes 4.5 seconds', INTERVAL '-1 day', INTERVAL '0 days'", `"P1Y2M3DT1H30M4.5S","P-1D","PT0S"`},
		{
			`'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID, 'a\xFF'::BLOB, '101'::BIT, NULL`,
			`"f81d4fae-7dec-11d0-a765-00a0c91e6bf6","a\\xFF","101",null`,
		},
		{
			"{'z': DATE '2024-01-01', 'a b': [1.10, NULL]}, MAP {2: TIME '01:00:00'}, [1, 2]::INT[2]",
			`{"z":"2024-01-01","a b":[1.10,null]},{"2":"01:00:00"},[1,2]`,
		},
		{"union_value(d := DATE '2024-01-01'), ['a,b'::ENUM('a,b', 'c)')], MAP {[1]: 2}, (1, 'a')", `"2024-01-01",["a,b"],{"[1]":2},"(1, a)"`},
		{
			`'{"z": 12345678901234567890123, "a": 1.10}'::JSON, ['9007199254740993'::JSON], {'a': 1.5}::VARIANT`,
			`{"z":12345678901234567890123,"a":1.10},[9007199254740993],{"a":1.5}`,
		},
	} {
		rows, err := f.query("SELECT " + test[0])
		if err != nil {
			t.Errorf("%s: %v", test[0], err)
		} else if got, _ := json.Marshal(rows.Rows[0]); string(got) != "["+test[1]+"]" {
			t.Errorf("%s\n got %s\nwant [%s]", test[0], got, test[1])
		}
	}
}

func TestEveryTypeCanBeReturned(t *testing.T) {
	f := newFolder(t, map[string]string{"t.csv": "a\n1\n"}).discover()
	rows, err := f.reader.Query(t.Context(), source.Request{SQL: "FROM test_all_types()", OwnTables: f.catalog.Tables})
	f.must(err)
	if _, err := json.Marshal(rows); err != nil || len(rows.Rows) != 3 {
		t.Errorf("%d rows, %v", len(rows.Rows), err)
	}
}

func TestErrorsHelpToMendTheSQL(t *testing.T) {
	f := newFolder(t, map[string]string{"orders.csv": "amount\n1\n"}).discover()
	for sql, want := range map[string]string{
		"SELECT amont FROM orders": `"amount"`, "FROM order_list": "nearest are orders", "SELECT FROM WHERE": "Parser Error",
	} {
		if _, err := f.query(sql); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "query(") {
			t.Errorf("%s: %v, want %s", sql, err, want)
		}
	}
}

// server stands for a source that is not DuckDB.
type server struct{ *reader }

func TestExport(t *testing.T) {
	const sql = `SELECT 9007199254740993 + i AS id, sum(12345678901234567890123::HUGEINT) AS total, 1.50 AS price, DATE '2024-01-02' AS day,
		'=1+1' AS "=formula", '-5' AS signed, '' AS blank, NULL::INT AS missing FROM t, range(300) r(i) GROUP BY i ORDER BY i`
	f := newFolder(t, map[string]string{"t.csv": "a\n1\n"}).discover()
	for _, from := range []source.Reader{f.reader, server{f.reader.(*reader)}} {
		out := newFolder(t, nil)
		for _, format := range []string{files.CSV, files.Parquet, files.Workbook} {
			rows, err := Export(t.Context(), from, source.Request{SQL: sql}, format, out.path(format+"."+format), nil)
			if rows != 300 || err != nil {
				t.Fatalf("%s: %d rows, %v", format, rows, err)
			}
		}
		text, _ := os.ReadFile(out.path("csv.csv"))
		const want = "\uFEFFid,total,price,day,'=formula,signed,blank,missing\n9007199254740993,12345678901234567890123,1.5"
		if !strings.HasPrefix(string(text), want) || !strings.Contains(string(text), `,2024-01-02,'=1+1,-5,"",`+"\n") {
			t.Errorf("CSV begins %.150s", text)
		}
		out.discover().expectTables("csv", "parquet", "xlsx")
		for _, table := range []string{"parquet", "xlsx"} {
			out.expect(`SELECT max(id), max(total), sum(price) = 450, max(day) + 1, max("=formula"), count(missing) FROM `+table,
				"9007199254741292|12345678901234567890123|true|2024-01-03|=1+1|0")
		}
		book, err := excelize.OpenFile(out.path("xlsx.xlsx"))
		f.must(err)
		if formula, _ := book.GetCellFormula("Sheet1", "E2"); formula != "" {
			t.Errorf("text became the formula %s", formula)
		}
	}
}

func TestACSVStartsWithAByteOrderMarkAndHasOneLineARow(t *testing.T) {
	f := newFolder(t, map[string]string{"t.csv": "a\n1\n"}).discover()
	exported := func(from source.Reader, sql string) string {
		path := newFolder(t, nil).path("out.csv")
		_, err := Export(t.Context(), from, source.Request{SQL: sql}, files.CSV, path, nil)
		f.must(err)
		text, err := os.ReadFile(path)
		f.must(err)
		return string(text)
	}
	var numbers strings.Builder
	for i := range 300_000 { // enough for several threads
		fmt.Fprintln(&numbers, i)
	}
	for _, from := range []source.Reader{f.reader, server{f.reader.(*reader)}} {
		for sql, want := range map[string]string{
			`SELECT 'Crème' AS "a,""é""", a FROM t`:           "\"a,\"\"é\"\"\",a\nCrème,1\n",
			"SELECT a FROM t WHERE a > 1":                     "a\n",
			"SELECT unnest([NULL, 1, NULL]) AS a":             "a\n\n1\n\n",
			"SELECT range AS n FROM range(300000) ORDER BY n": "n\n" + numbers.String(),
		} {
			if got := exported(from, sql); got != "\uFEFF"+want {
				t.Errorf("%s gives %.80q", sql, got)
			}
		}
	}
}

func TestZonedTimesAreShownInTheZoneAtEveryDepth(t *testing.T) {
	f := newFolder(t, map[string]string{"t.csv": "a\n1\n"})
	var err error
	f.options.Zone, err = time.LoadLocation("Europe/Berlin")
	f.must(err)
	f.discover().expect(`SELECT t, t::DATE, [t + INTERVAL 6 MONTH], TIMESTAMPTZ '1800-01-01 00:00Z', TIMESTAMP '2024-01-31 23:30', text
		FROM (SELECT '2024-01-31T23:30:00Z' AS text, text::TIMESTAMPTZ AS t)`,
		`2024-02-01T00:30:00+01:00|2024-02-01|["2024-08-01T00:30:00+02:00"]|1800-01-01T00:00:00Z|2024-01-31T23:30:00|2024-01-31T23:30:00Z`)
}
