package link

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"joinery/kg"
	"joinery/kg/words"
)

const (
	maxMentionWords = 30
	maxTypoWords    = 4
	// Typos are sought only in the first words of a very long question.
	typoSearchWords = 60
	maxPlaces       = 12
	// A value that is more joins than this from what a question names is not what it means.
	farthest = 8
)

// Mention is a phrase of a question that is a stored value.
type Mention struct {
	Phrase string
	// Values are the places that hold it, likeliest first.
	Values []kg.Value
	// Sure says that the phrase is plainly meant as this value, and not an ordinary word that happens to be one.
	Sure bool
	// Marked says that it is quoted, or capitalised inside a sentence.
	Marked bool
	// Ordinary says that the phrase has another explanation: it is grammar, a number, or the name of a table or column.
	Ordinary bool
	// Negated says that "not" or the like comes just before it.
	Negated bool
	// Included says that it is named only to be counted among the rest, as in "including cancelled orders".
	Included bool
	// ByChance says that it is one of thousands of names or titles, and is in lower case or a month's name, as many phrases are.
	ByChance bool
}

// word is a word of a question, with how it was written.
type word struct {
	text, folded string
	// marked says that it is quoted, or capitalised inside a sentence.
	marked, quoted bool
}

var (
	quotation = regexp.MustCompile(`"[^"]+"|“[^”]+”|‘[^’]+’|「[^」]+」|(?:^|[\s(=])'[^']+'`)
	// Endings that make an adjective of a place.
	adjectiveEndings = []string{"n", "an", "ian", "ese", "ish"}
	negations        = words.Set("not non except excluding outside besides")
	// askingWords are part of a request, even where some column happens to hold them.
	askingWords = words.Set(`show list give find return tell get name names number count total average sum many much
		top first last highest lowest least one two three different please also include order sort year month day data percent percentage`)
)

func readWords(text string) []word {
	quotes := quotation.FindAllStringIndex(text, -1)
	var all []word
	offset := 0
	for _, part := range words.Split(text) {
		at := offset + strings.Index(text[offset:], part)
		first, _ := utf8.DecodeRuneInString(part)
		opensSentence := offset == 0 || strings.ContainsAny(text[offset:at], ".?!\n") && text[at-1] != '.'
		quoted := slices.ContainsFunc(quotes, func(span []int) bool { return span[0] <= at && at < span[1] })
		all = append(all, word{part, words.Fold(part), quoted || unicode.IsUpper(first) && !opensSentence && part != "I", quoted})
		offset = at + len(part)
	}
	return all
}

// mentions finds stored values in a text, taking the longest phrase at each place.
func (l *Linker) mentions(text string) []Mention {
	all := readWords(text)
	var found []Mention
	for start := 0; start < len(all); {
		mention, length := l.mentionAt(all[start:min(len(all), start+maxMentionWords)], start < typoSearchWords)
		if length == 1 && !mention.Marked && l.startsName(all[start], all) {
			mention.Ordinary, mention.Sure = true, false
		}
		if length > 0 && !slices.ContainsFunc(found, func(m Mention) bool { return m.Phrase == mention.Phrase }) {
			mention.Negated = slices.ContainsFunc(all[max(0, start-3):start], func(w word) bool { return negations[w.folded] })
			mention.Included = isIncluded(all[:start], all[start+length:])
			mention = l.narrow(mention, text)
			mention.ByChance = len(l.graph.Column(mention.Values[0].ColumnRef).Values) == 0 &&
				(words.Month(mention.Phrase) > 0 || mention.Phrase == words.Lower(mention.Phrase) && text != words.Lower(text))
			found = append(found, mention)
		}
		start += max(length, 1)
	}
	return found
}

// startsName reports whether a word and the next are the name of a table or column anywhere in a question, as "payment type" may be.
func (l *Linker) startsName(first word, all []word) bool {
	for at, other := range all[:len(all)-1] {
		if other.folded != first.folded {
			continue
		}
		stems := words.Stems(key(all[at : at+2]))
		if len(stems) == 2 && slices.ContainsFunc(l.names[stems[0]], func(n *name) bool { return slices.Equal(n.stems, stems) }) {
			return true
		}
	}
	return false
}

