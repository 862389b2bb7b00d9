package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/workspace"
	"joinery/kg"
	"joinery/kg/words"
)

// Suggestion is a question worth asking, which needs no model.
type Suggestion struct {
	Question string `json:"question"`
	// Query is the short query that answers it. A question about why has none, and is asked as it is.
	Query string `json:"query,omitempty"`
}

const (
	maxSuggestions, kindsOffered = 8, 3
	// fewValues is the most that a group may have for all of them to be shown.
	fewValues = 12
)

// Suggest gives questions about the main metric in a period, which is by default the data's last whole month.
// Data with no dates gets the examples that a model would be shown.
func Suggest(ctx context.Context, v *workspace.View, when string) ([]Suggestion, error) {
	var offered []Suggestion
	if subjects, undated := chooseSubjects(ctx, v, OverviewRequest{}); undated == nil {
		if err := subjects[0].choosePeriods(ctx, when, ""); err != nil {
			return nil, err
		}
		var err error
		if offered, err = subjects[0].suggestions(ctx); err != nil {
			return nil, err
		}
	} else {
		for _, example := range v.Prompts().Starters() {
			offered = append(offered, Suggestion{example.Question, example.SQL})
		}
	}
	offered = slices.DeleteFunc(offered, func(s Suggestion) bool {
		compiled, _ := execute.Compiler(v).Compile(ctx, s.Query)
		return s.Query != "" && compiled == nil
	})
	return workspace.OrEmpty(offered[:min(len(offered), maxSuggestions)]), ctx.Err()
}

func (s *subject) suggestions(ctx context.Context) (all []Suggestion, err error) {
	offer := func(query, format string, args ...any) {
		all = append(all, Suggestion{capital(fmt.Sprintf(format, args...)), query})
	}
	name, metric, when, where := s.title, s.metric, s.after.Name, " WHERE "+s.after.Condition()
	grain, _ := grainOf(s.after)
	unit := strings.Replace(grain, "date", "day", 1)
	offer("", "Why did %s change in %s?", strings.TrimPrefix(name, "the number of "), when)
	offer("SELECT "+grain+", "+metric+" WHERE "+trendSpan(s.after).Condition(), "%s by %s, up to %s", name, unit, when)
	things, kinds := s.thingsAndKinds()
	kinds, _, err = s.withoutLifecycles(ctx, kinds[:min(len(kinds), kindsOffered+1)])
	for _, g := range things[:min(len(things), 2)] {
		offer("SELECT "+g.expression+", "+metric+where+s.andIsKnown(g)+" ORDER BY "+metric+" DESC LIMIT 10",
			"Top %s by %s in %s", words.Plural(g.name), name, when)
	}
	for _, g := range kinds[:min(len(kinds), kindsOffered)] {
		offer("SELECT "+g.expression+", "+metric+", growth("+metric+")"+where, "%s by %s in %s", name, g.name, when)
	}
	for _, g := range things[:min(len(things), 1)] {
		change := "change(" + metric + ")"
		offer("SELECT "+g.expression+", "+change+where+s.andIsKnown(g)+" HAVING "+change+" < 0 ORDER BY "+change+" LIMIT 10",
			"Which %s fell most in %s in %s?", words.Plural(g.name), name, when)
	}
	return all, err
}

// andIsKnown keeps the rows that belong to nobody out of a ranking, if there can be any.
func (s *subject) andIsKnown(g group) string {
	graph := s.view.Graph
	hasNulls := func(table, name string) bool {
		column := graph.Table(table).Column(name)
		return column != nil && column.Nulls > 0
	}
	isLoose := func(r *kg.Relationship) bool {
		return r.RefTable == g.table && (r.Matched < 1 || hasNulls(r.Table, r.Columns[0]))
	}
	if hasNulls(g.table, g.column) || slices.ContainsFunc(graph.Touching(g.table), isLoose) {
		return " AND " + g.expression + " IS NOT NULL"
	}
	return ""
}

// thingsAndKinds are the groups with many named values, such as customers, and those with a few, such as countries.
// Each is named by a plain noun. Of the few, named things come first, and then their traits.
func (s *subject) thingsAndKinds() (things, kinds []group) {
	var traits, others []group
	for _, c := range s.Columns {
		if !s.isGroup(c) {
			continue
		}
		g := s.groupOf(c)
		isLabel := slices.Contains(c.Table.Label, c.Column.Name) || slices.Contains(c.Table.PrimaryKey, c.Column.Name)
		g.name = strings.TrimSuffix(words.Phrase(c.Column.Name), " name")
		if isLabel {
			g.name = cmp.Or(words.Phrase(strings.Join(c.Path[1:], " ")), c.Table.Noun())
		}
		switch count := c.Column.Distinct; {
		case count > fewValues && (isLabel || c.Column.Role != kg.Group || !g.isDetail):
			things = append(things, g)
		case count > fewValues || c.Column.Form == kg.Flag || c.Column.Kind == kg.Boolean:
		case isLabel:
			kinds = append(kinds, g)
		case len(c.Table.Label) > 0:
			traits = append(traits, g)
		default:
			others = append(others, g)
		}
	}
	return things, slices.Concat(kinds, traits, others)
}
