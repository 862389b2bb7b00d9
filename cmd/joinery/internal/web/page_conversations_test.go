//go:build browser

package web

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"joinery/cmd/joinery/internal/shoptest"
	"joinery/engine"
	"joinery/llm"
)

// until waits for a JavaScript expression to be true.
func (b *tab) until(condition string) {
	b.Helper()
	b.await(condition, "true", func() string { return fmt.Sprint(evaluate[bool](b, "Boolean("+condition+")")) })
}

// returnToWindow is what the browser does when the user comes back from another tab or program.
func (b *tab) returnToWindow() { evaluate[bool](b, "dispatchEvent(new Event('focus'))") }

func (b *tab) conversation() string {
	return evaluate[string](b, "new URLSearchParams(location.search).get('conversation')")
}

// seeCard scrolls to a card, since one that is far away does not run, and waits for texts in it.
func (b *tab) seeCard(number int, texts ...string) {
	b.Helper()
	card := fmt.Sprintf(".entry:nth-of-type(%d)", number)
	b.until(fmt.Sprintf("document.querySelector(%q)", card))
	evaluate[bool](b, fmt.Sprintf(`(card => (card.dispatchEvent(new WheelEvent('wheel', { bubbles: true })), !card.scrollIntoView()))(
		document.querySelector(%q))`, card))
	for _, text := range texts {
		b.see(card, text)
	}
}

func churnModel(ctx context.Context, request llm.Request) (llm.Reply, error) {
	if strings.Contains(request.Messages[len(request.Messages)-1].Content, "churned") {
		return shoptest.Replying("SELECT COUNT(customers) WHERE NOT customers.is_active AND customers.customer_id > 0")(ctx, request)
	}
	return shoptest.Absent(ctx, request)
}

func TestPageShowsEveryCardAfterAReloadAndARestart(t *testing.T) {
	b := openTab(t, newShop(t, churnModel))
	cards := []struct {
		question string
		shown    []string
	}{
		{"Hello", []string{"Ask about your data"}},
		{"Which goods are the most admired?", []string{"Failed", "Ask again"}},
		{"How many churned customers are there?", []string{"Doubtful", `Nothing defines "churned"`, "Download"}},
		{"Why did revenue change in June 2024?", []string{"Answered", "from May 2024 to June 2024"}},
	}
	for i, card := range cards {
		b.ask(card.question)
		b.seeCard(i+1, card.shown...)
	}
	b.click("#write-sql")
	b.run("SELECT count(*) * 10 AS things FROM orders")
	b.seeCard(5, "6,000")
	b.run("SELECT count(*) * 11 AS things FROM orders")
	b.seeCard(5, "6,600")
	seeAll := func() {
		for i, card := range cards {
			b.seeCard(i+1, append(card.shown, card.question)...)
		}
		b.seeCard(5, "6,600")
	}
	b.do(chromedp.Reload())
	seeAll()

	restarted := httptest.NewServer(Handler(shoptest.Open(t, b.options), Options{}))
	t.Cleanup(restarted.Close)
	b.do(chromedp.Navigate(restarted.URL))
	b.see(".conversations a", "Hello5 cards")
	b.click(".conversations a")
	seeAll()
}

func TestPageKeepsAQuestionOverAReloadThatComesBeforeItsAnswer(t *testing.T) {
	model := newHeldModel()
	b := openTab(t, newShop(t, model.chat))
	b.ask(shoptest.Question)
	<-model.called
	b.do(chromedp.Reload())
	b.seeCard(1, shoptest.Question, "Ask again")
}

func TestPageSharesAConversationWithChatAndRemovesIt(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Absent))
	b.click("#write-sql")
	b.run("SELECT COUNT(customers)")
	b.see(".rows", "60")
	chat := shoptest.Open(t, b.options)
	_, err := chat.Continue(t.Context(), b.conversation(), engine.Question{Text: "only France"})
	shoptest.Must(t, err)
	b.returnToWindow()
	b.see(".entry:nth-of-type(2) .rows", "9")

	b.click(".entry:nth-of-type(2) .removal .remove")
	b.click(".entry .sure")
	b.see(".conversations a", "1 card ")
	b.click(".conversations .remove")
	b.click(".conversations .sure")
	b.see(".conversations", "What you ask is kept here")
	b.until("!document.querySelector('.entry') && !location.search")
	b.expect(http.StatusOK, `"conversations":[]`, "/api/conversations", "")
}

