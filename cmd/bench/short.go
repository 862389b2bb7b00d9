package main

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/engine"
)

//go:embed short.sql
var shortCases string

// once is the sum of a value that a join has repeated, taken once for each key, as tools with symmetric aggregates write it.
var once = regexp.MustCompile(`once\(([^,]+), (\w+)\)`)

const onceSQL = "(sum(DISTINCT ($1) * 100000000 + ($2 * 100)::BIGINT) - sum(DISTINCT ($1) * 100000000)) / 100"

// parseShortCases gives each case's queries, on one line each.
func parseShortCases() (cases [][]string) {
	for _, text := range strings.Split(once.ReplaceAllString(shortCases, onceSQL), "\n\n")[1:] {
		var queries []string
		for query := range strings.SplitSeq(text, ";") {
			queries = append(queries, engine.OneLineSQL(query))
		}
		cases = append(cases, queries)
	}
	return cases
}

// shortQueries times short queries through the Go API, beside SQL for the same rows in DuckDB alone.
func (b *bench) shortQueries() error {
	data, err := b.generateStandard(tpch)
	if err != nil {
		return err
	}
	embedded, err := b.start(b.self, "-embed", data)
	if err != nil {
		return err
	}
	defer embedded.stop()
	plain, err := b.start(b.plainduck)
	if err != nil {
		return err
	}
	defer plain.stop()
	for table := range tpch.primaryKeys {
		if _, err := plain.exchange("CREATE VIEW " + table + " AS FROM " + parquetPath(data, table)); err != nil {
			return err
		}
	}
	printHeading(fmt.Sprintf("Short queries on TPC-H at scale %g", b.scale),
		"Query", "Compiling", "Compiling, running and checking", "Careful SQL", "Ratio", "Joining everything", "Ratio")
	var all, several [4]time.Duration
	for _, queries := range parseShortCases() {
		times, err := b.timeShortCase(embedded, plain, queries)
		if err != nil {
			return fmt.Errorf("%s: %w", queries[0], err)
		}
		printShortRow("`"+queries[0]+"`", times)
		for i, took := range times {
			all[i] += took
			if len(queries) > 2 {
				several[i] += took
			}
		}
	}
	all[3] = 0
	printShortRow("All", all)
	printShortRow("Those of several grains", several)
	return nil
}

// timeShortCase proves that a case's queries agree, and then runs them in turn, so that other load slows them alike.
func (b *bench) timeShortCase(embedded, plain *child, queries []string) (medians [4]time.Duration, err error) {
	var answers []string
	for _, query := range queries {
		rows, err := embedded.exchange("rows " + query)
		if err != nil {
			return medians, err
		}
		answers = append(answers, rows)
	}
	if answers = slices.Compact(answers); len(answers) > 1 {
		return medians, fmt.Errorf("the rows differ:\n%.500s\n%.500s", answers[0], answers[1])
	}
	runners := []*child{embedded, embedded, plain, plain}
	lines := append([]string{"compile " + queries[0], "rows " + queries[0]}, queries[1:]...)
	times := make([][]time.Duration, len(lines))
	for range b.runs {
		for i, line := range lines {
			started := time.Now()
			if _, err := runners[i].exchange(line); err != nil {
				return medians, err
			}
			times[i] = append(times[i], time.Since(started))
		}
	}
	for i := range times {
		medians[i] = slices.Sorted(slices.Values(times[i]))[b.runs/2]
	}
	return medians, nil
}

func printShortRow(label string, times [4]time.Duration) {
	cell := func(i int) string { return figure{median: times[i]}.String() }
	ratio := func(i int) string {
		if times[i] == 0 {
			return ""
		}
		return fmt.Sprintf("%.2f", times[1].Seconds()/times[i].Seconds())
	}
	printRow(label, cell(0), cell(1), cell(2), ratio(2), cell(3), ratio(3))
}

// roundedRows runs a query, and spells its rows on one line, sorted and to nine digits.
func roundedRows(ctx context.Context, e *engine.Engine, query string) (string, error) {
	result, err := e.Query(ctx, engine.QueryRequest{SQL: query, Limit: engine.AllRows})
	if err != nil {
		return "", err
	}
	var rows []string
	for _, row := range result.Rows.Rows {
		for i, cell := range row {
			if number, err := strconv.ParseFloat(engine.CellText(cell), 64); err == nil {
				row[i] = strconv.FormatFloat(number, 'g', 9, 64)
			}
		}
		rows = append(rows, fmt.Sprintf("%q", row))
	}
	slices.Sort(rows)
	return strings.Join(rows, " "), nil
}
