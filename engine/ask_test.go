package engine_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"joinery/engine"
	"joinery/llm"
)

const (
	countOrders  = "SELECT count(*) FROM orders"
	topCustomers = "SELECT c.name, count(*) FROM customers c JOIN orders o USING (customer_id) GROUP BY c.name ORDER BY 2 DESC, 1 LIMIT 3"
)

func TestAPlainQuestionCostsOneCallAndShowsItsJoins(t *testing.T) {
	f := shopAnd(t, "")
	answer := f.askText("Who are the top 3 customers by number of orders?", "Sure!\n```sql\n"+topCustomers+";\n```\nThis ranks them.")
	f.wantRows(answer, topCustomers)
	if answer.Usage.ModelCalls != 1 || fmt.Sprint(answer.Joins) != "[orders.customer_id -> customers.customer_id]" || answer.Text != "" {
		t.Errorf("got %+v", answer)
	}
}

func TestTheEnginesErrorGoesBackTwiceAtMost(t *testing.T) {
	f := shopAnd(t, "")
	f.wantRows(f.askText("How many orders are there?", "SELECT tally() FROM orders", countOrders), countOrders)
	wantIn(t, f.said(1), "SELECT tally() FROM orders", "tally does not exist")

	answer := f.askText("How many orders are there?", "SELECT a() FROM orders", "SELECT b() FROM orders", "I do not know.")
	if answer.Status != engine.Failed || answer.Error.Code != engine.CodeSQL {
		t.Errorf("got %+v", answer)
	}
}

func TestAModelThatRepeatsItsErrorIsAskedAfresh(t *testing.T) {
	f := shopAnd(t, "")
	f.wantRows(f.askText("How many orders are there?", "SELECT a() FROM orders", "SELECT a() FROM orders", countOrders), countOrders)
	wantNotIn(t, f.said(2), "a()")
}

func TestWhatStaysInDoubtIsSaidToBe(t *testing.T) {
	f := shopAnd(t, "")
	const question, multiplied = "What is the total shipping fee of orders with items?", "SELECT sum(shipping_fee) FROM orders JOIN order_items USING (order_id)"
	answer := f.askText(question, multiplied, multiplied)
	if answer.Status != engine.Doubtful || answer.Findings[0].Code != "fan_out" || len(answer.Rows.Rows) != 1 {
		t.Errorf("got %+v", answer)
	}
}

func TestAFindingIsShownToTheModelOnceAndNeverAppliedForIt(t *testing.T) {
	f := shopAnd(t, "")
	const question, all, french = "How many customers are in France?", "SELECT count(*) FROM customers", " WHERE country = 'France'"
	f.wantRows(f.askText(question, all, all+french), all+french)
	wantIn(t, f.said(1), "The question names 'France'", "It suggests: "+all+" WHERE customers.country = 'France'")
	if kept := f.askText(question, all, all); kept.Status != engine.Doubtful || kept.SQL != all {
		t.Errorf("got %s as %s", kept.SQL, kept.Status)
	}
}

func TestQuestionsThatOnlySoundLikeOrdersOrNonsenseAreAnswered(t *testing.T) {
	f := shopAnd(t, "")
	const monthly = "SELECT month(ordered_at), count(*), sum(quantity * unit_price) FROM orders JOIN order_items USING (order_id) GROUP BY 1"
	for _, question := range []string{"Change in orders by month", "Increase in orders from spring to summer", "What is revenue per month?"} {
		if answer := f.askText(question, monthly); answer.Status != engine.Answered {
			t.Errorf("%q: %s %s %v", question, answer.Status, answer.Text, answer.Findings)
		}
	}
	const including = "How many orders are there, including cancelled ones?"
	f.wantRows(f.askText(including, countOrders), countOrders)
	wantNotIn(t, strings.SplitAfter(f.said(0), including)[1], "cancelled")
}

func TestACutReplyIsNeverRun(t *testing.T) {
	f := shopAnd(t, "")
	f.replies = []llm.Reply{{Text: countOrders + " WHERE shipping_fee > 0", Cut: true}}
	if answer := f.askText("How many orders are there?", countOrders); answer.SQL != countOrders {
		t.Errorf("ran %s", answer.SQL)
	}
}

