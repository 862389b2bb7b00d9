package duckdb

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// latestRows is the FROM item that has, for each value of a stack's key, the rows of the latest file with that value.
// The files of a series are in order of time. A row with no key cannot be matched, and stays.
func latestRows(from string, columns []source.Column, location kg.Location) (string, error) {
	var key, keyless []string
	for _, name := range location.Latest {
		if !slices.ContainsFunc(columns, func(column source.Column) bool { return strings.EqualFold(column.Name, name) }) {
			return "", fmt.Errorf("latest in joinery.yaml names %s, which is not one of its columns", name)
		}
		key, keyless = append(key, source.DoubleQuote(name)), append(keyless, source.DoubleQuote(name)+" IS NULL")
	}
	order, err := fileOrder(columns, location)
	return fmt.Sprintf("(SELECT * FROM %s QUALIFY rank() OVER (PARTITION BY %s ORDER BY %s DESC NULLS LAST) = 1 OR %s ORDER BY %[3]s, %[2]s)",
		from, strings.Join(key, ", "), order, strings.Join(keyless, " AND ")), err
}

// fileOrder is the SQL for a value that is greater in the rows of a later file.
func fileOrder(columns []source.Column, location kg.Location) (string, error) {
	if files.IsSeries(location) {
		names := make([]string, len(location.Files))
		for i, path := range location.Files {
			names[i] = files.SourceFile(location, path)
		}
		return fmt.Sprintf("list_position(%s, %s)", literalList(names), files.FileColumn), nil
	}
	var periods []string
	for _, key := range files.PartitionKeys(location) {
		if slices.ContainsFunc(columns, func(column source.Column) bool { return column.Name == key && tellsTime(column) }) {
			periods = append(periods, key)
		}
	}
	if len(periods) == 0 {
		return "", errors.New("latest in joinery.yaml needs files or partitions that are named by date")
	}
	return "row(" + quoteList(periods) + ")", nil
}

// tellsTime reports whether a partition key's values sort from the earliest to the latest.
func tellsTime(column source.Column) bool {
	kind := newColumn(column.Name, column.Type).Kind
	return kind.IsTime() || isPeriod(column) || kind.IsNumber() && snapshotName.MatchString(column.Name)
}
