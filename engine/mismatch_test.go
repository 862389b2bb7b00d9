package engine_test

import (
	"slices"
	"testing"

	"joinery/engine"
)

const tips = "ALTER TABLE orders ADD tip DOUBLE; UPDATE orders SET tip = order_id % 97 / 4;"

func TestADraftThatDiffersFromTheQuestionGoesBackWithTheDifference(t *testing.T) {
	f := shopAnd(t, tips)
	for _, c := range []struct{ question, wrong, says, right string }{
		{"How many orders came each month?", "SELECT COUNT(orders)", "does not select month", "SELECT month, COUNT(orders)"},
		{"Which three customers bought most?", "SELECT products.name, revenue ORDER BY 2 DESC LIMIT 3", "nothing of customers",
			"SELECT customers.name, revenue ORDER BY 2 DESC LIMIT 3"},
		{"Turnover so far", "SELECT SUM(order_items.quantity)", "asks for revenue", "SELECT revenue"},
		{"How many active customers exist?", "SELECT COUNT(customers)", "does not test customers.is_active",
			"SELECT COUNT(customers) WHERE is_active"},
		{"How many customers exist, including those no longer active?", "SELECT COUNT(customers) WHERE is_active", "wants no test",
			"SELECT COUNT(customers)"},
		{"How many customers never ordered?", "SELECT customers.name HAVING COUNT(orders) = 0", "asks how many",
			"SELECT COUNT(customers) HAVING COUNT(orders) = 0"},
		{"What fee comes from each country?", "SELECT customers.country, orders.shipping_fee", "a figure for each group",
			"SELECT customers.country, SUM(orders.shipping_fee)"},
		{"What did each country earn, and what tips?", "SELECT customers.country, revenue, orders.tip", "each value of orders.tip",
			"SELECT customers.country, revenue, SUM(orders.tip)"},
		{"What is the stock worth in each country?", "SELECT customers.country, quantity * unit_price", "a figure for each group",
			"SELECT customers.country, SUM(quantity * unit_price)"},
		{"How much did we ask for goods each month?", "SELECT month, SUM(products.price)", "no date of its own", "SELECT month, revenue"},
		{"How many pieces of products went out?", "SELECT COUNT(order_items.quantity)", "counts rows, not units", "SELECT SUM(quantity)"},
		{"Which country paid the most?", "SELECT customers.country, revenue", "ranks nothing",
			"SELECT customers.country, revenue ORDER BY revenue DESC LIMIT 1"},
		{"How did monthly orders go?", "SELECT month, running(COUNT(orders))", "uses running()", "SELECT month, COUNT(orders)"},
		{"What percentage of orders is cancelled?", "SELECT COUNT(orders) WHERE status = 'cancelled'", "computes no share",
			"SELECT share(COUNT(orders), status = 'cancelled')"},
	} {
		f.wantRows(f.askText(c.question, c.wrong, c.right), c.right)
		wantIn(t, f.said(1), c.says)
		if kept := f.askText(c.question, c.wrong, c.wrong); kept.Status != engine.Doubtful || kept.Query != c.wrong {
			t.Errorf("%q gave %s as %s", c.question, kept.Query, kept.Status)
		}
	}
}

func TestADraftThatOnlyLooksDifferentFromTheQuestionStands(t *testing.T) {
	f := shopAnd(t, tips)
	for _, c := range [][2]string{
		{"What did each order earn, beside its tip?", "SELECT orders.order_id, orders.tip, revenue ORDER BY revenue DESC LIMIT 1"},
		{"Which products cost the most, over 20?", "SELECT products.name, products.price WHERE products.price > 20 ORDER BY products.price DESC"},
		{"Who bought the most in every country?", "SELECT customers.country, customers.name QUALIFY rank_in(customers.country, revenue) = 1"},
		{"How many orders were neither cancelled nor returned?",
			"SELECT COUNT(orders) WHERE orders.status <> 'cancelled' AND orders.status <> 'returned'"},
		{"How many orders are French, or cancelled Austrian ones?",
			"SELECT COUNT(orders) WHERE customers.country = 'France' OR status = 'cancelled' AND customers.country = 'Austria'"},
		{"How many orders have a shipping fee filled in?", "SELECT COUNT(orders.shipping_fee)"},
		{"How much did people pay in fees each month?", "SELECT month, SUM(orders.shipping_fee)"},
		{"What do the list prices add up to, kind by kind", "SELECT categories.name, SUM(products.price)"},
	} {
		f.wantRows(f.askText(c[0], c[1]), c[1])
	}
}

