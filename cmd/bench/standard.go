package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
)

func (b *bench) generateStandard(spec specification) (string, error) {
	return b.generate(fmt.Sprintf("%s-%g", spec.generator, b.scale), func(dir string) string {
		// The tables are generated into a file, since a large scale does not fit in memory.
		database := source.SingleQuote(filepath.Join(b.scratch, "generated.duckdb"))
		var script strings.Builder
		fmt.Fprintf(&script, "ATTACH %s AS generated; USE generated; CALL %s(sf = %g);", database, spec.generator, b.scale)
		for table := range spec.primaryKeys {
			fmt.Fprintf(&script, "COPY %s TO %s;", table, parquetPath(dir, table))
		}
		return script.String() + "\n"
	})
}

// standard times discovery of a TPC benchmark's tables beside SUMMARIZE, and scores the keys found.
func (b *bench) standard(spec specification) error {
	data, err := b.generateStandard(spec)
	if err != nil {
		return err
	}
	var summarize strings.Builder
	for table := range spec.primaryKeys {
		summarize.WriteString("SUMMARIZE FROM " + parquetPath(data, table) + "\n")
	}
	title := fmt.Sprintf("%s at scale %g, in Parquet", spec.name, b.scale)
	printHeading(title, "discover, keys included", "DuckDB's SUMMARIZE", "Ratio", "refresh, nothing changed")
	discovery, err := b.overCLI(data, discoverOperation)
	if err != nil {
		return err
	}
	plain, err := b.cold(summarize.String(), b.plainduck)
	if err != nil {
		return err
	}
	refresh, err := b.overCLI(data, refreshOperation)
	if err != nil {
		return err
	}
	printRow(discovery.String(), plain.String(), fmt.Sprintf("%.2f", discovery.median.Seconds()/plain.median.Seconds()), refresh.String())

	output, _, err := b.once("", b.joinery, "-d", data, "graph", "--format", "json")
	if err != nil {
		return err
	}
	var schema kg.Schema
	if err := json.Unmarshal(output, &schema); err != nil {
		return err
	}
	printKeys(spec, schema)
	return nil
}

func printKeys(spec specification, schema kg.Schema) {
	var wantPrimary, gotPrimary, wantForeign, gotForeign []string
	for _, table := range schema.Tables {
		wantPrimary = append(wantPrimary, sortedList(strings.Fields(spec.primaryKeys[table.Name])))
		if len(table.PrimaryKey) > 0 {
			gotPrimary = append(gotPrimary, sortedList(table.PrimaryKey))
		}
	}
	for _, link := range spec.foreignKeys(schema.Tables) {
		wantForeign = append(wantForeign, spell(link))
	}
	for _, r := range schema.Relationships {
		gotForeign = append(gotForeign, spell(r.Link))
	}
	printHeading(spec.name+" keys, against the specification's", "", "Found", "Missed", "False")
	printRow(score("Primary", wantPrimary, gotPrimary)...)
	printRow(score("Foreign", wantForeign, gotForeign)...)
}

func sortedList(items []string) string {
	return strings.Join(slices.Sorted(slices.Values(items)), " + ")
}

// spell is the same for a key in either direction and any order. In these schemas a column's name tells its table.
func spell(link kg.Link) string {
	var pairs []string
	for i, column := range link.Columns {
		pairs = append(pairs, min(column, link.RefColumns[i])+"="+max(column, link.RefColumns[i]))
	}
	return sortedList(pairs)
}

func score(label string, want, got []string) []string {
	missed, wrong := without(want, got), without(got, want)
	listed := func(keys []string) string {
		return strings.TrimSuffix(fmt.Sprintf("%d: %s", len(keys), strings.Join(keys, ", ")), ": ")
	}
	return []string{label, fmt.Sprintf("%d of %d", len(want)-len(missed), len(want)), listed(missed), listed(wrong)}
}

func without(keys, others []string) []string {
	return slices.DeleteFunc(slices.Sorted(slices.Values(keys)), func(key string) bool { return slices.Contains(others, key) })
}
