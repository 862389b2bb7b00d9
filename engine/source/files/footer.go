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
	// X9 among numbers may be one more identifier.
	amongValues := p.columns[0].holdsValues() && !first.at(0).isMissing() && (afterGap || !identifier.MatchString(first.firstText()))
	rows := oddRows{len(last), first.line}
	switch {
	case first.filled() > 1 && !belowTotal && first.line == p.lastLine+1:
		return false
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

// couldBeRemark reports whether a row is one piece of text at the left of a wider table, or a caption and its value.
func (p *part) couldBeRemark(r row) bool {
	if len(p.names) < 2 || r.at(0).isBlank() || r.at(0).isValue() {
		return isCodeFence(r)
	}
	isCaption := strings.HasSuffix(r.firstText(), ":") || p.columns[0].holdsValues() && len(p.names) > 2
	return r.filled() == 1 || r.filled() == 2 && isCaption && !r.at(1).isBlank() && (!r.at(1).isValue() || r.at(1).isDate())
}

// isCodeFence recognises what ends a table that was copied from Markdown.
func isCodeFence(r row) bool { return strings.HasPrefix(r.firstText(), "```") }
