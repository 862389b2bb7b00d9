package infer

import (
	"slices"

	"joinery/kg"
	"joinery/kg/words"
)

var (
	// timeWords say only that a column holds a time.
	timeWords = words.Set("date time timestamp datetime ts dt day month week period at on of key id sk utc local datum fecha data")
	// happenedWords say when a row came about, and openedWords when something that lasts did.
	happenedWords = words.Set(`order ordered ord sale sold purchase purchased placed transaction txn invoice posted posting occurred
		event snapshot`)
	openedWords = words.Set(`create created creation hire hired join joined signup signed registered registration open opened start started
		begin from effective issue issued booked added since release released launch launched`)
	// laterWords mark a step after the one that a row records.
	laterWords = words.Set(`ship shipped shipping due required deliver delivered delivery return returned end ended to until expiry expire
		expiration commit receipt received paid close closed cancel cancelled canceled completed finished fulfilled approved estimated
		expected discontinued termination terminated resolved next`)
	// asideWords mark a date that is not when a row happened: bookkeeping, or a fact about a person.
	asideWords = words.Set(`modified update updated last load loaded etl sync synced import imported extracted deleted
		birth born dob birthday death`)
)

func holdsTime(column *kg.Column) bool {
	forms := []kg.Form{kg.DateAsText, kg.DateAsNumber, kg.EpochSeconds, kg.EpochMillis, kg.EpochMicros}
	return column.Kind.IsTime() || slices.Contains(forms, column.Form)
}

// isDated reports whether a column gives a date that can be read in only one way.
func isDated(f *field) bool {
	ambiguous := f.Form == kg.DateAsText && f.Layout == ""
	return f.Nulls < f.of.Rows && (holdsTime(f.Column) && !ambiguous || f.refers != nil && f.refers.Calendar)
}

// findDate picks the column that says when a row happened, or returns nil.
func findDate(e *entity) *field {
	if e.Calendar {
		return e.field(e.Date)
	}
	date := best(e.all(isDated), dateScore)
	if header := e.header(); date != nil && header.entity != nil && dateScore(date) < plainDate && hasDate(header.entity) {
		return nil // a line is of its order's date, whenever it was shipped
	}
	return date
}

func hasDate(e *entity) bool { return best(e.all(isDated), dateScore) != nil }

// plainDate is the least score of a column that is named as the row's own date.
const plainDate = 5

func dateScore(f *field) float64 {
	what := slices.DeleteFunc(slices.Clone(f.said), func(word string) bool { return timeWords[word] })
	filled := 1 - float64(f.Nulls)/float64(f.of.Rows)
	isOwn := func(word string) bool { return sameAction(word, f.of.noun.last()) }
	switch {
	case what.says(asideWords):
		return 0
	case len(what) > 0 && !slices.ContainsFunc(what, func(word string) bool { return !isOwn(word) }):
		return plainDate + 2*filled
	case len(what) == 0:
		return plainDate + 1.5*filled
	case what.says(laterWords):
		return filled
	case what.says(happenedWords):
		return 3.5 + filled
	case what.says(openedWords):
		return 2.5 + filled
	}
	return 1.2 + filled
}

// sameAction reports whether a word is a noun's own verb or short form, as "shipped" is for "shipment".
func sameAction(word, noun string) bool {
	irregular := map[string]string{"sold": "sale", "paid": "payment"}
	return irregular[word] == noun || word == noun || sharesRoot(words.Stem(word), noun) || words.Abbreviates(word, noun)
}
