package source

import (
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func anyCell(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{
		rapid.SampledFrom([]any{nil, true, false, json.Number("-0.50"), json.Number("1e+300"), json.Number("123456789012345678901")}),
		rapid.Int64().AsAny(), rapid.String().AsAny(),
	}
	if depth > 0 {
		member := rapid.Custom(func(t *rapid.T) Member {
			return Member{Name: rapid.SampledFrom([]string{"z", "a", `"`}).Draw(t, "name"), Value: anyCell(depth-1).Draw(t, "value")}
		})
		object := rapid.Map(rapid.SliceOfN(member, 0, 3), func(members []Member) any { return Object(members) })
		kinds = append(kinds, rapid.SliceOfN(anyCell(depth-1), 0, 3).AsAny(), object)
	}
	return rapid.OneOf(kinds...)
}

func TestACellSurvivesJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cell, space := anyCell(2).Draw(t, "cell"), rapid.SampledFrom([]string{"", " ", "\n"})
		text := space.Draw(t, "before") + string(plainJSON(cell)) + space.Draw(t, "after")
		if got := FromJSON(text); !reflect.DeepEqual(got, cell) {
			t.Fatalf("%s is read as %#v", text, got)
		}
	})
}
