package short

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"joinery/engine/internal/finding"
	"joinery/kg"
	"joinery/kg/words"
)

// inspect reports what a reader of the result could take wrongly.
func (p *plan) inspect() {
	for _, aggregate := range find(aggregateNode, p.expressions()...) {
		p.inspectOverlap(aggregate)
		p.inspectPeriods(aggregate.home.place)
		if table := aggregate.home.table(); table.History != nil && !aggregate.ignoresRepeats() && !p.picksVersions(table) {
			p.report("versions_counted", finding.Warning, fmt.Sprintf("%s has a row for each version, and all of them are counted. "+
				"Add a condition on %s to choose one.", table.Name, listed(those([]string{table.History.From, table.History.To}, isSet), "or")))
		}
	}
	p.inspectShares()
	p.inspectList()
	p.inspectGroups()
}

func isSet(text string) bool { return text != "" }

// picksVersions reports whether the query names a history table's dates, or a flag that may mark its latest rows.
func (p *plan) picksVersions(table *kg.Table) bool {
	return slices.ContainsFunc(find(fieldNode, p.expressions()...), func(n *node) bool {
		f := n.field
		return f.table() == table && (f.Name == table.History.From || f.Name == table.History.To || f.Kind == kg.Boolean || f.Form == kg.Flag)
	})
}

func (p *plan) overlapping(aggregate *node) []*node {
	return those(p.shownGroups(), func(group *node) bool { return p.varies(aggregate.home, group) })
}

func (p *plan) overlaps(aggregate *node) bool { return len(p.overlapping(aggregate)) > 0 }

func (p *plan) inspectOverlap(aggregate *node) {
	if groups := p.overlapping(aggregate); len(groups) > 0 && aggregate.isZeroWhenEmpty() && p.counted == nil {
		p.report("overlapping_groups", finding.Note, fmt.Sprintf("The groups overlap: one %s can have several values of %s, "+
			"and is counted once under each. Their figures do not add up to the total.",
			words.Noun(aggregate.home.name()), listed(mapped(groups, p.describe), "and")))
	}
}

// inspectShares notices a share of a total that WHERE has already cut down to that one group.
func (p *plan) inspectShares() {
	isPinned := func(group *node) bool {
		return slices.ContainsFunc(p.where, func(n *node) bool {
			return n.calls("=") && n.args[0].key() == group.key() && n.args[1].isConstant()
		})
	}
	hasShare := slices.ContainsFunc(find(analysisNode, p.selected()...), func(n *node) bool { return n.op == "share" })
	if hasShare && every(p.shownGroups(), isPinned) {
		p.report("share_of_itself", finding.Warning, "WHERE leaves only one group, so its share is 100%. "+
			"Write that condition in HAVING to compare the group with all the others.")
	}
}

// inspectList notices a measure beside a period or a parent's name, where its total was probably wanted.
func (p *plan) inspectList() {
	if p.listed == nil || p.groups != nil || len(p.qualify) > 0 {
		return
	}
	isMeasure := func(n *node) bool { return n.kind == fieldNode && n.field.Role == kg.Measure }
	measures, rest := partition(p.selected(), func(n *node) bool {
		return (isMeasure(n) || n.calls("*") && every(n.args, isMeasure)) && isAt(p.listed.place)(n)
	})
	isCoarse := func(n *node) bool { return n.kind == periodNode && n.unit() != days || !isAt(p.listed.place)(n) }
	if len(measures) > 0 && len(rest) > 0 && every(rest, isCoarse) {
		p.report("not_totalled", finding.Note, fmt.Sprintf("This lists each row of %s. For totals, write SUM(%s).",
			p.listed.table().Name, strings.Join(mapped(find(fieldNode, measures[0]), func(n *node) string { return n.field.String() }), " * ")))
	}
}

// A measure with no more values than this, such as a rate of discount, is a fair thing to group by.
const fewValues = 30

// inspectGroups notices a measure with no SUM beside totals, which splits every group by its values.
func (p *plan) inspectGroups() {
	shown := p.shownGroups()
	for _, group := range shown {
		if group.kind != fieldNode || group.field.Role != kg.Measure || group.field.Distinct <= fewValues {
			continue
		}
		others := those(shown, func(other *node) bool { return other != group })
		isOwn := func(other *node) bool { return other.kind == fieldNode && other.field.table() == group.field.table() }
		if len(others) > 0 && !slices.ContainsFunc(others, isOwn) {
			p.report("not_totalled", finding.Note, fmt.Sprintf("This has a row for each value of %s. For totals, write SUM(%[1]s).", group.field))
		}
	}
}

