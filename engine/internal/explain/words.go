package explain

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"joinery/engine/internal/display"
	"joinery/engine/internal/finding"
)

func number(value float64) string { return display.Number(value) }

func signed(value float64, spell func(float64) string) string {
	if value > 0 {
		return "+" + spell(value)
	}
	return spell(value)
}

// capital starts a sentence, unless it starts with SQL.
func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if word, _, _ := strings.Cut(text, " "); strings.ContainsAny(word, "(._") {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return number(float64(count)) + " " + noun + "s"
}

// level spells a value of the metric, and amount a difference between two.
func (s *subject) level(value float64) string {
	if s.Percent {
		return display.Percent(value)
	}
	return number(value)
}

func (s *subject) amount(value float64) string {
	if s.Percent {
		return number(value) + " points"
	}
	return number(value)
}

// moved is a movement as the rest of a sentence: "fell by 20 (10.0%), from 200 to 180".
func (s *subject) moved(m Movement) string {
	before, after, change := s.level(approximate(m.Before)), s.level(approximate(m.After)), approximate(m.Change)
	switch {
	case m.Before == nil && m.After == nil:
		return "has no value in either period"
	case m.Before == nil:
		return "had no value, and is now " + after
	case m.After == nil:
		return "was " + before + ", and now has no value"
	case change == 0:
		return "stayed at " + after
	}
	text := "rose by "
	if change < 0 {
		text = "fell by "
	}
	text += s.amount(math.Abs(change))
	if m.Growth != nil && !s.Percent {
		text += " (" + display.Percent(math.Abs(*m.Growth)) + ")"
	}
	return text + ", from " + before + " to " + after
}

func (s *subject) scope() string {
	if len(s.where) == 0 {
		return ""
	}
	return " where " + strings.Join(s.where, " and ")
}

// sentences are the explanation in words: the change, the dull causes, the verdict and the splits, a line each.
func (in *inquiry) sentences() string {
	lines := []string{fmt.Sprintf("From %s to %s, %s%s %s.", in.before.Name, in.after.Name, in.title, in.scope(), in.moved(in.Movement))}
	for _, doubt := range in.doubts {
		if doubt.Severity != finding.Note {
			lines = append(lines, doubt.Message)
		}
	}
	if lengths, differ := in.lengths(); differ {
		lines = append(lines, lengths.Message)
	}
	lines = append(lines, in.verdict()...)
	for _, split := range in.Splits {
		var steps []string
		by, parts := in.InWords(split)
		for _, step := range parts {
			steps = append(steps, strings.ToLower(step.Label[:1])+step.Label[1:]+" "+signed(step.Change, in.amount))
		}
		lines = append(lines, "By "+by+": "+strings.Join(steps, ", ")+".")
	}
	return strings.Join(lines, "\n")
}

// InWords gives what a split is by, and its steps, as people read them. They would take "new" for first-time, and "lost" for gone for good.
func (x *Explanation) InWords(split Split) (by string, steps []Step) {
	labels := map[string]string{
		"New": "In " + x.Period.Name + " but not " + x.Versus.Name, "Lost": "In " + x.Versus.Name + " but not " + x.Period.Name,
		"Kept": "In both", "Unknown": "Not identified",
	}
	for _, step := range split.Steps {
		steps = append(steps, Step{cmp.Or(labels[step.Label], step.Label), step.Change})
	}
	return cmp.Or(split.plainBy, split.By), steps
}

// lengths says what the change is for each day, if a difference in the number of days accounts for a good part of it.
func (in *inquiry) lengths() (said finding.Finding, differ bool) {
	before, after := float64(in.before.Days()), float64(in.after.Days())
	fromDays := approximate(in.Before) * (after/before - 1)
	if !in.Additive || finding.InDoubt(in.doubts) || isMonthly(in.days) || quotient(fromDays, approximate(in.Change)) < 0.25 {
		return said, false
	}
	daily := 100 * quotient(approximate(in.Change)-fromDays, math.Abs(approximate(in.Before)+fromDays))
	code := "fewer_days"
	if after > before {
		code = "more_days"
	}
	return note(code, "%s has %g days and %s has %g, which accounts for %s. For each day, the change is %s.",
		in.after.Name, after, in.before.Name, before, signed(fromDays, number), signed(daily, display.Percent)), true
}

func (in *inquiry) verdict() (lines []string) {
	searched := "Split in " + counted(in.searched, "way") + ", no part of it stands out from the rest by more than chance."
	if in.searched == 0 {
		searched = "There is no group to split it by."
	}
	switch in.Verdict {
	case Untested:
		if in.Numerator == "" {
			return []string{"It is not made of sums and counts, so no causes were searched for. An average or a total can be searched."}
		}
		return []string{"Without rows in both periods, no causes can be searched for."}
	case Concentrated:
		return in.causeLines()
	case Even:
		lines = append(lines, "The change is more than chance, and it is even. "+searched)
	case Chance:
		lines = append(lines, fmt.Sprintf("That could be chance: with these rows, a change of up to %s either way is usual. %s",
			in.amount(roughly(1.96*in.noise)), searched))
	case Unchanged:
		lines = append(lines, searched)
	}
	var movers []string
	for _, breakdown := range in.Breakdowns[:min(len(in.Breakdowns), moversShown)] {
		if first := breakdown.Movers[0]; approximate(first.Change) != 0 {
			movers = append(movers, first.Label+" ("+signed(approximate(first.Change), in.amount)+")")
		}
	}
	if len(movers) > 0 {
		lines = append(lines, "The largest movers, each in its own group: "+strings.Join(movers, "; ")+".")
	}
	return lines
}

// roughly keeps two digits of an estimate.
func roughly(value float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(value))) - 1)
	return math.Round(value/unit) * unit
}

func (in *inquiry) causeLines() []string {
	lines := []string{counted(len(in.Causes), "part") + " of it changed differently from the rest, by more than chance:"}
	for _, c := range in.Causes {
		line := "- " + c.Label + " " + in.moved(c.Movement) + "."
		if in.Additive && approximate(c.After) == 0 {
			line += " Nothing at all is left of it, so check that its data is not missing."
		} else if c.Expected != 0 {
			line += " Moving as the rest did, it would be " + in.level(c.Expected) + "."
		}
		lines = append(lines, line)
	}
	return append(lines, restLabel+" "+in.moved(in.rest)+".")
}
