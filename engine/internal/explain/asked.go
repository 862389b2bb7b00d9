package explain

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/period"
	"joinery/engine/internal/short"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg/words"
)

// Reply answers a question with no model. Exactly one of Why and Overview is set.
type Reply struct {
	Summary
	// Query is a short query for the figures that the text rests on: the segments, or the trends.
	Query    string
	Why      *Explanation
	Overview *Overview
}

var (
	asksWhy = regexp.MustCompile(`^(why|how come|explain( why)?|` +
		`what (caused|drove|explains|happened to|(is|was|'s) (behind|driving)))\b`)
	asksHow = regexp.MustCompile(`^(how (are|did|have) we (been )?(doing|do|done)|how('s| is| was) (the )?business( doing| going)?|` +
		`how are things( going)?|((give|show) me )?(an |the )?overview)\b`)
	fallWords = words.Set(`drop dropped drops dropping fall fell fallen falling dip dipped decline declined decrease decreased
		down lower low`)
	riseWords   = words.Set("rise rose risen rising grow grew grown growth increase increased jump jumped spike spiked up higher high")
	versusWords = words.Set("vs versus compared than against")
	// plainWords add nothing to either question.
	plainWords = words.Set(`did do does is are was were has have had the a an our my in of for on during to with go gone went so much
		there change changed different total overall please`)
)

// maxPhrase is the most words in a period, a value or a metric's name.
const maxPhrase = 5

// question is the words that are not yet accounted for. Each that is becomes empty.
type question []string

// take accounts for the first of the longest phrases that something is made of, and gives its place, or -1.
func (q question) take(accept func(phrase string) bool) int {
	for length := min(maxPhrase, len(q)); length > 0; length-- {
		for at := 0; at+length <= len(q); at++ {
			if phrase := q[at : at+length]; !slices.Contains(phrase, "") && accept(strings.Join(phrase, " ")) {
				clear(phrase)
				return at
			}
		}
	}
	return -1
}

func (q question) has(set map[string]bool) bool {
	return slices.ContainsFunc(q, func(word string) bool { return set[word] })
}

// isSpent reports whether all the words that are left are in some sets.
func (q question) isSpent(sets ...map[string]bool) bool {
	return !slices.ContainsFunc(q, func(word string) bool {
		return word != "" && !plainWords[word] && !slices.ContainsFunc(sets, func(set map[string]bool) bool { return set[word] })
	})
}

// Asked answers "why did sales drop in June?" and "how are we doing?". It gives nil for any other question,
// and for one with a word that it cannot account for as the metric, a period or a stored value.
func Asked(ctx context.Context, v *workspace.View, text string) (*Reply, error) {
	text = strings.NewReplacer("’", "'", ",", " ", "what's", "what 's").Replace(strings.ToLower(text))
	text = strings.Join(strings.Fields(strings.TrimRight(text, "?!. \n")), " ")
	if opening := asksHow.FindString(text); opening != "" {
		return askedHow(ctx, v, strings.Fields(text[len(opening):]))
	}
	if opening := asksWhy.FindString(text); opening != "" {
		return askedWhy(ctx, v, strings.Fields(text[len(opening):]))
	}
	return nil, nil
}

func askedHow(ctx context.Context, v *workspace.View, q question) (*Reply, error) {
	subjects, err := chooseSubjects(ctx, v, OverviewRequest{})
	if err != nil {
		return nil, ctx.Err()
	}
	periods, _ := q.takePeriods(v)
	request := OverviewRequest{Period: periods[0], Where: q.takeValues(ctx, subjects[0])}
	if periods[1] != "" || !q.isSpent() {
		return nil, nil
	}
	o, err := Survey(ctx, v, request)
	if err != nil {
		return nil, err
	}
	return &Reply{Summary: o.Summary, Query: trendsQuery(o), Overview: o}, nil
}

