package suggest

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"joinery/engine/internal/workspace"
	"joinery/kg"
	"joinery/kg/words"
)

// Typing is a question or SQL that is being typed, on either side of the caret.
type Typing struct {
	Before string `json:"before"`
	After  string `json:"after,omitempty"`
	SQL    bool   `json:"sql,omitempty" jsonschema:"the text is SQL or a short query, and not a question"`
}

// Completion is a text to put in the place of the end of what is before the caret.
type Completion struct {
	Text     string `json:"text"`
	Replaces string `json:"replaces"`
	// Detail says what it is, or where it is stored.
	Detail string `json:"detail"`
}

const (
	maxCompletions = 8
	// maxPhrase is the most words that one name or value is looked for in.
	maxPhrase = 4
	// minPrefix is the fewest letters that are completed.
	minPrefix = 2
)

// completions are the best so far. Each text is there once.
type completions []Completion

func (c *completions) add(text, replaces, detail string) {
	isListed := slices.ContainsFunc(*c, func(other Completion) bool { return other.Text == text })
	if len(*c) < maxCompletions && !isListed && text != replaces {
		*c = append(*c, Completion{text, replaces, detail})
	}
}

// Complete lists the names and stored values that what is being typed could be the start of.
func Complete(v *workspace.View, typing Typing) []Completion {
	found := completions{}
	if typing.SQL {
		found.ofSQL(v, typing)
	} else {
		found.ofQuestion(v, typing.Before)
	}
	return found
}

var wordPattern = regexp.MustCompile(`[\pL\pN][\pL\pM\pN_]*`)

// ofQuestion tries the longest phrase first, so that "united ki" is completed as a whole.
func (c *completions) ofQuestion(v *workspace.View, before string) {
	before = before[max(0, len(before)-maxTyped):]
	starts := wordPattern.FindAllStringIndex(before, -1)
	if len(starts) == 0 || starts[len(starts)-1][1] < len(before) {
		return
	}
	for _, at := range starts[max(0, len(starts)-maxPhrase):] {
		typed := before[at[0]:]
		if prefix := words.Fold(typed); utf8.RuneCountInString(prefix) >= minPrefix && !words.IsFiller(prefix) {
			c.ofPhrase(v, typed, prefix)
		}
	}
}

func (c *completions) ofPhrase(v *workspace.View, typed, prefix string) {
	first, _, _ := strings.Cut(prefix, " ")
	add := func(name, detail string) {
		// Most names are passed over by the first test, which is the quicker.
		if strings.Contains(words.Lower(name), first[:min(len(first), minPrefix)]) && strings.HasPrefix(words.Fold(words.Phrase(name)), prefix) {
			c.add(words.Phrase(name), typed, detail)
		}
	}
	for _, term := range v.Graph.Terms {
		add(term.Name, termDetail(term))
		for _, synonym := range term.Synonyms {
			add(synonym, term.Name)
		}
	}
	tables := largestFirst(v.Graph)
	for _, table := range tables {
		add(table.BareName(), "table")
	}
	// Columns leave room for values, of which there may be fewer.
	values := v.Snapshot.Values.WithPrefix(prefix, 4*maxCompletions)
	values = slices.DeleteFunc(values, func(value kg.Value) bool { return value.Kind == kg.ValueInitials })
	for _, table := range tables {
		for _, column := range table.Columns {
			if len(*c) < maxCompletions-min(len(values), maxCompletions/2) {
				add(column.Name, "column of "+table.Name)
			}
		}
	}
	for _, value := range values {
		c.add(value.Value, typed, "in "+value.String())
	}
}

func termDetail(term kg.Term) string {
	if term.Origin == kg.Proposed {
		return "metric"
	}
	return "your term"
}
