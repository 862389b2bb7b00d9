package report

import (
	"bufio"
	"bytes"
	"crypto/rand"
	_ "embed"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/renderer/html"

	"joinery/engine/internal/chart"
	"joinery/engine/internal/display"
)

//go:embed page.html
var pageSource string

var page = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"safe": display.SafeLines, "words": display.Words, "rows": tableRows}
	functions["isPoint"] = func(sentence string) bool { return strings.HasPrefix(sentence, "- ") }
	return template.Must(template.New("page").Funcs(functions).Parse(pageSource))
})

// pageFigure is a figure as the template needs it.
type pageFigure struct {
	*Figure
	Number         int
	Prose, Picture template.HTML
	Headline       []chart.Series
	// Table is nil if it is not shown.
	Table *display.Table
}

func (r *Report) writeHTML(w io.Writer) error {
	prose, err := proseAsHTML(r.prose())
	if err != nil {
		return err
	}
	figures := make([]pageFigure, len(r.Figures))
	for i, f := range r.Figures {
		figures[i] = pageFigure{Figure: f, Number: i + 1, Prose: prose[i]}
		if f.ShowsTable() {
			figures[i].Table = &f.table
		}
		if f.Chart != nil && f.Chart.Kind == chart.Headline {
			figures[i].Headline = f.Chart.Series
		} else if f.Chart != nil {
			picture, err := f.Chart.Draw(chart.SVG)
			if err != nil {
				return err
			}
			figures[i].Picture = template.HTML(picture)
		}
	}
	out := bufio.NewWriter(w)
	content := map[string]any{"Report": r, "Figures": figures, "Closing": prose[len(figures)], "Methods": methodsHeading}
	if err := page().Execute(out, content); err != nil {
		return err
	}
	return out.Flush()
}

// proseAsHTML renders the pieces as one document, so that a link can be defined in another piece. Any HTML in them is left out.
func proseAsHTML(pieces []string) ([]template.HTML, error) {
	divider := rand.Text()
	source := []byte(strings.Join(pieces, "\n\n"+divider+"\n\n"))
	renderer := html.New(html.WithExtensions(extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer()))
	var whole bytes.Buffer
	if err := renderer.Render(&whole, source, parseMarkdown(source)); err != nil {
		return nil, err
	}
	rendered := make([]template.HTML, len(pieces))
	for i, piece := range strings.Split(whole.String(), "<p>"+divider+"</p>") {
		rendered[i] = template.HTML(piece)
	}
	return rendered, nil
}

// tableRows escapes the cells itself, since a template takes many times as long over a large table.
func tableRows(table *display.Table) template.HTML {
	var out strings.Builder
	for _, cells := range table.Cells() {
		out.WriteString("<tr>")
		for i, cell := range cells {
			if table.Formats[i].Numeric {
				out.WriteString(`<td class="number">`)
			} else {
				out.WriteString("<td>")
			}
			out.WriteString(template.HTMLEscapeString(display.SafeLines(cell)) + "</td>")
		}
		out.WriteString("</tr>\n")
	}
	return template.HTML(out.String())
}
