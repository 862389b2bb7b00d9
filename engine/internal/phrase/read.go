package phrase

import (
	"slices"
	"strings"

	"joinery/engine/internal/short"
	"joinery/engine/source"
	"joinery/kg"
	"joinery/kg/link"
)

// Reader reads requests about one graph.
type Reader struct{ Graph *kg.Graph }

// request is what the tokens ask for.
type request struct {
	measures, groups []string
	// counted are the tables whose rows are counted.
	counted []*kg.Table
	// listed says that a table stood with no "how many", so that a list of it may be meant.
	listed    bool
	values    []token
	negated   bool
	period    string
	limit     string
	ascending bool
	// continues says that it starts with a word such as "and" or "only".
	continues bool
	// splits counts its "by" and "per".
	splits int
	hasPer bool
}

// Read gives the short query that a request asks for, or nil. last is the answer just above it, if that was a short query.
func (r Reader) Read(q *link.Question, last *short.Result) (query *short.Query, followsOn bool) {
	tokens, ok := r.tokenize(q)
	if !ok || len(tokens) == 0 {
		return nil, false
	}
	wanted := &request{continues: tokens[0].text == onwards}
	for role := ""; len(tokens) > 0; tokens = tokens[1:] {
		if role, ok = r.take(wanted, role, tokens[0]); !ok || len(tokens) == 1 && tokens[0].kind == connective && role != "" {
			return nil, false
		}
	}
	// "Revenue per customer by country" may be a ratio.
	if len(wanted.values) > 1 || wanted.hasPer && wanted.splits > 1 {
		return nil, false
	}
	if len(wanted.measures) == 0 {
		return r.edit(wanted, last), true
	}
	return r.fresh(wanted), false
}

// take adds a token to the request, given the role of the connective before it, and gives the role for the next.
func (r Reader) take(w *request, role string, t token) (next string, ok bool) {
	grouping := role == by || role == per || role == top
	switch t.kind {
	case connective:
		return w.connect(role, t.text)
	case number:
		w.limit = t.text
		return top, role == top
	case metric:
		w.measures = append(w.measures, t.text)
		return "", role == "" || role == total || role == by && w.limit != ""
	case table:
		return r.takeTable(w, role, t)
	case column:
		isMeasure := r.Graph.Column(t.columns[0]).Role == kg.Measure
		if t.isTotal && isMeasure && (role == "" || role == by && w.limit != "") {
			role = total
		}
		if function := map[string]string{total: "SUM", average: "AVG"}[role]; function != "" {
			w.measures = append(w.measures, function+"("+t.text+")")
			return "", isMeasure && len(t.columns) == 1
		}
		w.groups = append(w.groups, t.text)
		return by, grouping && !isMeasure && r.Graph.Column(t.columns[0]).Role != kg.Time
	case timeWord:
		w.groups = append(w.groups, t.text)
		return by, grouping
	case value:
		w.values, w.negated = append(w.values, t), role == without
		return "", role == "" || role == without || role == by && len(w.groups) > 0 || role == count
	}
	isFirst := w.period == ""
	w.period = t.text
	return "", isFirst && (role == "" || role == by && len(w.groups) > 0)
}

func (w *request) connect(before, role string) (next string, ok bool) {
	switch role {
	case onwards:
		return before, before == "" || before == by
	case by, per:
		w.splits, w.hasPer = w.splits+1, w.hasPer || role == per
	case bottom:
		w.ascending = true
		return top, before == ""
	}
	return role, before == "" || before == by && (role == by || role == without || role == count && w.limit != "") ||
		before == total && role == count
}

func (r Reader) takeTable(w *request, role string, t token) (next string, ok bool) {
	ranksByCount := role == by && w.limit != "" && len(w.groups) > 0 && len(w.measures) == 0
	if (role == by || role == per || role == top) && !ranksByCount {
		w.groups = append(w.groups, t.text)
		return by, r.Graph.Label(t.table) != nil // "revenue per order" is a ratio
	}
	w.measures, w.counted, w.listed = append(w.measures, "COUNT("+t.text+")"), append(w.counted, t.table), w.listed || role == ""
	return "", role == "" || role == count || ranksByCount
}

func (r Reader) fresh(w *request) *short.Query {
	// When a customer "is" in a period depends on what is meant: signing up, or buying.
	isThing := func(t *kg.Table) bool { return t.Date == "" || r.Graph.Label(t) != nil }
	overTime := w.period != "" || slices.ContainsFunc(w.groups, isTimeWord)
	unclearRanking := w.limit != "" && (len(w.measures) > 1 || len(w.groups) != 1)
	if w.continues || w.listed && len(w.groups) == 0 || overTime && slices.ContainsFunc(w.counted, isThing) || unclearRanking {
		return nil
	}
	query := &short.Query{}
	for _, expression := range slices.Concat(w.groups, w.measures) {
		query.Select = append(query.Select, short.Item{Expression: expression})
	}
	w.rank(query, w.measures[0])
	return r.restrict(query, w)
}

func isTimeWord(text string) bool { return text == "date" || timeWords[text] != "" }

func (w *request) rank(query *short.Query, measure string) {
	if w.limit != "" {
		query.OrderBy, query.Limit = []short.Order{{Expression: measure, Descending: !w.ascending}}, w.limit
	}
}

// restrict adds the request's value and period. It gives nil if the value could be of several columns.
func (r Reader) restrict(query *short.Query, w *request) *short.Query {
	for _, t := range w.values {
		holder, stored := r.holder(t.values, w, query)
		if holder == "" {
			return nil
		}
		predicate := holder + " = " + source.SingleQuote(stored)
		if w.negated {
			predicate = holder + " IS DISTINCT FROM " + source.SingleQuote(stored)
		} else {
			query.Where = slices.DeleteFunc(query.Where, func(old string) bool { return testsOnly(old, holder) })
		}
		query.Where = append(query.Where, predicate)
	}
	if w.period != "" {
		query.Where = append(query.Where, w.period)
	}
	return query
}

// holder spells the column that a value is meant to be of: one that is counted or that the query has, or else the only one.
func (r Reader) holder(values []kg.Value, w *request, query *short.Query) (spelt, stored string) {
	var all, near []kg.ColumnRef
	text := strings.ToLower(query.String())
	for _, v := range values {
		if v.Value != values[0].Value {
			return "", ""
		}
		all = append(all, v.ColumnRef)
		if slices.Contains(w.counted, r.Graph.Table(v.Table)) || strings.Contains(text, strings.ToLower(r.spell(all[len(all)-1:]))) {
			near = append(near, v.ColumnRef)
		}
	}
	if len(near) > 0 {
		all = near
	}
	return r.spell(all), values[0].Value
}
