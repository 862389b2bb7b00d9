package mcp

import (
	"context"

	"joinery/engine"
)

const metricsPerPage = 100

// shortForm teaches short queries. It is in the description of run_sql, which a client always shows to its model.
const shortForm = `Prefer a short query: a SELECT with no FROM, JOIN or GROUP BY. The joins are written for you, and no total is multiplied.
Name metrics (see list_metrics; write _ for a space), aggregates, and columns as table.column. What is not an aggregate is a group.
  SELECT month, revenue, growth(revenue) WHERE year = 2024 AND customers.country = 'France'
  SELECT customers.name, SUM(orders.shipping_fee), COUNT(orders) HAVING COUNT(orders) > 1 ORDER BY 2 DESC LIMIT 5
  SELECT categories.name, products.name, revenue QUALIFY rank_in(categories.name, revenue) <= 3
date, week, month, quarter and year are of each aggregate's own date: month = '2024-03'. COUNT(table) counts its rows.
Functions of a metric m: filtered(m, condition); share(m) or share(m, group), in percent; previous(m), change(m) and growth(m), ` +
	`with a second argument year for a year earlier; running(m); moving_average(m, n); rank_in(group, m).
A short query can be a subquery of ordinary SQL. Its result has a reading in words: check it, and pass on any proposed formula.`

type listMetricsInput struct {
	Search string `json:"search,omitempty" jsonschema:"keep the metrics whose names, meaning or table contain this"`
	Offset int    `json:"offset,omitempty" jsonschema:"how many metrics to skip"`
	Values bool   `json:"values,omitempty" jsonschema:"also compute each over all the data, which takes a query each"`
}

type metricList struct {
	Metrics []engine.Metric `json:"metrics" jsonschema:"one whose origin is proposed is a guess that nobody has accepted yet"`
	Total   int             `json:"total" jsonschema:"how many metrics match; if fewer are listed, call again with an offset"`
}

func (l *metricList) shorten() bool { return dropLast(&l.Metrics) }

func (t *tools) listMetrics(ctx context.Context, in listMetricsInput, _ engine.Progress) (*metricList, error) {
	request := engine.MetricsRequest{Search: in.Search, Values: -1}
	if in.Values {
		request.Values = max(in.Offset, 0) + metricsPerPage
	}
	metrics, err := t.engine.Metrics(ctx, request)
	return &metricList{Metrics: page(metrics, in.Offset, metricsPerPage), Total: len(metrics)}, err
}
