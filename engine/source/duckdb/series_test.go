package duckdb

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"joinery/kg"
)

func (f *folder) expectNoCaution() {
	f.t.Helper()
	if strings.Contains(f.remarks(), "caution") {
		f.t.Errorf("want no caution, got:\n%s", f.remarks())
	}
}

func TestAMonthJoinsItsSeriesInAnyFormatOrSpelling(t *testing.T) {
	f := newFolder(t, map[string]string{
		"sales_2024-01.csv": "id,n\n1,1\n", "sales_2024-02.csv": "id,n\n2,2\n", "sales_2024-04.jsonl": `{"id":4,"n":8}`,
		"sales_2024-06_final.csv": "id,n\n6,32\n", "Sales July 2024.csv": "id,n\n7,64\n", "sales_202408 (1).csv": "id,n\n8,128\n",
		"sales_budget_2024-01.csv": "id,n\n1,900\n", "sales_2024-01_old.csv": "id,n\n1,900\n", "sales_staff.csv": "name,age\na,1\n",
	})
	book := excelize.NewFile()
	f.must(book.SetSheetCol("Sheet1", "A1", &[]any{"id", 3}))
	f.must(book.SetSheetCol("Sheet1", "B1", &[]any{"n", 4}))
	f.must(book.SaveAs(f.path("sales_2024-03.xlsx")))
	f.exec("duckdb", "", "COPY (SELECT 5 AS id, 16 AS n) TO '@/sales_2024-05.parquet'")
	f.discover().expectTables("sales", "sales_budget", "sales_2024-01_old", "sales_staff")
	f.expect("SELECT sum(n), count(DISTINCT source_file) FROM sales", "255|8")
	f.expect(`FROM "sales_2024-05"`, "5|16")
	f.expectNoCaution()
}

func TestASeriesWarnsOfKinThatStayOutside(t *testing.T) {
	for name, content := range map[string]string{
		"sales_2024-02_corrected.csv": "id,n\n2,5\n", "sales_2024-03_north.csv": "id,n\n3,5\n", "sales_current.csv": "id,n\n3,5\n",
		"sales_2024-02_part2.csv": "id,n\n3,5\n", "archive/sales_2023-12.csv": "id,n\n3,5\n", "sales_2024-03.xls": "x",
		"sales_2024-03_v2.csv": "id,n\n2,2\n3,5\n",
	} {
		f := newFolder(t, map[string]string{"sales_2024-01.csv": "id,n\n1,1\n", "sales_2024-02.csv": "id,n\n2,2\n", name: content})
		f.discover().expect("SELECT sum(n) FROM sales", "3")
		f.expectRemark("caution sales:", "lacks the rows of", filepath.Base(name))
	}
}

func TestTheSameMonthsInTwoFormatsAreNotDoubled(t *testing.T) {
	f := newFolder(t, map[string]string{
		"sales_2024-01.csv": "id,n\n1,1\n", "sales_2024-02.csv": "id,n\n2,2\n",
		"sales_2024-01.json": `[{"id":1,"n":1}]`, "sales_2024-02.json": `[{"id":2,"n":2}]`,
	})
	f.discover().expect("SELECT sum(n) FROM sales", "3")
	f.expectNoCaution()
}

// export is the rows from one number to another of a file whose last column is a status.
func export(header string, from, to int, row func(i int) string, status string) string {
	text := header + ",status\n"
	for i := from; i <= to; i++ {
		text += row(i) + "," + status + "\n"
	}
	return text
}

func TestExportsThatOverlapInAChangedRowStayApart(t *testing.T) {
	byNumber := func(i int) string { return fmt.Sprintf("%d,c%d,%d", i, i%3, i*10) }
	byLine := func(i int) string { return fmt.Sprintf("%d,%d,%d", i/2, i%2, i*10) }
	for header, test := range map[string]struct {
		row func(int) string
		key string
	}{
		"order_id,client,amount": {byNumber, `["order_id"]`}, "Auftrag,Kunde,Betrag": {byNumber, `["Auftrag"]`},
		"Auftrag,Zeile,Betrag": {byLine, `["Auftrag", "Zeile"]`},
	} {
		f := newFolder(t, map[string]string{
			"o_2024-01-15.csv": export(header, 1, 20, test.row, "open"), "o_2024-01-31.csv": export(header, 20, 40, test.row, "paid"),
			"fine_1.csv": export(header, 1, 20, test.row, "open"), "fine_2.csv": export(header, 21, 40, test.row, "paid"),
		})
		f.discover().expectTables("o_2024-01-15", "o_2024-01-31", "fine")
		f.expectRemark("caution o_2024-01-15", "latest: "+test.key)
	}
}

func TestARecurringIdIsNoOverlapWhereTheRowsAreOthers(t *testing.T) {
	f := newFolder(t, map[string]string{
		"orders_1.csv": "customer_id,order_id,n\n1,1,5\n2,2,6\n", "orders_2.csv": "customer_id,order_id,n\n1,3,7\n3,4,8\n",
		"restart_1.csv": "id,sold,paid\n1,2024-01-05,2024-02-09\n", "restart_2.csv": "id,sold,paid\n1,2024-02-05,2024-02-06\n",
	})
	f.discover().expectTables("orders", "restart")
	f.expectNoCaution()
}