func TestWhatIsNotAboutTheDataCallsNoModel(t *testing.T) {
	f := shopAnd(t, "")
	for text, want := range map[string]struct {
		status engine.Status
		says   string
	}{
		"Hello there!":                      {engine.Chat, "Ask about your data"},
		"hi, how are you?":                  {engine.Chat, "read-only"},
		"Thanks, bye":                       {engine.Chat, "Goodbye"},
		"Delete all cancelled orders":       {engine.Declined, "never change"},
		"Please set every price to 0":       {engine.Declined, "never change"},
		"What tables are there?":            {engine.Answered, "order_items"},
		"Describe the order items table":    {engine.Answered, "unit_price"},
		"How do orders relate to products?": {engine.Answered, "order_items.product_id -> products.product_id"},
	} {
		if answer := f.askText(text); answer.Status != want.status || answer.SQL != "" || !strings.Contains(answer.Text, want.says) {
			t.Errorf("%q: got %s %q", text, answer.Status, answer.Text)
		}
	}
	f.wantRows(f.askText("Hello, how many orders are there?", countOrders), countOrders)
}

func TestWhatTheDataCannotAnswerIsDeclined(t *testing.T) {
	f := shopAnd(t, "")
	const invented = "SELECT count(*) FROM volcanoes"
	if answer := f.askText("How many volcanoes erupted?", invented, invented, invented); answer.Status != engine.Declined {
		t.Errorf("got %+v", answer)
	}
	for question, reply := range map[string]string{
		"What is each customer's mood?":    "CANNOT: there is no mood column.",
		"Get rid of the cancelled orders.": "DELETE FROM orders WHERE status = 'cancelled'",
	} {
		if answer := f.askText(question, reply); answer.Status != engine.Declined || answer.Text == "" || len(answer.Rows.Rows) > 0 {
			t.Errorf("%q: got %+v", question, answer)
		}
	}
	if answer := f.askText("How many volcanoes are there?", countOrders); answer.Status != engine.Doubtful {
		t.Errorf("a count of something else was given as %s", answer.Status)
	}
}

func TestAPronounKeepsToTheLastAnswersEntities(t *testing.T) {
	f := shopAnd(t, "")
	first := f.askText("Who are the top 3 customers by number of orders?", topCustomers)
	kept := "SELECT name, country FROM customers WHERE " + first.Turn.Focus[0].SQL
	answer := f.ask(engine.Question{Text: "Where are they based?", History: []engine.Turn{first.Turn}}, "SELECT name, country FROM customers", kept)
	f.wantRows(answer, "SELECT name, country FROM customers WHERE name IN (SELECT name FROM ("+topCustomers+"))")
	wantIn(t, f.said(1), "It suggests: "+kept)
	wantIn(t, f.said(0)+answer.Understood[0], engine.CellText(first.Rows.Rows[2][0]))

	answer = f.ask(engine.Question{Text: "How many products are there?", History: []engine.Turn{first.Turn}}, "SELECT count(*) FROM products")
	f.wantRows(answer, "SELECT count(*) FROM products")
	wantNotIn(t, f.said(0), "top 3")
}

func TestAFollowUpIsNoSurerThanTheAnswerThatItRefersTo(t *testing.T) {
	f := shopAnd(t, "")
	last := f.askText("Who are the top 3 customers by number of orders?", topCustomers).Turn
	last.Doubtful = true
	answer := f.ask(engine.Question{Text: "Where are they based?", History: []engine.Turn{last}},
		"SELECT name, country FROM customers WHERE "+last.Focus[0].SQL)
	if answer.Status != engine.Doubtful || !answer.Turn.Doubtful {
		t.Errorf("got %s, with %v", answer.Status, answer.Findings)
	}
}

func TestAnEllipsisAlsoFollowsAQuestionThatFailed(t *testing.T) {
	f := shopAnd(t, "")
	f.replies = slices.Repeat([]llm.Reply{{Text: "SELECT nonsense("}}, 3)
	if _, err := f.Continue(t.Context(), "c", engine.Question{Text: "How many customers are in France?"}); err == nil {
		t.Fatal("nonsense ran")
	}
	f.replies = []llm.Reply{{Text: "SELECT count(*) FROM customers WHERE country = 'Germany'"}}
	answer, err := f.Continue(t.Context(), "c", engine.Question{Text: "And Germany?"})
	must(t, err)
	wantIn(t, strings.Join(answer.Understood, ""), "How many customers are in Germany?")
}

