package source

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joinery/kg"
)

func TestGoingDownLevelByLevelMatchesAsTheWholePathDoes(t *testing.T) {
	name, glob := rapid.StringMatching(`[abé]{1,2}`), rapid.StringMatching(`([abé.*?]|\[ab\]){1,6}`)
	rapid.Check(t, func(t *rapid.T) {
		names, pattern := rapid.SliceOfN(name, 2, 4).Draw(t, "names"), glob.Draw(t, "pattern")
		hiding := NewHiding(pattern)
		for _, outer := range names[:len(names)-1] {
			hiding = hiding.Within(strings.ToUpper(outer))
		}
		if want, _ := path.Match(pattern, strings.Join(names, ".")); hiding.Hides(names[len(names)-1]) != want {
			t.Fatalf("want %t", want)
		}
	})
}

func TestAColumnThatKeepsAHiddenFieldIsLeftOutWhole(t *testing.T) {
	table := &kg.Table{Name: "users", PrimaryKey: []string{"PIN"}, Columns: []*kg.Column{
		{Name: "PIN"}, {Name: "spin"}, {Name: "home", Fields: []kg.Field{{Name: "city"}}},
		{Name: "cards", Fields: []kg.Field{{Name: "chip", Fields: []kg.Field{{Name: "pin"}}}}},
	}}
	var catalog Catalog
	catalog.Add(table, Selection{Hidden: []string{"*.pin", "users.home.street"}})
	if !slices.Equal(table.ColumnNames(), []string{"spin", "home"}) || table.PrimaryKey != nil {
		t.Errorf("the columns are %v, and the key %v", table.ColumnNames(), table.PrimaryKey)
	}
	if !slices.Equal(catalog.Applied, []string{"*.pin"}) || !strings.Contains(fmt.Sprint(catalog.Notes), "the whole of cards") {
		t.Errorf("applied %v, with the notes %v", catalog.Applied, catalog.Notes)
	}
}
