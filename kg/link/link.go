// Package link ranks a graph's tables, columns, values, terms and examples for a question. It does no I/O.
package link

import (
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"joinery/kg"
	"joinery/kg/words"
)

// How much a word says about a table, by where it is found.
const (
	tableNameWeight   = 3.0
	columnNameWeight  = 1.2
	descriptionWeight = 0.5
	valueWeight       = 2.0
)

// Linker links questions to one graph. It is safe for concurrent use.
type Linker struct {
	graph  *kg.Graph
	values *kg.ValueIndex
	// names holds each name under each of its stems.
	names map[string][]*name
	// nameWords are the words of all table and column names, unstemmed.
	nameWords map[string]bool
}

// name is a phrase, with the tables that it says something about.
type name struct {
	stems []string
	uses  []use
}

// use says how much a name tells of a table, or of a column of it.
type use struct {
	table  *kg.Table
	column *kg.Column
	weight float64
}

// indexer builds a Linker. A large schema repeats its names and their words, so each is worked out once.
type indexer struct {
	*Linker
	byText map[string]*name
	stemOf map[string]string
}

// New indexes the names of a graph.
func New(g *kg.Graph, values *kg.ValueIndex) *Linker {
	l := &Linker{graph: g, values: values, names: map[string][]*name{}, nameWords: map[string]bool{}}
	x := indexer{Linker: l, byText: map[string]*name{}, stemOf: map[string]string{}}
	for _, table := range g.Tables {
		system, noun := table.SplitName()
		x.add(table, nil, noun, tableNameWeight)
		x.add(table, nil, system, descriptionWeight)
		x.addMeaning(table, nil, table.Meaning, tableNameWeight)
		references := referenceColumns(g, table)
		for _, column := range table.Columns {
			weight := columnNameWeight
			if slices.Contains(references, column.Name) {
				weight *= 0.7 // the table it points at says more
			}
			x.add(table, column, column.Name, weight)
			x.addMeaning(table, column, column.Meaning, weight)
			for _, field := range column.Fields {
				x.add(table, column, field.Name, weight)
			}
		}
	}
	return l
}

// referenceColumns are those that alone point at another table.
func referenceColumns(g *kg.Graph, table *kg.Table) []string {
	var columns []string
	for _, r := range g.Touching(table.Name) {
		if r.Table == table.Name && len(r.Columns) == 1 {
			columns = append(columns, r.Columns[0])
		}
	}
	return columns
}

func (x indexer) addMeaning(table *kg.Table, column *kg.Column, meaning kg.Meaning, weight float64) {
	for _, synonym := range meaning.Synonyms {
		x.add(table, column, synonym, weight)
	}
	if meaning.DescribedBy != kg.Inferred {
		x.add(table, column, meaning.Description, descriptionWeight)
	}
}

func (x indexer) add(table *kg.Table, column *kg.Column, text string, weight float64) {
	if text == "" {
		return
	}
	n := x.byText[text]
	if n == nil {
		n = x.newName(text, weight > descriptionWeight)
		x.byText[text] = n
	}
	n.uses = append(n.uses, use{table, column, weight})
}

func (x indexer) newName(text string, isSpelling bool) *name {
	n := &name{}
	for _, word := range words.OfName(text) {
		if isSpelling {
			x.nameWords[word] = true
		}
		if words.IsFiller(word) {
			continue
		}
		if x.stemOf[word] == "" {
			x.stemOf[word] = words.Stem(word)
		}
		if stem := x.stemOf[word]; !slices.Contains(n.stems, stem) {
			n.stems, x.names[stem] = append(n.stems, stem), append(x.names[stem], n)
		}
	}
	return n
}

// Link finds what a question refers to.
func (l *Linker) Link(text string, today time.Time) *Question {
	q := &Question{Text: text, Given: l.graph.Knowledge.Context, graph: l.graph}
	q.Periods = Periods(text, today, l.graph.Knowledge.Calendar)
	if len(q.Periods) == 0 {
		q.Periods = l.namedPeriod(text)
	}
	for _, period := range q.Periods {
		// "Last" and "30" in "the last 30 days" ask for no ranking and no filter of their own.
		text = strings.Replace(text, period.Phrase, "then", 1)
		q.Given += " " + period.Start + " " + period.End
	}
	q.English, q.Numbers = englishPattern.MatchString(text), Numbers(text)
	q.Stems, q.Values = l.stems(sortOrder.ReplaceAllString(text, "$1")), l.mentions(text)
	q.Terms = l.terms(q.Stems)
	for _, example := range l.examples(q.Stems) {
		q.Examples = append(q.Examples, Dated(example, today, l.graph.Knowledge.Calendar))
	}
	for _, term := range q.Terms {
		q.Given += " " + term.Meaning + " " + term.SQL
		for _, stem := range words.Stems(term.Table + " " + term.SQL) {
			q.Stems[stem] = true
		}
	}
	l.rankTables(q)
	q.orderValues()
	q.Named = q.nameThings()
	l.doubtUnrelated(q)
	return q
}

