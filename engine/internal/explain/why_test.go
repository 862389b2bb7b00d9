package explain

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

const germanWeb = "orders.channel = web and customers.country = Germany"

func TestTheShopsDipIsFound(t *testing.T) {
	for _, metric := range []string{"revenue", "orders", "buying customers", "sum(shipping_fee)", "shipping fee", "profit"} {
		e := why(t, shop(t), WhyRequest{Metric: metric, Period: "2025-05"})
		if got := labels(e.Causes); !slices.Equal(got, []string{germanWeb}) || e.Verdict != Concentrated || len(e.Findings) > 0 {
			t.Errorf("%s: got %q, %v", metric, got, e.Findings)
		}
	}
	e := why(t, shop(t), WhyRequest{Metric: "sales", Period: "2025-05", Where: "country = 'Germany'"})
	wantIn(t, e.Text, "revenue where country = 'Germany' fell by", "- orders.channel = web fell by 10,058.50 (89.5%)",
		"By product: price", "1 part of it changed differently")
	wantIn(t, e.Causes[0].Segment, "[{orders channel web}]")
	wantIn(t, e.Breakdowns, "postage_band", "categories.name")
}

// checkFigures runs a movement's own query.
func checkFigures(t *testing.T, m Movement) {
	t.Helper()
	row := rowsOf(t, shop(t), m.Query)[0]
	if !isClose(approximate(row[0]), approximate(m.Before)) || !isClose(approximate(row[1]), approximate(m.After)) {
		t.Errorf("%s gives %v, and not %v", m.Query, row, m.cells())
	}
}

func TestFiguresComeFromTheirQueriesAndStepsAddUp(t *testing.T) {
	for metric, kinds := range map[string]string{
		"revenue": "price_volume_mix new_lost_kept", "units sold": "new_lost_kept", "buying customers": "new_lost_kept",
		"average order value": "rate_mix", "profit margin": "rate_mix", "avg(quantity)": "rate_mix",
		"share(COUNT(orders), status = 'cancelled')":                    "rate_mix",
		"1 - sum(refund) / revenue":                                     "rate_mix",
		"round(avg(shipping_fee) FILTER (WHERE channel <> 'phone'), 9)": "rate_mix",
	} {
		e := why(t, shop(t), WhyRequest{Metric: metric, Period: "2025-05", Versus: "2024-05"})
		checkFigures(t, e.Movement)
		checkFigures(t, e.Breakdowns[0].Movers[0].Movement)
		for _, c := range e.Causes {
			checkFigures(t, c.Movement)
		}
		var got []string
		for _, split := range append(e.Splits, Split{Steps: e.Steps}) {
			total := 0.0
			for _, step := range split.Steps {
				total += step.Change
			}
			if got = append(got, split.Kind); !isClose(total, approximate(e.Change)) {
				t.Errorf("%s: %+v add up to %v, and not %s", metric, split, total, *e.Change)
			}
		}
		if strings.TrimSpace(strings.Join(got, " ")) != kinds {
			t.Errorf("%s has the splits %q", metric, got)
		}
	}
}

func TestSplitsMatchASumWorkedByHand(t *testing.T) {
	v := folder(t, "sales.csv", `sold_on,customer,product,quantity,amount
2024-04-10,Ann,tea,10,20
2024-04-10,Bo,pot,2,60
2024-05-10,Bo,tea,20,60
2024-05-10,Cy,pot,4,120
`)
	e := why(t, v, WhyRequest{Metric: "sum(amount)", Period: "2024-05", By: []string{"product"}})
	wantIn(t, e.Text, "price +20, volume +80, mix 0", "in May 2024 but not April 2024 +120, in April 2024 but not May 2024 -20, in both 0")
	e = why(t, v, WhyRequest{Metric: "sum(amount) / sum(quantity)", Period: "2024-05", By: []string{"product"}})
	if rate := e.Splits[0].Steps[0].Change; !isClose(rate, 20.0/24) {
		t.Errorf("the rate's step is %v", rate)
	}
}

