package engine_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"joinery/engine"
	"joinery/llm"
)

const (
	// howManyOrders has a word that only a model can read.
	howManyOrders = "How many orders exist?"
	countOrders   = "SELECT count(*) FROM orders"
	topCustomers  = "SELECT c.name, count(*) FROM customers c JOIN orders o USING (customer_id) GROUP BY c.name ORDER BY 2 DESC, 1 LIMIT 3"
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
	f.wantRows(f.askText(howManyOrders, "SELECT tally() FROM orders", countOrders), countOrders)
	wantIn(t, f.said(1), "SELECT tally() FROM orders", "tally does not exist")

	answer := f.askText(howManyOrders, "SELECT a() FROM orders", "SELECT b() FROM orders", "I do not know.", "SELECT c() FROM orders")
	if answer.Status != engine.Failed || answer.Error.Code != engine.CodeSQL {
		t.Errorf("got %+v", answer)
	}
}

func TestAModelThatRepeatsItsErrorIsAskedAfresh(t *testing.T) {
	f := shopAnd(t, "")
	f.wantRows(f.askText(howManyOrders, "SELECT a() FROM orders", "SELECT a() FROM orders", countOrders), countOrders)
	wantNotIn(t, f.said(2), "a()")
}

func TestWhatStaysInDoubtIsSaidToBe(t *testing.T) {
	f := shopAnd(t, "")
	const question = "What is the total shipping fee of orders with items?"
	const multiplied = "SELECT sum(shipping_fee) FROM orders JOIN order_items USING (order_id)"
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
	for _, question := range []string{"Change in orders by month", "Increase in orders from spring to summer",
		"What are the takings per month of orders?"} {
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
	if answer := f.askText(howManyOrders, countOrders); answer.SQL != countOrders {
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
		answer := f.ask(engine.Question{Text: howManyOrders, Return: engine.ReturnText}, "SELECT count(*) AS n FROM orders", sentence)
		if answer.Text != want {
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
	f.wantRows(f.ask(engine.Question{Text: howManyOrders, Investigate: true}), countOrders)

	for i := range 8 {
		f.replies = append(f.replies, calling(fmt.Sprint("invented", i), nil))
	}
	f.wantRows(f.ask(engine.Question{Text: howManyOrders, Investigate: true}, countOrders), countOrders)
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
	const call = `{"name": "run_sql", "arguments": {"sql": "` + countOrders + `"}}`
	f.wantRows(f.ask(engine.Question{Text: howManyOrders, Investigate: true}, call, "600."), countOrders)
}

func TestSQLThatTheModelWasUnsureOfNeedsASecondDraftToAgree(t *testing.T) {
	f := shopAnd(t, "")
	unsure := func(sql string) llm.Reply { return llm.Reply{Text: sql, Tokens: []llm.Token{{Text: sql, LogProb: -9}}} }
	const same, other = "SELECT count(order_id) FROM orders", "SELECT count(DISTINCT status) FROM orders"
	for want, seconds := range map[engine.Status][]llm.Reply{
		engine.Answered: {llmReply(countOrders), unsure(same)}, engine.Doubtful: {llmReply(other), unsure(other), unsure(countOrders)},
	} {
		for _, second := range seconds {
			f.replies = []llm.Reply{unsure(countOrders), second}
			if answer := f.askText(howManyOrders); answer.Status != want {
				t.Errorf("after %v: %s, want %s", second, answer.Status, want)
			}
		}
	}
}

func TestASecondOpinionThatRunsTooLongLeavesTheFirstDraft(t *testing.T) {
	f := shopAnd(t, "")
	f.options.Timeout = 3 * time.Second
	f.reopen()
	f.replies = []llm.Reply{{Text: countOrders, Tokens: []llm.Token{{Text: countOrders, LogProb: -9}}}}
	answer := f.askText(howManyOrders, "SELECT sum(hash(n)) FROM range(1000000000000) AS r(n)")
	if answer.Status != engine.Doubtful || answer.SQL != countOrders {
		t.Errorf("got %s as %s", answer.SQL, answer.Status)
	}
}

func TestOfTwoDraftsThatAgreeTheFullerIsGiven(t *testing.T) {
	f := shopAnd(t, "")
	const names, priced = "SELECT products.name", "SELECT name, price FROM products"
	f.replies = []llm.Reply{{Text: names, Tokens: []llm.Token{{Text: names, LogProb: -9}}}}
	f.wantRows(f.askText("What products are on our list, and for how much?", priced), priced)
}

func TestPlainSQLIsAskedForWhenTheModelIsUnsureOrStuck(t *testing.T) {
	f := shopAnd(t, "")
	const question, draft, fails = "Tell me our overall turnover", "SELECT revenue", "SELECT revenue_x"
	const plain = "SELECT sum(quantity * unit_price) FROM order_items"
	f.replies = []llm.Reply{{Text: draft, Tokens: []llm.Token{{Text: draft, LogProb: -9}}}}
	f.askText(question, plain)
	wantIn(t, f.said(1), "ordinary DuckDB SQL", "revenue is sum(", "order_items:")

	f.wantRows(f.askText(question, fails, fails, plain), plain)
	wantNotIn(t, f.said(1), "ordinary")
	wantIn(t, f.said(2), "ordinary DuckDB SQL")

	f.wantRows(f.askText(question, fails, fails+"y", fails+"z", plain), plain)
	wantIn(t, f.said(3), "ordinary DuckDB SQL")
}

func TestAShortQueryIsCompiledAndItsErrorGoesBack(t *testing.T) {
	f := shopAnd(t, "")
	answer := f.askText("What did each country bring in?", "SELECT customers.country, turnover_x", "SELECT customers.country, revenue")
	f.wantRows(answer, "SELECT customers.country, revenue")
	wantIn(t, f.said(1), "That failed", "turnover_x")
	if answer.Query != "SELECT customers.country, revenue" || !strings.Contains(answer.SQL, "JOIN") {
		t.Errorf("got %+v", answer)
	}
}

func TestAnUndefinedWordIsStatedAndCanBeRemembered(t *testing.T) {
	f := shopAnd(t, "")
	const question, guess = "How many churned customers have we got?", "SELECT COUNT(customers) HAVING COUNT(orders) = 0"
	answer := f.askText(question, guess)
	if answer.Status != engine.Doubtful || answer.Assumed == nil {
		t.Fatalf("got %+v", answer)
	}
	wantIn(t, fmt.Sprint(answer.Findings), `Nothing defines "churned"`, "COUNT(orders) = 0")
	const buyers = "SELECT COUNT(customers) HAVING COUNT(order_items) > 0"
	f.wantRows(f.askText("How many customers have purchased products?", buyers), buyers)
	must(t, f.Remember(t.Context(), *answer.Assumed))
	f.wantRows(f.askText(question, guess), guess)
}

func TestACorrectedDraftIsNoSurerThanTheFirst(t *testing.T) {
	f := shopAnd(t, "")
	f.replies = []llm.Reply{{Text: "SELECT tally() FROM orders", Tokens: []llm.Token{{Text: "tally", LogProb: -9}}}}
	if answer := f.askText(howManyOrders, countOrders); answer.Status != engine.Doubtful {
		t.Errorf("got %s", answer.Status)
	}
}
