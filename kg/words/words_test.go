package words_test

import (
	"testing"

	"joinery/kg/words"
)

func TestReductions(t *testing.T) {
	for _, c := range []struct {
		reduce   func(string) string
		in, want string
	}{
		{words.Fold, "Crème  BRÛLÉE!", "creme brulee"},
		{words.Fold, "Straße Łódź", "strasse lodz"},
		{words.Fold, "東京tower", "東 京 tower"},
		{words.Fold, "किताब", "किताब"},
		{words.Squash, "A +", "a+"},
		{words.Phrase, "shipToID2", "ship to id 2"},
		{words.Phrase, "HTTPServer_name", "http server name"},
		{words.Glued, "Order_Categories", "ordercategory"},
		{words.Noun, "statuses", "status"},
		{words.Plural, "city", "cities"},
		{words.Initials, "United States of America", "usa"},
		{words.Initials, "Dark chocolate", ""},
	} {
		if got := c.reduce(c.in); got != c.want {
			t.Errorf("%q gave %q, want %q", c.in, got, c.want)
		}
	}
}

func TestAbbreviates(t *testing.T) {
	for short, want := range map[string]bool{"dep": true, "dept": true, "dpt": true, "de": false, "data": false, "part": false} {
		if words.Abbreviates(short, "department") != want {
			t.Errorf("%q: want %v", short, want)
		}
	}
}
