// Package report runs a Markdown file of queries, and writes it as a page, a workbook or Markdown.
// docs/reports.md describes the file.
package report

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"joinery/engine/internal/chart"
	"joinery/engine/internal/display"
	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/period"
	"joinery/engine/internal/progress"
	"joinery/engine/internal/workspace"
)

// MaxRows is the most rows in one figure.
const MaxRows = 100_000

// blocksAtOnce is few, since each query already uses every core.
const blocksAtOnce = 4

// Request is a report to run.
type Request struct {
	// Text is the report's Markdown, and Name its title if it gives itself none.
	Text, Name string
	// Period and Values replace those at the top of the text.
	Period string
	Values map[string]string
	// Limit is the most rows in a figure: MaxRows if 0.
	Limit    int
	Progress progress.Listener
	// Block, if set, is the only block to run, counted from 1.
	Block int
}

// Report is a report that has been run.
type Report struct {
	Title string `json:"title"`
	// Status is doubtful if any figure's is, and otherwise answered.
	Status string            `json:"status"`
	Period *period.Period    `json:"period,omitempty"`
	Values map[string]string `json:"values"`
	// Made is the day on which it was run.
	Made    string    `json:"made"`
	Figures []*Figure `json:"figures"`
	// Closing is the Markdown after the last figure.
	Closing string `json:"closing"`
}

// Figure is one result in a report.
type Figure struct {
	// Lead is the Markdown that comes before it, and Title the heading that it stands under.
	Lead   string `json:"lead"`
	Title  string `json:"title"`
	Status string `json:"status"`
	// Text is the sentences that go with an explanation.
	Text string `json:"text,omitempty"`
	execute.Result
	// Data says how recent the data is.
	Data  string       `json:"data"`
	Chart *chart.Chart `json:"chart,omitempty"`

	table      display.Table
	hidesTable bool
	age        age
}

// Table is the figure's rows as people read them.
func (f *Figure) Table() display.Table { return f.table }

// ShowsTable reports whether a page has the figure's table. A chart may stand in its place.
func (f *Figure) ShowsTable() bool {
	isReplaced := f.Chart != nil && (f.hidesTable || f.Chart.Kind == chart.Headline)
	return !isReplaced && len(f.Columns) > 0
}

const answered, doubtful = "answered", "doubtful"

// InDoubt reports whether any figure has an error or a warning.
func (r *Report) InDoubt() bool { return r.Status == doubtful }

// runner runs blocks against one state of the data.
type runner struct {
	view   *workspace.View
	period *period.Period
	limit  int
	// blocks are all of the file's, even if only one is run.
	blocks []block
}

// job makes the figures of one block.
type job func(ctx context.Context) ([]*Figure, error)

// Run fills in a report's parameters and runs its blocks. If one fails, so does the report.
func Run(ctx context.Context, v *workspace.View, request Request) (*Report, error) {
	d, err := parseDocument(request.Text)
	if err != nil {
		return nil, err
	}
	if request.Block < 0 || request.Block > len(d.blocks) {
		return nil, failure.Invalid("there is no block %d: the report has %d", request.Block, len(d.blocks))
	}
	run := runner{view: v, limit: MaxRows, blocks: d.blocks}
	if request.Block > 0 {
		d.blocks, d.title, d.closing = d.blocks[request.Block-1:request.Block], "", ""
		d.blocks[0].lead = ""
	}
	if request.Limit > 0 {
		run.limit = min(request.Limit, MaxRows)
	}
	if run.period, err = periodOf(v, cmp.Or(request.Period, d.period)); err != nil {
		return nil, err
	}
	maps.Copy(d.values, request.Values)
	jobs, err := run.plan(d, request.Values)
	if err != nil {
		return nil, err
	}
	figures, err := runAll(ctx, d.blocks, jobs, request.Progress)
	if err != nil {
		return nil, err
	}
	return run.assemble(figures, d, request.Name), nil
}

func parserOf(v *workspace.View) period.Parser {
	return period.Parser{Today: v.Today(), Calendar: v.Graph.Knowledge.Calendar}
}

// periodOf reads a period that may be left out.
func periodOf(v *workspace.View, text string) (*period.Period, error) {
	if text == "" {
		return nil, nil
	}
	parsed, err := parserOf(v).Parse(text)
	if err != nil {
		return nil, err
	}
	return &parsed, nil
}

// plan fills in the whole document, so that a missing value is found before any query runs.
func (run runner) plan(d *document, given map[string]string) ([]job, error) {
	p, err := newParameters(run.period, d.values, run.view.Dialect)
	if err != nil {
		return nil, err
	}
	d.title = display.MarkdownText(d.title)
	prose := []*string{&d.title, &d.closing}
	jobs := make([]job, len(d.blocks))
	for i, b := range d.blocks {
		if jobs[i], err = run.job(b, p); err != nil {
			return nil, b.failed(err)
		}
		prose = append(prose, &d.blocks[i].lead)
	}
	for _, markdown := range prose {
		if *markdown, err = p.fill(*markdown, display.MarkdownText); err != nil {
			return nil, err
		}
	}
	return jobs, p.checkUsed(given)
}

func (b block) failed(err error) error {
	return fmt.Errorf("the %s block at line %d: %w", b.kind, b.line, err)
}

func (run runner) job(b block, p *parameters) (job, error) {
	if b.kind != sqlBlock {
		return run.explaining(b, p)
	}
	sql, isDated, err := p.query(b.body)
	if b.body == "" {
		err = failure.Invalid("it is empty")
	}
	return func(ctx context.Context) ([]*Figure, error) {
		figure, err := run.query(ctx, sql)
		if err == nil && run.period != nil {
			figure.holdAgainst(*run.period, isDated)
		}
		return []*Figure{figure}, err
	}, err
}

