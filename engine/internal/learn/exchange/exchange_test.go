package exchange

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"joinery/kg"
)

// clinic has a parent and a grandparent, a self reference, a table of snapshots, a flat table, and two tables of one name.
func clinic(terms ...kg.Term) *kg.Graph {
	table := func(name, columns string) *kg.Table {
		t := &kg.Table{Name: name}
		if schema, _, isQualified := strings.Cut(name, "."); isQualified {
			t.Schema = schema
		}
		for column := range strings.FieldsSeq(columns) {
			t.Columns = append(t.Columns, &kg.Column{Name: column, Kind: kg.Integer})
			if strings.HasSuffix(column, "_on") {
				t.Columns[len(t.Columns)-1].Kind = kg.Date
			}
		}
		t.PrimaryKey = []string{t.Columns[0].Name}
		return t
	}
	beds, bills := table("beds", "ward counted_on occupied"), table("bills", "line bill_no total charge")
	beds.Date, beds.Balances = "counted_on", []string{"occupied"}
	bills.Things = []kg.Thing{{Name: "invoices", Key: []string{"bill_no"}, Columns: []string{"total"}}}
	return kg.New(kg.Schema{Tables: []*kg.Table{
		table("visits", "visit_id patient_id doctor_id seen_on paid_on fee minutes kind is_urgent"),
		table("patients", "patient_id town_id age"), table("towns", "town_id name"), table("doctors", "doctor_id mentor_id salary"),
		beds, bills, table("east.rooms", "room_id"), table("west.rooms", "room_id"), table("wards_v2", "ward_id"),
	}}, nil, kg.Knowledge{Terms: terms})
}

func (f *Found) String() string {
	var lines []string
	note := func(subject string, notes kg.Notes) {
		if notes.Description != "" || notes.Synonyms != nil {
			lines = append(lines, fmt.Sprintf("%s: %q %q", subject, notes.Description, notes.Synonyms))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Tables)) {
		table := f.Tables[name]
		note(name, table.Notes)
		if table.Date != "" {
			lines = append(lines, name+" is dated by "+table.Date)
		}
		for _, column := range slices.Sorted(maps.Keys(table.Columns)) {
			note(name+"."+column, table.Columns[column])
		}
	}
	for _, link := range f.Links {
		lines = append(lines, link.String())
	}
	for _, d := range f.Definitions {
		lines = append(lines, d.Name+" = "+d.SQL)
		note("  notes", kg.Notes{Description: d.Meaning, Synonyms: d.Synonyms})
		if d.Joins != nil || d.Dates != nil {
			lines = append(lines, fmt.Sprint("  needs ", d.Joins, slices.Compact(d.Dates)))
		}
	}
	for _, entry := range f.Skipped {
		lines = append(lines, "skipped "+entry)
	}
	return strings.Join(slices.Concat(f.Context, lines), "\n")
}

// TestFiles runs the cases in testdata. The input of "dbt" and "ossie" is a file, and that of "standard" is "name = sql" on each line.
func TestFiles(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			if d.Cmd == "standard" {
				return standardise(t, d.Input)
			}
			dir := t.TempDir()
			read := ReadDBT
			if d.Cmd == "ossie" {
				read = ReadOssie
			}
			found, err := read(t.Context(), clinic(), write(t, dir, "file.yml", d.Input))
			if err != nil {
				return strings.ReplaceAll(err.Error(), dir+string(filepath.Separator), "")
			}
			return found.String()
		})
	})
}

func standardise(t *testing.T, input string) string {
	var terms []kg.Term
	for line := range strings.Lines(input) {
		name, sql, _ := strings.Cut(line, " = ")
		terms = append(terms, kg.Term{Name: name, SQL: sql, Table: "visits"})
	}
	g := clinic(terms...)
	var out strings.Builder
	for _, term := range terms {
		portable, err := Standard(t.Context(), g, term, g.Tables, true)
		if err != nil {
			portable.SQL = "skipped: " + err.Error()
		}
		fmt.Fprintln(&out, term.Name, "=", portable.SQL)
	}
	return out.String()
}

func write(t *testing.T, dir, name, text string) string {
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAProjectIsReadAcrossItsFiles(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"dbt_project.yml":        "models: {clinic: {+materialized: table}}",
		"models/a.yml":           "metrics: [{name: fees, type: simple, type_params: {measure: fee}}]",
		"models/target/b.yaml":   "\uFEFFsemantic_models: [{name: v, model: ref('visits'), measures: [{name: fee, agg: sum}]}]\r\n",
		"models/c.yml":           `models: [{name: towns, description: "{{ doc('town') }}"}]`,
		"models/docs.md":         "{% docs town %}\nWhere people\nlive.\n{% enddocs %}",
		"models/broken.yml":      "models: [",
		"dbt_packages/p/old.yml": "models: [{name: visits, description: Not ours.}]",
	} {
		write(t, dir, name, text)
	}
	found, err := ReadDBT(t.Context(), clinic(), dir)
	if err != nil {
		t.Fatal(err)
	}
	const want = "towns: \"Where people live.\" []\nfees = sum(visits.fee)\nskipped models/broken.yml: "
	if !strings.HasPrefix(found.String(), want) || len(found.Skipped) != 1 {
		t.Errorf("got\n%s", found)
	}
}

func TestMetricsThatDoubleAtEachStepAreRefused(t *testing.T) {
	text := "datasets: [{name: v, source: visits}]\nmetrics:\n- {name: m0, expression: sum(v.fee)}\n"
	for i := range 7 {
		text += fmt.Sprintf("- {name: m%d, expression: m%d + m%[2]d}\n", i+1, i)
	}
	found, err := ReadOssie(t.Context(), clinic(), write(t, t.TempDir(), "file.yml", text))
	if err != nil || len(found.Skipped) != 1 || !strings.Contains(found.Skipped[0], "m7: it is made of more than") {
		t.Errorf("got %v", err)
	}
}
