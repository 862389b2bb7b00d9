package kg_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hbollon/go-edlib"
	"pgregory.net/rapid"

	"joinery/kg"
)

func TestNearFindsExactlyTheValuesOneEditAway(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("abж")), 1, 5, -1)
	column := kg.ColumnRef{Table: "t", Column: "c"}
	rapid.Check(t, func(t *rapid.T) {
		values, sought := rapid.SliceOfDistinct(word, rapid.ID).Draw(t, "values"), word.Draw(t, "sought")
		index := kg.NewValueIndex([]kg.ColumnRef{column}, map[kg.ColumnRef][]string{column: values})
		var got []string
		for _, value := range index.Near(sought, 1) {
			got = append(got, value.Value)
		}
		isFar := func(value string) bool { return edlib.OSADamerauLevenshteinDistance(value, sought) > 1 }
		want := slices.DeleteFunc(slices.Clone(values), isFar)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestTheIndexGivesBackWhatWentIn(t *testing.T) {
	column := kg.ColumnRef{Table: "t", Column: "c"}
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfDistinct(rapid.Map(rapid.String(), func(s string) string { return "x" + s }), rapid.ID).Draw(t, "values")
		index := kg.NewValueIndex([]kg.ColumnRef{column}, map[kg.ColumnRef][]string{column: values})
		got := index.ByColumn(func(kg.ColumnRef) bool { return true })[column]
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(values))) {
			t.Fatalf("got %q, want %q", got, values)
		}
	})
}

func TestSearchesCrossPages(t *testing.T) {
	column := kg.ColumnRef{Table: "t", Column: "c"}
	var values []string
	for i := range 5120 {
		values = append(values, fmt.Sprint(i))
	}
	slices.Sort(values)
	index := kg.NewValueIndex([]kg.ColumnRef{column}, map[kg.ColumnRef][]string{column: values})
	for _, value := range values {
		if found := index.Find(value); len(found) != 1 || found[0].Value != value {
			t.Fatalf("%s gives %v", value, found)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		prefix := rapid.StringMatching(`[0-9]{0,4}`).Draw(t, "prefix")
		var got []string
		for _, value := range index.WithPrefix(prefix, len(values)) {
			got = append(got, value.Value)
		}
		want := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !strings.HasPrefix(value, prefix) })
		if !slices.Equal(got, want) {
			t.Fatalf("got %d values, want %d", len(got), len(want))
		}
	})
}
