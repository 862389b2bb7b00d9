package suggest

import (
	"slices"
	"strconv"

	"joinery/engine/internal/period"
	"joinery/engine/internal/short"
)

const (
	listedYears    = 6
	listedQuarters = 4
	listedMonths   = 12
)

var recentPeriods = []string{"this month", "last month", "last 7 days", "last 30 days", "this year"}

// periods are the one that was typed, and those of the data's latest that match it.
func (s *search) periods(typed string) *Offers {
	found := &Offers{Offers: []Offer{}}
	if s.try(short.Condition, "year = 2000") != nil {
		return found
	}
	parser := period.Parser{Today: s.compiler.Today, Calendar: s.graph.Knowledge.Calendar}
	add := func(p period.Period, detail string) {
		if !slices.ContainsFunc(found.Offers, func(other Offer) bool { return other.Label == p.Name }) {
			stretch := &short.Stretch{Conditions: []string{p.Condition()}, Label: p.Name}
			found.Offers = append(found.Offers, Offer{Label: p.Name, Detail: detail, Period: stretch})
		}
	}
	covered := period.Between(s.around.From, s.around.To)
	if !s.around.To.IsZero() {
		parser.Latest = covered.LastDay()
	}
	if p, err := parser.Parse(typed); err == nil {
		add(p, "")
	}
	offer := func(text, detail string) {
		p, err := parser.Parse(text)
		if err == nil && (s.around.To.IsZero() || p.Overlaps(covered)) && s.matches(p.Name, detail) {
			add(p, detail)
		}
	}
	for _, phrase := range recentPeriods {
		offer(phrase, phrase)
	}
	for _, text := range latestPeriods(parser) {
		offer(text, "")
	}
	return found
}

// latestPeriods spells the last years, quarters and months of the data, or else of the calendar.
func latestPeriods(parser period.Parser) (texts []string) {
	last := parser.Latest
	if last.IsZero() {
		last = parser.Today
	}
	month := period.MonthOf(last)
	for back := range listedYears {
		texts = append(texts, strconv.Itoa(last.Year()-back))
	}
	for back := range listedQuarters {
		day := month.Back(3 * back).From()
		texts = append(texts, strconv.Itoa(day.Year())+"-Q"+strconv.Itoa((int(day.Month())+2)/3))
	}
	for back := range listedMonths {
		texts = append(texts, month.Back(back).String())
	}
	return texts
}