func askedWhy(ctx context.Context, v *workspace.View, q question) (*Reply, error) {
	var s *subject
	var request WhyRequest
	q.take(func(phrase string) bool {
		if expression, _ := metricCalled(v.Graph, phrase); expression == phrase && v.Graph.Term(phrase) == nil {
			return false
		}
		s, _ = newSubject(ctx, v, phrase, "")
		request.Metric = phrase
		return s != nil
	})
	if s == nil {
		return nil, ctx.Err()
	}
	from := slices.Index(q, "from")
	periods, places := q.takePeriods(v)
	isRange := from >= 0 && places[0] == from+1 && places[1] > 0 && q[places[1]-1] == "to"
	switch {
	case isRange:
		q[from], periods[0], periods[1] = "", periods[1], periods[0]
	case q.has(versusWords) != (periods[1] != ""):
		return nil, nil
	}
	request.Period, request.Versus, request.Where = periods[0], periods[1], q.takeValues(ctx, s)
	if !q.isSpent(fallWords, riseWords, versusWords) {
		return nil, nil
	}
	e, err := Why(ctx, v, request)
	if err != nil {
		return nil, err
	}
	if change := approximate(e.Change); change > 0 && q.has(fallWords) {
		e.Text = "It did not fall. " + e.Text
	} else if change < 0 && q.has(riseWords) {
		e.Text = "It did not rise. " + e.Text
	}
	return &Reply{Summary: e.Summary, Query: segmentsQuery(e), Why: e}, nil
}

// trendsQuery gives all of an overview's trends side by side.
func trendsQuery(o *Overview) string {
	all, _ := short.Parse(o.Metrics[0].TrendQuery)
	for _, metric := range o.Metrics[1:] {
		own, _ := short.Parse(metric.TrendQuery)
		all.Select = append(all.Select, own.Select[1])
	}
	return all.String()
}

// segmentsQuery gives the metric in both periods for each cause and for the rest, or else by the most telling group.
func segmentsQuery(e *Explanation) string {
	if len(e.Causes) == 0 && len(e.Breakdowns) > 0 {
		return e.Breakdowns[0].Query
	}
	q, _ := short.Parse(e.Query)
	cases := ""
	for _, c := range e.Causes {
		cases += " WHEN " + c.Condition + " THEN " + source.SingleQuote(c.Label)
	}
	if cases != "" {
		q.Select = slices.Insert(q.Select, 0, short.Item{Expression: "CASE" + cases + " ELSE '" + restLabel + "' END", Alias: "segment"})
	}
	return q.String()
}

// takePeriods accounts for up to two periods, and gives them and their places in the order that they were said.
func (q question) takePeriods(v *workspace.View) (periods [2]string, places [2]int) {
	parser := period.Parser{Today: v.Today(), Calendar: v.Graph.Knowledge.Calendar}
	for i := range periods {
		places[i] = q.take(func(phrase string) bool {
			_, err := parser.Parse(phrase)
			if err == nil {
				periods[i] = phrase
			}
			return err == nil
		})
	}
	if places[1] >= 0 && places[1] < places[0] {
		slices.Reverse(periods[:])
		slices.Reverse(places[:])
	}
	return periods, places
}

// takeValues accounts for the stored values that only one of the subject's groups has, and gives them as a condition.
func (q question) takeValues(ctx context.Context, s *subject) string {
	groups, _, _ := s.groups(ctx, nil)
	var conditions []string
	used := map[string]bool{}
	accept := func(phrase string) bool {
		var found []Mover
		var owner string
		for _, g := range groups {
			for _, value := range g.values {
				if strings.EqualFold(value, phrase) {
					found, owner = append(found, moverOf([]group{g}, []any{value})), g.expression
				}
			}
		}
		isOwnWord := question{phrase}.isSpent(fallWords, riseWords, versusWords)
		if len(found) != 1 || isOwnWord || used[owner] {
			return false
		}
		conditions, used[owner] = append(conditions, found[0].Condition), true
		return true
	}
	for q.take(accept) >= 0 {
		continue
	}
	return strings.Join(conditions, " AND ")
}
