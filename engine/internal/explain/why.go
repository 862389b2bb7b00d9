package explain

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/explain/cause"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/period"
	"joinery/engine/internal/short"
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
		Causes: []Cause{}, Steps: []Step{}, Splits: []Split{}, Breakdowns: []Breakdown{},
	}}
	groups, remarks, err := s.groups(ctx, by)
	if err != nil {
		return nil, err
	}
	if err := together(ctx, in.measureWhole, in.ruleOutDullCauses); err != nil {
		return nil, err
	}
	in.Findings = slices.Concat([]finding.Finding{}, in.doubts, in.Findings, remarks)
	if s.Numerator != "" && in.Change != nil {
		if err := in.search(ctx, groups); err != nil {
			return nil, err
		}
	}
	if lengths, differ := in.lengths(); differ {
		in.Findings = append(in.Findings, lengths)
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
	in.nameMovers(r, found)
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
	var byGroup, byParty []Split
	err = together(ctx, in.measureMovers,
		func(ctx context.Context) (err error) { byGroup, err = in.splitByMix(ctx, r, found.Groups); return err },
		func(ctx context.Context) (err error) { byParty, err = in.splitByParty(ctx); return err })
	in.Splits = append(in.Splits, append(byGroup, byParty...)...)
	return err
}

func (in *inquiry) chanceOf(change float64) float64 {
	if change == 0 {
		return 1
	}
	return math.Erfc(math.Abs(change) / in.noise / math.Sqrt2)
}

// moversShown is how many values of each group get their figures.
const moversShown = 3

// nameMovers fills in the causes and each group's largest movers, less their figures.
func (in *inquiry) nameMovers(r *records, found cause.Result) {
	for _, c := range found.Causes {
		var groups []group
		var values []any
		for _, term := range c.Terms {
			groups, values = append(groups, r.groups[term.Group]), append(values, r.values[term.Group][term.Value])
		}
		in.Causes = append(in.Causes, Cause{Mover: moverOf(groups, values), Chance: c.Chance})
	}
	prominence := map[string]float64{}
	for _, g := range found.Groups {
		breakdown := Breakdown{Group: r.groups[g].expression, Query: in.inPeriods(in.comparison(r.groups[g].expression)).String()}
		var cells []any
		cells, prominence[breakdown.Group] = r.largestMovers(g, moversShown)
		for _, cell := range cells {
			breakdown.Movers = append(breakdown.Movers, moverOf(r.groups[g:g+1], []any{cell}))
		}
		in.Breakdowns = append(in.Breakdowns, breakdown)
	}
	slices.SortStableFunc(in.Breakdowns, func(a, b Breakdown) int { return cmp.Compare(prominence[b.Group], prominence[a.Group]) })
}

// measureMovers fetches the exact figures of every named segment in one query, and makes the steps from them.
func (in *inquiry) measureMovers(ctx context.Context) error {
	var movers []*Mover
	for i := range in.Causes {
		movers = append(movers, &in.Causes[i].Mover)
	}
	for _, breakdown := range in.Breakdowns {
		for i := range breakdown.Movers {
			movers = append(movers, &breakdown.Movers[i])
		}
	}
	if len(movers) == 0 {
		in.Steps = []Step{{"All", approximate(in.Change)}}
		return nil
	}
	steps := stepsOf(movers[:cmp.Or(len(in.Causes), len(in.Breakdowns[0].Movers))])
	all := slices.Concat(movers, steps)
	q := in.query(in.side())
	for i, mover := range all {
		q.Select = append(q.Select, short.Item{Expression: filtered(in.metric, mover.Condition), Alias: fmt.Sprint("m", i)})
	}
	for i, step := range steps {
		if in.Denominator != "" {
			q.Select = append(q.Select, short.Item{Expression: filtered(in.Denominator, step.Condition), Alias: fmt.Sprint("w", i)})
		}
	}
	rows, err := fetch(ctx, in.view, in.inPeriods(q).String())
	if err != nil {
		return err
	}
	if len(rows) != 2 {
		return fmt.Errorf("the data of %s changed while it was being read: try again", in.title)
	}
	slices.SortFunc(rows, func(a, b []any) int { return cmp.Compare(approximate(a[0]), approximate(b[0])) })
	for i, mover := range all {
		own := in.comparison()
		own.Where = append(own.Where, mover.Condition)
		mover.Movement = newMovement(in.figure(rows[0][1+i]), in.figure(rows[1][1+i]), own.String())
	}
	in.addSteps(steps, rows[0][1+len(all):], rows[1][1+len(all):])
	return nil
}

const restLabel = "Everything else"

// stepsOf divides the rows among segments that may overlap: a row goes to the first that has it, or else to the rest.
func stepsOf(leading []*Mover) (steps []*Mover) {
	var taken []string
	for _, mover := range leading {
		steps = append(steps, &Mover{Label: mover.Label, Condition: strings.Join(append([]string{mover.Condition}, taken...), " AND ")})
		taken = append(taken, "CASE WHEN "+mover.Condition+" THEN 1 ELSE 0 END = 0")
	}
	return append(steps, &Mover{Label: restLabel, Condition: strings.Join(taken, " AND ")})
}

// addSteps makes the waterfall and the table. A ratio's steps need their weights before and after.
func (in *inquiry) addSteps(steps []*Mover, weightsBefore, weightsAfter []any) {
	rest, left := steps[len(steps)-1], rational(in.Change)
	var whole [2]float64
	for i := range weightsBefore {
		whole = [2]float64{whole[0] + approximate(weightsBefore[i]), whole[1] + approximate(weightsAfter[i])}
	}
	pull := func(figure, weight any, side int) float64 {
		return (approximate(figure) - approximate(in.Before)) * quotient(approximate(weight), whole[side])
	}
	var table [][]any
	for i, step := range steps {
		change := rational(step.Change)
		if step == rest {
			change.Set(left)
		} else if in.Denominator != "" {
			change.SetFloat64(pull(step.After, weightsAfter[i], 1) - pull(step.Before, weightsBefore[i], 0))
		}
		left = new(big.Rat).Sub(left, change)
		in.Steps = append(in.Steps, Step{step.Label, approximate(decimal(change))})
		table = append(table, append([]any{step.Label}, step.cells()...))
	}
	in.Rows.Rows, in.rest = append(table, in.Rows.Rows...), rest.Movement
	for i := range in.Causes {
		in.Causes[i].Expected = approximate(in.Causes[i].Before) * (1 + approximate(rest.Change)/cmp.Or(approximate(rest.Before), math.Inf(1)))
	}
}
