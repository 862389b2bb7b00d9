package files

import (
	"math"
	"slices"
	"strings"
)

// totalsByFormula marks the rows whose formulas say that they are totals, which holds even if they have no saved result.
func (l *ledger) totalsByFormula() (totals []*entry) {
	for i, e := range l.entries {
		look := l.looks[e.line]
		if look.formula == noSummary {
			continue
		}
		labels := l.labelCount(e)
		isSparse := labels <= 1 && look.formula == sumsRows || i > 0 && labels < l.labelCount(l.entries[i-1])
		followsTotal := len(totals) > 0 && totals[len(totals)-1].line == e.line-1
		standsOut := !look.typedNumbers && (look.bold || isSparse || followsTotal)
		if standsOut || slices.ContainsFunc(edgeWords(e.firstText()), isTotalLabel) {
			totals = append(totals, e)
		}
	}
	// If most rows are worked out from others, that is how the data is made.
	if len(totals)*3 > len(l.entries)*2 {
		return nil
	}
	for _, e := range totals {
		e.total = true
	}
	return totals
}

func (l *ledger) labelCount(e *entry) (count int) {
	for _, column := range l.labels {
		count += pointsIf(!e.at(column).isBlank(), 1)
	}
	return count
}

// meansBesideTotals marks the last rows that give the mean of the data, if they stand next to a total.
func (l *ledger) meansBesideTotals() (means []*entry) {
	r := l.run(false)
	for _, alone := range r.lastRows() {
		e := alone[0]
		neighbours := l.entries[max(0, e.index-1):min(len(l.entries), e.index+2)]
		if isMean, _ := r.summarisesAll(e); isMean && slices.ContainsFunc(neighbours, func(n *entry) bool { return n.total }) {
			e.total, means = true, append(means, e)
		}
	}
	return means
}

// otherSuspects are the rows that look like summaries, though they are not the sum of a block.
func (l *ledger) otherSuspects() []*entry {
	var suspects []*entry
	for _, e := range l.entries {
		if l.looks[e.line].formula != noSummary && len(suspects)*3 <= len(l.entries)*2 {
			suspects = append(suspects, e)
		}
	}
	suspects = append(suspects, l.differences()...)
	r := l.run(false)
	for _, alone := range r.lastRows() {
		if isMean, isOther := r.summarisesAll(alone[0]); isMean || isOther {
			suspects = append(suspects, alone[0])
		}
	}
	for _, members := range l.alike {
		members = slices.DeleteFunc(members, func(e *entry) bool { return e.total })
		if r.equalsTheRest(members) {
			return append(suspects, members...)
		}
	}
	return suspects
}

// differences are the rows that follow a total and take it from an earlier one, as a profit does.
func (l *ledger) differences() (found []*entry) {
	const reach = 4
	var totals []*entry
	for i, e := range l.entries {
		follows := len(totals) > 1 && totals[len(totals)-1].index == i-1 && e.isData() && !e.summed
		isDifference := follows && slices.ContainsFunc(totals[max(0, len(totals)-reach):len(totals)-1], func(earlier *entry) bool {
			return l.isDifference(e, earlier, totals[len(totals)-1])
		})
		if isDifference {
			found = append(found, e)
		}
		if e.numbers != nil && (e.total || isDifference) {
			totals = append(totals, e)
		}
	}
	return found
}

func (l *ledger) isDifference(e, first, second *entry) bool {
	for i, m := range l.measures {
		if e.numbers[i] != 0 && m.equals(e.numbers[i], first.numbers[i]-second.numbers[i], 2) {
			return true
		}
	}
	return false
}

// summarisesAll reports whether a row stands out from all above it, and has their mean, or else their count or a number near their sum.
func (r *run) summarisesAll(e *entry) (isMean, isOther bool) {
	if r.before[e.index].rows < 3 {
		return false, false
	}
	m := &match{entry: e, block: slices.DeleteFunc(slices.Clone(r.entries[:e.index]), func(above *entry) bool { return !above.isData() })}
	followsGap := e.line > r.entries[e.index-1].lastLine()+1
	marks := r.compareLabels(m) + pointsIf(followsGap, 1)
	if marks == 0 || m.record {
		return false, false
	}
	for i, value := range e.numbers {
		s := spreadOf(m.block, i)
		mean := s.sum / float64(s.values)
		isCount := followsGap && value == float64(m.rowCount()) && !r.measures[i].identifies
		isOther = isOther || isCount
		if s.values >= 3 && s.least < s.most && !r.measures[i].identifies {
			isMean = isMean || value != math.Trunc(value) && math.Abs(value-mean) <= min(0.005, math.Abs(mean)*1e-3)
			isOther = isOther || (marks > 1 || s.values > 5) && value > 1.5*s.most && value >= s.sum*0.6 && value <= s.sum*1.5
		}
	}
	return isMean, isOther
}

// equalsTheRest reports whether a few rows add up to the same as all the others, as totals do that stand apart from their groups.
func (r *run) equalsTheRest(members []*entry) bool {
	rest := r.dataRows() - len(members)
	if len(members) < 2 || rest < 2*len(members) {
		return false
	}
	for i, m := range r.measures {
		own := spreadOf(members, i)
		others := r.before[len(r.ordered)].sums[i] - own.sum
		// The more rows there are, the more sets of them to try, and the more digits it takes to rule out chance.
		isPrecise := !m.identifies && significantDigits(own.sum) >= 2 && math.Abs(own.sum)/m.step >= 5*float64(rest)
		if isPrecise && m.equals(own.sum, others, 1) {
			return r.lacksOwnValues(members)
		}
	}
	return false
}

// lacksOwnValues reports whether the members' dates all occur in other rows. Payments that settle invoices have their own.
func (l *ledger) lacksOwnValues(members []*entry) bool {
	for _, column := range l.labels {
		counts := map[string]int{}
		for _, e := range l.entries {
			counts[e.at(column).text]++
		}
		isOwn := func(e *entry) bool {
			return counts[e.at(column).text] == 1 && strings.ContainsAny(e.at(column).text, "0123456789")
		}
		if slices.ContainsFunc(members, isOwn) {
			return false
		}
	}
	return true
}
