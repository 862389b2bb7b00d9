package explain

import (
	"context"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/explain/cause"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/period"
	"joinery/engine/internal/workspace"
)

// WhyRequest is a change to explain.
type WhyRequest struct {
	Metric string `json:"metric" jsonschema:"a metric's name, or an aggregate such as sum(sales.amount)"`
	Period string `json:"period,omitempty" jsonschema:"such as 2024-06, 2024-Q2 or last month; by default the data's last whole month"`
	Versus string `json:"versus,omitempty" jsonschema:"the period to compare with; by default the one before"`
	Where  string `json:"where,omitempty" jsonschema:"a condition of a short query, such as customers.country = 'France'"`
	// By are searched in place of all the groups that the graph reaches.
	By []string `json:"by,omitempty" jsonschema:"the groups to search; by default all that the graph reaches"`
}

// Why explains how a metric changed from one period to another.
func Why(ctx context.Context, v *workspace.View, request WhyRequest) (*Explanation, error) {
	s, err := newSubject(ctx, v, request.Metric, request.Where)
	if err != nil {
		return nil, err
	}
	if err := s.choosePeriods(ctx, request.Period, request.Versus); err != nil {
		return nil, err
	}
	return s.explain(ctx, request.By)
}

func (s *subject) choosePeriods(ctx context.Context, wanted, versus string) error {
	parser := period.Parser{Today: s.view.Today(), Calendar: s.view.Graph.Knowledge.Calendar}
	err := s.findCoverage(ctx)
	if err != nil {
		return err
	}
	parser.Latest = s.latestDay()
	if strings.TrimSpace(wanted) == "" {
		s.after, err = s.lastWholeMonth(ctx)
	} else {
		s.after, err = parser.Parse(wanted)
	}
	if err != nil {
		return err
	}
	if s.before = s.after.Back(1); strings.TrimSpace(versus) != "" {
		parser.Latest = s.after.From()
		s.before, err = parser.Parse(versus)
	}
	if err == nil && s.before.Overlaps(s.after) {
		return failure.Invalid("%s and %s overlap: compare two periods that share no day", s.before.Name, s.after.Name)
	}
	return err
}

// inquiry is an explanation in the making.
type inquiry struct {
	*subject
	*Explanation
	days []day
	// doubts are the dull causes, which are said before any other.
	doubts []finding.Finding
	// noise is the standard error of the change, and searched the number of groups.
	noise    float64
	searched int
	// rest is the rows outside the causes.
	rest Movement
}

func (s *subject) explain(ctx context.Context, by []string) (*Explanation, error) {
	in := &inquiry{subject: s, Explanation: &Explanation{
		Metric: s.title, Reading: s.Reading, Percent: s.Percent, Period: s.after, Versus: s.before, Verdict: Untested,
		Request: WhyRequest{
			Metric: s.metric, Period: s.after.String(), Versus: s.before.String(), Where: s.condition(), By: by,
		},
		Causes: []Cause{}, Steps: []Step{}, Splits: []Split{}, Breakdowns: []Breakdown{},
	}}
	groups, remarks, err := s.groups(ctx, by)
	if err != nil {
		return nil, err
	}
	var leftOut []finding.Finding
	narrowGroups := func(ctx context.Context) (err error) {
		if len(by) == 0 {
			groups, leftOut, err = s.withoutLifecycles(ctx, groups)
		}
		return err
	}
	if err := together(ctx, in.measureWhole, in.ruleOutDullCauses, narrowGroups); err != nil {
		return nil, err
	}
	in.Findings = workspace.OrEmpty(slices.Concat(in.doubts, in.Findings, remarks, leftOut))
	if s.Numerator != "" && in.Change != nil {
		if err := in.search(ctx, groups); err != nil {
			return nil, err
		}
	}
	if lengths, differ := in.lengths(); differ {
		in.Findings = append(in.Findings, lengths)
	}
	for row := range in.Rows.Rows {
		in.markPercent(row, s.Percent)
	}
	finding.Sort(in.Findings)
	in.Text = in.sentences()
	return in.Explanation, nil
}

// together runs steps side by side, and stops at the first that fails.
func together(ctx context.Context, steps ...func(context.Context) error) error {
	running, ctx := errgroup.WithContext(ctx)
	running.SetLimit(4)
	for _, step := range steps {
		running.Go(func() error { return step(ctx) })
	}
	return running.Wait()
}

var errConditionOnTotal = failure.Invalid("the condition must be about rows, and not about a total")

// measureWhole is the one query that is checked, since it has all that the person wrote.
func (in *inquiry) measureWhole(ctx context.Context) error {
	q := in.comparison()
	result, err := execute.Query(ctx, in.view, execute.Request{SQL: in.inPeriods(q).String()})
	if err != nil {
		return err
	}
	if len(result.Rows.Rows) != 1 {
		return errConditionOnTotal
	}
	in.Movement = newMovement(in.figure(result.Rows.Rows[0][0]), in.figure(result.Rows.Rows[0][1]), q.String())
	in.Findings = slices.DeleteFunc(result.Findings, func(f finding.Finding) bool { return f.Code == codePartial })
	in.Rows = newTable("segment", "before", "after", "change", "growth")
	in.Rows.Rows = [][]any{append([]any{"All"}, in.cells()...)}
	return nil
}

// significance is the chance below which a change in the whole is taken to be real.
const significance = 0.05

func (in *inquiry) search(ctx context.Context, groups []group) error {
	r, err := in.read(ctx, groups, rowsIn(in.days, in.before)+rowsIn(in.days, in.after))
	if err != nil {
		return err
	}
	has := func(after bool) bool {
		return slices.ContainsFunc(r.Records, func(r cause.Record) bool { return r.After == after })
	}
	if !has(false) || !has(true) {
		return nil
	}
	found, err := cause.Search(ctx, &r.Data)
	if err != nil {
		return err
	}
	// A sample's totals are smaller than the whole's, and its ratios are rougher.
	scale := float64(r.oneIn)
	if r.IsRatio {
		scale = 1
	}
	in.noise, in.searched = found.Noise*scale/math.Sqrt(float64(r.oneIn)), len(found.Groups)
	if r.oneIn > 1 {
		in.Findings = append(in.Findings, note("sampled",
			"The search read one row in %d, so it may miss a small segment. Every figure is of all the rows.", r.oneIn))
	}
	in.Chance = new(in.chanceOf(approximate(in.Change)))
	in.nameCauses(r, found.Causes)
	switch {
	case len(in.Causes) > 0:
		in.Verdict = Concentrated
	case approximate(in.Change) == 0:
		in.Verdict = Unchanged
	case *in.Chance < significance:
		in.Verdict = Even
	default:
		in.Verdict = Chance
	}
	// These run one after another, since on large data each takes a good part of the memory.
	if err := in.nameMovers(ctx, r, found.Groups); err != nil {
		return err
	}
	if err := in.splitByMix(ctx, r, found.Groups); err != nil {
		return err
	}
	if err := in.splitByParty(ctx); err != nil {
		return err
	}
	return in.measureMovers(ctx)
}

func (in *inquiry) chanceOf(change float64) float64 {
	if change == 0 {
		return 1
	}
	return math.Erfc(math.Abs(change) / in.noise / math.Sqrt2)
}