// stems adds to a text's stems those of names that glue or shorten its words.
func (l *Linker) stems(text string) map[string]bool {
	stems := map[string]bool{}
	parts := words.OfName(text)
	for i, word := range parts {
		if i > 0 && l.nameWords[parts[i-1]+words.Singular(word)] {
			stems[words.Stem(parts[i-1]+word)] = true
		}
		if words.IsFiller(word) {
			continue
		}
		stems[words.Stem(word)] = true
		if len(word) < 4 || words.HasDigit(word) {
			continue
		}
		known, singular := len(l.names[words.Stem(word)]) > 0, words.Singular(word)
		for spelt := range l.nameWords {
			glued := isGluedInto(singular, spelt) && (!known || len(singular) >= 5)
			shortened := !known && len(spelt) <= 5 && words.Abbreviates(spelt, singular)
			if glued || shortened {
				stems[words.Stem(spelt)] = true
			}
		}
	}
	return stems
}

// isGluedInto reports whether a word begins or ends a longer one, as "ship" does "shipdate".
func isGluedInto(word, longer string) bool {
	atEitherEnd := strings.HasPrefix(longer, word) || strings.HasSuffix(longer, word)
	return atEitherEnd && len(word) >= 4 && len(longer) > len(word)+1
}

func (l *Linker) terms(stems map[string]bool) []kg.Term {
	return slices.DeleteFunc(slices.Clone(l.graph.Knowledge.Terms), func(term kg.Term) bool { return !saysTerm(term, stems) })
}

func saysTerm(term kg.Term, stems map[string]bool) bool {
	isSaid := func(phrase string) bool { return share(words.Stems(phrase), stems) == 1 }
	return isSaid(term.Name) || slices.ContainsFunc(term.Synonyms, isSaid)
}

// Dated gives a verified question's SQL the dates that its periods have today.
func Dated(verified kg.Verified, today time.Time, calendar kg.Calendar) kg.Verified {
	verified.SQL = Redate(verified.SQL, Periods(verified.Question, today, calendar))
	return verified
}

// Grounded reports whether any of the question's subject matter is a name or value in the data.
func (l *Linker) Grounded(q *Question) bool {
	named := slices.ContainsFunc(slices.Collect(maps.Keys(q.Stems)), func(stem string) bool {
		return slices.ContainsFunc(l.names[stem], func(n *name) bool { return n.namesTable() || !words.IsRequest(stem) })
	})
	isMetric := slices.ContainsFunc(l.graph.Terms, func(term kg.Term) bool { return saysTerm(term, q.Stems) || abbreviates(q, term) })
	return named || isMetric || slices.ContainsFunc(q.Values, func(m Mention) bool { return m.Sure })
}

func (n *name) namesTable() bool {
	return slices.ContainsFunc(n.uses, func(u use) bool { return u.weight == tableNameWeight })
}

// spells reports whether a phrase is the whole name of a table or column that the name is used for.
func (n *name) spells(phrase string) bool {
	return slices.ContainsFunc(n.uses, func(u use) bool {
		return words.Glued(Name{Table: u.table, Column: u.column}.Spelling()) == words.Glued(phrase)
	})
}

const maxExamples = 3

// examples are the verified questions most like this one.
func (l *Linker) examples(stems map[string]bool) []kg.Verified {
	likeness := func(v kg.Verified) float64 { return share(words.Stems(v.Question), stems) }
	similar := slices.DeleteFunc(slices.Clone(l.graph.Knowledge.Verified), func(v kg.Verified) bool { return likeness(v) < 0.4 })
	slices.SortStableFunc(similar, func(a, b kg.Verified) int { return int(math.Round(100 * (likeness(b) - likeness(a)))) })
	return similar[:min(len(similar), maxExamples)]
}

// share is the part of a phrase's stems that are in the set.
func share(phrase []string, set map[string]bool) float64 {
	found := 0
	for _, stem := range phrase {
		if set[stem] {
			found++
		}
	}
	return float64(found) / float64(max(len(phrase), 1))
}

// abbreviates reports whether a word of the question starts a term's name, as "rev" does, or starts with it.
func abbreviates(q *Question, term kg.Term) bool {
	const shortest = 3
	return slices.ContainsFunc(words.Split(words.Lower(q.Text)), func(word string) bool {
		overlaps := func(name string) bool { return strings.HasPrefix(name, word) || strings.HasPrefix(word, name) }
		return len(word) >= shortest && !words.IsFiller(word) && !words.IsRequest(words.Stem(word)) &&
			(overlaps(term.Name) || slices.ContainsFunc(term.Synonyms, overlaps))
	})
}