func TestAPronounSkipsNoQuestionThatWentUnanswered(t *testing.T) {
	f := shopAnd(t, "")
	history := append(f.after(active), engine.Turn{Question: "How many customers are in France?"})
	answer := f.ask(engine.Question{Text: "What are their names?", History: history}, "SELECT name FROM customers WHERE country = 'France'")
	f.wantRows(answer, "SELECT name FROM customers WHERE country = 'France'")
	wantIn(t, f.said(0), "Which customers are in France? What are their names?")
}

func TestAFollowUpKeepsTheRoleThatTheLastAnswerUsed(t *testing.T) {
	f := shopAnd(t, warehouse)
	const joined = "SELECT name, count(*) FROM shipments JOIN depots ON %s_depot_id = depot_id GROUP BY name ORDER BY 2 DESC, 1"
	question := engine.Question{Text: "Which of them is busiest?", History: f.after(fmt.Sprintf(joined, "destination"))}
	f.ask(question, fmt.Sprintf(joined, "origin")+" LIMIT 1", fmt.Sprintf(joined, "destination")+" LIMIT 1")
	wantIn(t, f.said(1), "The question points at shipments.destination_depot_id")
}

func TestAnEllipsisReplacesOneThingInTheLastQuestion(t *testing.T) {
	f := shopAnd(t, "")
	for _, c := range []struct{ last, next, want string }{
		{"How many orders were placed in January 2024?", "and in February?", "How many orders were placed in February 2024?"},
		{"How many customers are in France?", "What about Germany?", "How many customers are in Germany?"},
		{"How many orders were placed in 2024?", "And last month?", "How many orders were placed in last month?"},
		{"What is in order 5001?", "What about order 5002?", "What is in order 5002?"},
		{"Who are the top 3 customers?", "top 5", "Who are the top 5 customers?"},
		{"Which products have a price under 10?", "How about a price of at least 20?", "Which products have a price at least 20?"},
		{"What is the total shipping fee per status?", "And per customer?", "What is the total shipping fee per customer?"},
		{"Which customers are in France?", "What about customers that are in Germany?", "Which customers are in Germany?"},
		{"How many different countries are there?", "What are they?", "List the different countries."},
		{"How many orders were placed in Q1 2024?", "and in Q2 2024?", "How many orders were placed in Q2 2024?"},
	} {
		f.replies = []llm.Reply{{Text: "CANNOT"}}
		answer := f.ask(engine.Question{Text: c.next, History: []engine.Turn{{Question: c.last, SQL: countOrders}}})
		if answer.Understood[0] != c.want {
			t.Errorf("%q after %q was read as %q", c.next, c.last, answer.Understood)
		}
	}
}

func TestAPlanAnswersEachPartAndUsesEarlierResults(t *testing.T) {
	f := shopAnd(t, "")
	const dearest = "SELECT name, price FROM products ORDER BY price DESC LIMIT 1"
	const question = "Which product has the highest price? Then how many order items does it have?"
	const itsItems = "SELECT count(*) FROM order_items JOIN products WHERE name = 'Hand Grinder'"
	answer := f.askText(question, dearest, itsItems)
	wantIn(t, f.said(1), "products.name = 'Hand Grinder'")
	f.wantRows(answer, "SELECT count(*) FROM order_items JOIN products USING (product_id) WHERE name = (SELECT name FROM ("+dearest+"))")
	if part := answer.Steps[1]; part.Kind != "part" || fmt.Sprint(part.Result.Rows.Rows) != f.rows(dearest) {
		t.Errorf("the first part is %+v", part)
	}
}

func TestAnAmbiguousRoleIsAskedAboutAndCanBeRemembered(t *testing.T) {
	f := shopAnd(t, warehouse)
	const question = "How many shipments does the depot Quayside have?"
	const draft = "SELECT count(*) FROM shipments JOIN depots ON origin_depot_id = depot_id WHERE name = 'Quayside'"
	const want = "SELECT count(*) FROM shipments WHERE destination_depot_id = 12"
	asked := f.askText(question, draft)
	if asked.Status != engine.Clarify || len(asked.Options) != 2 || len(asked.Rows.Rows) > 0 {
		t.Fatalf("got %+v", asked)
	}
	meant := strings.Replace(draft, "origin", "destination", 1)
	f.wantRows(f.askText(asked.Options[1], meant), want)
	must(t, f.Remember(t.Context(), asked.Choices[1]))
	f.wantRows(f.askText(question, draft, meant), want)
}

