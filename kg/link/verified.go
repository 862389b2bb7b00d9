package link

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/kg"
	"joinery/kg/words"
)

// Served is verified SQL, made to answer the question in hand.
type Served struct {
	kg.Verified
	// Periods are those of the question that the SQL applies.
	Periods []Period
	// Adapted says that it was saved with other periods or values.
	Adapted bool
}

// Serve finds the verified question that a question is, perhaps with other periods or values.
func (l *Linker) Serve(q *Question, today time.Time) (Served, bool) {
	verified := l.graph.Knowledge.Verified
	if at := slices.IndexFunc(verified, func(v kg.Verified) bool { return words.SameQuestion(v.Question, q.Text) }); at >= 0 {
		served := Served{Verified: Dated(verified[at], today, l.graph.Knowledge.Calendar)}
		if served.SQL != verified[at].SQL {
			served.Periods = q.Periods
		}
		return served, true
	}
	for _, v := range verified {
		if share(words.Stems(v.Question), q.Stems) == 0 {
			continue
		}
		if served, ok := adapt(l.Link(v.Question, today), v.SQL, q); ok {
			return served, true
		}
	}
	return Served{}, false
}

var loneYear = regexp.MustCompile(`\b(?:19|20)\d\d\b`)

// slots are a question's periods, with its years among them, and its values, and what is left of it without them.
func slots(q *Question) (periods []Period, values []Mention, rest string) {
	periods, rest = slices.Clone(q.Periods), q.Text
	for _, period := range periods {
		rest = strings.Replace(rest, period.Phrase, "\x00", 1)
	}
	for _, year := range loneYear.FindAllString(rest, -1) {
		number, _ := strconv.Atoi(year)
		periods = append(periods, Period{Phrase: year, Start: year + "-01-01", End: strconv.Itoa(number+1) + "-01-01", Named: true})
	}
	rest = loneYear.ReplaceAllString(rest, "\x00")
	for _, mention := range q.Values {
		if mention.Sure && strings.Contains(rest, mention.Phrase) {
			values, rest = append(values, mention), strings.Replace(rest, mention.Phrase, "\x01", 1)
		}
	}
	// "Last month" takes no "in", and "March 2024" does.
	return periods, values, strings.ReplaceAll(rest, " in \x00", " \x00")
}

// adapt puts a question's periods and values in the SQL of a saved one that is otherwise the same.
// It fails unless each that differs can be found in the SQL, since the answer would else claim a filter that it lacks.
func adapt(saved *Question, sql string, q *Question) (Served, bool) {
	oldPeriods, oldValues, oldRest := slots(saved)
	periods, values, rest := slots(q)
	if !words.SameQuestion(oldRest, rest) || len(periods) != len(oldPeriods) || len(values) != len(oldValues) {
		return Served{}, false
	}
	sql = Undate(sql, saved.Text, oldPeriods)
	for i, period := range periods {
		if !canStandFor(period, oldPeriods[i], sql, i) {
			return Served{}, false
		}
	}
	var swaps []string
	for i, mention := range values {
		at := slices.IndexFunc(oldValues[i].Values, func(v kg.Value) bool {
			return strings.Contains(sql, literal(v.Value)) && strings.Contains(strings.ToLower(sql), strings.ToLower(v.Column))
		})
		if at < 0 {
			return Served{}, false
		}
		old := oldValues[i].Values[at]
		at = slices.IndexFunc(mention.Values, func(v kg.Value) bool { return v.ColumnRef == old.ColumnRef })
		if at < 0 {
			return Served{}, false
		}
		swaps = append(swaps, literal(old.Value), literal(mention.Values[at].Value))
	}
	sql = strings.NewReplacer(swaps...).Replace(Redate(sql, periods))
	return Served{Verified: kg.Verified{Question: saved.Text, SQL: sql}, Periods: periods, Adapted: true}, true
}

func literal(value string) string { return "'" + strings.ReplaceAll(value, "'", "''") + "'" }

// canStandFor reports whether SQL that was written for one period holds for another.
// One of another length fits only SQL that has both its bounds as plain days.
func canStandFor(period, old Period, sql string, index int) bool {
	bounds, plain := map[string]bool{}, true
	for _, parts := range placeholder.FindAllStringSubmatch(sql, -1) {
		if number, _ := strconv.Atoi(parts[2]); max(number, 1) == index+1 {
			bounds[parts[1]], plain = true, plain && parts[3]+parts[5] == ""
		}
	}
	hasFixedYear := loneYear.MatchString(sql)
	return len(bounds) > 0 && !hasFixedYear && (period.months() > 0 && period.months() == old.months() ||
		plain && bounds["start"] && len(bounds) > 1)
}

// months is the length of a period of whole months, or 0.
func (p Period) months() int {
	start, _ := time.Parse(time.DateOnly, p.Start)
	end, _ := time.Parse(time.DateOnly, p.End)
	if start.Day() != 1 || end.Day() != 1 {
		return 0
	}
	return 12*(end.Year()-start.Year()) + int(end.Month()-start.Month())
}
