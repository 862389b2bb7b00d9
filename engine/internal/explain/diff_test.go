package explain

import (
	"fmt"
	"testing"
)

const (
	monday = "order_id,status,quantity,unit_price,note\n1,open,2,1.50,a\n2,open,1,10.00,\n3,open,4,2.25,c\n4,paid,1,3.00,d\n"
	friday = "status,order_id,quantity,unit_price,rep\nopen,1,2,1.5,x\npaid,2,3,10,x\npaid,4,1,3,y\n,5,7,0.1,y\n"
)

func TestExportsAreComparedByKey(t *testing.T) {
	d, err := DiffViews(t.Context(), folder(t, "orders_old.csv", monday), folder(t, "orders.csv", friday), DiffRequest{})
	must(t, err)
	wantIn(t, d.Text, "by order_id: 1 row added, 1 removed, 1 changed and 2 the same", "Added columns: rep", "Removed columns: note",
		"quantity changed in 1 row. Its total moved by +5: +7 from added rows, -4 from removed and +2 from changed.",
		"Revenue rose by 11.70 (46.8%), from 25 to 36.70.")
	wantIn(t, d.Rows.Rows, "[orders changed order_id = 2 status open paid]",
		"[orders added order_id = 5 <nil> <nil> status = NULL, quantity = 7",
		"[orders removed order_id = 3 <nil> status = open")
	if len(d.Rows.Rows) != 4 || len(d.Findings) > 0 {
		t.Errorf("got %v and %v", d.Rows.Rows, d.Findings)
	}
}

func TestTablesAndFilesOfOneSourceAreCompared(t *testing.T) {
	v := folder(t, "backup.csv", monday, "orders.csv", friday)
	d, err := Diff(t.Context(), v, DiffRequest{Old: "backup", New: "orders", Key: []string{"ORDER_ID"}, Limit: 1})
	must(t, err)
	wantIn(t, d.Text, "1 row added, 1 removed, 1 changed", "from 25 to 36.70")
	if !d.Truncated || len(d.Rows.Rows) != 1 {
		t.Errorf("got %v", d.Rows)
	}
	for want, request := range map[string]DiffRequest{
		"status is not a key of backup": {Old: "backup", New: "orders", Key: []string{"status"}},
		`"rep" is not`:                  {Old: "backup", New: "orders", Key: []string{"rep"}},
		"there is no table":             {Old: "../backup.csv", New: "orders"},
	} {
		_, err := Diff(t.Context(), v, request)
		wantIn(t, err, want)
	}
	v = folder(t, "stock_2024-01.csv", "sku,on_hand\nA1,5\nB2,6\nC3,1\n", "stock_2024-02.csv", "sku,on_hand\nA1,5\nB2,9\nD4,2\n")
	d, err = Diff(t.Context(), v, DiffRequest{Old: "stock_2024-01.csv", New: "stock_2024-02", Key: []string{"sku"}})
	must(t, err)
	wantIn(t, d.Text, "1 row added, 1 removed, 1 changed and 1 the same")

	v = folder(t, "sales_2024-01.csv", "sale_id,amount\n1,5\n2,6\n", "sales_2024-02.csv", "sale_id,amount\n3,8\n4,9\n5,2\n")
	d, err = Diff(t.Context(), v, DiffRequest{Old: "sales_2024-01.csv", New: "sales_2024-02.csv"})
	must(t, err)
	wantIn(t, fmt.Sprint(v.Graph.TableNames(), d.Text), "[sales]", "by sale_id: 3 rows added, 2 removed", "from 11 to 19")
}

func TestRowsWithNoKeyAreMatchedWholeAndFoldersByName(t *testing.T) {
	old := folder(t, "tips.csv", "day,tip\nMon,3\nMon,3\nMon,3\nTue,7\nTue,3\n", "gone.csv", "a,b\n1,2\n")
	current := folder(t, "tips.csv", "day,tip\nMon,3\nTue,3\nTue,7\nTue,7\n", "fresh.csv", "c,d\n1,2\n")
	d, err := DiffViews(t.Context(), old, current, DiffRequest{})
	must(t, err)
	wantIn(t, fmt.Sprint(d.Text, codes(d.Findings)),
		"as whole rows: 1 row added, 2 removed, 0 changed and 3 the same", "Added tables: fresh", "Removed tables: gone", "no_key")
}