func TestSplitsCountOnlyTheRowsThatTheMetricDoes(t *testing.T) {
	v := folder(t, "sales.csv", `sold_on,customer,product,quantity,amount,status,paid
2024-04-10,Ann,tea,10,20,done,20
2024-04-10,Bo,pot,2,60,done,60
2024-04-10,Cy,pot,7,70,void,
2024-05-10,Ann,tea,5,15,void,
2024-05-10,Di,tea,1,15,void,
2024-05-10,Bo,tea,20,60,done,60
2024-05-10,Cy,pot,4,120,done,120
`)
	const kept = "[{Price 20} {Volume 80} {Mix 0}] [{New 120} {Lost -20} {Kept 0}]"
	for metric, want := range map[string]string{
		"filtered(sum(amount), status <> 'void')":                                    kept,
		"sum(amount) FILTER (WHERE status = 'done')":                                 kept,
		"sum(CASE WHEN status = 'done' THEN amount END)":                             kept,
		"sum(amount * CASE status WHEN 'void' THEN 0 ELSE 1 END)":                    kept,
		"filtered(sum(amount), status = 'done') + filtered(sum(amount), amount < 0)": kept,
		"sum(paid)":   kept,
		"sum(amount)": "[{New 15} {Lost 0} {Kept 45}]",
		"sum(amount) + filtered(sum(amount), amount < 0)": "[{New 15} {Lost 0} {Kept 45}]",
	} {
		var got []string
		for _, split := range why(t, v, WhyRequest{Metric: metric, Period: "2024-05", By: []string{"product"}}).Splits {
			got = append(got, fmt.Sprint(split.Steps))
		}
		if !strings.HasSuffix(strings.Join(got, " "), want) {
			t.Errorf("%s has the splits %s, and not %s", metric, got, want)
		}
	}
	e := why(t, v, WhyRequest{Metric: "count(DISTINCT customer) FILTER (WHERE status = 'done')", Period: "2024-05"})
	wantIn(t, e.Splits, "[{New 1} {Lost -1} {Kept 0}]")
}

func TestVerdicts(t *testing.T) {
	for request, want := range map[[3]string]string{
		{"revenue", "2024", ""}:                  "even",
		{"orders", "2025-02", ""}:                "chance fewer_days",
		{"median(quantity)", "2025-05", ""}:      "untested",
		{"revenue", "2023-01", ""}:               "untested empty_period",
		{"revenue", "2025-05", "country = 'Oz'"}: "untested unknown_value",
	} {
		e := why(t, shop(t), WhyRequest{Metric: request[0], Period: request[1], Where: request[2], By: []string{"channel"}})
		if got := strings.TrimSpace(string(e.Verdict) + " " + codes(e.Findings)); got != want {
			t.Errorf("%q: got %s: %s", request, got, e.Text)
		}
	}
}

func TestBadRequestsSayWhatIsWrong(t *testing.T) {
	for want, request := range map[string]WhyRequest{
		"did you mean revenue":    {Metric: "revenu"},
		"is not one metric":       {Metric: "revenue, profit"},
		`"" is not one metric`:    {},
		"is not a metric":         {Metric: "customers.country"},
		"compares periods":        {Metric: "growth(revenue)"},
		"is not a period":         {Metric: "revenue", Period: "lately"},
		"overlap":                 {Metric: "revenue", Period: "2024", Versus: "2024-03"},
		"is not a condition":      {Metric: "revenue", Where: "true LIMIT 1"},
		"not about a total":       {Metric: "revenue", Where: "revenue < 0"},
		"is not a group":          {Metric: "revenue", By: []string{"profit"}},
		"can have several of its": {Metric: "orders", By: []string{"categories.name"}},
	} {
		_, err := Why(t.Context(), shop(t), request)
		wantIn(t, err, want)
	}
}

// daily writes sales for the days of April and May 2024 that are wanted. Nothing is sold on Sundays.
func daily(wanted func(day time.Time) bool, regions ...string) string {
	text := "sold_on,weekday,month_name,region,amount\n"
	for day := time.Date(2024, 4, 1, 0, 0, 0, 0, time.UTC); day.Month() < time.June; day = day.AddDate(0, 0, 1) {
		for i := 0; i < 20*len(regions) && wanted(day) && day.Weekday() != time.Sunday; i++ {
			text += fmt.Sprintf("%s,%s,%s,%s,%d\n",
				day.Format(time.DateOnly), day.Weekday(), day.Month(), regions[i%len(regions)], 10+(i+day.Day())%7)
		}
	}
	return text
}

func TestDullCausesComeFirst(t *testing.T) {
	request := WhyRequest{Metric: "sum(amount)", Period: "2024-05"}
	inMay := func(from, to int) func(time.Time) bool {
		return func(day time.Time) bool { return day.Month() != time.May || day.Day() < from || day.Day() > to }
	}
	e := why(t, folder(t, "sales.csv", daily(inMay(0, 0), "North", "South")), request)
	if len(e.Causes) > 0 || strings.Contains(codes(e.Findings), "missing") || len(e.Breakdowns) != 1 {
		t.Errorf("Sundays, or a month with five Fridays, were noticed: %s, %v", e.Text, e.Breakdowns)
	}
	e = why(t, folder(t, "sales.csv", daily(inMay(13, 17), "North", "South")), request)
	wantIn(t, strings.Split(e.Text, "\n")[1], "sales has no rows from 2024-05-12 to 2024-05-17, where about 200 would be usual.")
	v := folder(t, "sales.csv", daily(inMay(11, 31), "North", "South"))
	e = why(t, v, request)
	wantIn(t, strings.Split(e.Text, "\n")[1], "only part of May 2024", "Against the same days, 2024-04-01 to 2024-04-10")
	wantIn(t, why(t, v, WhyRequest{Metric: "sum(amount)"}).Period.Name, "April 2024")

	in := func(month time.Month) func(time.Time) bool {
		return func(day time.Time) bool { return day.Month() == month }
	}
	e = why(t, folder(t, "sales_2024-04-01.csv", daily(in(time.April), "North"), "sales_2024-04-02.csv", daily(in(time.April), "South"),
		"sales_2024-05-01.csv", daily(in(time.May), "North")), request)
	wantIn(t, e.Text, "come from 2 of the files", "check that its data is not missing")
}

