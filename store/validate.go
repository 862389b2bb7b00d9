package store

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/htmlindex"

	"joinery/kg"
	"joinery/kg/words"
)

func (c *Config) validate() error {
	if day := strings.ToLower(c.Calendar.WeekStart); day != "" && !slices.Contains(weekdays, day) {
		return c.Mistake("$.calendar.week_start", "write a day's name, such as monday")
	}
	if month := c.Calendar.FiscalYearStart; month != "" && words.Month(month) == 0 {
		return c.Mistake("$.calendar.fiscal_year_start", "write a month's name, such as april")
	}
	for i, term := range c.Terms {
		if term.Name == "" || term.SQL == "" && term.Meaning == "" {
			return c.Mistake(fmt.Sprintf("$.terms[%d]", i), "a term needs a name, and sql or a meaning")
		}
	}
	for i, verified := range c.Verified {
		if verified.Question == "" || verified.SQL == "" {
			return c.Mistake(fmt.Sprintf("$.verified[%d]", i), "a verified entry needs a question and sql")
		}
	}
	for list, links := range map[string][]kg.Link{"confirmed": c.Relationships.Confirmed, "rejected": c.Relationships.Rejected} {
		for i, link := range links {
			if link.Table == "" || link.RefTable == "" || len(link.Columns) == 0 || len(link.Columns) != len(link.RefColumns) {
				const needs = "a relationship needs table, columns, ref_table and as many ref_columns"
				return c.Mistake(fmt.Sprintf("$.relationships.%s[%d]", list, i), needs)
			}
		}
	}
	for i, settings := range c.Files {
		if key, mistake := fileMistake(settings); mistake != "" {
			return c.Mistake(fmt.Sprintf("$.files[%d]%s", i, key), mistake)
		}
	}
	return nil
}

func fileMistake(s kg.FileSettings) (key, mistake string) {
	_, badGlob := path.Match(s.Match, "")
	_, badEncoding := htmlindex.Get(cmp.Or(s.Encoding, "utf-8"))
	switch {
	case s.Match == "":
		return "", `an entry of files needs a match, such as "sales_*.csv"`
	case badGlob != nil:
		return ".match", "match is a file name or a glob, in which [ must be written [[]"
	case badEncoding != nil:
		return ".encoding", "write an encoding's name, such as windows-1252, shift_jis or utf-16le"
	case utf8.RuneCountInString(s.Separator) > 1 || strings.ContainsAny(s.Separator, "\"\r\n\x00"):
		return ".separator", `write one character, such as ";" or "\t"`
	case !slices.Contains([]string{"", ".", ","}, s.Decimal):
		return ".decimal", `write "." or ","`
	case !slices.Contains([]string{"", "dmy", "mdy", "ymd"}, s.Dates):
		return ".dates", "write dmy, mdy or ymd"
	case s.HeaderRow != nil && *s.HeaderRow < 0:
		return ".header_row", "write the line of the column names, or 0 if there are none"
	case s.FooterRows != nil && *s.FooterRows < 0:
		return ".footer_rows", "write how many of the last rows are not data"
	case s.YearsFrom != 0 && (s.YearsFrom < 1000 || s.YearsFrom > 9000):
		return ".years_from", "write the first of the hundred years that two-digit years stand for, such as 1930"
	case s.Latest != nil && (len(s.Latest) == 0 || slices.Contains(s.Latest, "")):
		return ".latest", "list the columns that identify a row, such as [order_id]"
	case s.Latest != nil && s.Stack != nil && !*s.Stack:
		return ".latest", "latest makes the files one table, so it cannot go with stack: false"
	}
	return "", ""
}

// Mistake reports a problem with the entry at a YAML path, with its line.
func (c *Config) Mistake(yamlPath, message string) error {
	file, parseErr := parser.ParseBytes(c.text, 0)
	if path, err := yaml.PathString(yamlPath); err == nil && parseErr == nil {
		if node, err := path.FilterFile(file); err == nil {
			return fmt.Errorf("%w: %s, line %d: %s", ErrConfig, c.path, node.GetToken().Position.Line, message)
		}
	}
	return fmt.Errorf("%w: %s: %s", ErrConfig, c.path, message)
}
