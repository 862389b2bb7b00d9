package words

import "testing"

func TestANameSpellsAPhraseOrItsThreeInitials(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"SELECT SalesLastYear", "last year"}: true, {"SELECT sales_ytd", "year to date"}: true,
		{"SELECT sales_ly", "last year"}: false, {"SELECT sales, year", "year to date"}: false,
	} {
		if got := InName(pair[0], pair[1]); got != want {
			t.Errorf("%q spells %q: %t", pair[0], pair[1], got)
		}
	}
}
