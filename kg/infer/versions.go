package infer

import (
	"slices"

	"joinery/kg"
	"joinery/kg/words"
)

var (
	fromWords = words.Set("from start begin effective eff since")
	toWords   = words.Set("to end until thru through expiry expiration expired exp")
	// validityWords say outright, in a table's name or a column's, that rows are versions.
	validityWords = words.Set("valid effective eff scd history hist version")

	balanceWords = words.Set("balance bal stock inventory hand onhand headcount outstanding mrr arr aum subscriber backlog closing ending")
	// snapshotWords, in a table's name, make balances of its plain quantities and amounts too.
	snapshotWords = words.Set("snapshot balance inventory stock position holding")
	movementWords = words.Set(`movement transaction txn change delta adjustment transfer received sold added new in out inflow outflow
		churned expansion price rate pct percent day`)
)

// findHistory recognises a table whose rows are the versions of something, or returns nil.
func findHistory(e *entity, data Data) *kg.History {
	bound := func(own, other map[string]bool) *field {
		return e.first(func(f *field) bool {
			return f.Kind.IsTime() && f.said.says(own) && !f.said.says(other) && f.Nulls < e.Rows
		})
	}
	from, to := bound(fromWords, toWords), bound(toWords, nil)
	if from == nil {
		return nil
	}
	_, name := e.SplitName()
	saidSo := readPhrase(name).says(validityWords) || from.said.says(validityWords)
	if to == nil {
		if key := without(e.PrimaryKey, from.Name); saidSo && from.inKey() && len(key) > 0 {
			return &kg.History{Key: key, From: from.Name}
		}
		return nil
	}
	for _, key := range historyKeys(e, from) {
		history := kg.History{Key: key, From: from.Name, To: to.Name}
		s := data.Succession(e.Table, history)
		// Bookings of one room never overlap either, but they leave gaps, and they all end.
		seamless := float64(s.Meet+s.DayApart) >= 0.9*float64(s.Pairs) && (to.Nulls > 0 || to.Max >= "2099")
		if s.Pairs > 0 && s.Overlap == 0 && (seamless || saidSo) {
			history.ToInclusive = s.Meet == 0 && s.DayApart > 0
			return &history
		}
	}
	return nil
}

// historyKeys lists what the rows might be versions of, likeliest first.
func historyKeys(e *entity, from *field) [][]string {
	var keys [][]string
	identifiers := e.all(func(f *field) bool { return f.Role == kg.Identifier && !f.Unique && f.Nulls*100 <= e.Rows })
	if own := firstOf(identifiers, func(f *field) bool { return e.noun.has(f.subject.last()) }); own != nil {
		keys = append(keys, []string{own.Name})
	}
	if len(identifiers) > 0 {
		keys = append(keys, []string{identifiers[0].Name})
	}
	if from.inKey() && len(e.PrimaryKey) > 1 {
		keys = append(keys, without(e.PrimaryKey, from.Name))
	}
	return slices.CompactFunc(keys, slices.Equal)
}

func without(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
}

// findBalances finds the measures that hold at each date, in a table that lists the same things again for every date.
func findBalances(e *entity, data Data) []*field {
	date, balances := e.field(e.Date), e.all(isBalance)
	if date == nil || len(balances) == 0 || e.referenced || e.History != nil || !isAsOf(date) {
		return nil
	}
	listed := e.all(func(f *field) bool { return f != date && f.inKey() })
	if !date.inKey() {
		if e.noun.says(movementWords) || len(listed) == 1 && listed[0].glued != "" && !listed[0].said.says(snapshotWords) {
			return nil
		}
		listed = e.all(func(f *field) bool { return !f.Unique && (f.Role == kg.Identifier || f.Role == kg.Group) })
	}
	dates, repeats := data.Dates(e.Table, date.Name, namesOf(listed))
	most := int64(1)
	for _, f := range listed {
		most = max(most, f.Distinct)
	}
	// Most things must be listed on most dates, or the last date of a period would hold only some of them.
	if repeats || dates < 2 || float64(e.Rows) < 0.4*float64(dates*most) {
		return nil
	}
	return balances
}

func isBalance(f *field) bool {
	said := f.said
	if at := slices.Index(said, "stock"); at > 0 && said[at-1] == "in" {
		said = without(said, "in")
	}
	isPlain := isQuantity(f) || f.isNamed(amountWords, costWords) || f.isNamed(words.Set("level available count"), quantityWords)
	inSnapshot := f.of.noun.says(snapshotWords) && !f.of.noun.says(movementWords) && isPlain && !said.says(salesWords)
	return isMeasure(f) && !said.says(movementWords) && (said.says(balanceWords) || inSnapshot)
}

// isAsOf tells the date of a snapshot from one that describes the thing, such as the day an account was opened.
func isAsOf(date *field) bool {
	return !date.said.says(openedWords) || date.said.says(calendarParts)
}
