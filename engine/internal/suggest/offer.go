// Package suggest says what a person could choose or type next: the metrics, groups, filters, periods and values that fit a
// query, and the names that complete a question or SQL. It knows only the graph, so it never offers a hidden column.
package suggest

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/short"
	"joinery/engine/internal/workspace"
	"joinery/kg"
	"joinery/kg/words"
)

// Request asks what could be added to a query.
type Request struct {
	For      string          `json:"for" jsonschema:"metric, group, filter, period or value"`
	Controls *short.Controls `json:"controls,omitempty" jsonschema:"the query so far"`
	Text     string          `json:"text,omitempty" jsonschema:"what has been typed, which each offer must match"`
	Field    string          `json:"field,omitempty" jsonschema:"the field whose values are wanted"`
}

// Offers are the best of what fits, and whether there is more.
type Offers struct {
	Offers []Offer `json:"offers"`
	More   bool    `json:"more"`
}

// Offer is one thing to choose. It is a part, a filter that awaits its values, a period, or else a value.
type Offer struct {
	Label  string         `json:"label"`
	Detail string         `json:"detail,omitempty"`
	Part   *short.Part    `json:"part,omitempty"`
	Filter *short.Filter  `json:"filter,omitempty"`
	Period *short.Stretch `json:"period,omitempty"`
}

const (
	maxOffers = 40
	// maxTrials bounds the queries that are compiled to find out what fits.
	maxTrials = 60
	maxTyped  = 1000
)

// Find lists what fits a query and matches what has been typed, nearest first.
func Find(ctx context.Context, v *workspace.View, request Request) (*Offers, error) {
	if len(request.Text) > maxTyped {
		return nil, failure.Invalid("the text has %d bytes, and the limit is %d", len(request.Text), maxTyped)
	}
	if request.For == "value" {
		return values(ctx, v, request.Field, request.Text)
	}
	s := newSearch(ctx, v, request)
	switch request.For {
	case "metric":
		return s.fitting(s.metrics, s.asParts), ctx.Err()
	case "group":
		return s.fitting(s.groups, s.asParts), ctx.Err()
	case "filter":
		return s.fitting(s.fields, s.asFilters), ctx.Err()
	case "period":
		return s.periods(request.Text), ctx.Err()
	}
	return nil, failure.Invalid("for is metric, group, filter, period or value, and not %q", request.For)
}

// search is one look for what fits a query.
type search struct {
	ctx      context.Context
	graph    *kg.Graph
	compiler short.Compiler
	typed    []string
	// parts are those chosen already, and query is them with their filters.
	parts  []short.Part
	query  *short.Query
	around short.Neighbourhood
	// routes are the ways to name each table that has been tried. There are none if it does not fit.
	routes map[*kg.Table][]string
	trials int
}

func newSearch(ctx context.Context, v *workspace.View, request Request) *search {
	s := &search{
		ctx: ctx, graph: v.Graph, compiler: execute.Compiler(v), typed: strings.Fields(words.Fold(request.Text)),
		query: &short.Query{}, routes: map[*kg.Table][]string{},
	}
	if c := request.Controls; c != nil {
		// A query that means nothing yet, such as a month with no metric, rules nothing out.
		if query, err := (&short.Controls{Parts: c.Parts, Filters: c.Filters, Period: c.Period}).Query(); err == nil {
			if s.around, err = s.compiler.Around(ctx, query); err == nil {
				s.query = query
			}
		}
		s.parts = c.Parts
	}
	return s
}

// matches reports whether every typed word is in one of the names.
func (s *search) matches(names ...string) bool {
	if len(s.typed) == 0 {
		return true
	}
	all := words.Lower(strings.Join(names, " "))
	return !slices.ContainsFunc(s.typed, func(word string) bool { return !strings.Contains(all, word) })
}

// fitting turns candidates into offers, until there are enough.
func (s *search) fitting(candidates iter.Seq[candidate], offersOf func(candidate) []Offer) *Offers {
	found := &Offers{Offers: []Offer{}}
	for c := range candidates {
		if found.More = len(found.Offers) >= maxOffers || s.trials >= maxTrials; found.More || s.ctx.Err() != nil {
			break
		}
		found.Offers = append(found.Offers, offersOf(c)...)
	}
	return found
}

func (s *search) asParts(c candidate) (offers []Offer) {
	for _, fit := range s.spellings(c) {
		if !slices.ContainsFunc(s.parts, func(chosen short.Part) bool { return strings.EqualFold(chosen.Expression, fit.expression) }) {
			part := &short.Part{Item: short.Item{Expression: fit.expression}, Kind: c.kind, Label: fit.label}
			offers = append(offers, Offer{Label: fit.label, Detail: c.detail, Part: part})
		}
	}
	return offers
}

func (s *search) asFilters(c candidate) (offers []Offer) {
	for _, fit := range s.spellings(c) {
		filter := &short.Filter{Field: fit.expression, FieldLabel: fit.label, Type: short.TextField}
		switch {
		case c.kind == short.Condition:
			filter = &short.Filter{Condition: fit.expression, Label: fit.label}
		case c.kind == short.Metric:
			filter.Type, filter.Clause = short.TotalField, "having"
		case c.column != nil:
			filter.Type = short.TypeOf(c.column)
		}
		offers = append(offers, Offer{Label: fit.label, Detail: c.detail, Filter: filter})
	}
	return offers
}

// spellings are the ways in which a candidate fits the query: none, one, or one for each role of its table.
func (s *search) spellings(c candidate) (fits []candidate) {
	if c.table == nil {
		if s.try(c.kind, c.expression) != nil {
			return nil
		}
		return []candidate{c}
	}
	if _, tried := s.routes[c.table]; !tried {
		s.routes[c.table] = s.routesTo(c)
	}
	for _, route := range s.routes[c.table] {
		fit := c.by(route)
		fit.label = short.Briefly(s.graph, fit.label)
		fits = append(fits, fit)
	}
	return fits
}

// routesTo tries one candidate of a table, since the rest of them fit if it does.
func (s *search) routesTo(c candidate) (routes []string) {
	own := short.Name(c.table.Path()...)
	err := s.try(c.kind, c.by(own).expression)
	if err == nil {
		return []string{own}
	}
	if unclear, ok := errors.AsType[*short.Error](err); ok && c.kind != short.Metric {
		for _, choice := range unclear.Choices {
			route, _, _ := strings.CutLast(choice.Label, ".")
			if s.try(c.kind, c.by(route).expression) == nil {
				routes = append(routes, route)
			}
		}
	}
	return routes
}

// try compiles the query with one more part or condition.
func (s *search) try(kind short.Kind, expression string) error {
	s.trials++
	query := s.query.Clone()
	if kind == short.Condition {
		query.Where = append(query.Where, expression)
	} else {
		query.Select = append(query.Select, short.Item{Expression: expression})
	}
	compiled, err := s.compiler.Compile(s.ctx, query.String())
	if err == nil && compiled == nil {
		return errors.New("it is not a short query")
	}
	return err
}
