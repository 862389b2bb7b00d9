package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"joinery/engine"
	"joinery/llm"
)

const talk = "talk"

// say asks in the stored conversation, with the model's replies scripted.
func (f *fixture) say(question engine.Question, replies ...string) *engine.Card {
	f.replies = nil
	for _, text := range replies {
		f.replies = append(f.replies, llmReply(text))
	}
	card, _ := f.AskCard(f.t.Context(), talk, "", question)
	return card
}

func (f *fixture) runCard(id, sql string) *engine.Card {
	f.t.Helper()
	card, err := f.RunCard(f.t.Context(), engine.CardRequest{Conversation: talk, ID: id, SQL: sql})
	if card == nil {
		f.t.Fatal(err)
	}
	return card
}

// restarted gives the conversation as a new process shows it.
func (f *fixture) restarted() []*engine.Card {
	f.t.Helper()
	f.reopen()
	cards, err := f.Reopen(f.t.Context(), talk, 0)
	must(f.t, err)
	return cards
}

// seen is all that a person sees of a card.
func seen(card *engine.Card) string {
	a := card.Answer
	return fmt.Sprintf("%q %q own=%t edited=%t %s %q %q %q %v %v %v %v why=%t", card.Question, card.Wording, card.Own, card.Edited,
		a.Status, a.Text, a.Reading, a.Understood, a.Options, a.Rows.Rows, a.Findings, a.Error, a.Why != nil)
}

const (
	churnQuestion = "How many churned customers are there?"
	churnQuery    = "SELECT COUNT(customers) WHERE NOT customers.is_active"
)

func TestEveryKindOfCardOutlastsARestart(t *testing.T) {
	f := shopAnd(t, `CREATE TABLE ports AS SELECT i AS port_id, 'Town ' || i AS city FROM range(1, 9) r(i);
		CREATE TABLE trips AS SELECT i + 100 AS trip_id, 1 + i % 8 AS origin_port_id, 1 + i % 7 AS destination_port_id FROM range(90) r(i);`)
	why, err := f.RunCard(t.Context(), engine.CardRequest{Conversation: talk, Why: &engine.WhyRequest{Metric: "revenue", Period: "2024-05"}})
	must(t, err)
	byPort := "SELECT a.city, count(*) FROM trips t JOIN ports a ON t.origin_port_id = a.port_id GROUP BY 1"
	shown := []*engine.Card{
		why,
		f.say(engine.Question{Text: "Hello"}),
		f.say(engine.Question{Text: "List the tables"}),
		f.say(engine.Question{Text: "Delete all the orders"}),
		f.say(engine.Question{Text: "How many trips are there for each port?"}, byPort),
		f.say(engine.Question{Text: "Why did revenue drop in June 2024?"}),
		f.say(engine.Question{Text: churnQuestion}, churnQuery, churnQuery, churnQuery),
		f.runCard("", "SELECT missing FROM orders"),
		f.runCard(f.runCard("", "SELECT 1").ID, "SELECT COUNT(orders)"),
		f.say(engine.Question{Text: "only cancelled"}),
	}
	var statuses []engine.Status
	for _, card := range shown {
		statuses = append(statuses, card.Answer.Status)
	}
	wantIn(t, fmt.Sprint(statuses), "chat answered declined clarify answered doubtful failed answered answered]")
	wantIn(t, seen(shown[9]), "following on", f.rows("SELECT count(*) FROM orders WHERE status = 'cancelled'"))
	f.replies = nil
	reopened := f.restarted()
	if len(reopened) != len(shown) {
		t.Fatalf("%d cards came back as %d", len(shown), len(reopened))
	}
	for i := range shown {
		if got, want := seen(reopened[i]), seen(shown[i]); got != want {
			t.Errorf("a card came back as\n%s\nand was\n%s", got, want)
		}
	}
}

