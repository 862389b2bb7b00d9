package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joinery/engine"
)

func TestWindowsAndDivisionFollowTheStandard(t *testing.T) {
	// Its columns cannot be NULL, but for note.
	const from = ` FROM (SELECT id, name, CAST(id AS DECIMAL(9, 2)) AS price, nullif(id, 1) AS note FROM staff) AS s ORDER BY id`
	eachBackend(t, func(t *testing.T, b *backend) {
		e := openGuarded(t, b)
		for selected, want := range map[string]string{
			"lag(id) OVER (ORDER BY id), lead(name, 1) OVER (ORDER BY id)":                        `[[null,"Bo"],[1,null]]`,
			"lag(coalesce(note, id), 1, 7) OVER (ORDER BY id)":                                    `[[7],[1]]`,
			"nth_value(id, 2) OVER (ORDER BY id)":                                                 `[[null],[2]]`,
			"first_value(note) OVER (ORDER BY id)":                                                `[[null],[null]]`,
			"first_value(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING)":         `[[null],[1]]`,
			"sum(id) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING)":                 `[[null],[1]]`,
			"CAST(round(price / 189 * 10000) AS INT)":                                             `[[53],[106]]`,
			"CAST(round(1000 * (id / (price + 2))) AS INT), CAST(round(8 - 12 / price) AS INT)":   `[[333,-4],[500,2]]`,
			"CAST(round(100 * (price / lag(price + 2) OVER (ORDER BY id))) AS INT), '1/2 lag(x)'": `[[null,"1/2 lag(x)"],[67,"1/2 lag(x)"]]`,
		} {
			if got := rowsOf(t, e, "SELECT "+selected+from); got != want {
				t.Errorf("%s\n got %s\nwant %s", selected, got, want)
			}
		}
	})
}

func TestAnExportHoldsEveryRowInEveryFormat(t *testing.T) {
	eachServer(t, func(t *testing.T, b *backend) {
		e, dir := open(t, b.address, "", engine.Options{Include: []string{"big"}, DiscoveryBudget: 1}), t.TempDir()
		for file, limit := range map[string]int{"all.csv": 0, "every.parquet": 0, "some.xlsx": 500} {
			request := engine.QueryRequest{SQL: "SELECT big_id, kind FROM big ORDER BY big_id", Output: filepath.Join(dir, file), Limit: limit}
			_, err := e.Query(t.Context(), request)
			must(t, err)
		}
		const totals = `SELECT count(*), sum(big_id) FROM "all" UNION ALL SELECT count(*), sum(big_id) FROM every
			UNION ALL SELECT count(*), sum(big_id) FROM "some" ORDER BY 1`
		whole := fmt.Sprintf("[%d,%d]", bigRows, bigRows*(bigRows-1)/2)
		if got := rowsOf(t, open(t, dir, "", engine.Options{}), totals); got != "[[500,124750],"+whole+","+whole+"]" {
			t.Errorf("the files hold %s", got)
		}
	})
}

func TestAFailedExportStopsAndLeavesNoFile(t *testing.T) {
	eachBackend(t, func(t *testing.T, b *backend) {
		e, dir := openShop(t, b.address), t.TempDir()
		_, err := e.Export(t.Context(), "SELECT repeat(status, 20000) AS essay FROM orders", filepath.Join(dir, "long.xlsx"))
		if codeOf(err) != "failed" || !strings.Contains(err.Error(), "essay has more in row 1") {
			t.Errorf("got %s: %v", codeOf(err), err)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}