func TestPageShowsNoStaleFigureAndNoHiddenColumn(t *testing.T) {
	s := newShop(t, shoptest.Absent)
	s.addTable("parcels", "SELECT 1111 AS kilos")
	b := openTab(t, s)
	b.click("#write-sql")
	b.run("SELECT sum(kilos) FROM parcels")
	b.see(".rows", "1,111")
	s.addTable("parcels", "SELECT 22222 AS kilos")
	b.click("#refresh")
	b.see(".rows", "22,222")
	b.see("dialog .primary", "Close")
	b.click("dialog .primary")

	b.click("#write-sql")
	b.see(".entry:nth-of-type(2) h2", "Your SQL")
	b.run("SELECT country FROM customers WHERE country = 'Austria'")
	b.see(".conversations a", "2 cards")
	shoptest.Must(t, shoptest.Open(t, s.options).Hide(t.Context(), "customers.country"))
	b.returnToWindow()
	b.until("!document.body.textContent.includes('Austria')")
	b.do(chromedp.Reload())
	b.see(".rows", "22,222")
	b.until("!document.body.textContent.includes('Austria')")
}

func TestPageHeadsAChangedCardByWhatItNowShows(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Replying(shoptest.SQL)))
	b.ask(shoptest.Question)
	b.see(".grid td", "Coffee")
	b.run("SELECT orders.status, COUNT(orders)")
	b.see(".status", "Changed")
	b.do(chromedp.Reload())
	b.see(".grid td", "delivered|343")
	b.see(".entry h2", "Number of orders by status")
	b.see(".understood", "Changed from: "+shoptest.Question)
}

func TestPageBringsNewResultsIntoView(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Replying(shoptest.SQL)))
	b.do(chromedp.EmulateViewport(1200, 600))
	const inView = `(box => box && box.top > 0 && box.top < document.querySelector('.composer').getBoundingClientRect().top - 100)(
		document.querySelector('.entry:nth-of-type(%d) .rows')?.getBoundingClientRect())`
	for i := range 2 {
		b.ask(shoptest.Question)
		b.until(fmt.Sprintf(inView, i+1))
	}
	evaluate[string](b, "location.hash = '#/schema/orders'")
	b.click("#preview")
	b.until(fmt.Sprintf(inView, 3))
	b.do(chromedp.Reload())
	b.until(fmt.Sprintf(inView, 3))
}

func TestPageTypesDigitsIntoTheQuestionAfterStop(t *testing.T) {
	model := newHeldModel()
	b := openTab(t, newShop(t, model.chat))
	for i, stop := range []func(){func() { b.click("#stop") }, func() { b.do(chromedp.KeyEvent(kb.Escape)) }} {
		b.ask(shoptest.Question)
		<-model.called
		b.see("#stop", "Stop")
		stop()
		b.do(chromedp.KeyEvent("2024"))
		b.seeCard(i+1, "Stopped.")
		b.await("the question and the view", "2024 #/ask", func() string {
			return evaluate[string](b, "document.querySelector('#question').value + ' ' + location.hash")
		})
	}
}

func TestPageFitsAPhone(t *testing.T) {
	b := openTab(t, newShop(t, shoptest.Replying(shoptest.SQL)))
	b.do(chromedp.EmulateViewport(360, 700))
	b.ask(shoptest.Question)
	b.see(".grid td", "Coffee")
	b.click(".conversations .fold")
	b.until("document.querySelector('.conversations a')?.checkVisibility()")
	b.until("document.documentElement.scrollWidth <= 360 && document.querySelector('.top').offsetHeight < 120")
	b.until(`[...document.querySelectorAll('.top nav a, .top > button')].map(element => element.getBoundingClientRect()).every((box, i, all) =>
		box.left >= 0 && box.right <= 360 && box.height >= 24 && all.slice(i + 1).every(other =>
			other.left >= box.right - 1 || other.right <= box.left + 1 || other.top >= box.bottom - 1 || other.bottom <= box.top + 1))`)
}
