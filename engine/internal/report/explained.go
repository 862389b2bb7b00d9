package report

import (
	"context"
	"slices"
	"strings"

	"joinery/engine/internal/chart"
	"joinery/engine/internal/display"
	"joinery/engine/internal/execute"
	"joinery/engine/internal/explain"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
)

// blockSettings are the lines that each kind of block may have, as "name: value".
var blockSettings = map[string][]string{
	whyBlock:      {"metric", "period", "versus", "where"},
	overviewBlock: {"period", "where"},
}

// settings reads the lines of a why or overview block. A why block's first line may be just its metric.
func (b block) settings(p *parameters) (map[string]string, error) {
	settings := map[string]string{}
	for line := range strings.Lines(b.body) {
		name, value, _ := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		switch {
		case name == "" || slices.Contains(blockSettings[b.kind], name):
		case b.kind == whyBlock && len(settings) == 0:
			name, value = "metric", line
		default:
			return nil, failure.Invalid("its lines start with one of %s, and not %q", strings.Join(blockSettings[b.kind], ", "), name)
		}
		var err error
		if value = strings.TrimSpace(value); name == "period" || name == "versus" {
			settings[name], err = p.fill(value, func(text string) string { return text })
		} else {
			settings[name], _, err = p.query(value)
		}
		if err != nil {
			return nil, err
		}
	}
	return settings, nil
}

func (run runner) explaining(b block, p *parameters) (job, error) {
	settings, err := b.settings(p)
	request, explained := run.requestOf(settings), run.whyRequests(p)
	return func(ctx context.Context) ([]*Figure, error) {
		if b.kind == overviewBlock {
			overview, err := explain.Survey(ctx, run.view, explain.OverviewRequest{Period: request.Period, Where: request.Where})
			if err != nil {
				return nil, err
			}
			return run.ofOverview(ctx, overview, run.isAmong(overview.Why, request, explained))
		}
		explanation, err := explain.Why(ctx, run.view, request)
		if err != nil {
			return nil, err
		}
		return run.ofExplanation(ctx, explanation)
	}, err
}

// OfExplanation is a report of why a metric changed.
func OfExplanation(ctx context.Context, v *workspace.View, x *explain.Explanation) (*Report, error) {
	run := runner{view: v, period: &x.Period, limit: MaxRows}
	figures, err := run.ofExplanation(ctx, x)
	if err != nil {
		return nil, err
	}
	return run.assemble(figures, &document{}, "Why "+x.Metric+" changed in "+x.Period.Name), nil
}

// OfOverview is a report of how the main metrics stand.
func OfOverview(ctx context.Context, v *workspace.View, overview *explain.Overview) (*Report, error) {
	run := runner{view: v, period: &overview.Period, limit: MaxRows}
	figures, err := run.ofOverview(ctx, overview, false)
	if err != nil {
		return nil, err
	}
	return run.assemble(figures, &document{}, strings.TrimSpace("Overview "+overview.Period.Name)), nil
}

// Waterfall leads by some steps from a metric before to the metric after. It is nil if either is unknown.
func Waterfall(x *explain.Explanation, parts []explain.Step) *chart.Chart {
	if x.Before == nil || x.After == nil {
		return nil
	}
	before, after := display.Float(*x.Before), display.Float(*x.After)
	var steps []chart.Step
	for _, part := range parts {
		steps = append(steps, chart.Step(part))
	}
	if len(steps) == 0 {
		steps = []chart.Step{{Label: "Change", Change: after - before}}
	}
	title := display.Words(x.Metric) + " from " + x.Versus.Name + " to " + x.Period.Name
	return new(chart.NewWaterfall(title, x.Versus.Name, x.Period.Name, before, steps, x.Percent))
}

