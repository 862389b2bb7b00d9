package sample

import (
	"database/sql"
	"testing"
)

// The docs tell this story about the shop, so the data has to bear it out.
func TestShopTellsItsStory(t *testing.T) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	_, err = db.ExecContext(t.Context(), ShopSQL+`
		CREATE VIEW sales AS SELECT *, quantity * unit_price * (1 - discount) AS amount, ordered_at::DATE AS day
		FROM order_items JOIN orders USING (order_id) JOIN customers USING (customer_id);
		CREATE MACRO revenue(period) AS (SELECT sum(amount) FROM sales WHERE day::TEXT LIKE period || '%');`)
	if err != nil {
		t.Fatal(err)
	}
	for claim, query := range map[string]string{
		"each year grows":       `revenue('2024') > 1.1 * revenue('2023') AND revenue('2025') > 1.1 * revenue('2024')`,
		"December beats August": `revenue('2024-12') > 1.4 * revenue('2024-08')`,
		"May 2025 dips":         `revenue('2025-05') < 0.87 * least(revenue('2025-04'), revenue('2025-06'))`,
		"only German web orders fell": `sum(amount) FILTER (month(day) = 5) > 0.95 * sum(amount) FILTER (month(day) = 4) FROM sales
			WHERE year(day) = 2025 AND NOT (country = 'Germany' AND channel = 'web')`,
		"nobody orders before signing up": `bool_and(day >= signed_up) FROM sales`,
		"names are distinct":              `count(DISTINCT name) = count(*) FROM customers`,
		"returns follow shipping":         `bool_and(coalesce(returned_on > shipped_on, false)) FROM returns JOIN orders USING (order_id)`,
	} {
		var holds bool
		if err := db.QueryRowContext(t.Context(), "SELECT "+query).Scan(&holds); err != nil || !holds {
			t.Errorf("%s: %v, %v", claim, holds, err)
		}
	}
}
