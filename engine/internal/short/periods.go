package short

import (
	"fmt"
	"slices"
	"time"
)

func (p *plan) otherGroups() []*node {
	return those(p.groups, func(n *node) bool { return !p.isTimely(n) })
}

// ordinal numbers the periods, so that a frame can be a distance on the calendar. It gives that distance for a lag.
func (p *plan) ordinal(start *node, lag offset) (*node, int) {
	switch {
	case p.time.unit.size().months > 0:
		return monthsUpTo(start), lag.months
	case lag.months > 0:
		return call("+", call("*", monthsUpTo(start), number(31)), call("day", start)), 31 * lag.months
	}
	return dateDifference("day", day(dateOf(1970, time.January, 1)), start), lag.days
}

// maxPeriodsBack bounds the n of previous(m, n), so that a year such as 2024 is not taken for one.
const maxPeriodsBack = 1000

// lagOf is how far back previous, change or growth looks.
func (p *plan) lagOf(n *node) offset {
	t := &p.time
	if t.unit == "" && !t.selected.isClosed() {
		p.failForPeriod()
	}
	own := t.unit.size()
	if t.unit == "" {
		own = t.selected.size()
	}
	if len(n.args) == 1 {
		return own
	}
	if count, isNumber := n.args[1].whole(); isNumber && count >= 1 && count <= maxPeriodsBack {
		return own.times(count)
	}
	named, isUnit := timeWords[n.args[1].op]
	if n.args[1].kind == periodNode {
		named, isUnit = n.args[1].unit(), true
	}
	lag := named.size()
	if t.unit == weeks && lag.months == 12 {
		return weeks.size().times(52)
	}
	fits := t.unit == "" || t.unit == days || lag == own || own.months > 0 && lag.months > 0 && lag.months%own.months == 0
	if !isUnit || !fits {
		fail(Unclear, "the second argument of %s is a longer period to look back by, as in %[1]s(revenue, year)", n.op)
	}
	return lag
}

func (p *plan) previous(n *node, in setting) *node {
	t := &p.time
	lag := p.lagOf(n)
	in.looking, in.back = true, offset{in.back.months + lag.months, in.back.days + lag.days}
	before := p.lower(n.args[0], in)
	if t.unit == "" {
		return mapAtoms(before, func(atom *node) *node {
			named := *atom
			named.written = "previous_" + p.nameOf(atom)
			return &named
		})
	}
	t.lags = distinct(append(t.lags, lag), itself)
	order, distance := p.ordinal(t.start, lag)
	return mapAtoms(before, func(atom *node) *node {
		frame := fmt.Sprintf(" RANGE BETWEEN %d PRECEDING AND %[1]d PRECEDING", distance)
		earlier := window("MAX", "previous_"+p.nameOf(atom), atom, p.otherGroups(), order, frame)
		if !atom.isZeroWhenEmpty() {
			return earlier
		}
		// An empty period is 0, but one before the data starts is unknown.
		earlier = call("coalesce", earlier, number(0))
		if first := p.firstPeriod(atom); first != nil {
			firstOrder, _ := p.ordinal(first, lag)
			return call("case", call(">=", call("-", order, number(distance)), firstOrder), earlier, null)
		}
		return earlier
	})
}

// firstPeriod is the period in which an atom's data starts, or nil if the profile shows that to be before any that is read.
func (p *plan) firstPeriod(atom *node) *node {
	date := p.dated(p.time.clock, atom.home.place)
	table := date.args[0].field.anchor
	covered, known := coverage(date.args[0].field)
	if from := p.timeRead().from; known && !from.IsZero() && !from.Before(p.calendar.periodOf(p.time.unit, covered.from).from) {
		return nil
	}
	if p.time.firsts[date.key()] == nil {
		rows := p.newScope(place{anchor: table})
		first := p.spell(period(p.time.unit, call("MIN", rows.resolve(date))))
		name := p.step(snake(table.BareName())+"_start", selection{columns: []string{first + " AS first_period"}, from: rows.from()})
		p.time.firsts[date.key()] = keyword("(SELECT first_period FROM " + name + ")")
	}
	return p.time.firsts[date.key()]
}

const maxAveraged = 1000

func (p *plan) movingAverage(n *node, in setting) *node {
	t := &p.time
	count, isWhole := n.args[1].whole()
	if !isWhole || count < 1 || count > maxAveraged {
		fail(Unclear, "moving_average takes a number of periods from 1 to %d, as in moving_average(revenue, 3)", maxAveraged)
	}
	if t.unit == "" {
		p.failForPeriod()
	}
	reach := t.unit.size().times(count - 1)
	in.looking, in.back = true, offset{in.back.months + reach.months, in.back.days + reach.days}
	metric := p.lower(n.args[0], in)
	order, distance := p.ordinal(t.start, reach)
	frame := fmt.Sprintf(" RANGE BETWEEN %d PRECEDING AND CURRENT ROW", distance)
	if !whenEmpty(metric).is(0) {
		return window("AVG", p.nameOf(n), metric, p.otherGroups(), order, frame)
	}
	// Near the start of the data there are fewer periods to take the mean of.
	periods := number(count)
	atoms := find(aggregateNode, metric)
	if firsts := mapped(atoms, p.firstPeriod); !slices.Contains(firsts, nil) {
		first := firsts[0]
		if firsts = distinct(firsts, (*node).key); len(firsts) > 1 {
			first = call("least", firsts...)
		}
		firstOrder, size := p.ordinal(first, t.unit.size())
		soFar := call("+", call("/", call("-", order, firstOrder), number(size)), number(1))
		periods = call("case", call(">=", order, firstOrder), call("least", periods, soFar), null)
	}
	return call("/", window("SUM", "recent_"+p.nameOf(n.args[0]), metric, p.otherGroups(), order, frame), periods)
}

func (p *plan) running(metric *node, in setting) *node {
	if p.time.unit == "" {
		p.failForPeriod()
	}
	in.accumulating = true
	return mapAtoms(p.lower(metric, in), p.accumulate)
}

// accumulate gives an atom's value over all the periods so far, from a value for each period.
func (p *plan) accumulate(atom *node) *node {
	soFar := func(function string, value *node) *node {
		return window(function, "running_"+p.nameOf(value), value, p.otherGroups(), p.time.start, "")
	}
	as := func(op string) *node {
		changed := *atom
		changed.op, changed.written = op, p.nameOf(atom)+"_"+op
		return &changed
	}
	once := atom.kind == aggregateNode && !p.varies(atom.home, p.time.start)
	switch {
	case atom.isBalance():
		return atom
	case atom.op == "min" || atom.op == "max":
		return soFar(map[string]string{"min": "MIN", "max": "MAX"}[atom.op], atom)
	case atom.isTotal() && once:
		return soFar("SUM", atom)
	case atom.op == "avg" && !atom.distinct && once:
		return call("/", soFar("SUM", as("sum")), soFar("SUM", as("count")))
	case atom.op == "count" && (atom.distinct || len(atom.args) == 0 && p.keyOf(atom.home) != nil):
		fresh := *atom
		fresh.firstSeen, fresh.written = true, "new_"+p.nameOf(atom)
		return soFar("SUM", &fresh)
	}
	fail(Unclear, "running cannot carry %s from one period to the next: it takes sums, counts, averages, least and greatest values",
		p.nameOf(atom))
	return nil
}
