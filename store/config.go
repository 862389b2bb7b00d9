package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"golang.org/x/text/encoding/htmlindex"

	"joinery/kg"
)

// ConfigName is the knowledge file looked for in the working directory.
const ConfigName = "joinery.yaml"

// ErrConfig marks a mistake in the knowledge file.
var ErrConfig = errors.New("mistake in the knowledge file")

// Config is the knowledge file: where the data is, and what people know about it.
type Config struct {
	Version  int      `yaml:"version"`
	Sources  []string `yaml:"sources"`
	Model    string   `yaml:"model"`
	Include  []string `yaml:"include"`
	Exclude  []string `yaml:"exclude"`
	Hidden   []string `yaml:"hidden"`
	Context  string   `yaml:"context"`
	Calendar struct {
		WeekStart       string `yaml:"week_start"`
		FiscalYearStart string `yaml:"fiscal_year_start"`
	} `yaml:"calendar"`
	Tables        map[string]kg.TableNotes `yaml:"tables"`
	Terms         []kg.Term                `yaml:"terms"`
	Relationships struct {
		Confirmed []kg.Link `yaml:"confirmed"`
		Rejected  []kg.Link `yaml:"rejected"`
	} `yaml:"relationships"`
	Verified []kg.Verified     `yaml:"verified"`
	Files    []kg.FileSettings `yaml:"files"`

	path string
	text []byte
}

// ReadConfig reads and validates a knowledge file.
func ReadConfig(path string) (*Config, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parseConfig(path, []byte(strings.TrimPrefix(string(text), "\uFEFF")))
}

func parseConfig(path string, text []byte) (*Config, error) {
	var versioned struct{ Version int }
	if yaml.Unmarshal(text, &versioned) == nil && versioned.Version > Format {
		return nil, fmt.Errorf("%w: %s has version %d, and this joinery reads up to %d: upgrade", ErrConfig, path, versioned.Version, Format)
	}
	if file, err := parser.ParseBytes(text, 0); err == nil && len(slices.DeleteFunc(file.Docs, saysNothing)) > 1 {
		return nil, fmt.Errorf("%w: %s must be one document: remove the --- between its parts", ErrConfig, path)
	}
	config := &Config{}
	if err := yaml.UnmarshalWithOptions(text, config, yaml.Strict()); err != nil {
		var located yaml.Error
		if errors.As(err, &located) && located.GetToken() != nil {
			return nil, fmt.Errorf("%w: %s, line %d: %s", ErrConfig, path, located.GetToken().Position.Line, located.GetMessage())
		}
		return nil, fmt.Errorf("%w: %s: %w", ErrConfig, path, err)
	}
	config.path, config.text = path, text
	return config, config.validate()
}

func saysNothing(document *ast.DocumentNode) bool {
	return document.Body == nil || document.Body.Type() == ast.DirectiveType
}

var (
	weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	months   = strings.Fields("january february march april may june july august september october november december")
)

func (c *Config) validate() error {
	if day := strings.ToLower(c.Calendar.WeekStart); day != "" && !slices.Contains(weekdays, day) {
		return c.Mistake("$.calendar.week_start", "write a day's name, such as monday")
	}
	if month := strings.ToLower(c.Calendar.FiscalYearStart); month != "" && !slices.Contains(months, month) {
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
				return c.Mistake(fmt.Sprintf("$.relationships.%s[%d]", list, i), "a relationship needs table, columns, ref_table and as many ref_columns")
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

// Knowledge is the part of the file that is laid over the graph.
func (c *Config) Knowledge() kg.Knowledge {
	return kg.Knowledge{
		Context: c.Context, Tables: c.Tables, Terms: c.Terms, Verified: c.Verified,
		Confirmed: c.Relationships.Confirmed, Rejected: c.Relationships.Rejected,
		Calendar: kg.Calendar{
			WeekStart:       max(0, slices.Index(weekdays, strings.ToLower(c.Calendar.WeekStart))),
			FiscalYearStart: time.Month(slices.Index(months, strings.ToLower(c.Calendar.FiscalYearStart)) + 1),
		},
	}
}
