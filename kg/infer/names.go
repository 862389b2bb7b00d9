// Package infer proposes keys, grain and metrics from names and profiles, and
// weighs the evidence that discovery measures for them. It does no I/O.
package infer

import (
	"path/filepath"
	"slices"
	"strings"

	"joinery/kg"
	"joinery/kg/words"
)

var (
	keyWords = words.Set("id ids key keys no nr num nbr number code cd sk fk pk ref uuid guid identifier")
	// looseKeyWords also name plain numbers, such as a revision or a shirt's.
	looseKeyWords = words.Set("no nr num nbr number code cd")
	// pointingWords end the name of a reference, as in "sent_via".
	pointingWords = words.Set("via by to from of")
	// gluedKeyWords are recognised without a separator, as in "orderkey".
	gluedKeyWords = []string{"id", "key", "code", "num", "no"}
	// notGlued merely end like a key word.
	notGlued = words.Set(`paid unpaid prepaid valid invalid void grid liquid fluid solid hybrid acid rapid covid turkey monkey hockey piano
		casino minimum`)
	// tableNoise says what kind of table it is, not what its rows are.
	tableNoise   = words.Set("ref dim fact fct tbl tb t d lkp lu lookup stg raw src list data dataset master header info table export")
	measureWords = words.Set(`amount amt quantity qty count cnt total sum price cost age year month day week hour minute
		second quarter rank rating score level size weight height width length depth duration percent pct rate ratio
		salary population area capacity point position order sequence seq version priority flag balance stock unit`)
	// A role is filled by a person; a hierarchy word may also point back at the column's own table.
	roleWords = words.Set(`manager mgr boss supervisor rep representative owner author assignee creator approver head lead leader agent by
		advisor mentor buyer seller sender recipient winner loser friend chair`)
	hierarchyWords = words.Set(`parent manager mgr boss supervisor report mentor referrer referred previous prev next predecessor successor
		super spouse`)
	// identityWords mark another system's number for the same row.
	identityWords  = words.Set("legacy external ext source src alternate alt natural business surrogate old internal")
	extensionWords = words.Set("info profile extra meta metadata stat setting")
	peopleWords    = words.Set("employee emp staff person user member worker account personnel")
)

// tableName is what a table's name says about its rows.
type tableName struct {
	noun  phrase
	glued string
	// family groups tables that came from one system.
	family string
	// prefix is a word that starts nearly all the column names, as "l" does in "l_orderkey".
	prefix string
	// extension says that the table only adds to another, as customer_info may to customers.
	extension bool
}

func readTableName(table *kg.Table) tableName {
	family, name := table.SplitName()
	if len(table.Location.Files) > 0 {
		family += "@" + filepath.Dir(table.Location.Files[0])
	}
	all := readPhrase(name)
	noun := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return tableNoise[word] || words.HasDigit(word) })
	if len(noun) == 0 {
		noun = all
	}
	extension := len(all) > 1 && extensionWords[all.last()]
	return tableName{noun: noun, glued: strings.Join(noun, ""), family: family, prefix: columnPrefix(table), extension: extension}
}

func columnPrefix(table *kg.Table) string {
	counts := map[string]int{}
	for _, column := range table.Columns {
		if parts := words.OfName(column.Name); len(parts) > 1 && len(parts[0]) <= 4 {
			counts[parts[0]]++
		}
	}
	for prefix, count := range counts {
		if count >= 2 && count*10 >= len(table.Columns)*9 {
			return prefix
		}
	}
	return ""
}

// columnName is what a column's name says about its values.
type columnName struct {
	// whole is the name without separators or its table's prefix.
	whole string
	// said is every word of whole, and subject is that without key words: "customer" in "customer_id".
	said    phrase
	subject phrase
	glued   string
	keyLike bool
	// loose says that the only key word is one of the looseKeyWords.
	loose   bool
	measure bool
}

func readColumnName(name string, table tableName) columnName {
	parts := words.Apart(name)
	if len(parts) > 1 && parts[0] == table.prefix {
		parts = parts[1:]
	}
	read := columnName{whole: strings.Join(parts, ""), said: singulars(slices.Clone(parts))}
	parts = slices.DeleteFunc(parts, words.HasDigit)
	for i, part := range parts {
		counts := i == 0 && len(parts) > 1 && slices.Contains([]string{"num", "number", "no", "nbr", "nr"}, part)
		if keyWords[part] && !counts {
			read.keyLike, read.loose = true, looseKeyWords[part] && (read.loose || !read.keyLike)
			continue
		}
		if i > 0 && i == len(parts)-1 && pointingWords[part] && !read.keyLike {
			read.keyLike, read.loose = true, true
		}
		if stem, ok := cutKeyWord(part); ok && i == len(parts)-1 {
			part, read.keyLike, read.loose = stem, true, looseKeyWords[part[len(stem):]]
		}
		read.measure = read.measure || counts || isMeasureWord(part)
		read.subject = append(read.subject, words.Singular(part))
	}
	read.measure = read.measure && !read.keyLike
	read.glued = strings.Join(read.subject, "")
	return read
}

func isMeasureWord(word string) bool {
	return measureWords[words.Singular(word)] || words.HasSuffix(word, "qty", "amt", "cnt", "price", "cost")
}

func cutKeyWord(word string) (string, bool) {
	for _, suffix := range gluedKeyWords {
		if stem, ok := strings.CutSuffix(word, suffix); ok && stem != "" && !notGlued[word] {
			return stem, true
		}
	}
	return word, false
}

func singulars(parts []string) []string {
	for i, part := range parts {
		parts[i] = words.Singular(part)
	}
	return parts
}

// likeness rates from 0 to 1 how well a column's subject names a thing, given both as words and glued together.
func (c *columnName) likeness(thing phrase, thingGlued string) float64 {
	subject, glued := c.subject, c.glued
	if glued == "" || thingGlued == "" {
		return 0
	}
	last, thingLast := subject[len(subject)-1], thing[len(thing)-1]
	switch {
	case glued == thingGlued:
		return 1
	case strings.HasSuffix(glued, thingGlued) && (len(thingGlued) > 3 || last == thingGlued):
		return 0.8 // a role, as in ship_to_address
	case words.Abbreviates(glued, thingGlued) || words.Abbreviates(thingGlued, glued) && len(subject) == 1 || areInitials(glued, thing):
		return 0.7
	case strings.HasSuffix(thingGlued, glued) && len(glued) > 3:
		return 0.65 // the table's name has a qualifier, as in sales_territory
	case len(thing) == 1 && (words.Abbreviates(last, thingLast) || slices.Contains(subject, thingLast)):
		return 0.55
	case last == thingLast || len(thing) > 1 && words.Abbreviates(last, thingLast) || abbreviatesPhrase(last, thing):
		return 0.45
	case sharesRoot(subject[0], thing[0]) || sharesRoot(last, thing[0]) || sharesRoot(subject[0], thingLast):
		return 0.3
	}
	return 0
}

func areInitials(short string, phrase []string) bool {
	if len(short) != len(phrase) {
		return false
	}
	for i, word := range phrase {
		if word[0] != short[i] {
			return false
		}
	}
	return true
}

// abbreviatesPhrase recognises an initial joined to the start of the next word, as "cdemo" is.
func abbreviatesPhrase(short string, phrase []string) bool {
	return len(phrase) == 2 && len(short) >= 4 && short[0] == phrase[0][0] && strings.HasPrefix(phrase[1], short[1:])
}

func sharesRoot(a, b string) bool {
	return min(len(a), len(b)) >= 4 && (strings.HasPrefix(a, b) || strings.HasPrefix(b, a))
}
