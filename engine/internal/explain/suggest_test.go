package explain

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"joinery/engine/internal/display"
	"joinery/engine/internal/workspace"
)

func TestEverySuggestionIsAnsweredWithNoModel(t *testing.T) {
	visits, wards := "visit_id,seen_on,ward\n", "ward,beds,wing\nelm,10,east\noak,12,east\nash,9,west\nfir,30,west\n"
	for i := range 400 {
		day := time.Date(2024, 1, 1+i/4, 0, 0, 0, 0, time.UTC)
		visits += fmt.Sprintf("%d,%s,%s\n", i, day.Format(time.DateOnly), []string{"elm", "oak", "ash"}[i%3])
	}
	for _, c := range []struct {
		view       *workspace.View
		when, want string
	}{
		{shop(t), "", "Top customers by revenue in December 2025"},
		{shop(t), "2025-Q2", "Revenue by country in Q2 2025"},
		{folder(t, "visits.csv", visits), "", "The number of visits by ward in March 2024"},
		{folder(t, "wards.csv", wards), "", "highest total beds"},
	} {
		suggestions, err := Suggest(t.Context(), c.view, c.when)
		must(t, err)
		wantIn(t, suggestions, c.want)
		for _, s := range suggestions {
			if s.Query != "" {
				rowsOf(t, c.view, s.Query)
			} else if reply, err := Asked(t.Context(), c.view, s.Question); reply == nil {
				t.Errorf("%q would go to a model (%v)", s.Question, err)
			}
		}
	}
}

func TestAPercentageIsShownAsOne(t *testing.T) {
	const share = "share(COUNT(orders), channel = 'web')"
	o, err := Survey(t.Context(), shop(t), OverviewRequest{Period: "2025-05", Metrics: []string{share, "orders"}})
	must(t, err)
	percentages := func(summary Summary, row int) (columns []string) {
		for i, cell := range display.OfSummary(summary.Rows, summary.PercentRows...).Cells()[row] {
			if strings.HasSuffix(cell, "%") {
				columns = append(columns, summary.Columns[i].Name)
			}
		}
		return columns
	}
	got := fmt.Sprint(percentages(o.Summary, 0), percentages(o.Summary, 1), percentages(o.Why.Summary, 0))
	if want := "[value before growth year_earlier growth_on_year] [growth growth_on_year] [before after growth]"; got != want {
		t.Errorf("the percentages are %s, want %s", got, want)
	}
	wantIn(t, o.Metrics[0].Shown, "% down", "points on April 2025")
}
