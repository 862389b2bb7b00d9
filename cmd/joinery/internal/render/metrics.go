package render

import (
	"io"
	"slices"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"joinery/engine"
	"joinery/kg"
)

// MetricRows is metrics as a result, with every digit of their values.
func MetricRows(metrics []engine.Metric) engine.Rows {
	var rows engine.Rows
	for _, name := range []string{"name", "value", "origin", "table", "sql", "meaning", "problem"} {
		rows.Columns = append(rows.Columns, engine.Column{Name: name})
	}
	for _, m := range metrics {
		rows.Rows = append(rows.Rows, []any{m.Name, m.Value, string(m.Origin), m.Table, m.SQL, m.Meaning, strings.Join(doubtsOf(m), " ")})
	}
	return rows
}

func doubtsOf(m engine.Metric) (doubts []string) {
	if m.Problem != "" {
		doubts = append(doubts, m.Problem)
	}
	for _, finding := range m.Findings {
		doubts = append(doubts, finding.Message)
	}
	return doubts
}

// Metrics lists metrics, one a line. In full, each also has its meaning, synonyms and evidence.
func Metrics(w io.Writer, metrics []engine.Metric, inFull bool) error {
	var p page
	nameWidth, valueWidth := 0, 0
	for _, m := range metrics {
		nameWidth, valueWidth = max(nameWidth, text.StringWidth(Safe(m.Name))), max(valueWidth, text.StringWidth(MetricValue(m)))
	}
	for _, m := range metrics {
		name, value := text.AlignLeft.Apply(Safe(m.Name), nameWidth), text.AlignRight.Apply(MetricValue(m), valueWidth)
		p.line("%s  %s  %-8s  %s", name, value, m.Origin, Safe(Formula(m.Term)))
		details := doubtsOf(m)
		if inFull {
			details = slices.Concat([]string{m.Meaning, labelled("Also called", m.Synonyms), labelled("Evidence", m.Evidence)}, details)
		}
		for _, detail := range details {
			if detail != "" {
				p.line("    %s", detail)
			}
		}
	}
	switch {
	case len(metrics) == 0:
		p.line("No metric was found. Define one with `joinery learn metric NAME SQL`.")
	case slices.ContainsFunc(metrics, func(m engine.Metric) bool { return m.Origin == kg.Proposed }):
		p.line("\nCheck each proposed formula. Then use `joinery learn accept NAME`, `learn metric NAME SQL` or `learn remove NAME`.")
	}
	return p.writeTo(w)
}

// Formula is a term's SQL on one line, with the table that its bare names belong to.
func Formula(term kg.Term) string {
	sql := engine.OneLineSQL(term.SQL)
	if term.Table == "" {
		return sql
	}
	return sql + " [" + term.Table + "]"
}

func labelled(label string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return label + ": " + strings.Join(items, "; ")
}

// MetricValue spells a metric's value for people, if it was computed.
func MetricValue(m engine.Metric) string {
	if !m.Computed {
		return ""
	}
	rows := engine.Rows{Columns: []engine.Column{{Name: m.Name}}, Rows: [][]any{{m.Value}}}
	format := engine.TableOf(engine.Result{SQL: "SELECT " + m.SQL, Rows: rows}).Formats[0]
	if m.Percent {
		format.Percent, format.Decimals = true, 1
	}
	return Safe(format.Text(m.Value))
}

// GrainFacts says in sentences what a table's rows stand for, beyond its key.
func GrainFacts(table *kg.Table) (facts []string) {
	add := func(applies bool, parts ...string) {
		if applies {
			facts = append(facts, strings.Join(parts, "")+".")
		}
	}
	and := func(names []string) string { return strings.Join(names, ", ") }
	add(len(table.Label) > 0, "Known by ", and(table.Label))
	add(table.Date != "" && !table.Calendar, "Dated by ", table.Date)
	add(table.Calendar, "A calendar, with one row for each ", table.Date)
	for _, thing := range table.Things {
		add(len(thing.Columns) == 0, "Repeats ", thing.Name, " by ", and(thing.Key))
		add(len(thing.Columns) > 0, "Repeats ", thing.Name, " by ", and(thing.Key), "; counted once for each: ", and(thing.Columns))
		add(len(thing.Sparse) > 0, "Filled on only one row of each of the ", thing.Name, ": ", and(thing.Sparse))
	}
	add(len(table.Balances) > 0, "Balances, taken at a period's last date and never added over time: ", and(table.Balances))
	if history := table.History; history != nil {
		add(history.To == "", "Versions of each ", and(history.Key), ", valid from ", history.From)
		add(history.To != "", "Versions of each ", and(history.Key), ", valid from ", history.From, " to ", history.To)
	}
	return facts
}
