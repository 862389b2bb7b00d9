package files

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
)

// Settings are the entries under files in the knowledge file.
type Settings []kg.FileSettings

// matchesEnd reports whether the last parts of a path match a glob.
func matchesEnd(pattern, file string) bool {
	pattern = path.Clean(pattern)
	parts := strings.Split(filepath.ToSlash(file), "/")
	return source.Matches(strings.Join(parts[max(0, len(parts)-strings.Count(pattern, "/")-1):], "/"), pattern)
}

// For merges the entries that match a file, or a sheet of it. Later ones win. Match is that of the entry that set Stack.
func (s Settings) For(file string, object []string) kg.FileSettings {
	name := strings.Join(object, ".")
	return s.forEither(file, name, name)
}

// forEither is For, where an entry may name either a sheet or an Excel Table on it.
func (s Settings) forEither(file, sheet, table string) kg.FileSettings {
	var merged kg.FileSettings
	for _, entry := range s {
		namesIt := entry.Sheet == "" || strings.EqualFold(entry.Sheet, sheet) || strings.EqualFold(entry.Sheet, table)
		if !namesIt || !matchesEnd(entry.Match, file) {
			continue
		}
		merged.Encoding, merged.Separator = cmp.Or(entry.Encoding, merged.Encoding), cmp.Or(entry.Separator, merged.Separator)
		merged.Decimal, merged.Dates = cmp.Or(entry.Decimal, merged.Decimal), cmp.Or(entry.Dates, merged.Dates)
		merged.HeaderRow, merged.FooterRows = cmp.Or(entry.HeaderRow, merged.HeaderRow), cmp.Or(entry.FooterRows, merged.FooterRows)
		merged.Totals, merged.YearsFrom = cmp.Or(entry.Totals, merged.Totals), cmp.Or(entry.YearsFrom, merged.YearsFrom)
		merged.Text = slices.Concat(merged.Text, entry.Text)
		if entry.Nulls != nil {
			merged.Nulls = entry.Nulls
		}
		if entry.Stack != nil {
			merged.Stack, merged.Match = entry.Stack, entry.Match
		}
		if entry.Latest != nil {
			merged.Latest, merged.Stack, merged.Match = entry.Latest, new(true), entry.Match
		}
	}
	return merged
}

// Matching gives the entries for any of the files, or any of their sheets.
func (s Settings) Matching(files ...string) Settings {
	var matching Settings
	for _, entry := range s {
		if slices.ContainsFunc(files, func(file string) bool { return matchesEnd(entry.Match, file) }) {
			matching = append(matching, entry)
		}
	}
	return matching
}

// Unused reports the entries that match no file, since their author believes that they apply.
func (s Settings) Unused(found []File) []kg.Note {
	var notes []kg.Note
	for _, entry := range s {
		if !slices.ContainsFunc(found, func(file File) bool { return matchesEnd(entry.Match, file.Path) }) {
			notes = append(notes, kg.Note{Subject: entry.Match, Message: "this entry of files in joinery.yaml matches no file"})
		}
	}
	return notes
}

// advice shows the entry that would settle a question about a file.
func advice(match, setting string) string {
	return fmt.Sprintf("in joinery.yaml, set files: [{match: %q, %s}]", filepath.Base(match), setting)
}
