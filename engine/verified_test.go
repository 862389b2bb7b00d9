package engine_test

import (
	"testing"
	"time"
)

func TestAVerifiedQuestionNeedsNoModelAndKeepsItsPeriod(t *testing.T) {
	f := shopAnd(t, "")
	const inRange = countOrders + " WHERE ordered_at >= '2025-01-01' AND ordered_at < '2025-02-01'"
	f.learnt(f.Verify(t.Context(), "How many orders came last month?", inRange), func() {
		f.wantRows(f.askText("how many orders came LAST month"), inRange)
	})
	f.options.Today = time.Date(2024, time.March, 31, 0, 0, 0, 0, time.UTC)
	f.reopen()
	f.wantRows(f.askText("How many orders came last month?"), countOrders+" WHERE month(ordered_at) = 2 AND year(ordered_at) = 2024")
	wantIn(t, f.prompt("How many orders came back last month?"),
		"How many orders came last month?\n[assistant]\n"+countOrders+" WHERE ordered_at >= '2024-02-01'")
}

func TestEveryPeriodOfAVerifiedQuestionMoves(t *testing.T) {
	f := shopAnd(t, "")
	const question = "Revenue last month against the month before"
	must(t, f.Verify(t.Context(), question, "SELECT month, revenue WHERE month IN ('2024-12', '2025-01')"))
	f.options.Today = time.Date(2024, time.June, 3, 0, 0, 0, 0, time.UTC)
	f.reopen()
	f.wantRows(f.askText(question), "SELECT month, revenue WHERE month IN ('2024-04', '2024-05')")
}

func TestAVerifiedQuestionServesOtherPeriodsAndValues(t *testing.T) {
	f := shopAnd(t, "")
	must(t, f.Verify(t.Context(), "What did France spend in March 2024?", "SELECT revenue WHERE country = 'France' AND month = '2024-03'"))
	f.wantRows(f.askText("What did Germany spend in May 2024?"), "SELECT revenue WHERE country = 'Germany' AND month = '2024-05'")

	const quarter = "SELECT revenue WHERE country = 'Germany' AND quarter = '2024-Q2'"
	f.wantRows(f.askText("What did Germany spend in Q2 2024?", quarter), quarter)
}

func TestAVerifiedQuestionClaimsNoFilterThatItLacks(t *testing.T) {
	f := shopAnd(t, "")
	must(t, f.Verify(t.Context(), "What did France spend last month?", "SELECT revenue"))
	if answer := f.askText("What did France spend last month?"); len(answer.Understood) > 0 {
		t.Errorf("it claims %q", answer.Understood)
	}
	if answer := f.askText("What did Germany spend last month?", "CANNOT"); answer.SQL != "" {
		t.Errorf("it ran %s", answer.SQL)
	}
}

func TestAVerifiedQuestionCanBeRemoved(t *testing.T) {
	f := shopAnd(t, "")
	must(t, f.Verify(t.Context(), howManyOrders, "SELECT 7"))
	f.learnt(f.Unverify(t.Context(), howManyOrders), func() { f.wantRows(f.askText(howManyOrders, countOrders), countOrders) })
	if f.Unverify(t.Context(), howManyOrders) == nil {
		t.Error("a question that is not verified was removed")
	}
}
