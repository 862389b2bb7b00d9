package explain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"joinery/engine/internal/short"
	"joinery/kg"
	"joinery/kg/words"
)

// The kinds of Split.
const (
	PriceVolumeMix = "price_volume_mix"
	RateMix        = "rate_mix"
	NewLostKept    = "new_lost_kept"
)

// isAmount reports whether the metric adds up a measure other than a quantity, so that it has something like a price.
func (s *subject) isAmount() bool {
	return s.Additive && len(s.Tables) == 1 &&
		slices.ContainsFunc(s.Inputs, func(c short.Reached) bool { return c.Column.Role == kg.Measure && !words.IsQuantity(c.Column.Name) })
}

// quantity is the column that counts the units for which an amount is paid, if there is one.
func (s *subject) quantity() string {
	at := slices.IndexFunc(s.Columns, func(c short.Reached) bool {
		return c.Table == s.Tables[0] && c.Column.Role == kg.Measure && words.IsQuantity(c.Column.Name)
	})
	if at < 0 || !s.isAmount() {
		return ""
	}
	return s.Columns[at].String()
}

// splitByMix divides an amount into price, volume and mix, or a ratio into rate and mix, over the group whose values differ most in it.
func (in *inquiry) splitByMix(ctx context.Context, r *records, searched []int) error {
	if len(searched) == 0 || !r.IsRatio && !in.isAmount() {
		return nil
	}
	unexplained := map[int]float64{}
	for _, g := range searched {
		unexplained[g] = r.unexplainedBy(g)
	}
	by := r.groups[slices.MinFunc(searched, func(a, b int) int { return cmp.Compare(unexplained[a], unexplained[b]) })]
	parts, query, err := in.fetchParts(ctx, by)
	whole, change, priced := sumOf(parts), approximate(in.Change), priceEffect(parts)
	rate := quotient(priced, whole.weight[1])
	split := Split{Kind: RateMix, By: by.name, plainBy: by.plain, Query: query, Steps: []Step{{"Rate", rate}, {"Mix", change - rate}}}
	if !r.IsRatio {
		volume, price := quotient(whole.value[0], whole.weight[0])*(whole.weight[1]-whole.weight[0]), "Average amount"
		if in.quantity() != "" {
			price = "Price"
		}
		split.Kind, split.Steps = PriceVolumeMix, []Step{{price, priced}, {"Volume", volume}, {"Mix", change - priced - volume}}
	}
	in.Splits = append(in.Splits, split)
	return err
}

// priceEffect is the change in each part's price, times its later weight. A part that either period lacks has no such change.
func priceEffect(parts []part) (effect float64) {
	for _, p := range parts {
		if p.weight[0] != 0 && p.weight[1] != 0 {
			effect += p.value[1] - p.value[0]/p.weight[0]*p.weight[1]
		}
	}
	return effect
}

// unexplainedBy is how much prices vary within a group's values. A group pays for each value, since more would always fit better.
func (r *records) unexplainedBy(g int) float64 {
	parts := r.parts(g)
	var squares, rows float64
	for i, record := range r.Records {
		p := &parts[r.Groups[g][i]]
		off := record.Value - record.Weight*quotient(p.value[0]+p.value[1], p.weight[0]+p.weight[1])
		squares, rows = squares+record.Copies*off*off, rows+record.Copies
	}
	if rows < 2*float64(len(parts)) {
		return math.Inf(1)
	}
	return squares * math.Exp(4*float64(len(parts))/rows)
}

// splitByParty divides a change among customers who have rows only in the later period, only in the earlier, and in both.
func (in *inquiry) splitByParty(ctx context.Context) error {
	key, plural := in.party()
	if key == "" || !in.Additive && !in.Distinct {
		return nil
	}
	q := in.comparison(key)
	q.Select[0].Alias = "party"
	q.Select = append(q.Select, in.inEach(in.countedRows(), "rows_")...)
	kind := "CASE WHEN party IS NULL THEN 3 WHEN rows_before = 0 THEN 0 WHEN rows_after = 0 THEN 1 ELSE 2 END"
	split := Split{Kind: NewLostKept, By: plural, plainBy: words.Phrase(plural)}
	split.Steps = []Step{{Label: "New"}, {Label: "Lost"}, {Label: "Kept"}, {Label: "Unknown"}}
	split.Query = "SELECT " + kind + " AS kind, COUNT(*) AS parties, SUM(COALESCE(after, 0) - COALESCE(before, 0)) AS change FROM (" +
		in.inPeriods(q).String() + ") AS each_party WHERE rows_before + rows_after > 0 GROUP BY " + kind
	rows, err := fetch(ctx, in.view, split.Query)
	const unknown = 3
	anyKnown := false
	for _, row := range rows {
		kind := int(approximate(row[0]))
		split.Steps[kind].Change, anyKnown = approximate(row[2]), anyKnown || kind != unknown
	}
	if !anyKnown {
		return err
	}
	if split.Steps[unknown].Change == 0 {
		split.Steps = split.Steps[:unknown]
	}
	in.Splits = append(in.Splits, split)
	return nil
}