func TestAReopenedCardHasTodaysFiguresAndOnlyTheDoubtsThatLast(t *testing.T) {
	f := shopAnd(t, "CREATE TABLE parcels AS SELECT 'red' AS colour, 7 AS kilos;")
	const sum = "SELECT sum(kilos) AS kilos FROM parcels"
	f.say(engine.Question{Text: "What do the parcels weigh together, in kilos?", Return: engine.ReturnBoth}, sum, "They weigh 7 kilos.")
	wantIn(t, seen(f.runCard("", sum+" WHERE colour = 'blue'")), "doubtful", "blue")
	wantIn(t, seen(f.restarted()[0]), "They weigh 7 kilos.", "[[7]]")

	f.write("CREATE TABLE parcels AS SELECT * FROM (VALUES ('red', 7), ('blue', 5)) v(colour, kilos)")
	saved, err := f.Cards(t.Context(), talk)
	must(t, err)
	cards := f.restarted()
	wantIn(t, seen(cards[0]), "[[12]]", "The rows have changed")
	wantNotIn(t, seen(cards[0])+seen(saved[0]), "7 kilos")
	wantIn(t, seen(cards[1]), "answered", "[[5]] []")
}

func TestDoubtsOfTheQuestionGoWithItsQuery(t *testing.T) {
	f := shopAnd(t, "")
	asked := f.say(engine.Question{Text: churnQuestion}, churnQuery, churnQuery, churnQuery)
	wantIn(t, seen(asked), "doubtful", `Nothing defines "churned"`)

	edited := f.runCard(asked.ID, churnQuery+" AND customers.country = 'France'")
	wantIn(t, seen(edited), "edited=true answered", "Before the query was changed")
	wantNotIn(t, seen(edited), "unasked_filter")
	f.runCard(asked.ID, "SELECT nothing FROM customers")
	conversation, err := f.Conversation(talk)
	must(t, err)
	wantIn(t, conversation.Turns[0].Query, "France")

	for _, again := range []string{churnQuery, churnQuery + "  \n"} {
		if got := seen(f.runCard(asked.ID, again)); got != seen(asked) {
			t.Errorf("its first query gave\n%s\nand at first\n%s", got, seen(asked))
		}
	}
}

func TestAQuestionIsSavedBeforeItIsAnsweredAndWhenItIsStopped(t *testing.T) {
	f := shopAnd(t, "")
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var meanwhile []*engine.Card
	f.options.Model = llm.Func(func(ctx context.Context, _ llm.Request) (llm.Reply, error) {
		meanwhile, _ = f.Cards(ctx, talk)
		stop()
		return llm.Reply{}, context.Canceled
	})
	f.reopen()
	_, _ = f.Continue(ctx, talk, engine.Question{Text: churnQuestion})
	if len(meanwhile) != 1 {
		t.Fatalf("while the model worked there were %d cards", len(meanwhile))
	}
	wantIn(t, seen(meanwhile[0]), churnQuestion, "No answer has been saved")
	wantIn(t, seen(f.restarted()[0]), churnQuestion, "Stopped.")
}

func TestTwoEnginesAddToOneConversationAndLoseNothing(t *testing.T) {
	f := shopAnd(t, "")
	first := f.Engine
	f.runCard("start", "SELECT 0")
	f.reopen()
	const each = 6
	var adding sync.WaitGroup
	for i := range 2 * each {
		adding.Go(func() {
			request := engine.CardRequest{Conversation: talk, SQL: fmt.Sprint("SELECT ", i+1)}
			if _, err := []*engine.Engine{first, f.Engine}[i%2].RunCard(t.Context(), request); err != nil {
				t.Error(err)
			}
		})
	}
	adding.Wait()
	var numbers []int64
	for _, card := range f.restarted() {
		numbers = append(numbers, card.Answer.Rows.Rows[0][0].(int64))
	}
	slices.Sort(numbers)
	wantIn(t, fmt.Sprint(numbers), "[0 1 2 3 4 5 6 7 8 9 10 11 12]")

	must(t, f.RemoveCard(t.Context(), talk, "start"))
	if _, err := f.RunCard(t.Context(), engine.CardRequest{Conversation: talk, ID: "start"}); err == nil || len(f.restarted()) != 2*each {
		t.Errorf("a removed card ran, with %v", err)
	}
	must(t, f.RemoveConversation(t.Context(), talk))
	if list, _ := f.Conversations(); len(list) > 0 || f.RemoveConversation(t.Context(), talk) == nil {
		t.Errorf("after its removal there are %v", list)
	}
}

