package source

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"joinery/kg"
)

// Hiding is what the hidden entries say about the names at one level: the tables, a table's columns, or a value's fields.
type Hiding []HiddenRule

// HiddenRule is what is left to match of one entry.
type HiddenRule struct {
	// Entry is the pattern as its author wrote it.
	Entry string
	// Glob is for the dotted path from this level down.
	Glob string
}

var bracketEscapes = strings.NewReplacer(`\`, `\\`, `[`, `\[`)

// NewHiding gives the rules of table.column and table.column.field patterns. A bracket may be meant as itself, so it is read both ways.
func NewHiding(entries ...string) Hiding {
	var hiding Hiding
	for _, entry := range entries {
		hiding = hiding.with(HiddenRule{entry, foldName(entry)}).with(HiddenRule{entry, bracketEscapes.Replace(foldName(entry))})
	}
	return hiding
}

// foldName removes the differences that a reader would not see as another name. The slash goes because * would not match it.
func foldName(name string) string {
	return strings.ReplaceAll(norm.NFKC.String(cases.Fold().String(strings.ToLower(strings.TrimSpace(name)))), "/", "∕")
}

func (h Hiding) with(rule HiddenRule) Hiding {
	if slices.Contains(h, rule) {
		return h
	}
	return append(h, rule)
}

// Within gives the rules for what lies inside a table or value that goes by any of the names.
func (h Hiding) Within(names ...string) Hiding {
	if len(h) == 0 {
		return nil
	}
	var inner Hiding
	for _, name := range names {
		prefix := foldName(name) + "."
		for _, rule := range h {
			for end := range len(rule.Glob) {
				if matched, _ := path.Match(rule.Glob[:end+1], prefix); !matched {
					continue
				}
				rest := rule.Glob[end+1:]
				if rule.Glob[end] == '*' {
					rest = "*" + rest // the star may take in more
				}
				inner = inner.with(HiddenRule{rule.Entry, rest})
			}
		}
	}
	return inner
}

// repeatMark is what pandas, R and SQLite add to a name that occurs again.
var repeatMark = regexp.MustCompile(`(\.+|:)\d+$`)

// Matching gives the entries that hide a column or field that goes by any of the names.
func (h Hiding) Matching(names ...string) []string {
	if len(h) == 0 {
		return nil
	}
	var entries []string
	for _, name := range names {
		folded := foldName(name)
		unnumbered := repeatMark.ReplaceAllString(folded, "")
		for _, rule := range h {
			if (rule.matches(folded) || rule.matches(unnumbered)) && !slices.Contains(entries, rule.Entry) {
				entries = append(entries, rule.Entry)
			}
		}
	}
	return entries
}

func (r HiddenRule) matches(folded string) bool {
	matched, _ := path.Match(r.Glob, folded)
	return matched
}

// Hides reports whether a column or field that goes by any of the names must be absent.
func (h Hiding) Hides(names ...string) bool { return len(h.Matching(names...)) > 0 }

// MatchingFields gives the entries that hide any of the fields, at any depth.
func (h Hiding) MatchingFields(fields []kg.Field) []string {
	var entries []string
	for _, field := range fields {
		entries = slices.Concat(entries, h.Matching(field.Name), h.Within(field.Name).MatchingFields(field.Fields))
	}
	return entries
}

// ByEntry splits the rules by the entry that they come from.
func (h Hiding) ByEntry() []Hiding {
	var split []Hiding
	for _, rule := range h {
		at := slices.IndexFunc(split, func(rules Hiding) bool { return rules[0].Entry == rule.Entry })
		if at < 0 {
			at, split = len(split), append(split, nil)
		}
		split[at] = append(split[at], rule)
	}
	return split
}

// Key is the glob for the last name in the paths that the rule hides.
func (r HiddenRule) Key() string { return r.Glob[strings.LastIndex(r.Glob, ".")+1:] }

// Hide records that entries hid a column, or the field at a dotted path.
func (c *Catalog) Hide(table, path string, entries ...string) {
	c.Hidden = append(c.Hidden, kg.ColumnRef{Table: table, Column: path})
	for _, entry := range entries {
		if !slices.Contains(c.Applied, entry) {
			c.Applied = append(c.Applied, entry)
		}
	}
}

// HideColumn takes a column out of a table, with the key that it is part of.
func (c *Catalog) HideColumn(table *kg.Table, name string, entries ...string) {
	c.Hide(table.Name, name, entries...)
	table.Columns = slices.DeleteFunc(table.Columns, func(column *kg.Column) bool { return column.Name == name })
	if slices.Contains(table.PrimaryKey, name) {
		table.PrimaryKey, table.KeyOrigin = nil, ""
	}
}

// HideHolder takes out a whole column for the sake of a hidden field, where the source cannot leave out the field alone.
func (c *Catalog) HideHolder(table *kg.Table, name string, entries ...string) {
	c.HideColumn(table, name, entries...)
	message := "the whole of " + name + " is left out, because it may hold a field that " + entries[0] + " hides"
	c.Notes = append(c.Notes, kg.Note{Subject: table.Name, Message: message})
}
