package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

//go:embed page.js
var hands string

const (
	patience = 2 * time.Minute
	// pause comes before each action, since a person looks before acting again.
	pause = 200 * time.Millisecond
)

// step is something that a person does in the page, as a call of page.js. One with no label only prepares the next.
type step struct{ label, call string }

// visit is what came of a labelled step over all the runs.
type visit struct {
	label string
	times []time.Duration
	// sql is what the last card ran.
	sql string
}

func (v visit) median() time.Duration { return slices.Sorted(slices.Values(v.times))[len(v.times)/2] }

func evaluate[T any](ctx context.Context, script string) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// browse serves some data, and goes through steps in headless Chromium, loading the page afresh for each run.
func (b *bench) browse(data string, steps []step) ([]visit, error) {
	if _, _, err := b.once("", b.joinery, "-d", data, "discover"); err != nil {
		return nil, err
	}
	server, err := b.start(b.serving(data)...)
	if err != nil {
		return nil, err
	}
	defer server.stop()
	address, err := server.address()
	if err != nil {
		return nil, err
	}
	// A graphics card that is imitated in software would take the cores that the query needs.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.WindowSize(1360, 900),
		chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-software-rasterizer", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, closeBrowser := chromedp.NewExecAllocator(b.ctx, options...)
	defer closeBrowser()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()

	visits := make([]visit, len(steps))
	for range b.runs {
		if err := chromedp.Do(ctx, chromedp.Navigate("about:blank"), chromedp.Navigate(address)); err != nil {
			return nil, err
		}
		if _, err := evaluate[bool](ctx, hands+"true"); err != nil {
			return nil, err
		}
		for i, s := range steps {
			if err := visits[i].take(ctx, s); err != nil {
				return nil, fmt.Errorf("%s: %w", s.call, err)
			}
		}
	}
	return slices.DeleteFunc(visits, func(v visit) bool { return v.label == "" }), nil
}

func (v *visit) take(ctx context.Context, s step) error {
	if !strings.HasPrefix(s.call, "loaded") {
		time.Sleep(pause)
	}
	milliseconds, err := evaluate[float64](ctx, "bench."+s.call)
	if err != nil {
		return err
	}
	v.label, v.times = s.label, append(v.times, time.Duration(milliseconds*float64(time.Millisecond)))
	v.sql, err = evaluate[string](ctx, "bench.madeSQL()")
	return err
}
