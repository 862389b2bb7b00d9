package files

import (
	"regexp"
	"slices"
	"strings"
)

// This many last rows are held back until the rest have shown what data looks like.
const maxFooterRows = 12

// remarkSigns are how remarks begin or end: "Source: …", "* estimated", a full sentence.
var remarkSigns = regexp.MustCompile(`^([*#©†¹(]|\pL[\pL ]*[:：])|\pL [\pL\d ,]+[.。]$`)

// surveyLast sets aside the last rows that are remarks, or that joinery.yaml says are no data, and takes the others as data.
func (p *part) surveyLast(last []row) {
	for i, r := range last {
		if p.settings.FooterRows != nil || p.startsRemarks(last[i:]) {
			for _, remark := range last[i:] {
				p.setAside[remark.line] = true
			}
			return
		}
		p.add(r)
	}
}

// startsRemarks reports whether all of the last rows are remarks, and says so in a note.
func (p *part) startsRemarks(last []row) bool {
	if p.rows == 0 || slices.ContainsFunc(last, func(r row) bool { return !p.couldBeRemark(r) }) {
		return false
	}
	first := last[0]
	othersAlwaysFilled := slices.ContainsFunc(p.columns[1:len(p.names)], func(c *column) bool { return c.filled >= p.rows })
	belowTotal := false
	for line := p.lastLine + 1; line < first.line && !belowTotal; line++ {
		belowTotal = p.setAside[line]
	}
	afterGap := othersAlwaysFilled && first.line > p.lastLine+1
	readsAsRemark := othersAlwaysFilled && remarkSigns.MatchString(first.firstText())
	amongValues := p.columns[0].holdsValues() && !first.at(0).isMissing()
	rows := oddRows{len(last), first.line}
	switch {
	case belowTotal || amongValues || isCodeFence(first) || afterGap && readsAsRemark:
		p.note(false, "%s is a remark below the table, and is set aside; to keep it, %s", rows, advice(p.path, "footer_rows: 0"))
	case afterGap || readsAsRemark && p.rows > 1 && !slices.ContainsFunc(p.sample, isLikeRemark):
		p.note(true, "%s is set aside as a remark below the table, but may be data; to settle it, %s, or footer_rows: %d if it is not",
			rows, advice(p.path, "footer_rows: 0"), len(last))
	default:
		return false
	}
	return true
}

func isLikeRemark(r row) bool { return remarkSigns.MatchString(r.firstText()) }

// couldBeRemark reports whether a row is one piece of text at the left of a wider table.
func (p *part) couldBeRemark(r row) bool {
	return len(p.names) > 1 && r.filled() == 1 && !r.at(0).isBlank() && r.isLabels() || isCodeFence(r)
}

// isCodeFence recognises what ends a table that was copied from Markdown.
func isCodeFence(r row) bool { return strings.HasPrefix(r.firstText(), "```") }
