package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func writeConfig(t testing.TB, text string) string {
	path := filepath.Join(t.TempDir(), ConfigName)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestConfigMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"version: 1\nhiden: [a.b]\n":                                  `line 2: unknown field "hiden"`,
		"tables:\n  a:\n    colums: {}\n":                             "line 3",
		"model: a\nhidden: [a.b]\nhidden: [c.d]\n":                    "line 3",
		"model: a\nsources: {a: b}\n":                                 "line 2",
		"model: a\nsources: [a\n":                                     "line 2",
		"calendar:\n  week_start: mon\n":                              "line 2: write a day's name",
		"calendar:\n  fiscal_year_start: 4\n":                         "line 2: write a month's name",
		"terms:\n- {name: a, sql: b}\n- name: c\n":                    "line 3: a term needs",
		"verified:\n- question: a\n":                                  "line 2: a verified entry needs",
		"relationships:\n  rejected:\n  - {table: a, ref_table: b}\n": "line 3: a relationship needs",
		"version: 2\nsomething_new: true\n":                           "upgrade",
		"model: a\n---\nhidden: [a.b]\n":                              "one document",
	} {
		if _, err := ReadConfig(writeConfig(t, text)); !errors.Is(err, ErrConfig) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v; want %q", text, err, want)
		}
	}
}

func TestConfigAsEditorsSaveIt(t *testing.T) {
	config, err := ReadConfig(writeConfig(t, "\uFEFFcalendar:\r\n  week_start: Sunday\r\n  fiscal_year_start: April\r\n"))
	must(t, err)
	if calendar := config.Knowledge().Calendar; calendar.WeekStart != 6 || calendar.FiscalYearStart != time.April {
		t.Errorf("got %+v", calendar)
	}
	for _, empty := range []string{"", "# nothing yet\n", "---\n", "%YAML 1.2\n# a\n---\nmodel: m\n---\n# b\n"} {
		if _, err := ReadConfig(writeConfig(t, empty)); err != nil {
			t.Errorf("%q gave %v", empty, err)
		}
	}
}

func FuzzConfig(f *testing.F) {
	for _, text := range layouts {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, err := parseConfig(ConfigName, text); err != nil && !errors.Is(err, ErrConfig) {
			t.Errorf("a mistake is not marked as one: %v", err)
		}
	})
}
