package short

import (
	"slices"
	"time"
)

// timeline is how a query that compares or accumulates periods sees time.
type timeline struct {
	// clock is the date that the periods are of, and unit their length. The unit is empty if WHERE gives the only period.
	clock *node
	unit  unit
	// start is the group that holds each period's first day.
	start *node
	// selected is the range that WHERE gives. With picks, such as month = 3, it chooses the periods that are shown.
	selected span
	picks    []*node
	// others are the conditions that hold for the earlier periods too.
	others []*node
	// looksBack says that some metric is read before the selected range, and backs how far.
	looksBack bool
	backs     []offset
	// lags are the distances at which periods are compared. A group that had rows that long ago is shown, even with none now.
	lags []offset
	// firsts are the subqueries that find when the data starts, by date.
	firsts map[string]*node
}

func (n *node) needsPeriod() bool { return n.looksBack() || n.op == "running" }

func (n *node) looksBack() bool {
	return slices.Contains([]string{"previous", "change", "growth", "moving_average"}, n.op)
}

func (n *node) isPeriod() bool { return n.kind == periodNode || n.kind == momentNode && n.isDay() }

func (n *node) unit() unit {
	if n.kind == momentNode {
		return days
	}
	return unit(n.op)
}

// clock is the date that a period is of.
func (n *node) clock() *node {
	if n.kind == momentNode {
		return n
	}
	return n.args[0]
}

// finestPeriod is the group that gives the length of the selected periods, or nil.
func (p *plan) finestPeriod() *node {
	periods := those(p.groups, func(n *node) bool { return n.isPeriod() && n.clock().kind == momentNode })
	hasYear := slices.ContainsFunc(periods, func(n *node) bool { return n.unit().grain() == years })
	periods = those(periods, func(n *node) bool { return hasYear || !n.unit().recurs() })
	if len(periods) == 0 {
		return nil
	}
	// Of two dates, such as the year of signing up and the month of ordering, time runs by the finer.
	return cheapest(periods, func(n *node) int { return -n.unit().fineness() })[0]
}

// followsFrom reports whether n has one value within each period of a group.
func (p *plan) followsFrom(n, group *node) bool {
	return group.isPeriod() && !group.unit().recurs() && p.isConstantWithin(n, group.clock(), group.unit())
}

func (p *plan) isConstantWithin(n, clock *node, u unit) bool {
	onClock := len(n.args) == 1 && n.args[0].key() == clock.key()
	switch {
	case n.kind == periodNode && onClock:
		return p.calendar.nests(u, unit(n.op))
	case n.kind == duringNode && onClock:
		return p.calendar.isBoundary(u, n.span.from) && p.calendar.isBoundary(u, n.span.to)
	case n.kind == momentNode || n.kind == fieldNode:
		return n.key() == clock.key() && u == days && n.isDay()
	}
	return !n.isComputed() && every(n.args, func(arg *node) bool { return p.isConstantWithin(arg, clock, u) })
}

// isTimely reports whether n depends on nothing but the selected period.
func (p *plan) isTimely(n *node) bool {
	return p.time.unit != "" && !n.isConstant() && p.isConstantWithin(n, p.time.clock, p.time.unit)
}

func (p *plan) admitsZero() bool {
	computed := those(p.having, (*node).isComputed)
	return len(computed) > 0 && len(p.groups) > 0 && whenEmpty(joined("and", computed)).mayHold()
}

func (p *plan) startTimeline() {
	analyses := find(analysisNode, p.expressions()...)
	finest := p.finestPeriod()
	seeksEmptyPeriods := finest != nil && p.admitsZero() && every(p.groups, func(n *node) bool { return p.followsFrom(n, finest) })
	if !slices.ContainsFunc(analyses, (*node).needsPeriod) && !seeksEmptyPeriods {
		return
	}
	t := &p.time
	t.firsts = map[string]*node{}
	t.looksBack = slices.ContainsFunc(analyses, (*node).looksBack)
	conditions := slices.Concat(mapped(p.where, (*node).conjuncts)...)
	if finest != nil {
		t.clock, t.unit = finest.clock(), finest.unit().grain()
		t.start = period(t.unit, t.clock)
		if finest.kind == momentNode {
			t.start = finest
		}
		p.addGroups([]*node{t.start})
	} else if t.clock = p.clockOf(conditions); t.clock == nil {
		p.failForPeriod()
	}
	for _, condition := range conditions {
		p.placeInTime(condition)
	}
	if finest == nil {
		t.selected, t.others = p.narrow(t.selected, t.clock, t.others)
	}
}

func (p *plan) failForPeriod() {
	name := those(find(analysisNode, p.expressions()...), (*node).needsPeriod)[0].op
	if name == "running" || name == "moving_average" {
		fail(Unclear, "%s needs periods to run over: select date, week, month, quarter or year", name)
	}
	fail(Unclear, "%s needs a period: select month, quarter or year, or give one period in WHERE, as in year = 2024", name)
}

// clockOf is the date that WHERE limits to a range: that of the aggregates, if it limits several.
func (p *plan) clockOf(conditions []*node) *node {
	ranges := those(conditions, func(n *node) bool { return n.kind == duringNode && n.args[0].kind == momentNode })
	clocks := distinct(mapped(ranges, (*node).clock), (*node).key)
	if clocks = preferring(clocks, p.isSomeOwnDate); len(clocks) != 1 {
		return nil
	}
	return clocks[0]
}