func runAll(ctx context.Context, blocks []block, jobs []job, listener progress.Listener) ([]*Figure, error) {
	made := make([][]*Figure, len(jobs))
	work, ctx := errgroup.WithContext(ctx)
	work.SetLimit(blocksAtOnce)
	for i, b := range blocks {
		work.Go(func() (err error) {
			listener.Send(progress.Event{Stage: progress.Running, Message: "Running the report", Done: i, Total: len(jobs)})
			if made[i], err = jobs[i](ctx); err != nil {
				return b.failed(err)
			}
			made[i][0].Lead = b.lead + made[i][0].Lead
			for _, figure := range made[i] {
				figure.apply(b)
			}
			return nil
		})
	}
	err := work.Wait()
	return slices.Concat(made...), err
}

// query makes the figure of one query.
func (run runner) query(ctx context.Context, sql string) (*Figure, error) {
	result, err := execute.Query(ctx, run.view, execute.Request{SQL: sql, Limit: run.limit})
	if err != nil {
		return nil, err
	}
	f := &Figure{Result: *result, table: display.Of(result.Rows, result.SQL, result.Compiled).InWords()}
	if charts := chart.Choose(f.table); len(charts) > 0 {
		f.Chart = &charts[0]
	}
	f.age = ageOfData(ctx, run.view, result.SQL)
	f.Data = f.age.String()
	if f.Truncated {
		f.remark(finding.Note, "rows_cut", "Only the first %s rows are here.", display.Number(float64(run.limit)))
	}
	return f, nil
}

// holdAgainst says where a figure is not what a reader of a report on a period would take it for.
func (f *Figure) holdAgainst(p period.Period, isDated bool) {
	if !isDated {
		f.remark(finding.Note, "other_period", "This query does not use the report's period, %s.", p.Name)
	} else if f.age.endsBefore(p.From()) {
		f.remark(finding.Warning, "no_data_yet", "The data ends on %s, before %s starts.", f.age.through.Format(time.DateOnly), p.Name)
	}
}

func (f *Figure) remark(severity finding.Severity, code, format string, args ...any) {
	f.Findings = append(f.Findings, finding.Finding{Code: code, Severity: severity, Message: fmt.Sprintf(format, args...)})
	finding.Sort(f.Findings)
}

func (f *Figure) apply(b block) {
	for _, option := range b.options {
		style, isStyle := strings.CutPrefix(option, "chart=")
		switch {
		case option == noChart:
			f.Chart = nil
		case option == noTable:
			f.hidesTable = true
		case option == wasDoubtful:
			f.remark(finding.Warning, "was_doubtful", "This answer was doubtful when it was given. %s",
				cmp.Or(strings.Join(b.doubts, " "), "Check that the query fits the question."))
		case isStyle && (f.Chart == nil || !f.Chart.Restyle(style)):
			f.remark(finding.Note, "chart_unsuited", "These rows do not suit %s.", option)
		}
	}
}

// assemble gives the report its title, and each figure its heading and status.
func (run runner) assemble(figures []*Figure, d *document, name string) *Report {
	r := &Report{
		Status: answered, Period: run.period, Values: map[string]string{}, Made: run.view.Today().Format(time.DateOnly),
		Figures: workspace.OrEmpty(figures), Closing: d.closing,
	}
	maps.Copy(r.Values, d.values)
	top := &r.Closing
	if len(figures) > 0 {
		top = &figures[0].Lead
	}
	if first := paragraphs(*top); len(first) == 0 || first[0].level != 1 {
		*top = "# " + cmp.Or(d.title, display.MarkdownText(name), "Report") + "\n\n" + *top
	}
	r.Title = paragraphs(*top)[0].text
	heading := r.Title
	for _, f := range figures {
		heading = lastHeading(f.Lead, heading)
		if f.Title, f.Status = heading, answered; finding.InDoubt(f.Findings) {
			f.Status, r.Status = doubtful, doubtful
		}
	}
	return r
}

// About says in one line what the report was run for, and when.
func (r *Report) About() string {
	var facts []string
	if r.Period != nil {
		facts = append(facts, "Period: "+r.Period.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Values)) {
		facts = append(facts, name+": "+r.Values[name])
	}
	return strings.Join(append(facts, "Made with joinery on "+r.Made), " · ")
}

// Warning names the doubtful figures, if there are any.
func (r *Report) Warning() string {
	var names []string
	for i, f := range r.Figures {
		if f.Status == doubtful {
			names = append(names, fmt.Sprintf("%d (%s)", i+1, f.Title))
		}
	}
	if len(names) == 0 {
		return ""
	}
	return "Some figures are doubtful. Read their warnings before you rely on them: " + strings.Join(names, ", ") + "."
}

// OfConversation is a report file that asks a conversation's questions again.
func OfConversation(conversation workspace.Conversation) (string, error) {
	var text strings.Builder
	for _, turn := range conversation.Turns {
		if turn.SQL == "" {
			continue
		}
		info := sqlBlock
		if turn.Doubtful {
			info += " " + wasDoubtful
		}
		fmt.Fprintf(&text, "\n%s\n%s", headingLine("##", literal(turn.Question)), codeBlock(info, literal(cmp.Or(turn.Query, turn.SQL))))
	}
	if text.Len() == 0 {
		return "", failure.Invalid("the conversation %q has no answers to put in a report", conversation.Name)
	}
	return "# " + literal(display.MarkdownText(conversation.Name)) + "\n" + text.String(), nil
}
