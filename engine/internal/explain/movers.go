package explain

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"joinery/engine/internal/explain/cause"
	"joinery/engine/internal/short"
)

// moversShown is how many values of each group get their figures.
const moversShown = 3

// nameCauses fills in the causes, less their figures.
func (in *inquiry) nameCauses(r *records, found []cause.Cause) {
	for _, c := range found {
		var groups []group
		var values []any
		for _, term := range c.Terms {
			groups, values = append(groups, r.groups[term.Group]), append(values, r.values[term.Group][term.Value])
		}
		in.Causes = append(in.Causes, Cause{Mover: moverOf(groups, values), Chance: c.Chance})
	}
}

// nameMovers fills in each group's largest movers, less their figures, with the most telling group first.
// Records tell which those are, unless they are a sample or count a value more than once. A sample gives only a few groups,
// since each then takes a query.
func (in *inquiry) nameMovers(ctx context.Context, r *records, searched []int) (err error) {
	parts, prominence := map[int][]part{}, map[int]float64{}
	for _, g := range searched {
		parts[g] = r.largestFirst(r.parts(g))
		prominence[g] = r.prominence(g, parts[g])
	}
	searched = slices.SortedStableFunc(slices.Values(searched), func(a, b int) int { return cmp.Compare(prominence[b], prominence[a]) })
	if r.oneIn > 1 {
		searched = searched[:min(len(searched), moversShown)]
	}
	for _, g := range searched {
		by := r.groups[g]
		if r.oneIn > 1 || in.Distinct {
			if parts[g], _, err = in.fetchParts(ctx, by); err != nil {
				return err
			}
		}
		breakdown := Breakdown{Group: by.expression, Query: in.inPeriods(in.comparison(by.expression)).String()}
		for _, p := range r.largestFirst(parts[g])[:min(len(parts[g]), moversShown)] {
			breakdown.Movers = append(breakdown.Movers, moverOf([]group{by}, []any{p.cell}))
		}
		in.Breakdowns = append(in.Breakdowns, breakdown)
	}
	return nil
}

// fetchParts gives all the values of a group with their exact totals, and the short query for them.
func (s *subject) fetchParts(ctx context.Context, by group) (parts []part, query string, err error) {
	q := s.query(by.expression)
	q.Distinct, q.Select = true, slices.Concat(q.Select, s.inEach(s.Numerator, ""), s.inEach(s.weight(), "weight_"))
	query = s.inPeriods(q).String()
	rows, err := fetch(ctx, s.view, query)
	for _, row := range rows {
		parts = append(parts, part{
			cell: row[0], value: [2]float64{approximate(row[1]), approximate(row[2])}, weight: [2]float64{approximate(row[3]), approximate(row[4])},
		})
	}
	return parts, query, err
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
