//go:build browser

package web

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"joinery/cmd/joinery/internal/shoptest"
)

const patience = 30 * time.Second

// tab is the page, open in headless Chromium or Chrome.
type tab struct {
	*site
	ctx       context.Context
	downloads string
}

func openTab(t *testing.T, s *site) *tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1360, 1200), chromedp.DisableGPU,
		chromedp.Flag("disable-lcd-text", true), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, closeBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b := &tab{s, ctx, t.TempDir()}
	shoptest.Must(t, chromedp.Do(ctx, chromedp.Navigate(s.URL)))
	downloads := browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: b.downloads}
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, downloads)
	shoptest.Must(t, err)
	evaluate[bool](b, `window.faults = [], ['error', 'unhandledrejection', 'securitypolicyviolation']
		.every(name => !addEventListener(name, event => faults.push(name + ': ' + (event.message ?? event.reason ?? event.violatedDirective))))`)
	t.Cleanup(func() {
		if faults := evaluate[[]string](b, "window.faults ?? []"); len(faults) > 0 {
			t.Errorf("the page had faults: %q", faults)
		}
	})
	return b
}

func evaluate[T any](b *tab, script string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	shoptest.Must(b, err)
	return value
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	shoptest.Must(b, chromedp.Do(ctx, steps...))
}

func (b *tab) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

// fill replaces a field's text by typing.
func (b *tab) fill(selector, keys string) {
	b.Helper()
	b.do(chromedp.WaitVisible(chromedp.CSS(selector)))
	evaluate[bool](b, fmt.Sprintf("!document.querySelector(%q).select()", selector))
	b.do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

func (b *tab) ask(question string) {
	b.Helper()
	b.fill("#question", question+kb.Enter)
}

// await reads something until it has the wanted text.
func (b *tab) await(what, want string, read func() string) {
	b.Helper()
	for deadline := time.Now().Add(patience); !strings.Contains(read(), want); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("%s has %.500q, and not %q. The page says:\n%.2000s", what, read(), want, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// see waits for a text in the matching elements, whose own texts are joined by |.
func (b *tab) see(selector, want string) {
	b.Helper()
	b.await(selector, want, func() string {
		return evaluate[string](b, fmt.Sprintf("[...document.querySelectorAll(%q)].map(element => element.textContent).join('|')", selector))
	})
}

func (b *tab) downloaded(name, want string) {
	b.Helper()
	b.await(name, want, func() string {
		content, _ := os.ReadFile(filepath.Join(b.downloads, name))
		return strings.ReplaceAll(string(content), "\r\n", "\n")
	})
}
