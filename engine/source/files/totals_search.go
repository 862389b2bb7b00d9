package files

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"joinery/kg/words"
)

// verdict is what to do with rows that add up.
type verdict int

const (
	// chance rows are data, and nothing is said.
	chance verdict = iota
	// possible totals are kept, and likely ones set aside. Queries are warned of both.
	possible
	likely
	// certain totals are set aside with a note.
	certain
)

// The points from which rows that add up are no longer put down to chance.
const (
	possiblePoints = 3
	likelyPoints   = 5
	certainPoints  = 8
	// A row with this many points for standing out may be the only total of a long sheet.
	strikingMarks = 3
)

// family is the rows that share a trait, tried together as totals.
type family struct {
	matches []*match
	// misfits have the trait, but sum nothing.
	misfits []*entry
	upward  bool
	points  int
	verdict verdict
}

// Totals are nested no deeper than this.
const maxLevels = 8

// findTotals looks for rows that sum those above or below them, the most convincing first, since those must be out of the sums
// before the next level can be seen.
func (l *ledger) findTotals() []*family {
	l.finish()
	var found []*family
	l.alike = l.traits()
	for range maxLevels {
		best := &family{}
		for _, upward := range []bool{false, true} {
			r := l.run(upward)
			for _, members := range slices.Concat(l.alike, r.tilings(), r.lastRows()) {
				if f := r.try(members); f.verdict > best.verdict || f.verdict == best.verdict && f.points > best.points {
					best = f
				}
			}
		}
		if best.verdict == chance {
			break
		}
		if len(found) > 0 && found[len(found)-1].verdict == possible {
			best.verdict = possible // it adds up only if those are totals
		}
		for _, m := range best.matches {
			m.total = true
			for _, e := range m.block {
				e.summed = true
			}
		}
		found = append(found, best)
	}
	return found
}

// traits groups the rows by what totals might have in common: which cells are empty, a word of the label, or a style.
func (l *ledger) traits() [][]*entry {
	byTrait := map[string][]*entry{}
	for _, e := range l.entries {
		if !e.isData() {
			continue
		}
		for _, trait := range l.traitsOf(e) {
			if members := byTrait[trait]; len(members) == 0 || members[len(members)-1] != e {
				byTrait[trait] = append(members, e)
			}
		}
	}
	var traits [][]*entry
	for _, trait := range slices.Sorted(maps.Keys(byTrait)) {
		isLoneWord := len(byTrait[trait]) == 1 && strings.HasPrefix(trait, "word ")
		if !isLoneWord && len(byTrait[trait])*4 <= len(l.entries)*3 {
			traits = append(traits, byTrait[trait])
		}
	}
	return traits
}

func (l *ledger) traitsOf(e *entry) []string {
	var traits []string
	gaps := []byte("gaps ")
	for _, column := range l.labels {
		c := e.at(column)
		isDate := l.dated[column] && c.isDate()
		gaps = append(gaps, cellClass(c, isDate || !l.dated[column]))
		if isDate {
			continue
		}
		for _, word := range edgeWords(c.text) {
			traits = append(traits, "word "+word)
		}
		if isTotalLabel(strings.TrimSpace(c.text)) {
			traits = append(traits, "named")
		}
	}
	traits = append(traits, string(gaps))
	for i, m := range l.measures {
		gaps = append(gaps, cellClass(e.at(m.column), !math.IsNaN(e.numbers[i])))
	}
	style := "look"
	if own := l.lookOf(e); own != (look{}) {
		style = fmt.Sprint(style, own)
	}
	return append(traits, string(gaps), style)
}

func cellClass(c cell, usual bool) byte {
	switch {
	case c.isBlank():
		return '_'
	case usual:
		return 'x'
	}
	return '?'
}

const maxLabelBytes = 200

// edgeWords are the first and last words of a label, where a word for total would stand.
func edgeWords(label string) []string {
	if len(label) > maxLabelBytes {
		return nil
	}
	all := strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
	if len(all) == 0 {
		return nil
	}
	first, last := []rune(all[0]), []rune(all[len(all)-1])
	if len(last) > 2 && words.Unspaced(last[len(last)-1]) {
		first, last = first[:min(2, len(first))], last[len(last)-2:]
	}
	return []string{string(first), string(last)}
}

// lastRows are each of the last few rows of data alone, since a grand total has no fellows.
func (r *run) lastRows() (alone [][]*entry) {
	for _, e := range slices.Backward(r.ordered) {
		if e.isData() && len(alone) < edgeRows {
			alone = append(alone, []*entry{e})
		}
	}
	return alone
}

