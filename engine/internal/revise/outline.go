package revise

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"joinery/kg"
	"joinery/kg/link"
	"joinery/kg/words"
)

// thing is a table or column that a follow-up names.
type thing struct {
	Table  *kg.Table
	Column *kg.Column
	// generic is "name" or "id" where the word alone stands for that column of Table, or of whatever the answer lists.
	generic string
}

// outline is a follow-up in lower case, with t0 for a table, c0 for a column and v0 for a value, so that its grammar can be matched.
type outline struct {
	text   string
	things []thing
	values []link.Mention
}

var (
	// A sign such as - % < or $ may change what a number means.
	oddSign = regexp.MustCompile(`[^\pL\d\s.,?!'’"“”_]|\D\.\d`)
	token   = regexp.MustCompile(`\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\pL+`)
)

func tokens(text string) (all []string) {
	for _, found := range token.FindAllString(text, -1) {
		if words.HasDigit(found) {
			all = append(all, strings.ReplaceAll(found, ",", ""))
		} else {
			all = append(all, words.OfName(found)...)
		}
	}
	return all
}

func outlineOf(q *link.Question) (o *outline, ok bool) {
	o = &outline{}
	text, rest := " "+strings.Join(tokens(q.Text), " ")+" ", q.Text
	for _, mention := range q.Values {
		if mention.Sure {
			text = strings.ReplaceAll(text, " "+strings.Join(tokens(mention.Phrase), " ")+" ", " v"+strconv.Itoa(len(o.values))+" ")
			o.values, rest = append(o.values, mention), strings.ReplaceAll(rest, mention.Phrase, "")
		}
	}
	var said []string
	for word := range strings.FieldsSeq(text) {
		if t, named := thingCalled(q, word); named {
			word = o.placeholder(t)
		} else if len(said) > 0 && recalls(q, said[len(said)-1], word) {
			continue
		}
		if len(said) == 0 || said[len(said)-1] != word {
			said = append(said, word)
		}
	}
	o.text = " " + strings.Join(said, " ") + " "
	o.mergeOwners()
	return o, !oddSign.MatchString(rest)
}

// recalls reports whether a word only calls the last answer's things what an earlier question did, as in "these people".
func recalls(q *link.Question, previous, word string) bool {
	noun := (previous == "these" || previous == "those") && word != words.Singular(word) || (previous == "this" || previous == "that") && !words.HasSuffix(word, "ed", "s")
	return noun && !words.IsFiller(word) && (slices.Contains(words.Stems(q.Given), words.Stem(word)) || word == "values" || word == "group")
}

func thingCalled(q *link.Question, word string) (t thing, named bool) {
	generic := generics[word]
	for _, name := range q.Named {
		if slices.Contains(strings.Fields(name.Phrase), word) && (generic == "" || name.Phrase != word) {
			return thing{Table: name.Table, Column: name.Column}, true
		}
	}
	return thing{generic: generic}, generic != ""
}

var generics = map[string]string{"name": "name", "names": "name", "id": "id", "ids": "id"}

func (o *outline) placeholder(t thing) string {
	if !slices.Contains(o.things, t) {
		o.things = append(o.things, t)
	}
	if t.Column == nil && t.generic == "" {
		return "t" + strconv.Itoa(slices.Index(o.things, t))
	}
	return "c" + strconv.Itoa(slices.Index(o.things, t))
}

func (o *outline) thing(placeholder string) *thing {
	if placeholder == "" {
		return nil
	}
	at, _ := strconv.Atoi(placeholder[1:])
	return &o.things[at]
}

func (o *outline) value(placeholder string) link.Mention {
	at, _ := strconv.Atoi(placeholder[1:])
	return o.values[at]
}

var (
	ownedColumn = regexp.MustCompile(`\b(t\d+) (?:s )?(c\d+)\b`)
	storedCount = regexp.MustCompile(`\bnumber of (c\d+)\b`)
	valueFirst  = regexp.MustCompile(`\b(v\d+) (t\d+)\b`)
	ownedValue  = regexp.MustCompile(`\b([ct]\d+) (?:(?:is|of|named|called) )?(v\d+)\b`)
)

// mergeOwners makes one word of "the customer's name", of "paid invoices" and of "the region West".
func (o *outline) mergeOwners() {
	o.replace(ownedColumn, func(match []string) string {
		table, column := o.thing(match[1]).Table, *o.thing(match[2])
		if column.Table != nil && column.Table != table {
			return match[0]
		}
		column.Table = table
		return o.placeholder(column)
	})
	o.replace(storedCount, func(match []string) string {
		if column := o.thing(match[1]).Column; column != nil && column.Kind.IsNumber() && words.Singular(words.Phrase(column.Name)) != words.Phrase(column.Name) {
			return match[1] // the column "seats" is the number of seats
		}
		return match[0]
	})
	o.replace(valueFirst, func(match []string) string {
		if o.value(match[1]).Values[0].Table == o.thing(match[2]).Table.Name {
			return match[1]
		}
		return match[0]
	})
	o.replace(ownedValue, func(match []string) string {
		owner, at := o.thing(match[1]), slices.IndexFunc(o.values, func(m link.Mention) bool { return m.Phrase == o.value(match[2]).Phrase })
		held := slices.DeleteFunc(slices.Clone(o.values[at].Values), func(value kg.Value) bool {
			return owner.Table == nil || value.Table != owner.Table.Name || owner.Column != nil && value.Column != owner.Column.Name
		})
		if len(held) == 0 {
			return match[0]
		}
		o.values[at].Values = held
		return match[2]
	})
}

func (o *outline) replace(pattern *regexp.Regexp, with func(match []string) string) {
	replaced := pattern.ReplaceAllStringFunc(o.text, func(found string) string { return with(pattern.FindStringSubmatch(found)) })
	o.text = " " + strings.Join(strings.Fields(replaced), " ") + " "
}