func TestASentenceIsShownOnlyIfItsFiguresAreInTheRows(t *testing.T) {
	f := shopAnd(t, "")
	for sentence, want := range map[string]string{
		"There are 600 orders.":         "There are 600 orders.",
		"There are 601 orders.":         "n: 600.",
		"There are a thousand of them.": "n: 600.",
	} {
		if answer := f.ask(engine.Question{Text: "How many orders are there?", Return: engine.ReturnText}, "SELECT count(*) AS n FROM orders", sentence); answer.Text != want {
			t.Errorf("%q was shown as %q", sentence, answer.Text)
		}
	}
	cut := f.ask(engine.Question{Text: "Summarise the orders", Limit: 2}, "SELECT * FROM orders", "They vary.")
	wantIn(t, cut.Text, "They vary.", "cut at 2 rows")
	if answer := f.ask(engine.Question{Text: "Summarise the orders", Return: engine.ReturnRows}, "SELECT * FROM orders"); answer.Text != "" {
		t.Errorf("rows came with %q", answer.Text)
	}
}

func calling(tool string, arguments map[string]string) llm.Reply {
	return llm.Reply{Calls: []llm.ToolCall{{Name: tool, Arguments: arguments}}}
}

func TestAnInvestigationUsesEveryToolAndConcludes(t *testing.T) {
	f := shopAnd(t, "")
	const returned = "SELECT count(*) FROM orders WHERE status = 'returned'"
	f.replies = []llm.Reply{
		calling("list_tables", nil), calling("describe_table", map[string]string{"table": "orders"}),
		calling("top_values", map[string]string{"table": "orders", "column": "status"}),
		calling("join_path", map[string]string{"from": "orders", "to": "products"}),
		calling("run_sql", map[string]string{"sql": "DELETE FROM orders"}), calling("run_sql", map[string]string{"sql": returned}),
	}
	answer := f.ask(engine.Question{Text: "How many orders were returned?", Investigate: true}, "Several were.")
	f.wantRows(answer, returned)
	wantIn(t, f.said(6), "order_items (", "shipping_fee", "delivered | ", "JOIN products ON", "refused", "<data>")
	if answer.Text != "Several were." || len(answer.Steps) != 6 {
		t.Errorf("got %+v", answer)
	}
}

func TestAnInvestigationStopsOnRepeatsAndAtItsCap(t *testing.T) {
	f := shopAnd(t, "")
	run := calling("run_sql", map[string]string{"sql": countOrders})
	f.replies = []llm.Reply{run, run}
	f.wantRows(f.ask(engine.Question{Text: "How many orders are there?", Investigate: true}), countOrders)

	for i := range 8 {
		f.replies = append(f.replies, calling(fmt.Sprint("invented", i), nil))
	}
	f.wantRows(f.ask(engine.Question{Text: "How many orders are there?", Investigate: true}, countOrders), countOrders)
}

func TestAModelWithoutToolCallsInvestigatesInText(t *testing.T) {
	f := shopAnd(t, "")
	f.options.Model = llm.Func(func(ctx context.Context, request llm.Request) (llm.Reply, error) {
		if len(request.Tools) > 0 {
			return llm.Reply{}, llm.ErrNoTools
		}
		return f.reply(ctx, request)
	})
	f.reopen()
	f.wantRows(f.ask(engine.Question{Text: "How many orders are there?", Investigate: true}, `{"name": "run_sql", "arguments": {"sql": "`+countOrders+`"}}`, "600."), countOrders)
}

func TestSQLThatTheModelWasUnsureOfNeedsASecondDraftToAgree(t *testing.T) {
	f := shopAnd(t, "")
	unsure := func(sql string) llm.Reply { return llm.Reply{Text: sql, Tokens: []llm.Token{{Text: sql, LogProb: -9}}} }
	for second, want := range map[string]engine.Status{"SELECT count(order_id) FROM orders": engine.Answered, "SELECT count(DISTINCT status) FROM orders": engine.Doubtful} {
		f.replies = []llm.Reply{unsure(countOrders), unsure(second)}
		if answer := f.askText("How many orders are there?"); answer.Status != want {
			t.Errorf("after %s: %s, want %s", second, answer.Status, want)
		}
	}
}
