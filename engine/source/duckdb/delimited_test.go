package duckdb

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"joinery/kg"
)

func gzipped(text string) string {
	var out bytes.Buffer
	writer := gzip.NewWriter(&out)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return out.String()
}

func TestEveryFormOfOneFileGivesTheSameRows(t *testing.T) {
	const clean = "id,name,amount,day\n1,Zoë,1234.5,2024-01-15\n2,\"B, b\",-2.25,2024-02-03\n"
	const first = `{"id":1,"name":"Zoë","amount":1234.5,"day":"2024-01-15"}`
	const second = `{"day":"2024-02-03","id":2,"name":"B, b","amount":-225e-2}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	forms := map[string]string{
		"clean.csv": clean, "bom.csv": "\uFEFF" + clean, "wide.csv": utf16, "packed.CSV.gz": gzipped(clean),
		"windows.csv": strings.ReplaceAll(clean, "\n", "\r\n"), "mac.csv": strings.ReplaceAll(clean, "\n", "\r"),
		"titled.csv":     "Sales report,,,\n,,,\n" + clean,
		"details.csv":    "Exported:,2024-05-01\nBy:,Ann,Sales\n\n" + clean + "\nSource: the shop\n",
		"totalled.csv":   clean + "Total,,1232.25,\n",
		"unlabeled.csv":  clean + ",,1232.25,\n",
		"grouped.csv":    "Who,,What,\n" + clean,
		"units.csv":      strings.Replace(clean, "\n", "\n,,EUR,\n", 1),
		"gaps.csv":       strings.ReplaceAll(clean, "\n", ",\n\n,,,\n"),
		"joined.csv":     strings.Replace(clean, "\n2", "\nid,name,amount,day\n2", 1),
		"spaced.csv":     "id, name, amount, day\n1, Zoë, 1234.5, 2024-01-15\n2, \"B, b\", -2.25, 2024-02-03\n",
		"german.csv":     "sep=;\nid;name;amount;day\n1;Zoë;1.234,50 €;15.01.2024\n2;B, b;2,25- €;03.02.2024\n",
		"french.csv":     "id;name;amount;day\n1;Zoë;1\u202f234,5;15/01/24\n2;B, b;−2,25;03/02/24\n",
		"american.tsv":   "id\tname\tamount\tday\n1.0\tZoë\t$1,234.50\t1/15/2024\n2.0\tB, b\t($2.25)\t2/3/2024\n",
		"piped.psv":      "id|name|amount|day\n1|Zoë|1.2345E+03|Jan 15, 2024\n2|B, b|-225e-2|03-Feb-2024\n",
		"listed.json":    "[" + first + "," + second + "]",
		"wrapped.json":   `{"count":2,"data":[` + first + "," + second + "]}",
		"lines.jsonl.gz": gzipped(strings.Replace(first, "1234.5", `"1234.5"`, 1) + "\n\n" + second),
	}
	f := newFolder(t, forms).discover()
	for name := range forms {
		table, _, _ := strings.Cut(name, ".")
		f.expect("SELECT *, typeof(id), typeof(day) FROM "+table, "1|Zoë|1234.50|2024-01-15|BIGINT|DATE; 2|B, b|-2.25|2024-02-03|BIGINT|DATE")
	}
	f.expectRemark("note totalled", "row 4 is the total", "totals: false")
	f.expectRemark("note titled", "starts at row 3", "header_row")
	if strings.Contains(f.remarks(), "caution") || strings.Contains(f.remarks(), "clean") {
		t.Errorf("needless remarks:\n%s", f.remarks())
	}
}

func TestValuesAndRemarks(t *testing.T) {
	note := func(pieces ...string) []string { return append(pieces, "note") }
	caution := func(pieces ...string) []string { return append(pieces, "caution") }
	for name, test := range map[string]struct {
		text     string
		settings kg.FileSettings
		want     string
		remark   []string
	}{
		"thousands by evidence": {text: "a;b\n1,50;12.500\n1.234,50;1.000\n", want: "1.5|12500; 1234.5|1000", remark: note("column b", "12.500")},
		"thousands in doubt":    {text: "a;b\nx;12.500\ny;7\n", want: "x|12.500; y|7", remark: caution("column b", `decimal: ","`)},
		"thousands by setting":  {text: "a;b\nx;12.500\ny;7\n", settings: kg.FileSettings{Decimal: ","}, want: "x|12500; y|7"},
		"point between commas":  {text: "a,b\nx,12.500\ny,7\n", want: "x|12.5; y|7.0"},
		"indian grouping":       {text: "a,b\nx,\"12,34,567\"\n", want: "x|1234567"},
		"dates in doubt": {
			text: "d\n03/04/2024\n05/06/2024\n", want: "03/04/2024; 05/06/2024", remark: caution("dates: dmy", "dates: mdy", `match: "t.csv"`),
		},
		"short dates in doubt": {text: "d\n03/04/24\n", want: "03/04/24", remark: caution("dates: dmy")},
		"dates by setting":     {text: "d\n03/04/2024\n", settings: kg.FileSettings{Dates: "mdy"}, want: "2024-03-04"},
		"dates by evidence":    {text: "d,e\n03/04/2024,13/04/2024\n", want: "2024-04-03|2024-04-13", remark: note("order dmy")},
		"dates in both orders": {text: "d\n13/04/2024\n04/13/2024\n", want: "13/04/2024; 04/13/2024", remark: caution("mostly dates")},
		"no such day": {
			text: "d\n2024-01-31\n2024-02-30\n", want: "2024-01-31; 2024-02-30", remark: caution(`"2024-02-30" (t.csv, row 3)`),
		},
		"clocks": {
			text: "d,e\n1/13/2024 12:05 AM,2024-01-01T01:00:00+02:00\n1/13/2024 1:05:09 PM,2024-01-01T01:00:00Z\n",
			want: "2024-01-13T00:05:00|2023-12-31T23:00:00Z; 2024-01-13T13:05:09|2024-01-01T01:00:00Z", remark: note("+00:00 +02:00"),
		},
		"nanoseconds": {text: "d\n2024-01-01 00:00:00.123456789\n", want: "2024-01-01T00:00:00.123456789"},
		"long numbers": {
			text: "a,b,c\n9223372036854775807,9223372036854775808,0.12345678901234567891\n",
			want: "9223372036854775807|9223372036854775808|0.12345678901234567891",
		},
		"codes": {
			text: "zip,phone,part,version\n01234,+4915112345678,12E3,1.2.10\n55555,+4915112345679,14E2,1.2.11\n",
			want: "01234|+4915112345678|12E3|1.2.10; 55555|+4915112345679|14E2|1.2.11",
		},
		"missing words":        {text: "land,n\nNA,N/A\nDE,2\n", want: "NA|NULL; DE|2", remark: note("column n", "N/A")},
		"a stray word":         {text: "n\n1.5\n2\nlost\n", want: "1.5; 2; lost", remark: caution(`nulls: ["lost"]`)},
		"nulls by setting":     {text: "n\n1.5\nlost\n", settings: kg.FileSettings{Nulls: []string{"lost"}}, want: "1.5; NULL"},
		"text by setting":      {text: "n\n1.50\nN/A\n", settings: kg.FileSettings{Text: []string{"N"}}, want: "1.50; N/A"},
		"percentages":          {text: "p\n12%\n0.5%\n", want: "0.120; 0.005", remark: note("fractions")},
		"two currencies":       {text: "p\n$1.50\n€2\n", want: "1.5|$; 2.0|€", remark: note("p_currency")},
		"lengths of time":      {text: "d\n26:30:00\n7:15:00\n", want: "26.5; 7.25", remark: note("read as hours")},
		"a short row":          {text: "a,b,c\n1,2,3\n4,5\n6,7,9\n", want: "1|2|3; 4|5|NULL; 6|7|9", remark: note("row 3 has too few")},
		"a stray quote":        {text: "a,b\n1,5\" nail\n2,\"x, y\"\n", want: "1|5\" nail; 2|x, y"},
		"no header":            {text: "1,a\n2,b\n", want: "1|a; 2|b", remark: caution("header_row: 0")},
		"no header by setting": {text: "x,a\ny,b\n", settings: kg.FileSettings{HeaderRow: new(0)}, want: "x|a; y|b"},
		"years as names":       {text: "land,2023,2024\nDE,5,6\n", want: "DE|5|6"},
		"an unnamed index":     {text: ",a\n0,x\n1,y\n", want: "0|x; 1|y"},
		"only text":            {text: "a,b,c\nx,,\n\ny,z,w\nv,,\n", want: "x|NULL|NULL; y|z|w; v|NULL|NULL"},
		"a sum by chance":      {text: "id,n\n1,10\n2,20\n3,30\n", want: "1|10; 2|20; 3|30"},
		"a sum and a gap":      {text: "a,n,b\nx,10,p\ny,20,q\nz,30,\n", want: "x|10|p; y|20|q; z|30|NULL"},
		"a gap above N/A":      {text: "a,n\n\nx,N/A\ny,1\nz,2\n", want: "x|NULL; y|1; z|2", remark: []string{"N/A"}},
		"text over lines":      {text: "film,review\nUp,\"so\ngood\"\nJaws,fine\n1917,long\n", want: "Up|so\ngood; Jaws|fine; 1917|long"},
		"a subtotal":           {text: "a,n\nx,1\nSubtotal,1\ny,5\n", want: "x|1; y|5", remark: note("row 3 is the total")},
		"a total by setting":   {text: "a,n\nx,1\nTotal,1\n", settings: kg.FileSettings{FooterRows: new(0)}, want: "x|1; Total|1"},
		"layout by setting": {
			text: "p~q\nr~s\na~b\nx~1\nend~9\n", settings: kg.FileSettings{Separator: "~", HeaderRow: new(3), FooterRows: new(1)}, want: "x|1",
		},
		"encoding by setting": {text: "a\nZo\xeb \x80\n", settings: kg.FileSettings{Encoding: "windows-1252"}, want: "Zoë €"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, map[string]string{"t.csv": test.text})
			test.settings.Match = "*.csv"
			f.options.Settings = append(f.options.Settings, test.settings)
			f.discover().expect("FROM t", test.want)
			f.expectRemark(test.remark...)
		})
	}
}

func TestTypesComeFromTheWholeFile(t *testing.T) {
	// The file is large enough for DuckDB to read it in place, until a value needs respelling.
	start := "a,b,c,d\n" + strings.Repeat("1,1000,5,\"some words, to fill the row\"\n", 30_000)
	f := newFolder(t, map[string]string{"plain.csv": start + "2.6,01234,5,\"\"\n", "dressed.csv": start + "2.6,01234,N/A,\n"}).discover()
	f.expect("SELECT sum(a), min(b), sum(c), count(d) FROM plain", "30002.6|01234|150005|30000")
	f.expect("SELECT sum(a), min(b), sum(c), count(d) FROM dressed", "30002.6|01234|150000|30000")
}

func TestUnreadableFilesAreNamedAndTheRestWork(t *testing.T) {
	const legacyAdvice = `in joinery.yaml, set files: [{match: "legacy.csv", encoding:`
	causes := map[string][2]string{
		"legacy.csv":    {"a\nx\nZo\xeb\n", `row 3 is not UTF-8, and nothing in the file says what it is: ` + legacyAdvice},
		"bare.csv":      {"a\x00,\x00b\x00\n\x00", "utf-16le"},
		"long.csv":      {"a,b\n1,x\n2,y,z\n3,w\n", "row 3 has 3 values"},
		"open.csv":      {"a,b\n1,\"x\n2,y\n", "row 2 opens a quote"},
		"lenient.csv":   {"a,b\n1,5\" nail\n2,\"x\n3,y\n", "row 3 opens a quote"},
		"empty.csv":     {"", "empty"},
		"cut.csv.gz":    {gzipped("a\n" + strings.Repeat("1\n", 1000))[:30], "unexpected EOF"},
		"cut.json":      {`[{"a":1},{"a":2}`, "record 3"},
		"numbers.jsonl": {"{\"a\":1}\n5\n", "record 2 is not an object"},
		"fake.parquet":  {"not parquet at all", "magic bytes"},
		"fake.xlsx":     {"not a workbook", "not an xlsx workbook"},
		"fake.db":       {"not a database", "not a DuckDB or SQLite"},
		"ancient.xls":   {"", "save it as .xlsx"},
	}
	f := newFolder(t, map[string]string{"good.csv": "a\n1\n"})
	for name, file := range causes {
		f.write(name, file[0])
	}
	f.discover().expectTables("good")
	for name, file := range causes {
		f.expectRemark("unreadable "+name, file[1])
	}
}

func TestNestedJSON(t *testing.T) {
	f := newFolder(t, map[string]string{"t.jsonl": `{"id":1,"items":[{"sku":"a","n":2}],"odd":{"v":1},"big":[18446744073709551615],"mixed":1}
		{"id":2,"items":[{"sku":"","n":3,"gift":null}],"odd":{"v":[2]},"mixed":"x","late":""}`}).discover()
	f.expect("SELECT sum(1 - item.n), typeof(max(item.n)) FROM t, unnest(items) AS u(item)", "-3|BIGINT")
	f.expect("SELECT odd, big, mixed, late FROM t", `{"v":1}|[18446744073709551615]|1|NULL; {"v":[2]}|NULL|x|`)
	if fields := f.table("t").Column("items").Fields; len(fields) != 3 || fields[1].Kind != kg.Integer {
		t.Errorf("fields %v", fields)
	}
}

func TestNestedNumbersKeepEveryDigitAndKeysAnyCase(t *testing.T) {
	const records = `{"o":{"n":36893488147419103233,"p":98765432109876543.21}}
		{"O":{"N":1,"p":0.01}}`
	f := newFolder(t, map[string]string{"t.jsonl": records}).discover()
	f.expect("SELECT sum(o.n), sum(o.p) FROM t", "36893488147419103234|98765432109876543.22")
}

func TestAnyTextSurvivesImport(t *testing.T) {
	texts := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a1 ,;\t\n\"'\\#é漢"))), 1, 8)
	f, wanted := newFolder(t, nil), map[string]string{}
	for seed := range 40 {
		var out strings.Builder
		writer := csv.NewWriter(&out)
		writer.Comma = rune(",;\t|"[seed%4])
		_ = writer.Write([]string{"id", "words"})
		var rows []string
		for i, text := range texts.Example(seed) {
			_ = writer.Write([]string{fmt.Sprint(i), "<" + text + ">"})
			rows = append(rows, fmt.Sprintf("%d|<%s>", i, text))
		}
		writer.Flush()
		name := fmt.Sprint("case", seed)
		f.write(name+".csv", out.String())
		wanted[name] = strings.Join(rows, "; ")
	}
	f.discover()
	for name, want := range wanted {
		f.expect("FROM "+name, want)
	}
}
