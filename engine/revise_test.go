package engine_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/engine"
	"joinery/llm"
)

const (
	british       = "SELECT name FROM customers WHERE country = 'United Kingdom'"
	active        = "SELECT name FROM customers WHERE is_active"
	prices        = "SELECT name, price FROM products"
	feesByCountry = "SELECT c.country, sum(shipping_fee) AS fees FROM customers c JOIN orders o USING (customer_id) GROUP BY 1 ORDER BY fees DESC"
	cancelled     = "SELECT count(*) FROM orders WHERE status = 'cancelled'"
	ordersEach    = "(SELECT name, country, (SELECT count(*) FROM orders o WHERE o.customer_id = c.customer_id) AS n FROM customers c)"
	withCountry   = " FROM orders JOIN customers USING (customer_id) "
)

// after makes a conversation of SQL, whose statements a semicolon parts.
func (f *fixture) after(statements string) (history []engine.Turn) {
	f.t.Helper()
	for sql := range strings.SplitSeq(statements, ";") {
		result, err := f.Query(f.t.Context(), engine.QueryRequest{SQL: sql})
		must(f.t, err)
		turn, err := f.TurnFor(f.t.Context(), "As before.", result)
		must(f.t, err)
		history = append(history, turn)
	}
	return history
}

func TestAFollowUpThatOnlyAdjustsTheAnswerNeedsNoModel(t *testing.T) {
	f := shopAnd(t, "UPDATE customers SET country = NULL WHERE customer_id = 1;")
	for _, c := range []struct{ earlier, next, want string }{
		{british, "How many are there?", "SELECT count(*) FROM (" + british + ")"},
		{"SELECT country FROM customers", "How many are there?", "SELECT count(DISTINCT country) FROM customers"},
		{british, "Sort them by name, descending", british + " ORDER BY name DESC"},
		{british, "What are their ids?", "SELECT name, customer_id FROM customers WHERE country = 'United Kingdom'"},
		{british, "Also show those from Austria", "SELECT name FROM customers WHERE country IN ('United Kingdom', 'Austria')"},
		{british, "And the rest?", "SELECT name FROM customers WHERE country IS DISTINCT FROM 'United Kingdom'"},
		{british, "Which of them are in Germany?", "SELECT 1 WHERE false"},
		{british, "Which ones have at least 12 orders?", "SELECT name FROM " + ordersEach + " WHERE country = 'United Kingdom' AND n >= 12"},
		{active, "Which have no orders?", "SELECT name FROM " + ordersEach + " WHERE n = 0 AND name IN (" + active + ")"},
		{active, "How many orders does each have?", "SELECT name, n FROM " + ordersEach + " WHERE name IN (" + active + ")"},
		{"SELECT customer_id FROM orders", "Which customer names do not?", "SELECT customer_id, name FROM customers ANTI JOIN orders USING (customer_id)"},
		{active, "Exclude France", active + " AND country IS DISTINCT FROM 'France'"},
		{active + ";" + active + " AND country = 'France'", "Show the others", active + " AND country IS DISTINCT FROM 'France'"},
		{british + ";" + active, "Which are in both?", british + " AND is_active"},
		{british + ";" + active, "How many are in either?", "SELECT count(*) FROM (" + british + " OR is_active)"},
		{"SELECT name FROM customers WHERE customer_id NOT IN (SELECT customer_id FROM orders)", "Which ones have more than 14?", "SELECT name FROM " + ordersEach + " WHERE n > 14"},
		{prices, "Only those with a price above 20", prices + " WHERE price > 20"},
		{prices, "Only Coffee and Tea", prices + " WHERE category_id <= 2"},
		{prices, "Which one has the lowest?", prices + " ORDER BY price LIMIT 1"},
		{prices, "List them in alphabetical order", prices + " ORDER BY name"},
		{prices, "Top 3 by price", prices + " ORDER BY price DESC LIMIT 3"},
		{prices, "What is their average and maximum price?", "SELECT avg(price), max(price) FROM products"},
		{prices, "Show their category names", "SELECT p.name, price, c.name FROM products p JOIN categories c USING (category_id)"},
		{feesByCountry, "Just the top 2", feesByCountry + " LIMIT 2"},
		{feesByCountry, "Only those with more than 600", "FROM (" + feesByCountry + ") WHERE fees > 600 ORDER BY fees DESC"},
		{feesByCountry, "Only delivered orders", "SELECT country, sum(shipping_fee)" + withCountry + "WHERE status = 'delivered' GROUP BY 1 ORDER BY 2 DESC"},
		{feesByCountry, "By status instead", "SELECT status, sum(shipping_fee) FROM orders GROUP BY 1"},
		{feesByCountry, "How many are there?", "SELECT count(*) FROM (" + feesByCountry + ")"},
		{cancelled, "Which ones?", "FROM orders WHERE status = 'cancelled'"},
		{cancelled, "How many of them are from Germany?", "SELECT count(*)" + withCountry + "WHERE status = 'cancelled' AND country = 'Germany'"},
		{cancelled, "By country?", "SELECT country, count(*)" + withCountry + "WHERE status = 'cancelled' GROUP BY 1"},
		{topCustomers, "Show just their names", "SELECT name FROM (" + topCustomers + ")"},
	} {
		answer := f.ask(engine.Question{Text: c.next, History: f.after(c.earlier), Limit: engine.AllRows})
		if !strings.Contains(c.want, "ORDER BY") && answer.SQL != "" {
			c.want = "FROM (" + c.want + ") ORDER BY ALL"
			sorted, err := f.Query(t.Context(), engine.QueryRequest{SQL: "FROM (" + answer.SQL + ") ORDER BY ALL", Limit: engine.AllRows})
			must(t, err)
			answer.Rows = sorted.Rows
		}
		if f.wantRows(answer, c.want); !answer.Turn.FollowUp || !strings.HasPrefix(answer.Understood[0], "adjusting") {
			t.Errorf("%q was understood as %q", c.next, answer.Understood)
		}
	}
}