func TestExportsOfWhatChangedEachMonthWarn(t *testing.T) {
	f := newFolder(t, map[string]string{
		"o_1.csv": "id,placed,changed\n1,2024-01-05,2024-01-05\n2,2024-01-30,2024-01-30\n",
		"o_2.csv": "id,placed,changed\n2,2024-01-30,2024-02-02\n3,2024-02-05,2024-02-05\n",
	})
	f.discover().expectRemark("caution o:", "a later changed", "latest: [id]")
}

func TestLatestRowForEachKey(t *testing.T) {
	f := newFolder(t, map[string]string{
		"orders Jan 2024.csv": "id,n\n1,1\n2,1\n2,1\n,7\n", "orders Feb 2024.csv": "id,n\n2,20\n3,20\n3,21\n",
		"orders Dec 2023.csv":             "id,n\n0,9\n1,9\n",
		"stock/day=2024-01-09/part-0.csv": "sku,n\na,1\nb,1\n", "stock/day=2024-01-10/part-0.csv": "sku,n\na,2\n",
		"open_01-02-2024.csv": "id,n\n1,1\n", "open_02-01-2024.csv": "id,n\n1,2\n", "typo_1.csv": "id\n1\n",
	})
	f.exec("duckdb", "", "COPY (SELECT 1 AS id, 9 AS n) TO '@/p_9.parquet'; COPY (SELECT 1 AS id, 10 AS n) TO '@/p_10.parquet'")
	id := []string{"ID"}
	f.options.Settings = []kg.FileSettings{
		{Match: "orders*", Latest: id}, {Match: "stock/*/*.csv", Latest: []string{"sku"}}, {Match: "p_*", Latest: id},
		{Match: "open_*", Latest: id}, {Match: "typo_*", Latest: []string{"key"}},
	}
	f.discover().expect("SELECT id, n FROM orders ORDER BY ALL", "0|9; 1|1; 2|20; 3|20; 3|21; NULL|7")
	f.expect("SELECT sku, n FROM stock ORDER BY ALL", "a|2; b|1")
	f.expect("SELECT n FROM p", "10")
	f.expectRemark("caution open", "do not say which is later")
	f.expectRemark("unreadable", "names key")
	f.options.Settings[3].Dates = "dmy"
	f.discover().expect("SELECT n FROM open", "1")
	f.expectNoCaution()
}

func TestATableKeepsItsNameAsFilesComeAndGo(t *testing.T) {
	f := newFolder(t, map[string]string{
		"sales_2024-01.csv": "id\n1\n", "2023/costs.csv": "id\n1\n", "census_2020.csv": "id\n1\n", "pay_2024-01.csv": "id\n1\n",
	})
	f.request.Named = []string{"pay_2024-01"}
	f.discover().expectTables("sales", "costs", "census_2020", "pay_2024-01")
	f.expect(`FROM "sales_2024-01"`, "1")
	f.write("sales_2024-02.csv", "id\n2\n")
	f.write("2024/costs.csv", "id\n2\n")
	f.discover().expectTables("sales", "costs", "census_2020", "pay_2024-01")
	f.expect(`SELECT (SELECT sum(id) FROM sales), (SELECT sum(id) FROM costs), * FROM "sales_2024-01"`, "3|3|1")
	f.must(os.Remove(f.path("sales_2024-01.csv")))
	f.discover().expect("FROM sales", "2")
	// One of two overlapping files must not pass for the whole.
	f.write("sales_2024-03.csv", "id\n2\n3\n")
	f.discover().expectTables("sales_2024-02", "sales_2024-03", "costs", "census_2020", "pay_2024-01")
}

func TestALakeTableIsLeftOutHoweverItIsReached(t *testing.T) {
	f := newFolder(t, map[string]string{
		"ice/metadata/00001-5c1e.metadata.json": "{}", "ice/data/k=1/a_1.csv": "n\n1\n",
		"delta/_delta_log/0.json": "{}", "delta/data/k=1/a_1.csv": "n\n1\n", "hudi/.hoodie/x": "", "hudi/data/k=1/a_1.csv": "n\n1\n",
		"plain/metadata/about.metadata.json": `[{"a":1}]`,
	})
	for _, lake := range []string{"ice", "delta", "hudi"} {
		link := filepath.Join(t.TempDir(), "link.csv")
		f.must(os.Symlink(f.path(lake+"/data/k=1/a_1.csv"), link))
		for _, path := range []string{f.path(lake), f.path(lake + "/data"), f.path(lake + "/*/*/*.csv"), link, filepath.Dir(link)} {
			f.options.Paths = []string{path, f.path("plain")}
			f.discover().expectTables("about.metadata")
			f.expectRemark("unreadable "+lake, "replaced and deleted rows")
		}
	}
}

func TestLakeFilesWithoutTheirLogWarn(t *testing.T) {
	const id = "7a2d3b0f-2222-4c1e-9a55-0a1b2c3d4e5f"
	f := newFolder(t, map[string]string{"t/00000-0-" + id + "-00001.csv": "n\n1\n", "t/00000-1-" + id + "-00001.csv": "n\n2\n"})
	f.discover().expectRemark("caution t", "Iceberg or Hudi")
	newFolder(t, map[string]string{"t/part-00000-" + id + "-c000.csv": "n\n1\n"}).discover().expectNoCaution()
}