// inspectPeriods notices periods that the data, or WHERE, covers only in part.
func (p *plan) inspectPeriods(at place) {
	finest, clock := p.finestPeriod(), p.clockOf(p.where)
	if finest != nil {
		clock = finest.clock()
	}
	if clock == nil {
		return
	}
	date := p.dated(clock, at).args[0].field
	covered, known := coverage(date)
	known = known && !date.table().Sampled
	selected, _ := p.rangeOf(clock, p.where)
	if finest == nil {
		p.inspectRange(date, selected, covered, known)
		return
	}
	u := finest.unit().grain()
	read := selected
	if p.time.looksBack {
		read = p.timeRead()
		p.inspectCut(u, selected)
	}
	for _, edge := range []time.Time{covered.from, covered.to.AddDate(0, 0, -1)} {
		isShown := every(p.where, func(n *node) bool { return p.holdsOn(edge, clock, n).mayHold() })
		isLookedBackOn := read.holds(edge) && !selected.holds(edge)
		if known && u != days && (isShown || isLookedBackOn) {
			p.reportPartial(date, p.calendar.periodOf(u, edge).intersect(read), covered, finding.Note)
		}
	}
}

func (p *plan) inspectRange(date field, selected, covered span, known bool) {
	if !known || !selected.isClosed() {
		return
	}
	if !p.time.looksBack {
		p.reportPartial(date, selected, covered, finding.Note)
	}
	for _, back := range p.time.backs {
		p.reportPartial(date, p.time.selected.moved(back.times(-1)), covered, finding.Warning)
	}
}

func (p *plan) inspectCut(u unit, selected span) {
	if !p.calendar.isBoundary(u, selected.from) || !p.calendar.isBoundary(u, selected.to) {
		p.report("partial_period", finding.Warning, fmt.Sprintf("WHERE keeps only the time %s, so part of a %s is compared with a whole one.",
			p.calendar.describe(selected), u.word()))
	}
}

func (p *plan) reportPartial(date field, period, covered span, severity finding.Severity) {
	// Sparse rows seldom fall on a period's very first and last days, so a gap counts only if it is longer than usual.
	usual := 3 * float64(daysBetween(covered.from, covered.to)) / float64(max(date.anchor.Rows, 1))
	tolerance := min(usual, float64(daysBetween(period.from, period.to))/4)
	var gap string
	switch {
	case float64(daysBetween(covered.to, period.to)) > tolerance:
		gap = "ends on " + covered.to.AddDate(0, 0, -1).Format(time.DateOnly)
	case float64(daysBetween(period.from, covered.from)) > tolerance:
		gap = "starts on " + covered.from.Format(time.DateOnly)
	default:
		return
	}
	name := p.calendar.name(period)
	if name == "" {
		name = "the period " + p.calendar.describe(period)
	}
	extent := "only part"
	if shared := period.intersect(covered); !shared.from.Before(shared.to) {
		extent = "none"
	}
	p.report("partial_period", severity, fmt.Sprintf("The data covers %s of %s: %s %s%s.",
		extent, name, date.words(), gap, when(!p.graph.DiscoveredAt.IsZero(), ", as of the last refresh")))
}

// coverage is the days from a date column's first value to its last, if its profile tells.
func coverage(date field) (span, bool) {
	column := date.Column
	if last := len(date.roles) - 1; last >= 0 && date.table().Calendar {
		column = date.roles[last].from.Column(date.roles[last].over.Columns[0])
	}
	first, hasFirst := storedDay(column, column.Min)
	last, hasLast := storedDay(column, column.Max)
	covered := span{first, last.AddDate(0, 0, 1)}
	// Monthly figures are dated by the first or the last day, and stand for the whole month.
	wholeMonths := first.Day() == 1 && last.Day() == 1 || first.AddDate(0, 0, 1).Day() == 1 && covered.to.Day() == 1
	if wholeMonths && column.Distinct > 0 && int(column.Distinct) <= monthIndex(last)-monthIndex(first)+1 {
		covered = span{calendar{}.periodOf(months, first).from, calendar{}.periodOf(months, last).to}
	}
	return covered, hasFirst && hasLast
}

func storedDay(column *kg.Column, value string) (time.Time, bool) {
	if perSecond := map[kg.Form]int64{kg.EpochSeconds: 1, kg.EpochMillis: 1e3, kg.EpochMicros: 1e6}[column.Form]; perSecond > 0 {
		count, err := strconv.ParseInt(value, 10, 64)
		return dateOf(time.Unix(count/perSecond, 0).UTC().Date()), err == nil
	}
	layout := time.DateOnly
	if column.Form == kg.DateAsNumber {
		layout = "20060102"
	}
	date, err := time.Parse(layout, value[:min(len(value), len(layout))])
	return date, err == nil
}
