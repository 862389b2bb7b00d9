package files

import (
	"slices"
	"strings"
)

// choice is which decimal mark, or which order of dates, a column of one file is read with.
type choice struct {
	// fitting are those that read every value, and that joinery.yaml allows.
	fitting []int
	// chosen is the nearest miss if none fits.
	chosen int
	// open says that several fit and give different values, and that nothing has decided between them.
	open bool
	// decidedBy names the evidence, if it lay outside the column.
	decidedBy string
}

func (c *choice) decide(chosen int, by string) { c.chosen, c.open, c.decidedBy = chosen, false, by }

func newChoice(fitting []int, differ bool, fits ...int64) choice {
	if len(fitting) == 0 {
		return choice{chosen: slices.Index(fits, slices.Max(fits))}
	}
	return choice{fitting: fitting, chosen: fitting[0], open: len(fitting) > 1 && differ}
}

// convention picks one of a column's two choices.
type convention func(*column) *choice

func markOf(c *column) *choice  { return &c.mark }
func orderOf(c *column) *choice { return &c.order }

// proven lists what the columns prove by themselves.
func (of convention) proven(columns []*column) []int {
	var proven []int
	for _, c := range columns {
		if fitting := of(c).fitting; len(fitting) == 1 && !slices.Contains(proven, fitting[0]) {
			proven = append(proven, fitting[0])
		}
	}
	return proven
}

// weighConventions finds what fits each column of a file, and so what the file proves of itself.
func (p *part) weighConventions() {
	for _, c := range p.columns {
		c.mark = newChoice(c.fittingMarks(), c.twoSizes.first.text != "", c.numbers[byPoint].fits, c.numbers[byComma].fits)
		c.order = newChoice(c.fittingOrders(), c.twoDates.text != "", c.dates[dayFirst].fits, c.dates[monthFirst].fits, c.dates[yearFirst].fits)
	}
	p.marks, p.orders = convention(markOf).proven(p.columns), convention(orderOf).proven(p.columns)
}

func (c *column) fittingMarks() []int {
	var marks []int
	given := c.file.settings.Decimal
	for mark := range c.numbers {
		allowed := given == "" || given[0] == decimalMarks[mark]
		if r := &c.numbers[mark]; allowed && !c.keepText && r.perfect() && r.unitIsSound() {
			marks = append(marks, mark)
		}
	}
	return marks
}

func (c *column) fittingOrders() []int {
	var fitting, customary []int
	given := c.file.settings.Dates
	for order := range c.dates {
		allowed := given == "" || given == dateOrders[order]
		if c.keepText || !allowed || !c.dates[order].perfect() {
			continue
		}
		fitting = append(fitting, order)
		if c.dates[order].customary == c.filled {
			customary = append(customary, order)
		}
	}
	if len(customary) > 0 {
		return customary
	}
	return fitting
}

// isWrittenLike reports whether two files may come from the same program in the same country.
func (p *part) isWrittenLike(other *part) bool {
	disagree := func(a, b []int) bool { return len(a) == 1 && len(b) == 1 && a[0] != b[0] }
	return p.separator == other.separator && !disagree(p.marks, other.marks) && !disagree(p.orders, other.orders)
}

const (
	byOtherColumns = "the other columns"
	byOtherFiles   = "the other files"
	byUnlikeFiles  = "files that are written in another way"
)

// settleConventions decides, for each file, what its own values of the field leave open.
func (f *field) settleConventions() {
	for _, c := range f.columns {
		if !c.mark.open && !c.order.open {
			continue
		}
		peers := slices.DeleteFunc(slices.Clone(f.columns), func(peer *column) bool { return !peer.file.isWrittenLike(c.file) })
		if c.mark.open {
			c.settleMark(peers)
		} else {
			c.settleOrder(peers, f.columns)
		}
	}
}

func (c *column) settleOrder(peers, all []*column) {
	settles := func(proven []int) bool { return len(proven) == 1 && slices.Contains(c.order.fitting, proven[0]) }
	if proven := convention(orderOf).proven(peers); settles(proven) {
		c.order.decide(proven[0], byOtherFiles)
	} else if settles(c.file.orders) {
		c.order.decide(c.file.orders[0], byOtherColumns)
	} else if proven := convention(orderOf).proven(all); settles(proven) {
		c.order.decide(proven[0], byUnlikeFiles)
	}
}

// settleMark decides whether the mark in the likes of 1,250 is decimal or groups thousands.
func (c *column) settleMark(peers []*column) {
	if c.twoSizes.with[byPoint] && c.twoSizes.with[byComma] {
		if len(c.file.marks) == 1 {
			c.mark.decide(c.file.marks[0], byOtherColumns)
		}
		return
	}
	decimal, grouping := byPoint, byComma
	if c.twoSizes.with[byComma] {
		decimal, grouping = byComma, byPoint
	}
	own, others := c.file.marks, convention(markOf).proven(peers)
	// Between commas, a decimal comma would need quotes.
	pointByDefault := c.file.separator == ',' && decimal == byPoint && !slices.Contains(own, byComma)
	// That other files write 5,50 is no reason to read 1,250 with three places.
	threePlacesElsewhere := slices.ContainsFunc(peers, func(peer *column) bool {
		return slices.Equal(peer.mark.fitting, []int{decimal}) && peer.numbers[decimal].scale >= 3
	})
	switch {
	case slices.Equal(own, []int{grouping}):
		c.mark.decide(grouping, byOtherColumns)
	case len(own) == 0 && slices.Equal(others, []int{grouping}):
		c.mark.decide(grouping, byOtherFiles)
	case c.looksGrouped():
		if !pointByDefault && !slices.Contains(own, decimal) && !threePlacesElsewhere {
			c.mark.decide(grouping, "")
		}
	case pointByDefault:
		c.mark.decide(byPoint, "")
	case slices.Equal(own, []int{decimal}):
		c.mark.decide(decimal, byOtherColumns)
	case len(others) == 1 && threePlacesElsewhere:
		c.mark.decide(decimal, byOtherFiles)
	}
}

// looksGrouped reports whether the values themselves say that the mark in the likes of 1,250 groups thousands.
func (c *column) looksGrouped() bool {
	two, unit := c.twoSizes, c.numbers[byPoint].unit
	// No price is always given to a tenth of a cent that is always zero.
	roundMoney := c.numbers[byPoint].isMoney && !two.unround
	// Those who put these signs first write a decimal point.
	signFirst := slices.Contains([]string{"$", "£", "¥", "₹", "₩"}, unit) && !strings.HasSuffix(two.first.text, unit)
	// A program that wrote 2,500 for two and a half would not write 300 without places.
	unevenPlaces := c.file.separator == ',' && two.zeroEnded && two.besideWhole
	return roundMoney || two.with[byComma] && (signFirst || unevenPlaces)
}
