package explain

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/explain/cause"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/short"
	"joinery/engine/source"
	"joinery/kg"
)

// maxCells bounds the rows times the columns that a search reads. Past it, a sample is searched.
var maxCells = 8_000_000

// records are a subject's rows in both periods, ready to search.
type records struct {
	cause.Data
	groups []group
	// values are each group's values, in the order of their numbers.
	values [][]any
	// oneIn is 1 if all the rows were read, and otherwise how many there are for each that was.
	oneIn int

	numbers []map[any]uint16
	units   map[string]int32
}

// weight is what the metric is an amount for: its denominator, or else the quantity sold, or else the rows.
func (s *subject) weight() string {
	if s.Denominator != "" {
		return s.Denominator
	}
	if quantity := s.quantity(); quantity != "" {
		return s.ofCounted("SUM("+quantity+")", s.Tables[0])
	}
	return s.ofCounted(s.rowCount(), s.Tables[0])
}

// read fetches a record for each unit and combination of values. Rows that stand alone are merged if they are just alike.
func (s *subject) read(ctx context.Context, groups []group, rows float64) (*records, error) {
	r := &records{groups: groups, values: make([][]any, len(groups)), units: map[string]int32{}}
	r.Data = cause.Data{
		Groups: make([][]uint16, len(groups)), IsRatio: s.Denominator != "", Lengths: float64(s.after.Days()) / float64(s.before.Days()),
	}
	standsAlone := len(s.Unit) == 0 && len(s.Tables) == 1 && !s.Balance
	copies, apart := "1", expressions(s.Unit)
	if standsAlone {
		copies, apart = s.rowCount(), expressions(s.Inputs)
	} else if len(apart) == 0 {
		apart = []string{"date"}
	}
	// Floats are the quickest numbers to read, and every figure that is shown is fetched again exactly.
	q := s.query(s.side(), "CAST("+s.Numerator+" AS DOUBLE)", "CAST("+s.weight()+" AS DOUBLE)", copies)
	for _, g := range groups {
		q.Select, r.numbers = append(q.Select, short.Item{Expression: g.expression}), append(r.numbers, map[any]uint16{})
	}
	unitAt := len(q.Select)
	q.Select = append(q.Select, s.query(apart...).Select...)
	if r.oneIn = nextPrime(int(math.Ceil(rows * float64(len(q.Select)) / float64(maxCells)))); r.oneIn > 1 {
		q.Where = append(q.Where, s.sample(r.oneIn))
	}
	for i := range q.Select {
		q.Select[i].Alias = fmt.Sprint("c", i)
	}
	// Inside other SQL, a short query is not sorted.
	compiled, err := execute.Compiler(s.view).Compile(ctx, "SELECT * FROM ("+s.inPeriods(q).String()+") AS records")
	if err != nil {
		return nil, rejected(err)
	}
	return r, stream(ctx, s.view, compiled.SQL, func(row []any) error {
		unit := int32(len(r.Records))
		if !standsAlone {
			unit = r.unit(row[unitAt:])
		}
		return r.add(unit, row[:unitAt])
	})
}

func expressions(columns []short.Reached) (spelled []string) {
	for _, column := range columns {
		spelled = append(spelled, column.String())
	}
	return spelled
}

// nextPrime keeps a sample out of step with keys that are handed out in blocks, and with the days of the week.
func nextPrime(from int) int {
	for from > 1 && (from == 7 || !big.NewInt(int64(from)).ProbablyPrime(0)) {
		from++
	}
	return max(from, 1)
}

// sample keeps whole units by their number, or else whole days.
func (s *subject) sample(oneIn int) string {
	keys := s.Unit
	if len(keys) == 0 {
		keys = slices.DeleteFunc(slices.Clone(s.Columns), func(c short.Reached) bool { return c.Table != s.Tables[0] || !c.Column.Unique })
	}
	if len(keys) > 0 && keys[0].Column.Kind == kg.Integer {
		return fmt.Sprintf("%s %% %d = 0", keys[0], oneIn)
	}
	return fmt.Sprintf("(date_diff('day', DATE '%s', date) %% %d = 0 OR date = '%s')", s.before.Start, oneIn, s.after.Start)
}