func TestAFollowUpWithAnotherReadingGoesToTheModel(t *testing.T) {
	f := shopAnd(t, warehouse)
	for earlier, followUps := range map[string][]string{
		british: {
			"Which of them are active?", "Are they in Germany?", "Which have no cancelled orders?", "How many orders do they have?", "Show their status",
			"What about Amber Bakery?", "How many customers are there?", "Sort all customers by name", "Show the first 3",
		},
		prices: {
			"Sort them", "Only those with a price under 10 or over 30", "Only those with a price above -1", "Only those with a price above .5", "Those with a price not above 10",
			"Which has the second highest price?", "Show the top 2 per category", "Show their price in euros", "Only those with a price over 2 thousand",
		},
		feesByCountry:                           {"How many in total?", "What is their average shipping fee?", "Only those with a shipping fee above 5", "Which have more than 10 customers?"},
		topCustomers:                            {"Sort them by name", "Only those in Germany", "Which one has the fewest?"},
		british + ";" + active:                  {"Show both"},
		prices + " UNION FROM (" + prices + ")": {"Sort them by price"},
		"SELECT shipment_id FROM shipments JOIN depots ON destination_depot_id = depot_id": {"Only those from Quayside"},
	} {
		history := f.after(earlier)
		for _, text := range followUps {
			f.replies = slices.Repeat([]llm.Reply{{Text: "CANNOT"}}, 3)
			if answer, _ := f.Ask(t.Context(), engine.Question{Text: text, History: history}); answer.Steps[0].Kind != "draft" {
				t.Errorf("%q became %s", text, answer.Steps[0].SQL)
			}
		}
	}
}

func TestEachEllipsisReplacesTheBoundBeforeIt(t *testing.T) {
	f := shopAnd(t, "")
	history := f.after(prices)
	for _, c := range [][2]string{{"Only those with a price over 20", "20"}, {"What about 39?", "39"}, {"And 10?", "10"}} {
		answer := f.ask(engine.Question{Text: c[0], History: history})
		f.wantRows(answer, prices+" WHERE price > "+c[1])
		history = append(history, answer.Turn)
	}
}

func TestARevisionKeepsTheLastAnswersDoubt(t *testing.T) {
	f := shopAnd(t, "")
	history := f.after(british)
	history[0].Doubtful = true
	if answer := f.ask(engine.Question{Text: "How many are there?", History: history}); answer.Status != engine.Doubtful {
		t.Errorf("got %s", answer.Status)
	}
}

func TestEveryRevisionRuns(t *testing.T) {
	f := shopAnd(t, "")
	var histories [][]engine.Turn
	for _, earlier := range []string{
		british, prices, feesByCountry, cancelled, topCustomers, british + ";" + active, "SELECT * FROM orders", "SELECT DISTINCT country FROM customers",
		"SELECT avg(price) AS mean FROM products", "SELECT count(DISTINCT customer_id) FROM orders", "SELECT 1 AS one FROM orders JOIN carts USING (customer_id)",
		"SELECT year(ordered_at) AS y, count(*) FROM orders GROUP BY y HAVING count(*) > 1", "SELECT *" + withCountry + "ORDER BY order_id LIMIT 5",
	} {
		histories = append(histories, f.after(earlier))
	}
	openings := []string{"how many of them", "show their", "which ones", "sort them by", "only those", "also those", "what about the others", "which one has the most", "top 2 by", "what is their average", "which are in both", "count them per"}
	endings := []string{"", "names", "ids", "country", "price", "status", "orders", "category", "from France", "not Tea", "with no orders", "with at least 2", "with price over 9", "for each", "distinct country", "number of carts"}
	revised := 0
	rapid.Check(t, func(t *rapid.T) {
		history := rapid.SampledFrom(histories).Draw(t, "history")
		for range 4 {
			text := rapid.SampledFrom(openings).Draw(t, "opening") + " " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(endings), 1, 2).Draw(t, "endings"), " ")
			f.replies = slices.Repeat([]llm.Reply{{Text: "CANNOT"}}, 3)
			answer, _ := f.Ask(t.Context(), engine.Question{Text: text, History: history})
			if step := answer.Steps[0]; step.Kind == "revision" && len(answer.Steps) > 1 {
				t.Fatalf("%q after %s became %s, which %s", text, history[len(history)-1].SQL, step.SQL, step.Outcome)
			} else if step.Kind == "revision" {
				revised, history = revised+1, append(slices.Clip(history), answer.Turn)
			}
		}
	})
	if revised == 0 {
		t.Error("nothing was revised")
	}
}
