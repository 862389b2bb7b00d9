package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"joinery/kg"
	"joinery/kg/words"
)

// ConfigName is the knowledge file looked for in the working directory.
const ConfigName = "joinery.yaml"

// ConfigVersion is the version of the knowledge file. New keys do not raise it, since an older joinery refuses them by name.
const ConfigVersion = 1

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
		TimeZone        string `yaml:"time_zone"`
	} `yaml:"calendar"`
	Tables         map[string]kg.TableNotes `yaml:"tables"`
	Terms          []kg.Term                `yaml:"terms"`
	RemovedMetrics []string                 `yaml:"removed_metrics"`
	Relationships  struct {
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
	if yaml.Unmarshal(text, &versioned) == nil && versioned.Version > ConfigVersion {
		return nil, fmt.Errorf("%w: %s has version %d, and this joinery reads up to %d: upgrade",
			ErrConfig, path, versioned.Version, ConfigVersion)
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
	return config, cmp.Or(config.validate(), config.validateZone())
}

func saysNothing(document *ast.DocumentNode) bool {
	return document.Body == nil || document.Body.Type() == ast.DirectiveType
}

var weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")

// Knowledge is the part of the file that is laid over the graph.
func (c *Config) Knowledge() kg.Knowledge {
	return kg.Knowledge{
		Context: c.Context, Tables: c.Tables, Terms: c.Terms, RemovedMetrics: c.RemovedMetrics, Verified: c.Verified,
		Confirmed: c.Relationships.Confirmed, Rejected: c.Relationships.Rejected,
		Calendar: kg.Calendar{
			WeekStart:       max(0, slices.Index(weekdays, strings.ToLower(c.Calendar.WeekStart))),
			FiscalYearStart: words.Month(c.Calendar.FiscalYearStart),
		},
	}
}
