package short

import (
	"slices"
	"strconv"
	"time"
)

// Controls is a short query as the parts that a person changes one at a time. Its labels are for showing, and do not
// affect the query. A part that no control has a form for is kept as it was written.
type Controls struct {
	// Parts are the metrics and groups, in the order of their columns.
	Parts      []Part      `json:"parts"`
	Filters    []Filter    `json:"filters,omitempty"`
	Period     *Stretch    `json:"period,omitempty"`
	Comparison *Comparison `json:"comparison,omitempty"`
	Sorts      []Sort      `json:"sorts,omitempty"`
	Limit      string      `json:"limit,omitempty"`
	Offset     string      `json:"offset,omitempty"`
	Distinct   bool        `json:"distinct,omitempty"`

	// The rest tell of the query that the controls were read from. Columns are the parts, and what the comparison adds.
	Columns []Part `json:"columns,omitempty"`
	Title   string `json:"title,omitempty"`
	Text    string `json:"query,omitempty"`
}

// Part is a metric or a group.
type Part struct {
	Item
	Kind  Kind   `json:"kind"`
	Label string `json:"label,omitempty"`
}

// Stretch is the time that a query is limited to, as conditions on each metric's own date.
type Stretch struct {
	Conditions []string `json:"conditions"`
	Label      string   `json:"label,omitempty"`
	// From and To bound its days, once it has been read from a query. A zero end is open.
	From time.Time `json:"-"`
	To   time.Time `json:"-"`
}

// Comparison sets each metric beside itself in an earlier period.
type Comparison struct {
	// Functions are among previous, change and growth.
	Functions []string `json:"functions"`
	// YearEarlier compares with the same period a year earlier, and not with the period before.
	YearEarlier bool `json:"year_earlier,omitempty"`
}

// Sort is a key that the rows are sorted by.
type Sort struct {
	Order
	Label string `json:"label,omitempty"`
	// Selected says that the key is one of the columns, and so goes when that does.
	Selected bool `json:"selected,omitempty"`
}

var (
	comparingFunctions = []string{"previous", "change", "growth"}
	// A share, a rank or a running total is not compared with an earlier period.
	derivingFunctions = append([]string{"share", "running", "moving_average", "rank_in"}, comparingFunctions...)
)

// Query puts the parts together. Whether they mean anything together is for Compile to say.
func (c *Controls) Query() (_ *Query, err error) {
	defer catch(&err)
	if len(c.Parts) == 0 {
		fail(Unclear, "there is nothing to show: choose a metric or a group")
	}
	q := &Query{Distinct: c.Distinct, Select: c.items(), Limit: wholeNumber(c.Limit), Offset: wholeNumber(c.Offset)}
	if c.Period != nil {
		q.Where = slices.Clone(c.Period.Conditions)
	}
	for _, filter := range c.Filters {
		conditions := q.conditionsOf(filter.Clause)
		*conditions = append(*conditions, filter.spell())
	}
	for _, sort := range c.Sorts {
		if !sort.Selected || slices.ContainsFunc(q.Select, func(item Item) bool { return item.Expression == sort.Expression }) {
			q.OrderBy = append(q.OrderBy, sort.Order)
		}
	}
	return q, nil
}

func (q *Query) conditionsOf(clause string) *[]string {
	conditions := map[string]*[]string{"": &q.Where, "having": &q.Having, "qualify": &q.Qualify}[clause]
	if conditions == nil {
		fail(Unclear, "%q is not a filter's clause: leave it out, or write having or qualify", clause)
	}
	return conditions
}

func wholeNumber(text string) string {
	if _, err := strconv.ParseUint(text, 10, 63); text != "" && err != nil {
		fail(Unclear, "%q is not a whole number of rows", text)
	}
	return text
}

// items are the parts, each metric followed by its comparisons.
func (c *Controls) items() (items []Item) {
	for _, part := range c.Parts {
		items = append(items, part.Item)
		if c.Comparison == nil || part.Kind != Metric || part.isDerived() {
			continue
		}
		for _, function := range c.Comparison.Functions {
			if !slices.Contains(comparingFunctions, function) {
				fail(Unclear, "%q is not a comparison: choose %s", function, listed(comparingFunctions, "or"))
			}
			compared := Item{Expression: function + "(" + part.Expression + when(c.Comparison.YearEarlier, ", year") + ")"}
			if !slices.ContainsFunc(c.Parts, func(other Part) bool { return other.Expression == compared.Expression }) {
				items = append(items, compared)
			}
		}
	}
	return items
}

// isDerived reports whether the part uses a function of a metric that looks at other rows, such as share or growth.
func (p Part) isDerived() bool {
	tokens := phraseOf(p.Expression)
	for i := 1; i < len(tokens); i++ {
		if tokens[i].Is("(") && tokens[i-1].Is(derivingFunctions...) {
			return true
		}
	}
	return false
}

// title says in a few words what the controls show.
func (c *Controls) title() string {
	label := func(part Part) string { return part.Label }
	metrics, groups := partition(c.Parts, func(part Part) bool { return part.Kind == Metric })
	title := listed(mapped(metrics, label), "and") + when(len(metrics) > 0 && len(groups) > 0, " by ") + listed(mapped(groups, label), "and")
	if c.Period != nil {
		title += ", " + c.Period.Label
	}
	return title + when(len(c.Filters) > 0, ", where "+listed(mapped(c.Filters, func(f Filter) string { return f.Label }), "and"))
}
