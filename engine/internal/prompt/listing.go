package prompt

import (
	"strconv"

	"joinery/kg"
)

// This file has the examples about one table's own rows. Data with no dates or totals fills few of the other
// patterns, and a model that has seen no plain list or filter writes them badly.

const (
	// Listings are added until there are this many examples.
	enoughExamples = 20
	maxListed      = 6
)

var listings = []kg.Verified{
	{Question: "How many {rows} have the {kind} {sample}?", SQL: "SELECT {rows} WHERE {kind} = {sample}"},
	{Question: "Show the {label} and {kind} of {rows} with a {size} over {number}.", SQL: "SELECT {label}, {kind} WHERE {size} > {number}"},
	{Question: "What is the average {size} of {rows} for each {kind}?", SQL: "SELECT {kind}, AVG({size})"},
	{Question: "List the {label} of each {row} of the {parent} {named}.", SQL: "SELECT {label} WHERE {parent} = {named}"},
	{Question: "What is the most common {kind} of {rows}?", SQL: "SELECT {kind}, {rows} ORDER BY {rows} DESC LIMIT 1"},
	{Question: "What is the {kind} of the {row} with the highest {size}?", SQL: "SELECT {kind} ORDER BY {size} DESC LIMIT 1"},
	{Question: "Which {kinds} have at least 2 {rows}?", SQL: "SELECT {kind} HAVING {rows} >= 2"},
	{Question: "How many different {kinds} are there?", SQL: "SELECT COUNT(DISTINCT {kind})"},
	{Question: "List every {label} in reverse alphabetical order.", SQL: "SELECT {label} ORDER BY {label} DESC"},
	{Question: "What are the smallest and largest {size} of {rows}?", SQL: "SELECT MIN({size}), MAX({size})"},
}

// listingCasts describes each of the most central tables by its own columns.
func (b *Builder) listingCasts() (casts []cast) {
	for _, table := range b.hubs(b.graph.Tables)[:min(len(b.graph.Tables), maxListed)] {
		c := cast{"row": {words: table.Noun()}, "rows": counted(table)}
		if label := b.graph.Label(table); label != nil {
			c["label"] = named(table, label)
		}
		isKind := func(column *kg.Column) bool {
			return column.Kind == kg.Text && column.Form == "" && column.Distinct > 1 && !column.Unique &&
				column != b.graph.Label(table) && !b.graph.IsKey(table, column.Name) && len(plainValues(column)) > 0
		}
		if kind := find(table.Columns, isKind); kind != nil {
			c.addColumn("kind", "sample", named(table, kind), kind)
		}
		c.addSize(table)
		for _, parent := range b.parents(table) {
			if label := b.graph.Label(parent); label != nil {
				c.addColumn("parent", "named", part{parent.Noun(), columnName(parent, label.Name)}, label)
			}
		}
		casts = append(casts, c)
	}
	return casts
}

// addSize finds a measure, and a number within its range.
func (c cast) addSize(table *kg.Table) {
	size := find(table.Columns, isMeasure)
	if size == nil {
		return
	}
	c["size"] = named(table, size)
	least, leastErr := strconv.ParseFloat(size.Min, 64)
	if most, err := strconv.ParseFloat(size.Max, 64); err == nil && leastErr == nil {
		middle := strconv.FormatFloat((least+most)/2, 'f', 0, 64)
		c["number"] = part{middle, middle}
	}
}