func TestFindingsGoBackOnceEvenAfterAnError(t *testing.T) {
	f := shopAnd(t, "")
	const question, fails, lacking = "How many orders came each month?", "SELECT tally()", "SELECT COUNT(orders)"
	f.wantRows(f.askText(question, fails, lacking, "SELECT month, COUNT(orders)"), "SELECT month, COUNT(orders)")
	wantIn(t, f.said(2), "does not select month")
}

func TestTheAdviceHasAShortQueryThatWouldMeetTheDoubt(t *testing.T) {
	f := shopAnd(t, "")
	for _, c := range []struct{ question, wrong, suggested string }{
		{"How many orders came each month?", "SELECT COUNT(orders)", "SELECT month, COUNT(orders)"},
		{"How many cancelled orders came each day?", "SELECT ordered_at, COUNT(orders) WHERE status = 'cancelled'",
			"SELECT date, COUNT(orders) WHERE status = 'cancelled'"},
		{"What did we earn in 2024?", "SELECT revenue", "SELECT revenue WHERE year = 2024"},
		{"What did we earn last year?", "SELECT revenue", "SELECT revenue WHERE year = 2024"},
		{"What revenue have we ever had?", "SELECT revenue WHERE year = 2024", "SELECT revenue"},
		{"What did we earn outside France?", "SELECT revenue", "SELECT revenue WHERE customers.country NOT IN ('France')"},
		{"What did we earn in France and Austria?", "SELECT customers.country, revenue",
			"SELECT customers.country, revenue WHERE customers.country IN ('France', 'Austria')"},
		{"How many customers never ordered?", "SELECT customers.name HAVING COUNT(orders) = 0",
			"SELECT COUNT(customers) HAVING COUNT(orders) = 0"},
		{"Who has had both cancelled and returned orders?",
			"SELECT customers.name WHERE orders.status = 'cancelled' AND orders.status = 'returned'",
			"SELECT customers.name HAVING filtered(COUNT(orders), orders.status = 'cancelled') > 0" +
				" AND filtered(COUNT(orders), orders.status = 'returned') > 0"},
		{"How many cancelled orders had France or Austria?",
			"SELECT COUNT(orders) WHERE country = 'France' OR country = 'Austria' AND status = 'cancelled'",
			"SELECT COUNT(orders) WHERE (country = 'France' OR country = 'Austria') AND status = 'cancelled'"},
		{"Who has had cancelled orders but no returned ones?",
			"SELECT customers.name WHERE orders.status = 'cancelled' AND NOT orders.status = 'returned'",
			"SELECT customers.name HAVING filtered(COUNT(orders), orders.status = 'cancelled') > 0" +
				" AND filtered(COUNT(orders), orders.status = 'returned') = 0"},
	} {
		f.wantRows(f.askText(c.question, c.wrong, c.suggested), c.suggested)
		wantIn(t, f.said(1), "It suggests: "+c.suggested+"\n")
	}
	const ranked = "SELECT customers.country, revenue ORDER BY revenue DESC"
	f.wantRows(f.askText("Where does France come among the countries?", ranked), ranked)
}

