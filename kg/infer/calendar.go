package infer

import (
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

const minCalendarMatched = 0.99

var calendarNames = words.Set("date calendar day time fiscal dimension kalender calendario")

// calendarDay is the date column of a table that does nothing but list the days, or nil.
func calendarDay(e *entity) *field {
	named := e.noun.saysOnly(calendarNames)
	parts := len(e.all(func(f *field) bool { return f.said.says(calendarParts) && !holdsTime(f.Column) }))
	if !named && parts*2 < len(e.fields) || e.Rows < 28 {
		return nil
	}
	return best(e.fields, func(f *field) float64 {
		first, last, ok := f.Days()
		days := (last.Unix()-first.Unix())/(24*60*60) + 1
		// A warehouse adds a row or two for dates that are not known, often far from the rest.
		everyDay := ok && f.Unique && (days <= e.Rows || named)
		switch {
		case !everyDay || !isWholeDays(f) || days < e.Rows-3:
			return 0
		case f.Kind.IsTime():
			return 2
		}
		return 1
	})
}

// isWholeDays rules out moments with a time of day, going by the first and the last.
func isWholeDays(f *field) bool {
	return f.Kind != kg.Timestamp || strings.Contains(f.Min, " 00:00:00") && strings.Contains(f.Max, " 00:00:00")
}

// calendarLinks joins dates to a calendar that has them all, whatever they are called.
// A calendar that others reach by a number of its own is left to those.
func calendarLinks(entities []*entity, links []*kg.Relationship, measure Measure) ([]*kg.Relationship, error) {
	var found []*kg.Relationship
	for _, calendar := range entities {
		byNumber := func(r *kg.Relationship) bool {
			return r.RefTable == calendar.Name && !holdsTime(calendar.Column(r.RefColumns[0]))
		}
		if calendarDay(calendar) == nil || slices.ContainsFunc(links, byNumber) {
			continue
		}
		for _, link := range datesWithin(calendar, entities, slices.Concat(links, found)) {
			matched, err := measure(link.Link)
			if err != nil {
				return nil, err
			}
			if matched >= minCalendarMatched {
				link.Matched, found = matched, append(found, link)
			}
		}
	}
	return found, nil
}

// datesWithin proposes a link for each date that has none yet, and whose range is inside the calendar's.
func datesWithin(calendar *entity, entities []*entity, links []*kg.Relationship) []*kg.Relationship {
	linked := map[kg.ColumnRef]bool{}
	for _, r := range links {
		linked[kg.ColumnRef{Table: r.Table, Column: r.Columns[0]}] = len(r.Columns) == 1
	}
	var proposed []*kg.Relationship
	for _, e := range entities {
		if e.family != calendar.family || calendarDay(e) != nil {
			continue
		}
		for _, f := range e.all(func(f *field) bool { return holdsTime(f.Column) && !linked[f.ref()] && !f.said.says(asideWords) }) {
			day := calendar.first(func(day *field) bool { return day.Unique && day.Form == f.Form && spans(day, f) })
			if day == nil || !isWholeDays(f) {
				continue
			}
			link := kg.Link{Table: e.Name, Columns: []string{f.Name}, RefTable: calendar.Name, RefColumns: []string{day.Name}}
			proposed = append(proposed, &kg.Relationship{
				Link: link, Origin: kg.Inferred, Cardinality: Cardinality(link, e.Table, calendar.Table),
				Confidence: confidence(3), Evidence: []string{"its days are in the calendar"},
			})
		}
	}
	return proposed
}

func spans(outer, inner *field) bool {
	first, last, ok := outer.Days()
	from, to, known := inner.Days()
	return ok && known && !from.Before(first) && !to.After(last)
}
