package main

import (
	"slices"
	"strings"
	"testing"

	"joinery/kg"
)

func TestKeysAreScoredWhateverTheirDirectionAndOrder(t *testing.T) {
	lineitem := &kg.Table{Name: "lineitem", Columns: []*kg.Column{{Name: "l_partkey"}, {Name: "l_suppkey"}, {Name: "l_tax"}}}
	part := &kg.Table{Name: "part", Columns: []*kg.Column{{Name: "p_partkey"}}}
	var want []string
	for _, link := range tpch.foreignKeys([]*kg.Table{lineitem, part}) {
		want = append(want, spell(link))
	}
	got := score("Foreign", want, []string{
		spell(kg.Link{Columns: []string{"ps_suppkey", "ps_partkey"}, RefColumns: []string{"l_suppkey", "l_partkey"}}),
		spell(kg.Link{Columns: []string{"l_partkey"}, RefColumns: []string{"p_partkey"}}),
		spell(kg.Link{Columns: []string{"l_tax"}, RefColumns: []string{"p_partkey"}}),
	})
	if !slices.Equal(got, []string{"Foreign", "2 of 3", "1: l_suppkey=s_suppkey", "1: l_tax=p_partkey"}) {
		t.Errorf("got %q", got)
	}
}

func TestGeneratedTablesHaveDistinctNames(t *testing.T) {
	seen := map[string]bool{}
	for i := range 5000 {
		if seen[otherName(i)] {
			t.Fatalf("%s comes twice", otherName(i))
		}
		seen[otherName(i)] = true
	}
}

func TestEachShortQueryHasSQLToStandBeside(t *testing.T) {
	cases := parseShortCases()
	for _, queries := range cases {
		if len(queries) < 2 || strings.Contains(queries[0], "FROM") || strings.Contains(strings.Join(queries, ""), "once(") {
			t.Errorf("a case is not a short query and its SQL: %q", queries)
		}
	}
	if len(cases) != 20 {
		t.Errorf("there are %d cases", len(cases))
	}
}