func (r *records) unit(cells []any) int32 {
	key := source.Text(cells[0])
	if len(cells) > 1 {
		key = source.Text(cells)
	}
	unit, known := r.units[key]
	if !known {
		unit = int32(len(r.units))
		r.units[key] = unit
	}
	return unit
}

// add takes a row of the side, the value, the weight, the copies and then the groups.
func (r *records) add(unit int32, row []any) error {
	copies := max(1, approximate(row[3]))
	r.Records = append(r.Records, cause.Record{
		Unit: unit, After: approximate(row[0]) == 1, Copies: copies, Value: approximate(row[1]) / copies, Weight: approximate(row[2]) / copies,
	})
	for g, value := range row[4:] {
		switch value.(type) {
		case []any, source.Object:
			return failure.Invalid("%s holds lists or structs, so it is not a group", r.groups[g].name)
		}
		number, known := r.numbers[g][value]
		if !known && len(r.values[g]) > math.MaxUint16 {
			return failure.Invalid("%s has more than %d values, which is too many for a group", r.groups[g].name, math.MaxUint16)
		}
		if !known {
			number = uint16(len(r.values[g]))
			r.numbers[g][value], r.values[g] = number, append(r.values[g], value)
		}
		r.Groups[g] = append(r.Groups[g], number)
	}
	return nil
}

// part is a value of a group, with the metric's numerator and weight before and after.
type part struct {
	cell          any
	value, weight [2]float64
}

func (p *part) add(other part) {
	for side := range 2 {
		p.value[side] += other.value[side]
		p.weight[side] += other.weight[side]
	}
}

func sumOf(parts []part) (whole part) {
	for _, p := range parts {
		whole.add(p)
	}
	return whole
}

func (r *records) parts(g int) []part {
	parts := make([]part, len(r.values[g]))
	for i, record := range r.Records {
		p, side := &parts[r.Groups[g][i]], 0
		if record.After {
			side = 1
		}
		p.cell = r.values[g][r.Groups[g][i]]
		p.value[side] += record.Copies * record.Value
		p.weight[side] += record.Copies * record.Weight
	}
	return parts
}

// contribution is a part's share of the whole change. For a ratio, it is how far the part pulled it from where it was.
func (r *records) contribution(p, whole part) float64 {
	if !r.IsRatio {
		return p.value[1] - p.value[0]
	}
	was := quotient(whole.value[0], whole.weight[0])
	return quotient(p.value[1]-was*p.weight[1], whole.weight[1]) - quotient(p.value[0]-was*p.weight[0], whole.weight[0])
}

// largestFirst sorts parts by the size of their contribution.
func (r *records) largestFirst(parts []part) []part {
	whole := sumOf(parts)
	size := func(p part) float64 { return math.Abs(r.contribution(p, whole)) }
	slices.SortFunc(parts, func(a, b part) int {
		return cmp.Or(cmp.Compare(size(b), size(a)), cmp.Compare(source.Text(a.cell), source.Text(b.cell)))
	})
	return parts
}

// prominence is how telling the first of a group's parts is. It tells less if it is most of the rows,
// if it is the largest of very many, or if the group is a detail.
func (r *records) prominence(g int, parts []part) float64 {
	whole := sumOf(parts)
	share := quotient(parts[0].weight[0]+parts[0].weight[1], whole.weight[0]+whole.weight[1])
	prominence := math.Abs(r.contribution(parts[0], whole)) * (1 - share) / math.Log(float64(1+len(parts)))
	if r.groups[g].isDetail {
		return prominence / 2
	}
	return prominence
}

func quotient(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
