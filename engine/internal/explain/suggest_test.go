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
		{shop(t), "", "Revenue by channel in December 2025"},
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

func TestOverviewNamesUnreadFilesAndRanksNoOrphans(t *testing.T) {
	patients, visits := "patient_id,first_name,last_name\n", "visit_id,patient_id,seen_on,minutes\n"
	for i := range 400 {
		day := time.Date(2024, 1, 1+i/4, 0, 0, 0, 0, time.UTC)
		visits += fmt.Sprintf("%d,%d,%s,%d\n", 1000+i, 1+i%50, day.Format(time.DateOnly), 10+i%7)
		if i < 48 {
			patients += fmt.Sprintf("%d,Ann%c,Lee%c\n", 1+i, 'a'+i%20, 'a'+i%23)
		}
	}
	v := folder(t, "patients.csv", patients, "visits.csv", visits, "torn.xlsx", "not a workbook")
	o, err := Survey(t.Context(), v, OverviewRequest{})
	must(t, err)
	wantIn(t, o.Problems, "torn.xlsx was left out")
	wantIn(t, o.Text, "Average minutes was")
	suggestions, err := Suggest(t.Context(), v, "")
	must(t, err)
	wantIn(t, suggestions[2].Question, "Top patients")
	if top := rowsOf(t, v, suggestions[2].Query); len(top) != 10 || strings.Contains(fmt.Sprint(top), "nil") {
		t.Errorf("the top patients are %v", top)
	}
}

func TestWhyCountsThingsThatAreDatedByTheirChildren(t *testing.T) {
	request := WhyRequest{Metric: "COUNT(products)", Period: "2025-05", Where: "orders.channel = 'phone'"}
	wantIn(t, why(t, shop(t), request).Text, "stayed at 16")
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
