package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
)

// metricBuilder writes one of dbt's metrics as an expression of a short query. The metrics
// that it names are written out, so that it means the same whatever else is defined.
type metricBuilder struct {
	*dbtReader
	Definition
	nesting
	// used marks the measures that any metric names.
	used map[string]bool
}

// The keys of a metric in either form, once its type_params are lifted to the top.
const metricKeys = `name label description type type_params filter config meta tags group hidden time_granularity metadata
	measure numerator denominator expr metrics input_metrics agg agg_time_dimension percentile percentile_type
	non_additive_dimension fill_nulls_with join_to_timespine`

// metric gives SQL for a metric over the rows that pass its own filters and those of the metrics that name it.
func (b *metricBuilder) metric(entry node, filters []string) (string, error) {
	name, kind := entry.text("name"), strings.ToLower(entry.text("type"))
	switch {
	case !isEnabled(entry):
		return "", fmt.Errorf("%s is not enabled", name)
	case kind == "cumulative":
		return "", fmt.Errorf("%s is cumulative; in a query, running(m) adds up from the start of the selected time", name)
	case !slices.Contains([]string{"simple", "ratio", "derived"}, kind):
		return "", fmt.Errorf("%s is not a simple, ratio or derived metric", name)
	}
	if err := b.enter(name); err != nil {
		return "", err
	}
	defer b.leave()
	entry, filters = entry.with(entry.child("type_params")), slices.Concat(filters, filtersOf(entry))
	if err := entry.onlyHas(metricKeys); err != nil {
		return "", err
	}
	switch kind {
	case "ratio":
		numerator, numeratorErr := b.input(entry.child("numerator"), filters)
		denominator, denominatorErr := b.input(entry.child("denominator"), filters)
		return operand(numerator) + " / " + operand(denominator), cmp.Or(numeratorErr, denominatorErr)
	case "derived":
		return b.derived(entry, filters)
	}
	input := entry.child("measure")
	fill := cmp.Or(input.text("fill_nulls_with"), entry.text("fill_nulls_with"))
	return b.simple(input.text("name"), slices.Concat(filters, filtersOf(input)), fill)
}

// filtersOf reads a filter that is a text, a list of texts, or as dbt writes it in a manifest.
func filtersOf(entry node) (filters []string) {
	for _, filter := range entry.list("filter") {
		parts := filter.list("where_filters")
		if parts == nil {
			parts = []node{filter}
		}
		for _, part := range parts {
			filters = append(filters, cmp.Or(part.text("where_sql_template"), part.text("name")))
		}
	}
	return filters
}

func (b *metricBuilder) input(input node, filters []string) (string, error) {
	filters = slices.Concat(filters, filtersOf(input))
	name := input.text("name")
	if offset := cmp.Or(input.text("offset_window"), input.text("offset_to_grain")); offset != "" {
		return "", fmt.Errorf("it takes %s at an offset of %s; in a query, previous(m) and growth(m) compare periods", name, offset)
	}
	if err := input.onlyHas("name alias filter measure"); err != nil {
		return "", err
	}
	if metric := b.metrics[name]; metric != nil {
		return b.metric(metric, filters)
	}
	// Early releases of dbt made ratios of measures.
	name = cmp.Or(name, input.text("measure"))
	if b.measures[name].model != nil {
		return b.simple(name, filters, "")
	}
	return "", fmt.Errorf("the metric %s is not in what was imported: give the project's folder", name)
}

func (b *metricBuilder) derived(entry node, filters []string) (string, error) {
	x, err := parse(b.ctx, entry.text("expr"))
	if err != nil {
		return "", err
	}
	return x.rewrite(func(name *sqlast.Expr) (string, error) {
		for _, input := range entry.list("metrics", "input_metrics") {
			if strings.EqualFold(cmp.Or(input.text("alias"), input.text("name")), strings.Join(name.Path, ".")) {
				return b.input(input, filters)
			}
		}
		return "", fmt.Errorf("%s is not one of its input metrics", strings.Join(name.Path, "."))
	})
}