// doubtUnrelated takes for an ordinary word a value that is not marked as one, and that no route joins to any table named.
func (l *Linker) doubtUnrelated(q *Question) {
	var named []string
	for _, name := range q.Named {
		if q.Names(name.Spelling()) {
			named = append(named, name.Table.Name)
		}
	}
	if len(named) == 0 || !slices.ContainsFunc(q.Values, func(mention Mention) bool { return !mention.Marked }) {
		return
	}
	near := l.graph.Distances(named, farthest)
	for i, mention := range q.Values {
		if _, isNear := near[mention.Values[0].Table]; !isNear && !mention.Marked {
			q.Values[i].Ordinary, q.Values[i].Sure = true, false
		}
	}
}

var (
	includedBefore = regexp.MustCompile(`\b(?:incl|including|inclusive of|even|not (?:just|only)|regardless of|whether)(?: \w+){0,3}$`)
	includedAfter  = regexp.MustCompile(`^(?:\w+ ){0,2}(?:included|or not)\b`)
)

func isIncluded(before, after []word) bool {
	return includedBefore.MatchString(key(before)) || includedAfter.MatchString(key(after))
}

func (l *Linker) mentionAt(rest []word, typos bool) (Mention, int) {
	longest := 1
	for longest < len(rest) && (longest < maxTypoWords || len(l.values.WithPrefix(key(rest[:longest])+" ", 1)) > 0) {
		longest++
	}
	for length := longest; length > 0; length-- {
		phrase := rest[:length]
		mention := l.exact(phrase)
		if mention.Ordinary && l.describes(mention, phrase, rest[length:]) {
			mention.Ordinary = false
		}
		if mention.Values == nil && typos && length <= maxTypoWords {
			mention = l.misspelt(phrase)
		}
		if mention.Values != nil {
			mention.Phrase, mention.Marked = spell(phrase), phrase[0].marked
			return mention, length
		}
	}
	return Mention{}, 0
}

// describes reports whether a category that shares a word with some column's name is meant as the category: "shipped orders",
// beside shipped_date.
func (l *Linker) describes(mention Mention, phrase, following []word) bool {
	value := mention.Values[0]
	column := l.graph.Column(value.ColumnRef)
	if value.Kind != kg.WholeValue || column.Unique || len(column.Values) == 0 || words.HasDigit(value.Value) {
		return false
	}
	stems := words.Stems(key(phrase))
	isName := len(stems) == 0 || slices.ContainsFunc(l.names[stems[0]], func(n *name) bool { return n.spells(key(phrase)) })
	beforeNoun := len(following) > 0 && slices.Contains(words.Stems(value.Table), words.Stem(following[0].folded))
	return !isName && (len(phrase) > 1 || beforeNoun)
}

func (l *Linker) exact(phrase []word) Mention {
	folded, marked := key(phrase), slices.ContainsFunc(phrase, func(w word) bool { return w.marked })
	ordinary := !slices.ContainsFunc(phrase, func(w word) bool { return !l.isOrdinary(w) })
	grammar := !slices.ContainsFunc(phrase, func(w word) bool { return !words.IsFiller(w.folded) && !askingWords[w.folded] })
	numeric := !strings.ContainsFunc(folded, unicode.IsLetter)
	if !marked && (grammar || utf8.RuneCountInString(words.Squash(folded)) < 3 && !numeric) || numeric && len(folded) < 4 && !marked {
		return Mention{}
	}
	values := l.valuesFor(phrase, marked, ordinary)
	if len(values) == 0 {
		return Mention{}
	}
	whole := slices.ContainsFunc(values, func(v kg.Value) bool { return v.Kind == kg.WholeValue })
	if whole {
		values = slices.DeleteFunc(values, func(v kg.Value) bool { return v.Kind != kg.WholeValue })
	}
	category := slices.ContainsFunc(values, func(v kg.Value) bool {
		return !l.graph.Column(v.ColumnRef).Unique && len(l.graph.Column(v.ColumnRef).Values) > 0
	})
	single := !slices.ContainsFunc(values, func(v kg.Value) bool { return v.Value != values[0].Value })
	sure := (marked || len(phrase) > 1 && !words.IsFiller(phrase[0].folded) || category) && !ordinary && !numeric
	chance := !marked && !category && len(phrase) == 1 && (!whole || len(values) > 0 && !l.isLabel(values[0]))
	fragment := !whole && (!marked && len(phrase) == 1 || words.IsFiller(folded))
	return Mention{
		Values:   values,
		Ordinary: ordinary && !phrase[0].quoted || numeric && !marked || chance || fragment,
		Sure:     sure && (whole || single && values[0].Kind == kg.ValueInitials && !words.IsFiller(folded)),
	}
}

