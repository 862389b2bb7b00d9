package store

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"joinery/kg"
)

type dbtTable struct {
	Name        string
	Description string
	Columns     []struct {
		Name        string
		Description string
		Tests       []any
		DataTests   []any `yaml:"data_tests"`
	}
}

// dbtTarget is the table in ref('orders') or source('shop', 'orders').
var dbtTarget = regexp.MustCompile(`['"]([^'"]+)['"]\s*\)`)

// ReadDBT reads the descriptions and relationship tests of a dbt schema file.
func ReadDBT(path string) (map[string]kg.TableNotes, []kg.Link, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	var file struct {
		Models, Seeds, Snapshots []dbtTable
		Sources                  []struct{ Tables []dbtTable }
	}
	if err := yaml.Unmarshal([]byte(strings.TrimPrefix(string(text), "\uFEFF")), &file); err != nil {
		return nil, nil, fmt.Errorf("%s is not a dbt schema file: %s", path, yaml.FormatError(err, false, false))
	}
	listed := slices.Concat(file.Models, file.Seeds, file.Snapshots)
	for _, source := range file.Sources {
		listed = append(listed, source.Tables...)
	}
	if len(listed) == 0 {
		return nil, nil, fmt.Errorf("%s lists no models, seeds, snapshots or sources", path)
	}
	tables := map[string]kg.TableNotes{}
	var links []kg.Link
	for _, table := range listed {
		tables[table.Name] = kg.TableNotes{Notes: dbtNotes(table.Description), Columns: map[string]kg.Notes{}}
		for _, column := range table.Columns {
			tables[table.Name].Columns[column.Name] = dbtNotes(column.Description)
			for _, test := range slices.Concat(column.Tests, column.DataTests) {
				relationship := member(test, "relationships")
				arguments := member(relationship, "arguments")
				if arguments == nil {
					arguments = relationship
				}
				if target := dbtTarget.FindStringSubmatch(fmt.Sprint(member(arguments, "to"))); target != nil {
					links = append(links, kg.Link{Table: table.Name, Columns: []string{column.Name}, RefTable: target[1], RefColumns: []string{fmt.Sprint(member(arguments, "field"))}})
				}
			}
		}
	}
	return tables, links, nil
}

func member(mapping any, key string) any {
	members, _ := mapping.(map[string]any)
	return members[key]
}

// dbtNotes leaves out a description that is a template, whose text is in another file.
func dbtNotes(description string) kg.Notes {
	if strings.Contains(description, "{{") {
		return kg.Notes{}
	}
	return kg.Notes{Description: strings.Join(strings.Fields(description), " ")}
}
