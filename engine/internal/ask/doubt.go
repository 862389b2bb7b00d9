package ask

import (
	"cmp"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/prompt"
	"joinery/engine/source"
)

// This file weighs drafts against each other.

// bestOf votes on the results of doubtful drafts, and prefers fewer doubts, then a short query, then the surer, and then the earlier.
// Plain SQL always looks surer, since most of its tokens are grammar.
func bestOf(attempts []attempt) attempt {
	merit := func(t attempt) int {
		if !t.runs() {
			return -1000
		}
		merit := -4 * len(t.doubts())
		if t.retry.Plain {
			merit--
		}
		for _, other := range attempts {
			if t.sameRows(other) {
				merit += 2
			}
		}
		return merit
	}
	return slices.MaxFunc(attempts, func(x, y attempt) int {
		return cmp.Or(merit(x)-merit(y), cmp.Compare(prompt.Sureness(x.reply), prompt.Sureness(y.reply)))
	})
}

func (t attempt) runs() bool { return t.err == nil && t.declined == "" }

func anyRuns(attempts []attempt) bool { return slices.ContainsFunc(attempts, attempt.runs) }

const codeUnsure = "model_unsure"

// weigh doubts a draft in which the model wavered, or that disagrees with an earlier one against which nothing was found.
func (t *attempt) weigh(earlier []attempt) {
	message := "The model was unsure of this query."
	// A corrected draft copies most of its tokens, so only the first one's probabilities tell how hard the question was.
	isCorrection := len(earlier) > 0 && !earlier[0].isOnlyUnsure()
	doubted := t.wavered() || isCorrection && earlier[0].wavered()
	for _, other := range earlier {
		if other.runs() && !t.sameRows(other) && (doubted || t.retry.Plain) {
			doubted, message = true, "Asked in two ways, the model gave queries with different rows. The other was: "+other.AsWritten()
		}
	}
	if t.err == nil && doubted {
		t.Findings = append(t.Findings, finding.Finding{Code: codeUnsure, Severity: finding.Warning, Message: message})
	}
}

func (t attempt) wavered() bool { return prompt.Wavered(t.reply, t.followsOn && !t.retry.Plain) }

// confirms reports whether a draft bears out an unsure one. Repeating it unsurely does not, since a model repeats its own mistakes.
func (t attempt) confirms(first attempt) bool {
	isEvidence := t.isFinal() || t.isOnlyUnsure() && t.AsWritten() != first.AsWritten()
	return first.isOnlyUnsure() && isEvidence && t.sameRows(first)
}

// fuller is the first of two drafts that agree, unless the second shows more: that may be what the first was unsure of.
func fuller(first, second attempt) attempt {
	if len(second.Columns) > len(first.Columns) {
		return second
	}
	return first
}

// confirmed is the draft without its doubt.
func (t attempt) confirmed() attempt {
	t.Findings = slices.DeleteFunc(t.Findings, func(f finding.Finding) bool { return f.Code == codeUnsure })
	return t
}

func (t attempt) isOnlyUnsure() bool { return len(t.doubts()) == 1 && t.doubts()[0].Code == codeUnsure }

// sameRows lets either draft show further columns, in any order.
func (t attempt) sameRows(other attempt) bool {
	few, many := t.columns(), other.columns()
	if len(few) > len(many) {
		few, many = many, few
	}
	return len(t.Rows.Rows) > 0 && !slices.ContainsFunc(few, func(column string) bool { return !slices.Contains(many, column) })
}

// columns spells each column's cells in a fixed order.
func (t attempt) columns() []string {
	spelt := make([]string, len(t.Columns))
	for i := range spelt {
		cells := make([]string, len(t.Rows.Rows))
		for j, row := range t.Rows.Rows {
			cells[j] = source.Text(row[i])
		}
		spelt[i] = strings.Join(slices.Sorted(slices.Values(cells)), "\x00")
	}
	return spelt
}
