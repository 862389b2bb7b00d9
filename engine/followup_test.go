package engine_test

import (
	"testing"

	"joinery/engine"
	"joinery/llm"
)

// after asks a question that follows an answer.
func (f *fixture) after(last *engine.Answer, text string, replies ...string) *engine.Answer {
	f.t.Helper()
	return f.ask(engine.Question{Text: text, History: []engine.Turn{last.Turn}}, replies...)
}

func TestARequestWhoseEveryWordIsKnownNeedsNoModel(t *testing.T) {
	f := shopAnd(t, "")
	for request, want := range map[string]string{
		"revenue by month 2024":                  "SELECT month, revenue WHERE year = 2024",
		"How many orders are there?":             countOrders,
		"revenue last month":                     "SELECT revenue WHERE month = '2025-01'",
		"top 3 products by revenue":              "SELECT products.name, revenue ORDER BY revenue DESC LIMIT 3",
		"bottom 2 products by revenue":           "SELECT products.name, revenue ORDER BY revenue LIMIT 2",
		"number of orders without cancelled":     countOrders + " WHERE status <> 'cancelled'",
		"average shipping fee by status":         "SELECT orders.status, avg(orders.shipping_fee)",
		"How many customers are there in France": "SELECT count(*) FROM customers WHERE country = 'France'",
	} {
		f.wantRows(f.askText(request), want)
	}
}

func TestARequestWithAnyOtherWordOrReadingGoesToTheModel(t *testing.T) {
	f := shopAnd(t, "")
	for _, request := range []string{
		"revenue by month before 2024", "revenue > 5", "revenue per order", "revenue per customer by country", "top 3 products",
		"customers in France", "how many customers in 2024", "revenue France Germany", "average revenue", "revenue by", "only Germany",
		"revenue 2023 2024", "revenue not in France", "orders by shipping fee",
	} {
		if answer := f.askText(request, "CANNOT"); answer.Usage.ModelCalls != 1 {
			t.Errorf("%q was read as %s", request, answer.Query)
		}
	}
}

func TestAFewKnownWordsChangeTheLastQuery(t *testing.T) {
	f := shopAnd(t, "")
	last := f.askText("revenue by product 2024")
	const germany = "SELECT products.name, revenue WHERE customers.country = 'Germany' AND year = 2024"
	for _, step := range [][2]string{
		{"only Germany", germany},
		{"top 3", germany + " ORDER BY revenue DESC LIMIT 3"},
		{"what about France?", "SELECT products.name, revenue WHERE customers.country = 'France' AND year = 2024 ORDER BY 2 DESC LIMIT 3"},
		{"and by status", "SELECT orders.status, revenue WHERE customers.country = 'France' AND year = 2024 ORDER BY 2 DESC LIMIT 3"},
	} {
		last = f.after(last, step[0])
		f.wantRows(last, step[1])
	}
	wantIn(t, last.Turn.Question, "revenue by product 2024", "only Germany", "and by status")
}

func TestAValueReplacesOneThatWasReachedByALongerPath(t *testing.T) {
	f := shopAnd(t, "")
	last := f.askText("What did France bring in?", "SELECT revenue WHERE orders.customers.country = 'France'")
	f.wantRows(f.after(last, "what about Germany?"), "SELECT revenue WHERE customers.country = 'Germany'")
}

func TestAFollowUpNeedsToBeSurerThanAFirstQuestion(t *testing.T) {
	f := shopAnd(t, "")
	const draft = "SELECT COUNT(orders) WHERE status = 'returned'"
	fairlySure := llm.Reply{Text: draft, Tokens: []llm.Token{{Text: draft, LogProb: -0.12}}}
	f.replies = []llm.Reply{fairlySure}
	last := f.askText("How many orders got returned?")
	f.replies = []llm.Reply{fairlySure}
	answer := f.after(last, "How many of those got returned, though?", countOrders)
	if last.Status != engine.Answered || answer.Status != engine.Doubtful {
		t.Errorf("got %s, then %s", last.Status, answer.Status)
	}
}

func TestANameOfTwoTablesIsAskedAbout(t *testing.T) {
	f := newFixture(t, `
CREATE TABLE buyers AS SELECT n AS buyer_id, 'Buyer ' || n AS name, ['Peru', 'Mali'][n % 2 + 1] AS country FROM range(1, 31) r(n);
CREATE TABLE makers AS SELECT n AS maker_id, 'Maker ' || n AS name, ['Laos', 'Fiji'][n % 2 + 1] AS country FROM range(1, 9) r(n);
CREATE TABLE deals AS SELECT n AS deal_id, n % 30 + 1 AS buyer_id, n % 8 + 1 AS maker_id FROM range(1, 200) r(n);`)
	last := f.askText("number of deals")
	asked := f.after(last, "And per country?")
	if asked.Status != engine.Clarify || len(asked.Options) != 2 {
		t.Fatalf("got %+v", asked)
	}
	f.wantRows(f.askText("Where do the makers of our deals sit?", "SELECT country, COUNT(deals)"), "SELECT makers.country, COUNT(deals)")
	const bare, question = "SELECT country, COUNT(deals)", "Where are deals struck?"
	drafted := f.askText(question, bare)
	for i, choice := range asked.Choices {
		f.wantRows(f.askText(drafted.Options[i], bare), "SELECT "+choice.SQL+", COUNT(deals)")
		f.wantRows(f.after(last, asked.Options[i]), "SELECT "+choice.SQL+", COUNT(deals)")
	}
}

func TestTheModelChangesTheLastQuery(t *testing.T) {
	f := shopAnd(t, "")
	const changed = "SELECT month, growth(revenue) WHERE year = 2024"
	last := f.askText("revenue by month 2024")
	answer := f.after(last, "and how fast did it grow?", changed)
	f.wantRows(answer, changed)
	wantIn(t, f.said(0), "revenue by month 2024\n"+last.Query)
	wantIn(t, answer.Turn.Question, "revenue by month 2024, and how fast")

	alone := f.after(last, "How many products exist?", "SELECT COUNT(products)")
	if f.wantRows(alone, "SELECT count(*) FROM products"); alone.Turn.FollowUp {
		t.Errorf("got %+v", alone.Turn)
	}
}

func TestAFollowUpIsNoSurerThanTheAnswerThatItBuildsOn(t *testing.T) {
	f := shopAnd(t, "")
	last := f.askText("revenue by month 2024")
	last.Turn.Doubtful = true
	if answer := f.after(last, "only Germany"); answer.Status != engine.Doubtful || !answer.Turn.Doubtful {
		t.Errorf("got %s, with %v", answer.Status, answer.Findings)
	}
}

func TestAFollowUpSkipsNoQuestionThatWentUnanswered(t *testing.T) {
	f := shopAnd(t, "")
	const german = "SELECT count(*) FROM customers WHERE country = 'Germany'"
	history := []engine.Turn{f.askText("revenue by month 2024").Turn, {Question: "How many customers live in France?"}}
	f.wantRows(f.ask(engine.Question{Text: "And Germany?", History: history}, german), german)
	wantIn(t, f.said(0), "After the question How many customers live in France?")
}
