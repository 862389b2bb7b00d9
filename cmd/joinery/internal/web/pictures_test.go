//go:build browser

package web

import (
	"bytes"
	"image"
	"image/color"
	imagedraw "image/draw"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"joinery/cmd/joinery/internal/shoptest"
	"joinery/engine"
	"joinery/engine/sample"
)

// withFewerColours keeps a picture's commonest colours, which makes its file a third of the size.
func withFewerColours(t *testing.T, content []byte) []byte {
	picture, err := png.Decode(bytes.NewReader(content))
	shoptest.Must(t, err)
	counts, area := map[color.Color]int{}, picture.Bounds()
	for i := range area.Dx() * area.Dy() {
		counts[picture.At(i%area.Dx(), i/area.Dx())]++
	}
	colours := slices.SortedFunc(maps.Keys(counts), func(a, b color.Color) int { return counts[b] - counts[a] })
	small := image.NewPaletted(area, colours[:min(len(colours), 256)])
	imagedraw.Draw(small, area, picture, image.Point{}, imagedraw.Src)
	var out bytes.Buffer
	shoptest.Must(t, (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, small))
	return out.Bytes()
}

// TestPictures takes the manual's pictures of the sample shop. It is what `make pictures` runs.
func TestPictures(t *testing.T) {
	folder := os.Getenv("JOINERY_PICTURES")
	if folder == "" {
		t.Skip("JOINERY_PICTURES names no folder")
	}
	t.Chdir(t.TempDir())
	shoptest.Must(t, sample.WriteShop(t.Context(), "shop"))
	options := engine.Options{Sources: []string{"shop"}, Store: "store", Model: shoptest.Replying("")}
	b := openTab(t, newSite(t, options, Options{}))
	b.do(chromedp.EmulateViewport(1280, 860))
	take := func(name string) {
		b.lacks(".spinner")
		evaluate[bool](b, "!document.activeElement.blur()")
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		shoptest.Must(t, err)
		shoptest.Must(t, os.WriteFile(filepath.Join(folder, name+".png"), withFewerColours(t, picture), 0o644))
	}
	b.fill(".period-field input", "May 2025\n")
	b.see(".cause", "Germany")
	take("overview")

	b.pressOn(".starters button", "Revenue by month")
	b.click(lastCard + ".pin")
	b.fill(".pinning [name=report]", "Month end")
	b.finishPinning("13 months")
	b.visit("#/overview")
	b.pressOn(".starters button", "Revenue by country")
	b.see(lastCard+".grid", "Germany")
	b.click(lastCard + ".pin")
	b.finishPinning("May 2025")
	b.change(".groups .add", "channel")
	b.see(lastCard+".grid", "phone")
	evaluate[bool](b, "!document.querySelector('.entry:last-child').scrollIntoView()")
	take("answer")

	b.visit("#/reports/Month%20end")
	b.click(".section:last-child .move-up")
	b.see(".section h2", "in May 2025|Revenue by month")
	b.click(".announcement [aria-label=Dismiss]")
	take("report")
}