// worked makes the figure of a summary that was worked out from the rows of some short queries.
func (run runner) worked(ctx context.Context, summary explain.Summary, reading string, queries ...string) (*Figure, error) {
	f := &Figure{Text: summary.Text, Result: execute.NewResult(""), table: display.OfSummary(summary.Rows, summary.PercentRows...).InWords()}
	f.Rows, f.Reading, f.Findings = summary.Rows, reading, append(f.Findings, summary.Findings...)
	// A note that the sentences give need not be given twice.
	f.Findings = slices.DeleteFunc(f.Findings, func(found finding.Finding) bool {
		return found.Severity == finding.Note && strings.Contains(f.Text, found.Message)
	})
	var statements []string
	for _, query := range queries {
		compiled, err := execute.Compiler(run.view).Compile(ctx, query)
		if err != nil {
			return nil, err
		}
		if compiled != nil {
			statements = append(statements, compiled.SQL)
		}
	}
	f.Query, f.SQL = strings.Join(queries, ";\n"), strings.Join(statements, ";\n\n")
	f.Data = ageOfData(ctx, run.view, statements...).String()
	return f, nil
}

func heading(text string) string { return "\n### " + display.MarkdownText(text) + "\n\n" }

// splitHeadings are followed by what the split is by.
var splitHeadings = map[string]string{
	explain.PriceVolumeMix: "How much came from price, volume and mix, by ",
	explain.RateMix:        "How much came from rate and mix, by ",
	explain.NewLostKept:    "In one period or in both: ",
}

func (run runner) ofExplanation(ctx context.Context, x *explain.Explanation) ([]*Figure, error) {
	first, err := run.worked(ctx, x.Summary, x.Reading, x.Query)
	if err != nil {
		return nil, err
	}
	first.Chart = Waterfall(x, x.Steps)
	figures := []*Figure{first}
	for _, cause := range x.Causes {
		f, err := run.query(ctx, cause.Query)
		if err != nil {
			return nil, err
		}
		f.Lead, figures = heading(cause.Label), append(figures, f)
	}
	for _, split := range x.Splits {
		steps := source.Rows{Columns: []source.Column{{Name: "part", Type: "VARCHAR"}, {Name: "change", Type: "DOUBLE"}}}
		by, parts := x.InWords(split)
		for _, step := range parts {
			steps.Rows = append(steps.Rows, []any{step.Label, source.Float(step.Change, 64)})
		}
		f, err := run.worked(ctx, explain.Summary{Rows: steps}, x.Reading, split.Query)
		if err != nil {
			return nil, err
		}
		f.Lead, f.Chart = heading(splitHeadings[split.Kind]+by), Waterfall(x, parts)
		f.hidesTable, figures = true, append(figures, f)
	}
	return figures, nil
}

// mostTrends keeps an overview short. Its table has a small trend of every metric.
const mostTrends = 3

// ofOverview leaves out why the first metric changed, if another block of the report says so.
func (run runner) ofOverview(ctx context.Context, overview *explain.Overview, isExplained bool) ([]*Figure, error) {
	var readings, queries []string
	figures := []*Figure{nil}
	for i, metric := range overview.Metrics {
		readings, queries = append(readings, strings.TrimSuffix(metric.Reading, ".")), append(queries, metric.Query)
		if i >= mostTrends || len(metric.Trend) < 2 {
			continue
		}
		trend, err := run.query(ctx, metric.TrendQuery)
		if err != nil {
			return nil, err
		}
		trend.Lead, trend.hidesTable, figures = heading("Trend of "+display.Words(metric.Metric)), true, append(figures, trend)
	}
	var err error
	if figures[0], err = run.worked(ctx, overview.Summary, strings.Join(readings, ". "), queries...); err != nil {
		return nil, err
	}
	if overview.Why == nil {
		return figures, nil
	}
	figures[0].Text = strings.Replace(figures[0].Text, overview.Why.Text, "", 1) // it now has a figure of its own
	figures[0].Findings = slices.DeleteFunc(figures[0].Findings, func(found finding.Finding) bool {
		return found.Severity == finding.Note && slices.Contains(overview.Why.Findings, found)
	})
	if isExplained {
		return figures, nil
	}
	why, err := run.ofExplanation(ctx, overview.Why)
	if err != nil {
		return nil, err
	}
	why[0].Lead = heading("Why " + display.Words(overview.Why.Metric) + " changed")
	return append(figures, why...), nil
}