// tilings find totals that nothing sets apart, by cutting the rows wherever one equals the sum since the last cut.
func (r *run) tilings() (tilings [][]*entry) {
	for minRows := 1; minRows <= 2; minRows++ {
		// The first row may be a grand total that faces the other way.
		for first := range 2 {
			if totals := r.tile(first, minRows); len(totals) > 1 {
				tilings = append(tilings, totals)
			}
		}
	}
	return tilings
}

func (r *run) tile(first, minRows int) (totals []*entry) {
	w, start := r.walk(), first
	for at := first; at < len(r.ordered); at++ {
		if !r.ordered[at].isData() {
			continue
		}
		starts := []int{start}
		if r.before[at].rows == r.before[start].rows {
			starts = w.starts(at)
		}
		if m := w.match(at, starts, minRows); m != nil && !m.record {
			w.take(at)
			totals, start = append(totals, m.entry), at+1
		}
	}
	if r.dataRows()-r.before[min(start, len(r.ordered))].rows > 1 {
		return nil
	}
	return totals
}

// try tests whether the members are totals.
func (r *run) try(members []*entry) *family {
	var positions []int
	for _, e := range members {
		if !e.total && !e.summed {
			positions = append(positions, r.position(e))
		}
	}
	slices.Sort(positions)
	f, w := &family{upward: r.upward}, r.walk()
	for _, at := range positions {
		if m := w.match(at, w.starts(at), 1); m != nil {
			f.matches = append(f.matches, m)
		} else {
			f.misfits = append(f.misfits, r.ordered[at])
		}
		if len(f.misfits) > len(f.matches)+2 {
			return &family{}
		}
		w.take(at)
	}
	if len(f.matches) > 0 {
		f.judge(r, len(positions))
	}
	return f
}

// judge gives the verdict. Totals are alike, all add up, and between them cover much of the sheet; chance does none of that.
func (f *family) judge(r *run, members int) {
	var covered, weighty, marked, striking, named, records int
	for _, m := range f.matches {
		covered += m.rowCount()
		f.points += m.points
		weighty += pointsIf(m.points > 0, 1)
		marked += pointsIf(m.marked, 1)
		striking += pointsIf(m.marks >= strikingMarks && m.points >= likelyPoints, 1)
		named += pointsIf(m.named, 1)
		records += pointsIf(m.record, 1)
	}
	f.points += 2 * max(0, weighty-1)
	f.points += pointsIf(weighty > 1 && f.sharesLabel(), 2)
	count := len(f.matches)
	isMarked, isRecords := marked*2 > count, records*2 > count
	coversMuch := covered*4 >= (r.dataRows()-members)*3 || striking == count || isMarked && f.points >= certainPoints+2*count
	explainsMisfits := len(f.misfits) == 0 || isMarked && len(f.misfits) <= count && f.points >= likelyPoints
	switch {
	case named == count && !isRecords:
		f.verdict = certain
	case !coversMuch || !explainsMisfits || !isMarked && weighty*2 < count:
	case isRecords:
		if f.points > likelyPoints*count && (isMarked || count == 1) {
			f.verdict = possible
		}
	case count == 1 || weighty < 2 && f.points < likelyPoints:
		f.verdict = f.judgeAlone(r)
	case f.points >= certainPoints && isMarked:
		f.verdict = certain
	case f.points >= certainPoints:
		f.verdict = likely
	case f.points >= likelyPoints || isMarked:
		f.verdict = possible
	}
	if r.folded && count > edgeRows {
		f.verdict = min(f.verdict, possible) // the totals among the folded rows cannot be found
	}
}

// sharesLabel reports whether the matches all have one label, as "total" would be in whatever language.
func (f *family) sharesLabel() bool {
	first := f.matches[0]
	return !slices.ContainsFunc(f.matches, func(m *match) bool { return m.ownLabel < 0 || m.at(m.ownLabel) != first.at(first.ownLabel) })
}

func (f *family) judgeAlone(r *run) verdict {
	m := f.matches[0]
	// One row among many may add up by chance, unless it stands out or sums all the rest.
	sumsTheRest := m.rowCount() == r.dataRows()-1
	isNameless := m.marked && m.ownLabel < 0
	switch {
	case f.points == 0 || !sumsTheRest && (!m.marked || f.points < likelyPoints && !isNameless):
		return chance
	case f.points >= certainPoints && m.marked:
		return certain
	case f.points > likelyPoints || f.points == likelyPoints && m.marked:
		return likely
	case f.points >= possiblePoints || isNameless || m.rowCount() >= 3:
		return possible
	}
	return chance
}