// valuesFor finds the stored values that a phrase could be, given how it is written.
func (l *Linker) valuesFor(phrase []word, marked, ordinary bool) []kg.Value {
	values := l.values.Find(key(phrase))
	for _, variant := range variants(key(phrase), marked) {
		if values == nil {
			values = l.values.Find(variant)
		}
	}
	capitals := len(phrase) == 1 && phrase[0].text == strings.ToUpper(phrase[0].text)
	return slices.DeleteFunc(values, func(v kg.Value) bool {
		categorical := len(l.graph.Column(v.ColumnRef).Values) > 0
		// Any two letters are the initials of one among hundreds of values.
		isInitials := capitals && (categorical || len(phrase[0].folded) > 2)
		return v.Kind == kg.ValueInitials && !isInitials || v.Kind == kg.ValuePart && (ordinary || !marked && !categorical) ||
			ordinary && !marked && !categorical && len(phrase) == 1
	})
}

func (l *Linker) isLabel(value kg.Value) bool {
	return l.graph.Label(l.graph.Table(value.Table)) == l.graph.Column(value.ColumnRef)
}

// isOrdinary reports whether a word is explained by grammar or by the names of tables and columns.
func (l *Linker) isOrdinary(w word) bool {
	return words.IsFiller(w.folded) && !w.marked || askingWords[w.folded] || l.nameWords[w.folded] ||
		l.nameWords[words.Singular(w.folded)] || l.nameWords[words.Plural(w.folded)]
}

// variants are other forms in which a phrase may be stored.
func variants(folded string, marked bool) []string {
	forms := []string{words.Singular(folded), words.Plural(folded), strings.ReplaceAll(folded, " ", "")}
	for _, ending := range adjectiveEndings {
		if place, ok := strings.CutSuffix(folded, ending); ok && marked && len(place) >= 4 {
			forms = append(forms, place, place+"a", place+"y")
		}
	}
	return forms
}

// misspelt looks for a value a letter or two away. Codes are never corrected: the next number is another thing.
func (l *Linker) misspelt(phrase []word) Mention {
	folded, last := key(phrase), phrase[len(phrase)-1]
	letters, shortest := utf8.RuneCountInString(folded), 6
	if phrase[0].marked {
		shortest = 5
	}
	if letters < shortest || words.HasDigit(folded) || l.isOrdinary(last) || l.isOrdinary(phrase[0]) && !phrase[0].marked {
		return Mention{}
	}
	values := l.values.Near(folded, 1)
	if values == nil && letters >= 12 && phrase[0].marked {
		values = l.values.Near(folded, 2)
	}
	values = slices.DeleteFunc(values, func(v kg.Value) bool {
		stored := words.Fold(v.Value)
		return words.HasDigit(stored) || !phrase[0].marked && len(phrase) == 1 &&
			(stored[0] != folded[0] || words.Stem(stored) == words.Stem(folded))
	})
	if len(values) == 0 {
		return Mention{}
	}
	// One changed letter more often makes another word than a typo.
	stored := words.Fold(values[0].Value)
	sameLetters := slices.Equal(slices.Sorted(slices.Values([]rune(stored))), slices.Sorted(slices.Values([]rune(folded))))
	return Mention{Values: values, Ordinary: !phrase[0].marked && len(phrase) == 1 && len(stored) == len(folded) && !sameLetters &&
		letters < 8}
}

// narrow prefers the values written just as in the question: "A+" folds like "A-".
func (l *Linker) narrow(mention Mention, text string) Mention {
	written := slices.DeleteFunc(slices.Clone(mention.Values), func(v kg.Value) bool {
		return !strings.Contains(words.Squash(text), words.Squash(v.Value))
	})
	if len(written) > 0 {
		mention.Values = written
	}
	mention.Values = mention.Values[:min(len(mention.Values), maxPlaces)]
	return mention
}

func key(phrase []word) string {
	parts := make([]string, len(phrase))
	for i, w := range phrase {
		parts[i] = w.folded
	}
	return strings.Join(parts, " ")
}

func spell(phrase []word) string {
	var text strings.Builder
	for i, w := range phrase {
		if first, _ := utf8.DecodeRuneInString(w.text); i > 0 && !words.Unspaced(first) {
			text.WriteString(" ")
		}
		text.WriteString(w.text)
	}
	return text.String()
}

// HasValueIn reports whether the question mentions a value of the column.
func (q *Question) HasValueIn(column kg.ColumnRef) bool {
	return slices.ContainsFunc(q.Values, func(m Mention) bool {
		return slices.ContainsFunc(m.Values, func(v kg.Value) bool { return v.ColumnRef == column })
	})
}
