package cause

import (
	"context"
	"errors"
	"flag"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

var (
	trials    = flag.Int("trials", 6, "trials with planted causes, and as many with noise alone, in each world")
	firstSeed = flag.Uint64("seed", 1, "the first trial's seed")
)

var worlds = []world{
	{name: "plain", rows: 4000, groups: 4, tail: 0.6},
	{name: "few rows", rows: 800, groups: 4, tail: 0.5, skew: 0.5},
	{name: "many rows", rows: 20000, groups: 5, tail: 0.8, skew: 1, growth: 0.1},
	{name: "two groups", rows: 4000, groups: 2, tail: 0.6, skew: 0.5},
	{name: "ten groups", rows: 4000, groups: 10, tail: 0.6, skew: 0.7, growth: 0.1},
	{name: "skewed, with heavy tails", rows: 6000, groups: 5, tail: 1.3, skew: 1.3},
	{name: "growth", rows: 4000, groups: 5, tail: 0.6, skew: 0.7, growth: 0.4},
	{name: "orders of several lines", rows: 3000, groups: 5, lines: 5, tail: 0.6, skew: 0.7, growth: 0.1},
	{name: "correlated groups", rows: 5000, groups: 5, tail: 0.6, skew: 0.7, correlated: true},
	{name: "drifting", rows: 10000, groups: 4, tail: 0.5, skew: 0.7, drift: 0.1},
	{name: "a row a day", panel: 30, groups: 3, tail: 0.2, skew: 0.7, drift: 0.03, growth: 0.1},
	{name: "a row a period", panel: 1, groups: 4, tail: 0.1, skew: 0.7, growth: 0.1},
	{name: "an average", rows: 4000, groups: 5, tail: 0.6, skew: 0.7, growth: 0.2, ratio: true},
}

func searched(t *testing.T, data *Data) Result {
	t.Helper()
	result, err := Search(t.Context(), data)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// marks count segments that are exactly right, and the trials in which noise alone got a cause.
type marks struct{ right, named, planted, alarms, trials int }

func (m marks) f1() float64        { return 2 * float64(m.right) / float64(m.named+m.planted) }
func (m marks) alarmRate() float64 { return float64(m.alarms) / float64(m.trials) }

func (m *marks) add(trial *trial, found, inNoise []Cause) {
	for _, p := range trial.causes {
		if slices.ContainsFunc(found, func(c Cause) bool { return slices.Equal(c.Terms, p.terms) }) {
			m.right++
		}
	}
	m.named, m.planted, m.alarms, m.trials = m.named+len(found), m.planted+len(trial.causes), m.alarms+min(1, len(inNoise)), m.trials+1
}

func TestPlantedCausesAreFoundAndNoiseIsNot(t *testing.T) {
	var all marks
	for i, w := range worlds {
		var own marks
		for number := range *trials {
			seed := *firstSeed + uint64(i**trials+number)
			trial := newTrial(w, seed, 1+number%3)
			found, inNoise := searched(t, trial.data).Causes, searched(t, newTrial(w, seed, 0).data).Causes
			own.add(trial, found, inNoise)
			all.add(trial, found, inNoise)
		}
		t.Logf("%-26s F1 %.3f, alarms %.1f%%", w.name, own.f1(), 100*own.alarmRate())
	}
	t.Logf("%-26s F1 %.3f, alarms %.1f%%", "all", all.f1(), 100*all.alarmRate())
	if all.f1() < 0.9 || all.alarmRate() >= 0.05 {
		t.Errorf("got %+v", all)
	}
}

func TestTheWholeChangeIsMeasuredAgainstItsNoise(t *testing.T) {
	const count = 60
	for _, w := range []world{{panel: 10, groups: 3, tail: 0.2}, {rows: 300, groups: 3, lines: 4, tail: 0.5}} {
		squares := 0.0
		for seed := range uint64(count) {
			data, change := newTrial(w, seed, 0).data, 0.0
			for _, r := range data.Records {
				change += r.Value * float64(2*record{Record: r}.side()-1)
			}
			squares += math.Pow(change/searched(t, data).Noise, 2)
		}
		if deviation := math.Sqrt(squares / count); deviation < 0.6 || deviation > 1.3 {
			t.Errorf("%+v: changes deviate by %.2f standard errors", w, deviation)
		}
	}
}

func TestAGroupThatNamesThePeriodIsNoCause(t *testing.T) {
	data := newTrial(worlds[0], 1, 0).data
	months := make([]uint16, len(data.Records))
	for i, r := range data.Records {
		months[i] = uint16(record{Record: r}.side())
	}
	data.Groups = append(data.Groups, months)
	if result := searched(t, data); len(result.Causes) > 0 || !slices.Equal(result.Groups, []int{0, 1, 2, 3}) {
		t.Errorf("got %+v", result)
	}
}

func TestSearchStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Search(ctx, newTrial(worlds[1], 1, 1).data); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestScalingAllOfAPeriodIsAnEvenChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := &Data{Groups: make([][]uint16, 2)}
		factor := rapid.SampledFrom([]float64{0.1, 0.7, 1, 3}).Draw(t, "factor")
		for range rapid.IntRange(1, 60).Draw(t, "rows") {
			r := Record{Value: float64(rapid.IntRange(0, 1000).Draw(t, "value")), Weight: 1}
			r.Copies = float64(rapid.IntRange(1, 50).Draw(t, "copies"))
			for group := range data.Groups {
				value := rapid.Uint16Range(0, 3).Draw(t, "group")
				data.Groups[group] = append(data.Groups[group], value, value)
			}
			later := r
			r.Unit, later.Unit = int32(len(data.Records)), int32(len(data.Records)+1)
			later.After, later.Value = true, factor*r.Value
			data.Records = append(data.Records, r, later)
		}
		result, err := Search(context.Background(), data)
		if err != nil || math.IsNaN(result.Noise) || len(result.Causes) > 0 {
			t.Fatalf("got %+v, %v", result, err)
		}
	})
}
