package diagram

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"joinery/cmd/joinery/internal/render"
	"joinery/cmd/joinery/internal/render/layout"
	"joinery/engine"
	"joinery/kg"
)

// MaxSVGTables is the most tables in one picture.
const MaxSVGTables = 2000

const (
	margin     = 16.0
	padding    = 10.0
	headHeight = 30.0
	rowHeight  = 20.0
	// The font is monospaced, so that text can be measured without it: a character is 0.6 of its size wide.
	headCharacter = 14 * 0.61
	rowCharacter  = 12 * 0.61
	typeCharacter = 10 * 0.61
	longestName   = 44
	longestType   = 14
)

// SVG writes a picture. It has no script or style sheet: its colours are attributes, which a page can overrule by class.
func (d Diagram) SVG(w io.Writer) error {
	if len(d.Tables) > MaxSVGTables {
		message := fmt.Sprintf("a picture holds at most %d tables, and there are %d", MaxSVGTables, len(d.Tables))
		return &engine.Failure{Code: engine.CodeInvalid, Message: message}
	}
	boxes, edges := d.parts()
	places, lines := make([]layout.Box, len(boxes)), make([]layout.Line, len(edges))
	for i, b := range boxes {
		places[i] = b.size()
	}
	for i, e := range edges {
		lines[i] = layout.Line{From: port(boxes, e.child, e.Columns[0]), To: port(boxes, e.parent, e.RefColumns[0])}
	}
	width, height := layout.Arrange(places, lines)
	width, height = width+2*margin, height+2*margin
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="%.0f %.0f %.0f %.0f" `+
		`font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="12">`+"\n",
		width, height, -margin, -margin, width, height)
	fmt.Fprintf(&out, `<rect class="paper" x="%.0f" y="%.0f" width="100%%" height="100%%" fill="#ffffff"/>`+"\n", -margin, -margin)
	for i, e := range edges {
		e.draw(&out, lines[i].Points)
	}
	for i, b := range boxes {
		b.draw(&out, places[i])
	}
	_, err := io.WriteString(w, out.String()+"</svg>\n")
	return err
}

func (b box) size() layout.Box {
	width := float64(text.StringWidth(shortened(b.table.Name, longestName))) * headCharacter
	for _, r := range b.rows {
		nameWidth := float64(text.StringWidth(shortened(r.Name, longestName))+2) * rowCharacter
		width = max(width, nameWidth+float64(text.StringWidth(r.aside()))*typeCharacter)
	}
	size := layout.Box{Width: math.Ceil(max(width, 60) + 2*padding), Height: headHeight}
	if len(b.rows) > 0 {
		size.Height += float64(len(b.rows))*rowHeight + 6
	}
	return size
}

// aside is what stands to the right of a column's name.
func (r row) aside() string {
	if len(r.marks) > 0 {
		return strings.Join(r.marks, " ")
	}
	return shortened(strings.ToLower(r.Type), longestType)
}

func rowMiddle(at int) float64 { return headHeight + 3 + (float64(at)+0.5)*rowHeight }

func port(boxes []box, number int, column string) layout.Port {
	if at := boxes[number].rowOf(column); at >= 0 {
		return layout.Port{Box: number, Offset: rowMiddle(at)}
	}
	return layout.Port{Box: number, Offset: headHeight / 2}
}

func (b box) draw(out *strings.Builder, place layout.Box) {
	fmt.Fprintf(out, `<g class="table" data-table="%s" transform="translate(%.0f %.0f)"><title>%s</title>`+"\n",
		xmlAttribute(b.table.Name), place.X, place.Y, xmlText(b.table.Name+": "+b.table.Description))
	fmt.Fprintf(out, `<rect class="body" width="%.0f" height="%.0f" rx="6" fill="#ffffff" stroke="#aab3c5"/>`+"\n", place.Width, place.Height)
	fmt.Fprintf(out, `<rect class="head" x="2" y="2" width="%.0f" height="%.0f" rx="4" fill="#e8edf7"/>`+"\n", place.Width-4, headHeight-4)
	fmt.Fprintf(out, `<text class="name" x="%.0f" y="20" font-size="14" font-weight="bold" fill="#1b2333">%s</text>`+"\n",
		padding, xmlText(shortened(b.table.Name, longestName)))
	for i, r := range b.rows {
		class, colour := "type", "#667085"
		if len(r.marks) > 0 {
			class, colour = "key", "#2f5fd0"
		}
		fmt.Fprintf(out, `<text class="column" x="%.0f" y="%.0f" fill="#1b2333">%s</text>`,
			padding, rowMiddle(i)+4, xmlText(shortened(r.Name, longestName)))
		fmt.Fprintf(out, `<text class="%s" x="%.0f" y="%.0f" text-anchor="end" font-size="10" fill="%s">%s</text>`+"\n",
			class, place.Width-padding, rowMiddle(i)+4, colour, xmlText(r.aside()))
	}
	out.WriteString("</g>\n")
}

func (e edge) draw(out *strings.Builder, points []layout.Point) {
	first, last := points[0], points[len(points)-1]
	// outward is the direction in which the line leaves its child, and inward that in which it leaves its parent.
	outward := math.Copysign(1, points[1].X-first.X)
	inward, path := -outward, fmt.Sprintf("M%.0f %.0f", first.X, first.Y)
	if e.child == e.parent {
		bulge := first.X + layout.LoopWidth*1.3
		inward, path = 1, path+fmt.Sprintf("C%.0f %.0f %.0f %.0f %.0f %.0f", bulge, first.Y+12, bulge, last.Y-12, last.X, last.Y)
	} else {
		for i, to := range points[1:] {
			middle := (points[i].X + to.X) / 2
			path += fmt.Sprintf("C%.0f %.0f %.0f %.0f %.0f %.0f", middle, points[i].Y, middle, to.Y, to.X, to.Y)
		}
	}
	class, dashes := "link", ""
	if e.candidate {
		class, dashes = "link candidate", ` stroke-dasharray="5 4"`
	}
	fmt.Fprintf(out, `<g class="%s" data-child="%s" data-parent="%s" fill="none" stroke="#7b8496" stroke-width="1.2">`+
		`<title>%s</title><path d="%s"%s/><path d="%s%s"/></g>`+"\n",
		class, xmlAttribute(e.Table), xmlAttribute(e.RefTable), xmlText(fmt.Sprintf("%s (%s)", e.Link, e.Summary())), path, dashes,
		lineEnd(first, outward, e.Cardinality != kg.OneToOne), lineEnd(last, inward, e.Cardinality == kg.ManyToMany))
}

// lineEnd is a crow's foot for many rows, and a bar for one.
func lineEnd(at layout.Point, direction float64, many bool) string {
	if many {
		return fmt.Sprintf("M%.0f %.0fl%.0f 5l%.0f 5", at.X, at.Y-5, 9*direction, -9*direction)
	}
	return fmt.Sprintf("M%.0f %.0fv10", at.X+6*direction, at.Y-5)
}

func shortened(name string, width int) string { return text.Snip(render.Safe(name), width, "…") }

func xmlText(text string) string { return xmlAttribute(render.Safe(text)) }

// xmlAttribute keeps a name as it is, for a page to read back.
func xmlAttribute(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text))
	return escaped.String()
}