func TestHidingRemovesOnlyTheCardsThatMayQuoteTheColumn(t *testing.T) {
	f := shopAnd(t, "")
	f.runCard("", "SELECT count(*) FROM categories")
	f.runCard(f.runCard("", "SELECT count(*) FROM customers WHERE country = 'Austria'").ID, "SELECT count(*) FROM products")
	f.runCard("", "SELECT 'country: Austria', count(*) FROM products")
	f.say(engine.Question{Text: "Why did revenue change in June 2024 in Austria?"})
	// The file is changed by hand, so nothing has been purged when the cards are asked for.
	must(t, f.configure("hidden: [customers.country]\n"))
	cards := f.restarted()
	stored, err := os.ReadFile(filepath.Join(f.StoreDir(), "conversations", talk+".json"))
	must(t, err)
	wantNotIn(t, string(stored), "Austria", "country")
	if len(cards) != 1 || fmt.Sprint(cards[0].Answer.Rows.Rows) != "[[4]]" {
		t.Errorf("%d cards are left", len(cards))
	}
}

func TestAConversationOfTheFirstReleaseOpensWhole(t *testing.T) {
	f := shopAnd(t, "")
	const released = `{"name":"talk","updated":"2027-01-02T12:43:42Z","turns":[
		{"question":"Which port?"},
		{"question":"How many products?","sql":"SELECT count(*) FROM products","tables":["products"],"doubtful":true},
		{"question":"How many of them are French?","sql":"SELECT count(*) FROM customers WHERE country = 'France'","tables":["customers"],
		 "follow_up":true,"focus":[{"table":"customers","column":"country","sql":"customers.country = 'France'"}]}]}`
	must(t, os.MkdirAll(filepath.Join(f.StoreDir(), "conversations"), 0o700))
	must(t, os.WriteFile(filepath.Join(f.StoreDir(), "conversations", talk+".json"), []byte(released), 0o600))
	before, err := f.Conversation(talk)
	must(t, err)
	f.runCard("", "SELECT 1")
	cards := f.restarted()
	wantIn(t, seen(cards[0]), "Which port?", "No query was saved")
	wantIn(t, seen(cards[1]), "How many products?", "doubtful", "[[16]]", "came with a warning")
	wantIn(t, seen(cards[2]), "answered", "[[9]]")
	after, err := f.Conversation(talk)
	must(t, err)
	wantIn(t, fmt.Sprint(after.Turns[:3]), fmt.Sprint(before.Turns), "customers.country = 'France'")
}

func TestAFollowUpRunAgainOrRepairedKeepsItsInheritedFilter(t *testing.T) {
	f := shopAnd(t, "")
	f.runCard("", "SELECT COUNT(orders) WHERE customers.country = 'France'")
	asked := f.say(engine.Question{Text: "only cancelled"})
	wantIn(t, seen(asked), "answered", "France")
	for _, request := range []engine.CardRequest{{}, {Limit: 1000}, {Repair: true}} {
		request.Conversation, request.ID, request.SQL = talk, asked.ID, asked.Answer.Query
		again, err := f.RunCard(t.Context(), request)
		if must(t, err); seen(again) != seen(asked) {
			t.Errorf("%+v gave\n%s\nand at first\n%s", request, seen(again), seen(asked))
		}
	}
}