func TestABalanceIsComparedAtEachPeriodsEnd(t *testing.T) {
	text := "snapshot_date,warehouse,sku,on_hand\n"
	for day := range 61 {
		for item := range 80 {
			level := 50 + item + day/20 + (day*item)%3
			if item%4 == 1 && day > 50 {
				level /= 2
			}
			date := time.Date(2024, 4, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			text += fmt.Sprintf("%s,Depot %c,SKU%d,%d\n", date, 'A'+item%4, item/4, level)
		}
	}
	v := folder(t, "inventory.csv", text)
	e := why(t, v, WhyRequest{Metric: "on_hand"})
	last := rowsOf(t, v, "SELECT sum(on_hand) FROM inventory WHERE snapshot_date = '2024-05-31'")[0][0]
	if !slices.Equal(labels(e.Causes), []string{"inventory.warehouse = Depot B"}) || approximate(e.After) != approximate(last) {
		t.Error(e.Text)
	}
}

func TestLargeDataIsSampledAndItsFiguresStayExact(t *testing.T) {
	whole := why(t, shop(t), WhyRequest{Metric: "revenue", Period: "2025-05"})
	defer func(usual int) { maxCells = usual }(maxCells)
	maxCells = 15_000
	sampled := why(t, shop(t), WhyRequest{Metric: "revenue", Period: "2025-05"})
	if codes(sampled.Findings) != "sampled" || fmt.Sprint(sampled.Rows.Rows) != fmt.Sprint(whole.Rows.Rows) {
		t.Errorf("got %v, %s", sampled.Findings, sampled.Text)
	}
	for _, breakdown := range sampled.Breakdowns {
		at := slices.IndexFunc(whole.Breakdowns, func(other Breakdown) bool { return other.Group == breakdown.Group })
		for i, mover := range breakdown.Movers {
			if want := whole.Breakdowns[at].Movers[i]; mover.Label != want.Label || *mover.Change != *want.Change {
				t.Errorf("the sample's mover is %s, and not %s", mover.Label, want.Label)
			}
		}
	}
	maxCells = 8000
	byDays := why(t, folder(t, "sales.csv", daily(func(time.Time) bool { return true }, "North", "South")), WhyRequest{Metric: "sum(amount)"})
	wantIn(t, codes(byDays.Findings), "sampled")
}

func TestQuestionsAreAnsweredOnlyIfEveryWordIsUnderstood(t *testing.T) {
	for question, want := range map[string]string{
		"Why did sales drop in May?":                         "From April 2025 to May 2025, revenue fell",
		"why were orders up in May 2025":                     "It did not rise. From April 2025 to May 2025, the number of orders fell",
		"What's behind the dip in revenue in 2025-05?":       germanWeb,
		"Why did profit grow in Q2 2025 compared to Q2 2024": "From Q2 2024 to Q2 2025, profit",
		"why did revenue fall in Germany from April to May?": "From April 2025 to May 2025, revenue where customers.country = 'Germany' fell",
		"How are we doing?":                                  "December 2025, against November 2025 and December 2024.",
		"Why did sales drop in May, excluding Germany?":      "",
		"Why did sales not drop in May?":                     "",
		"Why did sales drop in Germany and France?":          "",
		"Why did sales drop in May and June?":                "",
		"Why do customers return the milk frother?":          "",
		"Why is the sky blue?":                               "",
		"How are we doing on returns?":                       "",
		"What were sales in May?":                            "",
	} {
		reply, err := Asked(t.Context(), shop(t), question)
		must(t, err)
		if (reply == nil) != (want == "") {
			t.Errorf("%s: got %+v", question, reply)
		} else if reply != nil {
			wantIn(t, reply.Text, want)
			if rows := rowsOf(t, shop(t), reply.Query); len(rows) < 2 {
				t.Errorf("%s gives %v", reply.Query, rows)
			}
		}
	}
}
