package engine_test

import (
	"strings"
	"testing"
)

// hints are what the prompt says after the question.
func (f *fixture) hints(question string) string {
	f.t.Helper()
	_, after, _ := strings.CutLast(f.prompt(question), question)
	return after
}

func TestOnlyWhatIsMeantAsAValueIsHinted(t *testing.T) {
	f := shopAnd(t, `
		CREATE TABLE complaints AS SELECT n AS complaint_no, ['Finance', 'Percentage', 'ID'][n % 3 + 1] AS topic FROM range(30) AS r(n);
		CREATE TABLE parcels AS SELECT order_id, ['Packing', 'Loading'][order_id % 2 + 1] AS stage, 2 AS pack_size FROM orders;
		CREATE TABLE towns AS SELECT 'Town ' || n AS town FROM range(200) AS r(n) UNION ALL VALUES ('Kings Bay'), ('Saint Just Bay');`)
	for question, value := range map[string]string{
		"Finance wants the number of orders":  "Finance",
		"What percentage of complaints stay?": "Percentage",
		"I'd like all complaints":             "ID",
		"parcels by packing size":             "Packing",
		"How many KB do towns take?":          "Kings Bay",
		"Who is packing, by packing size?":    "Packing",
	} {
		wantNotIn(t, f.hints(question), value)
	}
	for question, value := range map[string]string{
		"complaints about finance":        "'Finance' is a complaints.topic",
		"parcels that are still packing":  "'Packing' is a parcels.stage",
		"Where is SJB among the towns?":   "Saint Just Bay",
		"customers in France or Austria?": "'France' or 'Austria' is a customers.country",
	} {
		wantIn(t, f.hints(question), value)
	}
}

func TestNamesAreHintedOnlyWhereTheyHelp(t *testing.T) {
	f := shopAnd(t, `ALTER TABLE order_items ADD discount DOUBLE DEFAULT 0; UPDATE order_items SET discount = 0.1 WHERE quantity > 3;
		ALTER TABLE products ADD sold_last_year INTEGER DEFAULT 7;`)
	wantIn(t, f.hints("Show the revenue and the shipping fee"), "see revenue, orders.shipping_fee")
	wantIn(t, f.hints("Show the revenue after discount"), "(revenue is already after discount)")
	wantNotIn(t, f.hints("Show the gross sales"), " revenue")
	wantNotIn(t, f.hints("Show the customers, including those that are not active"), "is_active")
	wantNotIn(t, f.hints("Which products sold last year?"), "year = 2024")
	wantIn(t, f.hints("Which orders came last year?"), "year = 2024")
}

func TestEveryReminderAboutTheShopRuns(t *testing.T) {
	f := shopAnd(t, "")
	plain := strings.Count(f.prompt("hello"), "[assistant]")
	for cue := range strings.SplitSeq("including,moving,cumulative,grew,change,best in each,but never,both,ratio,never,"+
		"%,rate,average per,whether,how many over,different,daily,worst,biggest", ",") {
		examples := strings.Split(f.prompt(cue), "[assistant]\n")[1:]
		if len(examples) <= plain {
			t.Fatalf("%q has no reminder", cue)
		}
		if cue != "including" {
			examples = examples[plain:]
		}
		for _, example := range examples {
			query, _, _ := strings.Cut(example, "\n")
			f.rows(query)
		}
	}
}

func TestACueInsideAnotherWordBringsNoReminder(t *testing.T) {
	f := shopAnd(t, "")
	examples := func(question string) int { return strings.Count(f.prompt(question), "[assistant]") }
	for cued, plain := range map[string]string{"Who ordered both?": "Who bothered to pay?", "List the ratio": "List the duration"} {
		if examples(cued) <= examples("hello") || examples(plain) != examples("hello") {
			t.Errorf("%q has %d examples, and %q has %d", cued, examples(cued), plain, examples(plain))
		}
	}
}
