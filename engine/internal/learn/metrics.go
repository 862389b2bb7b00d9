package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/short"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
)

// parallelTests is how many terms are run at once.
const parallelTests = 4

// MetricsRequest chooses the metrics to list.
type MetricsRequest struct {
	// Search keeps the metrics that have this text in a name, their meaning or their table.
	Search string
	// Values is how many of the first metrics are computed: 200 if 0, and none if negative.
	Values int
}

// Metric is a metric's definition, and its value over all the data.
type Metric struct {
	kg.Term
	// Value is absent if it was not asked for, or is NULL.
	Value any `json:"value,omitempty"`
	// Computed says that Value was asked for and could be had. A metric such as a growth has none without a period.
	Computed bool `json:"computed"`
	// Percent says that Value is in hundredths.
	Percent bool `json:"percent,omitempty"`
	// Findings are the doubts about Value.
	Findings []finding.Finding `json:"findings,omitempty"`
	// Problem says why the metric cannot be computed.
	Problem string `json:"problem,omitempty"`
}

// Metrics lists the metrics. A term that does not compile is listed too, since it may be one.
func Metrics(ctx context.Context, v *workspace.View, request MetricsRequest) ([]Metric, error) {
	metrics := []Metric{}
	for _, term := range v.Graph.Terms {
		text := strings.Join(append([]string{term.Name, term.Meaning, term.Table}, term.Synonyms...), "\n")
		if term.SQL == "" || !strings.Contains(folded(text), folded(request.Search)) {
			continue
		}
		metric := Metric{Term: term}
		if term.Origin != kg.Proposed {
			info, err := execute.Compiler(v).CheckTerm(ctx, term)
			if err != nil {
				metric.Problem = err.Error()
			} else if info.Kind != short.Metric {
				continue
			}
		}
		metrics = append(metrics, metric)
	}
	valued := min(len(metrics), max(0, cmp.Or(request.Values, execute.DefaultLimit)))
	computeAll(ctx, v, metrics[:valued])
	return metrics, context.Cause(ctx)
}

func folded(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", " ")) }

// computeAll fills in each term's value, within the time of one query for them all.
func computeAll(ctx context.Context, v *workspace.View, metrics []Metric) {
	ctx, cancel := v.WithTimeout(ctx)
	defer cancel()
	var work errgroup.Group
	work.SetLimit(parallelTests)
	for i := range metrics {
		work.Go(func() error {
			if err := metrics[i].compute(ctx, v); err != nil {
				metrics[i].Problem = err.Error()
			}
			return nil
		})
	}
	_ = work.Wait()
}

func (m *Metric) compute(ctx context.Context, v *workspace.View) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	t, err := compileTerm(ctx, v, v.Graph, m.Term)
	if err != nil {
		return err
	}
	result, err := execute.Query(ctx, v, execute.Request{SQL: t.Query, Limit: 1})
	if err != nil {
		return err
	}
	if t.needsPeriod() {
		return nil
	}
	m.Computed, m.Percent, m.Value = true, t.Percent, lastOfFirstRow(&result.Rows)
	m.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Severity == finding.Note })
	return nil
}

func lastOfFirstRow(rows *source.Rows) any {
	if len(rows.Rows) == 0 {
		return nil
	}
	return rows.Rows[0][len(rows.Columns)-1]
}

// doubts tests terms against the data, and says what is wrong with each.
func doubts(ctx context.Context, v *workspace.View, terms ...kg.Term) (messages []string) {
	var tested []Metric
	for _, term := range terms {
		if term.SQL != "" {
			tested = append(tested, Metric{Term: term})
		}
	}
	computeAll(ctx, v, tested)
	for _, t := range tested {
		switch {
		case t.Problem != "":
			messages = append(messages, fmt.Sprintf("the term %q does not run: %s", t.Name, t.Problem))
		case t.Computed && t.Value == nil && len(t.Findings) == 0:
			messages = append(messages, fmt.Sprintf("the term %q has no value on this data", t.Name))
		}
		for _, f := range t.Findings {
			messages = append(messages, fmt.Sprintf("the term %q is in doubt: %s", t.Name, f.Message))
		}
	}
	return messages
}

// Refresh renews the graph, and then tests people's terms against the data as it is now.
func Refresh(ctx context.Context, w *workspace.Workspace, request workspace.RefreshRequest) (*workspace.Report, error) {
	report, err := w.Refresh(ctx, request)
	if err != nil {
		return report, err
	}
	config, err := workspace.ReadConfig(w.ConfigPath())
	if err != nil || len(config.Terms) == 0 {
		return report, err
	}
	return w.With(ctx, func(v *workspace.View) (*workspace.Report, error) {
		report.Stale = append(report.Stale, doubts(ctx, v, v.Graph.Knowledge.Terms...)...)
		return report, context.Cause(ctx)
	})
}
