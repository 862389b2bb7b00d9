package explain

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"joinery/engine/internal/display"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/period"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// findProblems looks for orphans, gaps and duplicates in the tables that some metrics read. They are notes, since none is
// known to touch the period in hand.
func findProblems(ctx context.Context, subjects []*subject) ([]finding.Finding, error) {
	v := subjects[0].view
	var tables []*kg.Table
	for _, s := range subjects {
		for _, column := range s.Columns {
			if !slices.Contains(tables, column.Table) {
				tables = append(tables, column.Table)
			}
		}
	}
	problems, err := subjects[0].findHoles(ctx)
	if err != nil {
		return nil, err
	}
	problems = append(unreadFiles(v), problems...)
	for _, table := range tables {
		for _, r := range v.Graph.Touching(table.Name) {
			if r.Table == table.Name && r.Matched < 1 && table.Rows > 0 {
				problems = append(problems, note("orphans", "%s of the rows of %s that have %s refer to no row of %s.",
					share(1-r.Matched), table.Name, strings.Join(r.Columns, " and "), r.RefTable))
			}
		}
		repeats, err := findDuplicates(ctx, v, table)
		if err != nil {
			return nil, err
		}
		problems = append(problems, repeats...)
	}
	return workspace.OrEmpty(problems), nil
}

func unreadFiles(v *workspace.View) (notes []finding.Finding) {
	for _, unread := range v.Snapshot.Unreadable {
		notes = append(notes, note("missing_file", "%s was left out: %s", unread.Subject, unread.Message))
	}
	return notes
}

func share(fraction float64) string {
	if fraction < 0.001 {
		return "Under 0.1%"
	}
	return display.Percent(100 * fraction)
}

// findHoles looks for rows with no date, and for missing days in the time that the trend shows before the two periods.
func (s *subject) findHoles(ctx context.Context) (holes []finding.Finding, err error) {
	if missing := s.Date.Column.Nulls; missing > 0 {
		holes = append(holes, note("undated_rows", "%s is empty in %s, which no period has.", s.Date, counted(int(missing), "row")))
	}
	span := trendSpan(s.after)
	span = period.Period{Start: max(span.Start, period.MonthOf(s.From).End), End: s.before.Start}
	if span.Days() <= 0 {
		return holes, nil
	}
	days, err := s.daysIn(ctx, span)
	if isMonthly(days) && len(days) > 2 {
		for month := period.MonthOf(days[0].date); month.End <= span.End; month = period.MonthOf(month.To()) {
			if rowsIn(days, month) == 0 && days[0].rows >= gapRows {
				holes = append(holes, note("missing_days", "%s has no rows in %s.", s.Tables[0].Name, month.Name))
			}
		}
	}
	for _, g := range findGaps(days, span) {
		hole := s.missingDays(g)
		hole.Severity = finding.Note
		holes = append(holes, hole)
	}
	return holes, err
}

// findDuplicates counts the rows that repeat another, in whole or in a column that other tables take for a key.
func findDuplicates(ctx context.Context, v *workspace.View, table *kg.Table) (found []finding.Finding, err error) {
	var whole []string
	for _, column := range table.Columns {
		if column.Kind.IsScalar() && column.Name != files.FileColumn {
			whole = append(whole, column.Name)
		}
	}
	tests := map[string][]string{"the same values as another": whole}
	for _, r := range v.Graph.Touching(table.Name) {
		if r.RefTable == table.Name && table.History == nil && len(table.Things) == 0 {
			tests["the same "+strings.Join(r.RefColumns, " and ")+" as another"] = r.RefColumns
		}
	}
	for _, fault := range slices.Sorted(maps.Keys(tests)) {
		if len(tests[fault]) == 0 || table.IsProvedUnique(tests[fault]) {
			continue
		}
		sql := fmt.Sprintf("SELECT SUM(n - 1) FROM (SELECT COUNT(*) AS n FROM %s GROUP BY %s) AS repeats",
			v.Dialect.Table(table), columnList(v, tests[fault]))
		rows, err := v.Run(ctx, source.Request{SQL: sql, OwnTables: []*kg.Table{table}})
		if err != nil {
			return nil, err
		}
		if count := source.Count(rows.Rows[0][0]); count > 0 {
			found = append(found, note("duplicates", "%s has %s with %s.", table.Name, counted(int(count), "row"), fault))
		}
	}
	return found, nil
}

func columnList(v *workspace.View, names []string) string {
	spelled := make([]string, len(names))
	for i, name := range names {
		spelled[i] = v.Dialect.Ident(name)
	}
	return strings.Join(spelled, ", ")
}