func (b *metricBuilder) simple(name string, filters []string, fill string) (string, error) {
	m := b.measures[name]
	b.used[name] = true
	switch {
	case m.model == nil:
		return "", fmt.Errorf("the measure %s is not in what was imported: give the project's folder", name)
	case m.model.table == nil:
		return "", fmt.Errorf("its semantic model %s was skipped", m.model.name)
	}
	sql, err := b.aggregate(m)
	if err != nil {
		return "", err
	}
	if err := cmp.Or(b.requireDate(m), b.checkAdditivity(m, sql, len(filters) > 0)); err != nil {
		return "", err
	}
	conditions := make([]string, len(filters))
	for i, filter := range filters {
		if conditions[i], err = b.condition(m, filter); err != nil {
			return "", err
		}
	}
	switch {
	case len(conditions) == 1:
		sql = "filtered(" + sql + ", " + conditions[0] + ")"
	case len(conditions) > 1:
		sql = "filtered(" + sql + ", (" + strings.Join(conditions, ") AND (") + "))"
	}
	if fill == "" {
		return sql, nil
	}
	if _, err := strconv.ParseFloat(fill, 64); err != nil {
		return "", fmt.Errorf("its fill_nulls_with is not a number: %s", fill)
	}
	return "coalesce(" + sql + ", " + fill + ")", nil
}

func (m measure) timeDimension() string { return cmp.Or(m.text("agg_time_dimension"), m.model.date) }

func (b *metricBuilder) requireDate(m measure) error {
	if m.timeDimension() == "" {
		return nil
	}
	column, err := m.model.dateColumn(m.timeDimension())
	if err == nil {
		b.Dates = append(b.Dates, kg.ColumnRef{Table: m.model.table.Name, Column: column.Name})
	}
	return err
}

var dbtAggregates = map[string]string{
	"sum": "sum(%s)", "min": "min(%s)", "max": "max(%s)", "average": "avg(%s)", "avg": "avg(%s)", "median": "median(%s)",
	"count": "count(%s)", "count_distinct": "count(DISTINCT %s)", "sum_boolean": "sum(CASE WHEN %s THEN 1 ELSE 0 END)",
}

func (b *metricBuilder) aggregate(m measure) (string, error) {
	table, agg, expr := m.model.table, strings.ToLower(m.text("agg")), exprOf(m.node)
	if expr == "1" && agg == "sum" || (expr == "1" || expr == "*") && agg == "count" {
		return "count(" + spellTable(table) + ")", nil
	}
	value, err := b.qualify(table, expr)
	switch {
	case err != nil:
		return "", err
	case !strings.Contains(value, spellTable(table)+"."):
		return "", fmt.Errorf("%s reads no column", expr)
	case agg == "percentile":
		return percentile(m, value)
	case dbtAggregates[agg] == "":
		return "", fmt.Errorf("joinery does not know the aggregation %q", agg)
	}
	return fmt.Sprintf(dbtAggregates[agg], value), nil
}

func percentile(m measure, value string) (string, error) {
	fraction, err := strconv.ParseFloat(m.text("percentile"), 64)
	if err != nil || fraction <= 0 || fraction > 100 {
		return "", fmt.Errorf("its percentile is %q", m.text("percentile"))
	}
	// The newer form is written both as 95 and as 0.95.
	if fraction > 1 {
		fraction /= 100
	}
	function := "quantile_cont"
	if m.node["use_discrete_percentile"] == true || strings.EqualFold(m.text("percentile_type"), "discrete") {
		function = "quantile_disc"
	}
	return fmt.Sprintf("%s(%s, %.10g)", function, value, fraction), nil
}

// checkAdditivity accepts a measure that is not additive over time only if it is what joinery does with a balance.
func (b *metricBuilder) checkAdditivity(m measure, sql string, isFiltered bool) error {
	window, table := m.child("non_additive_dimension"), m.model.table
	if window == nil {
		return checkGrain(b.ctx, b.graph, sql)
	}
	date, _ := m.model.dateColumn(window.text("name"))
	column := plainColumn(table, exprOf(m.node))
	isBalance := column != nil && date != nil && date.Name == table.Date && slices.Contains(table.Balances, column.Name)
	switch {
	case !strings.EqualFold(cmp.Or(window.text("window_choice"), window.text("window_agg")), "max"):
		return errors.New("it is taken at a period's first date, and joinery takes a balance at the last")
	case len(window.list("window_groupings", "group_by")) > 0:
		return errors.New("it is taken at each entity's own last date, and joinery takes a balance at the period's last date")
	case isFiltered:
		return errors.New("it is taken at the last date that passes its filter")
	case !isBalance || !strings.EqualFold(m.text("agg"), "sum"):
		return fmt.Errorf("it is not additive over %s, and joinery does not know it as the sum of a balance", window.text("name"))
	}
	return nil
}