func (p *plan) isSomeOwnDate(clock *node) bool {
	return clock.isOwnDate() || slices.ContainsFunc(p.homes, func(at place) bool {
		return len(p.datedTables(at.table())) == 1 && p.ownDate(at).key() == clock.key()
	})
}

func (p *plan) placeInTime(condition *node) {
	t := &p.time
	switch {
	case condition.kind == duringNode && condition.args[0].key() == t.clock.key():
		t.selected = t.selected.intersect(condition.span)
	case p.isTimely(condition):
		t.picks = append(t.picks, condition)
	case t.looksBack && p.limitsClock(condition):
		fail(Unclear, "the periods before those of %s cannot be told: select the period, and limit it with time words, "+
			"as in month BETWEEN '2024-01' AND '2024-06'", p.describe(condition))
	default:
		t.others = append(t.others, condition)
	}
}

// limitsClock reports whether a condition ties the clock to certain dates, so that it would hide the periods before them.
func (p *plan) limitsClock(condition *node) bool {
	isClock := func(n *node) bool {
		if n.kind == periodNode && !n.unit().recurs() {
			n = n.args[0]
		}
		return n.kind == momentNode && (n.key() == p.time.clock.key() || p.time.clock.isOwnDate() && p.isSomeOwnDate(n))
	}
	for n := range within(condition) {
		_, compares := mirrored[n.op]
		clocks, rest := partition(n.args, isClock)
		if (n.kind == duringNode || compares || n.calls("between", "in")) && len(clocks) == 1 && every(rest, (*node).isConstant) {
			return true
		}
	}
	return false
}

// narrow folds conditions such as month = 3 into a range of at most a year, if what they leave of it is one stretch.
func (p *plan) narrow(whole span, clock *node, conditions []*node) (span, []*node) {
	if !whole.isClosed() || whole.to.After(whole.from.AddDate(1, 0, 0)) {
		return whole, conditions
	}
	monthly, rest := partition(conditions, func(n *node) bool {
		return p.isConstantWithin(n, clock, months) && p.holdsOn(whole.from, clock, n).known
	})
	var kept span
	for month := p.calendar.periodOf(months, whole.from); month.from.Before(whole.to); month = month.moved(months.size()) {
		switch {
		case !every(monthly, func(n *node) bool { return p.holdsOn(month.from, clock, n).is(1) }):
		case kept.from.IsZero():
			kept = month
		case kept.to.Equal(month.from):
			kept.to = month.to
		default:
			return whole, conditions
		}
	}
	if !kept.isClosed() {
		return whole, conditions
	}
	return whole.intersect(kept), rest
}

// holdsOn is the value of a condition for the rows of one date, as far as the date tells.
func (p *plan) holdsOn(date time.Time, clock, condition *node) value {
	return evaluate(condition, func(leaf *node) value {
		switch onClock := len(leaf.args) == 1 && leaf.args[0].key() == clock.key(); {
		case onClock && leaf.kind == duringNode:
			return truth(leaf.span.holds(date))
		case onClock && leaf.kind == periodNode && leaf.unit().recurs():
			return numeric(float64(p.calendar.number(leaf.unit(), date)))
		}
		return value{}
	})
}

// selectedTime is WHERE's conditions on the clock.
func (t *timeline) selectedTime() []*node {
	if t.selected == (span{}) {
		return t.picks
	}
	return append([]*node{during(t.clock, t.selected)}, t.picks...)
}

// timeFilters limit an aggregate to its own part of the time that is read.
func (p *plan) timeFilters(in setting) []*node {
	t := &p.time
	if !t.looksBack {
		return nil
	}
	t.backs = distinct(append(t.backs, in.back), itself)
	if t.unit == "" {
		return []*node{during(t.clock, t.selected.moved(in.back.times(-1)))}
	}
	if in.accumulating || !in.looking && !p.calendar.isBoundary(t.unit, t.selected.from) {
		return t.selectedTime()
	}
	return nil
}

// timeRead is the range that is read, which starts before WHERE's by as much as any metric looks back.
func (p *plan) timeRead() span {
	t := &p.time
	read := t.selected
	if read.from.IsZero() {
		return read
	}
	first := p.calendar.periodOf(t.unit, read.from).from
	for _, back := range t.backs {
		if from := back.times(-1).after(first); from.Before(read.from) {
			read.from = from
		}
	}
	return read
}

// rowConditions are the conditions that every aggregate is read under.
func (p *plan) rowConditions() []*node {
	t := &p.time
	switch {
	case t.clock == nil:
		return p.where
	case t.unit == "":
		periods := mapped(t.backs, func(back offset) *node { return during(t.clock, t.selected.moved(back.times(-1))) })
		return append(slices.Clip(t.others), joined("or", periods))
	}
	// A row with no date is in no period, so it has none before it.
	dates := []*node{call("is not null", t.clock)}
	if read := p.timeRead(); read != (span{}) {
		dates = []*node{during(t.clock, read)}
	}
	if !t.looksBack {
		dates = append(dates, t.picks...)
	}
	return slices.Concat(t.others, dates)
}

// shownPeriods are the conditions that leave out the periods that were read only to be looked back on.
func (p *plan) shownPeriods() (conditions []*node) {
	t, start := &p.time, p.time.start
	if t.looksBack && !t.selected.from.IsZero() {
		conditions = append(conditions, call(">=", start, day(p.calendar.periodOf(t.unit, t.selected.from).from)))
	}
	return append(conditions, mapped(t.picks, func(pick *node) *node { return pick.at(start) })...)
}
