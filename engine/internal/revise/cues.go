package revise

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// cue is a phrase, and what it adds to a wish. If take finds that the words do not fit, nothing is revised.
type cue struct {
	pattern *regexp.Regexp
	take    func(w *wish, o *outline, match []string) bool
}

var shorthand = strings.NewReplacer(
	"CMP", `at least|at most|exactly|(?:no )?(?:more|less|fewer) than|(?:greater|higher|lower) than|over|above|after|under|below|before`,
	"NUM", `\d+(?:\.\d+)?|one|two|three|four|five|six|seven|eight|nine|ten`,
	"COL", `c\d+`, "TAB", `t\d+`, "VAL", `v\d+`, "THEM", `(?:th[eo]se|them)`,
	"FN", `(?:average|mean|maximum|max|minimum|min|sum|highest|lowest|largest|smallest)`,
	"HIGH", `most|highest|largest|biggest|greatest`, "LOW", `least|fewest|lowest|smallest`,
)

func flag(pattern string, set func(*wish)) cue {
	return phrase(pattern, func(w *wish, _ *outline, _ []string) bool { set(w); return true })
}

func phrase(pattern string, take func(w *wish, o *outline, match []string) bool) cue {
	return cue{regexp.MustCompile(shorthand.Replace(pattern)), take}
}

// cues are taken out of the outline in this order.
var cues = sync.OnceValue(func() []cue {
	return []cue{
		flag(`^(?: (?:hi|hello|hmm|ok|okay|now|and|then|so|but|please|actually|thanks|great|cool|can|could|would|you|i want|i need|to))+\b`, func(*wish) {}),
		phrase(`^ (?:is|are|was|were|do|does|did|has|have) `, func(*wish, *outline, []string) bool { return false }), // it wants a yes or no
		flag(`^ (?:what|how) about\b|\binstead\b`, func(w *wish) { w.instead = true }),
		flag(`\b(?:other than|except(?: for)?|outside(?: of)?|apart from|besides|not (?:in|among)) THEM\b|\bthe (?:rest|others|other ones)\b|\b(?:do|does|did|have|has|are|is)(?: not|n t) $`, func(w *wish) { w.others = true }),
		phrase(`\ball (?:the )?(TAB)\b`, func(w *wish, o *outline, match []string) bool {
			w.tables = append(w.tables, o.thing(match[1]).Table)
			return w.others // else it looks beyond the last answer
		}),
		flag(`\b(?:with|in|are|have|has) both(?: of THEM(?: \pL+)?)? $`, func(w *wish) { w.connective = "AND" }),
		flag(`\b(?:with )?either(?: of THEM(?: \pL+)?)? $`, func(w *wish) { w.connective = "OR" }),
		flag(`\b(?:(?:without|with no) (?:duplicates|repeats)|distinct|different|unique)\b`, func(w *wish) { w.distinct = true }),

		phrase(`\b(?:limit (?:\pL+ )?to|(?:keep )?(?:the )?(top|first|bottom)) (NUM)\b(?: (TAB)\b)?(?: by (?:the )?(COL)\b)?`, takeTop),
		phrase(`\b(?:(?:by|with) )?(?:the )?(?:(HIGH)|LOW)(?: (common|frequent)| (COL))? first\b|\bfrom (?:the )?(?:(HIGH)|LOW) to (?:the )?(?:HIGH|LOW)\b`, takeFirst),
		phrase(`\b(?:(?:with (?:an? )?)?(COL) (?:is |are |of )?(CMP)? ?(NUM)|(CMP) (COL) (NUM)|(?:with|have|has|had) (?:(CMP) )?(NUM) (COL))\b`, takeComparison),
		phrase(`\b(?:(?:do|does|did)(?: not|n t) have(?: any)?|without(?: any)?|(?:have|has|had|with) (?:no|none))\b(?: (TAB)\b)?`, func(w *wish, o *outline, match []string) bool {
			return w.setBound("=", "0", o.thing(match[1]))
		}),
		phrase(`(?:\b(?:have|has|had|with) |^ )(?:(CMP) (NUM)|(NUM) or more|some|any)\b(?: (TAB)\b)?`, takeBound),
		phrase(`\b(?:have|has|had|with) (TAB) $`, func(w *wish, o *outline, match []string) bool {
			return !w.others && w.setBound(">=", "1", o.thing(match[1]))
		}),
		phrase(`\b(?:(not|except|excluding|exclude|without|other than) )?(?:(?:THEM|the|ones|from|in|for|with|named|called) )*(VAL(?: (?:or |and )?VAL)*)\b`, takeValues),
		phrase(`(?:^ (?:which|who)\b(.*) (?:has|have|had|is)|\bthe one with) the (?:(HIGH)|LOW)(?: (common|frequent)| (?:number of )?(TAB)| (COL))? $`, takeExtreme),

		phrase(`\b(?:in )?(?:(descending|decreasing)|ascending|increasing|(alphabetical(?:ly)?))(?: order)?(?: (?:of|by) (?:the |their )?(COL)\b)?`, func(w *wish, o *outline, match []string) bool {
			w.sorts, w.direction, w.alphabetical = true, directionOf(match[1]), match[2] != ""
			return w.setKey(o.thing(match[3]))
		}),
		phrase(`(?:^ (?:order|sort)\b( (?:\pL+ ){0,2}?)|\b(?:ordered|sorted) )(?:by (?:the |their )?(?:(COL)\b)?|$)|^ (?:order|sort)\b`, func(w *wish, o *outline, match []string) bool {
			w.sorts = true
			return isNeutral(match[1]) && w.setKey(o.thing(match[2]))
		}),
		phrase(`\b(COL) counts\b`, func(w *wish, o *outline, match []string) bool {
			w.count, w.group = true, o.thing(match[1])
			return w.group.generic == ""
		}),
		phrase(`\b(?:by )?(their (?:corresponding )?)?(?:count )?(?:how many|(?:the )?number of|(?:the )?count(?: of)?)\b(?: (?:of )?(?:(?:THEM|the) )?(TAB)\b)?`, func(w *wish, o *outline, match []string) bool {
			if counted := o.thing(match[2]); counted != nil {
				w.counted = counted.Table
			}
			first := !w.count
			w.count, w.each = true, w.each || match[1] != ""
			return first
		}),
		phrase(`\b((?:FN (?:and )?(?:the )?)+)(?:(?:of )?(?:the |their )?(COL)\b)?`, takeFunctions),
		flag(`^ (?:break|split) (?:it|that|this|THEM)(?: down)?\b`, func(*wish) {}),
		flag(`\b(?:in total|in all|altogether)\b`, func(w *wish) { w.total = true }),
		phrase(`\b(?:per|by|each) (COL|TAB)\b`, func(w *wish, o *outline, match []string) bool {
			first := w.group == nil
			w.group = o.thing(match[1])
			return first && w.group.Table != nil && !w.sorts && w.top == 0
		}),
		phrase(`\bfrom (?:the )?(TAB)\b`, func(w *wish, o *outline, match []string) bool {
			w.tables = append(w.tables, o.thing(match[1]).Table)
			return len(w.conditions) > 0
		}),
		flag(`\beach\b`, func(w *wish) { w.each = true }),
		flag(`\b(?:just|only)\b`, func(w *wish) { w.only = true }),
		flag(`\b(?:also|too|as well|include|add)\b`, func(w *wish) { w.also = true }),
	}
})