func TestAFollowUpIsHeldToTheConditionsBeforeIt(t *testing.T) {
	f := shopAnd(t, "")
	const inYear, france = "SELECT revenue WHERE year = 2024", "customers.country = 'France'"
	first := f.askText("What did we earn in France in 2024?", inYear+" AND "+france)
	after := func(text string, replies ...string) *engine.Answer {
		return f.ask(engine.Question{Text: text, History: []engine.Turn{first.Turn}}, replies...)
	}
	const lost = "SELECT COUNT(orders) WHERE " + france
	f.wantRows(after("And how often did they buy?", lost, lost+" AND year = 2024"), lost+" AND year = 2024")
	wantIn(t, f.said(1), "has lost that", "It suggests: "+lost+" AND year = 2024")
	if kept := after("And how often did they buy?", lost, lost); kept.Status != engine.Doubtful || kept.Query != lost {
		t.Errorf("got %s as %s", kept.Query, kept.Status)
	}
	const buyers = "SELECT customers.name WHERE year = 2024 AND " + france + " AND customers.is_active"
	const narrowed = inYear + " AND " + france + " AND customers.is_active"
	f.wantRows(after("Only from the ones still active, please", buyers, narrowed), narrowed)
	wantIn(t, f.said(1), "only narrows", "It suggests: "+narrowed)
	after("Which came first?", "SELECT month, revenue ORDER BY month LIMIT 1", inYear+" AND "+france)
	wantIn(t, f.said(1), "has lost that")
	for question, query := range map[string]string{
		"Just list who they were":                "SELECT customers.name WHERE orders.year = 2024 AND " + france,
		"And what did they spend over all time?": "SELECT revenue WHERE " + france,
		"And if it were Austria?":                inYear + " AND customers.country = 'Austria'",
		"And what came of it in spring?":         "SELECT revenue WHERE month BETWEEN '2024-03' AND '2024-05' AND " + france,
		"How many products exist?":               "SELECT COUNT(products)",
		"Give me products with their prices":     "SELECT products.name, products.price",
	} {
		f.wantRows(after(question, query), query)
	}
}

func TestAFromThatLacksATableIsDropped(t *testing.T) {
	f := shopAnd(t, "")
	const question, totals = "What fees and quantities had France?", "SELECT SUM(orders.shipping_fee), SUM(order_items.quantity)"
	f.wantRows(f.askText(question, totals+" FROM customers WHERE country = 'France'"), totals+" WHERE country = 'France'")
	if answer := f.askText("What were the fees?", "SELECT SUM(orders.shipping_fee) FROM orders"); answer.Query != "" {
		t.Errorf("SQL that runs was read as %s", answer.Query)
	}
}

func TestAColumnOfAnotherTableIsOffered(t *testing.T) {
	f := shopAnd(t, "")
	f.askText("What did each land earn?", "SELECT orders.country, revenue", "SELECT customers.country, revenue")
	wantIn(t, f.said(1), "did you mean customers.country?")
}

func TestAGroupThatADraftUsesIsShown(t *testing.T) {
	f := shopAnd(t, "")
	f.wantRows(f.askText("How do orders split over statuses?", "SELECT COUNT(orders) GROUP BY status"), "SELECT status, COUNT(orders)")
	const ranked = " products.name, revenue QUALIFY rank_in(categories.name, revenue) = 1"
	f.wantRows(f.askText("What sells best in its kind of products?", "SELECT"+ranked), "SELECT categories.name,"+ranked)
}

func TestRankedRowsAreShownWithTheirNames(t *testing.T) {
	f := shopAnd(t, "")
	const shown, ranked = "SELECT categories.name, products.price", " QUALIFY rank_in(categories.name, products.price) = 1"
	f.wantRows(f.askText("The dearest of every kind of products?", shown+ranked), shown+", products.name"+ranked)
}

func TestTheFigureThatRanksIsShown(t *testing.T) {
	f := shopAnd(t, "")
	const dearest, byMonth = " ORDER BY products.price DESC LIMIT 3", "SELECT month, revenue"
	f.wantRows(f.askText("Name our three dearest products", "SELECT products.name"+dearest), "SELECT products.name, products.price"+dearest)
	for _, order := range []string{dearest, " ORDER BY 1 DESC LIMIT 3"} {
		f.wantRows(f.askText("Give our three dearest products", "SELECT products.price"+order), "SELECT products.name, products.price"+dearest)
	}
	f.wantRows(f.askText("How did we earn each month?", byMonth+" ORDER BY orders.ordered_at", byMonth), byMonth)
}

func TestAKeyIsShownWithItsName(t *testing.T) {
	f := shopAnd(t, "")
	answer := f.askText("What did each category earn?", "SELECT products.category_id, revenue")
	if rows := answer.Rows.Rows; len(rows) != 4 || !slices.ContainsFunc(rows, func(row []any) bool { return row[2] == "Tea" }) {
		t.Errorf("got %v", rows)
	}
}