func directionOf(high string) string {
	if high != "" {
		return descending
	}
	return ascending
}

func digits(number string) string {
	if at := slices.Index(link.NumberWords, number); at >= 0 {
		return strconv.Itoa(at)
	}
	return number
}

func takeTop(w *wish, o *outline, match []string) bool {
	w.top, _ = strconv.Atoi(digits(match[2]))
	if table := o.thing(match[3]); table != nil {
		w.tables = append(w.tables, table.Table)
	}
	if match[1] == "bottom" {
		w.direction, w.byAmount = ascending, true
	} else if match[1] == "top" && match[4] != "" {
		w.direction = descending
	}
	return w.top > 0 && w.setKey(o.thing(match[4]))
}

func takeFirst(w *wish, o *outline, match []string) bool {
	w.sorts, w.byAmount, w.direction, w.count = true, true, directionOf(match[1]+match[4]), match[2] != ""
	return w.setKey(o.thing(match[3]))
}

func takeExtreme(w *wish, o *outline, match []string) bool {
	w.top, w.byAmount, w.direction, w.count = 1, true, directionOf(match[2]), match[3]+match[4] != ""
	if counted := o.thing(match[4]); counted != nil {
		w.counted = counted.Table
	}
	// "Which customer has the most?" follows on, but with a measure of its own it is a whole question.
	asked := match[1]
	if at := strings.LastIndex(asked, " t"); at >= 0 && words.HasDigit(asked[at:]) && len(strings.Fields(asked[at:])) == 1 {
		w.tables, asked = append(w.tables, o.thing(asked[at+1:]).Table), asked[:at]
	}
	return isNeutral(asked) && w.setKey(o.thing(match[5])) && (w.refers || match[4]+match[5] == "") && !strings.Contains(match[0], " ones ")
}

func takeComparison(w *wish, o *outline, match []string) bool {
	column := o.thing(match[1] + match[5] + match[9])
	w.conditions = append(w.conditions, condition{operator: comparisons[match[2]+match[4]+match[7]], column: column, number: digits(match[3] + match[6] + match[8])})
	return column.Column != nil && (column.Column.Kind.IsNumber() || column.Column.Form == kg.NumberAsText)
}

func takeBound(w *wish, o *outline, match []string) bool {
	operator, number := ">=", cmp.Or(match[3], "1")
	if match[1] != "" {
		operator, number = comparisons[match[1]], match[2]
	}
	return match[1] != "after" && match[1] != "before" && w.setBound(operator, digits(number), o.thing(match[4]))
}

var functions = map[string]string{
	"average": "AVG", "mean": "AVG", "sum": "SUM", "maximum": "MAX", "max": "MAX", "highest": "MAX", "largest": "MAX",
	"minimum": "MIN", "min": "MIN", "lowest": "MIN", "smallest": "MIN",
}

func takeFunctions(w *wish, o *outline, match []string) bool {
	first := w.functions == nil
	for word := range strings.FieldsSeq(match[1]) {
		if functions[word] != "" {
			w.functions = append(w.functions, functions[word])
		}
	}
	w.measured = o.thing(match[2])
	// "The highest one" and "who is the highest?" ask for a row.
	return first && !w.count && !w.sorts && w.top == 0 && !w.distinct && !asksForRow.MatchString(o.text)
}

var asksForRow = regexp.MustCompile(`\b(?:one|ones|who|which|with|has|have)\b`)

func takeValues(w *wish, o *outline, match []string) bool {
	c := condition{operator: "="}
	if match[1] != "" {
		c.operator = "<>"
	}
	for word := range strings.FieldsSeq(match[2]) {
		if word[0] == 'v' {
			c.values = append(c.values, o.value(word))
		}
	}
	w.conditions = append(w.conditions, c)
	return true
}
