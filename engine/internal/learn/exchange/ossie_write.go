package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"joinery/kg"
)

const (
	ossieVersion = "0.1.1"
	ansiSQL      = "ANSI_SQL"
)

// The types below are Ossie's schema, which allows no other keys.

type ossieFile struct {
	Version string       `yaml:"version"`
	Models  []ossieModel `yaml:"semantic_model"`
}

type ossieEntry struct {
	Name        string    `yaml:"name"`
	Description string    `yaml:"description,omitempty"`
	Context     aiContext `yaml:"ai_context,omitempty"`
}

type aiContext struct {
	Instructions string   `yaml:"instructions,omitempty"`
	Synonyms     []string `yaml:"synonyms,omitempty"`
}

type ossieModel struct {
	Entry         ossieEntry          `yaml:",inline"`
	Datasets      []*ossieDataset     `yaml:"datasets"`
	Relationships []ossieRelationship `yaml:"relationships,omitempty"`
	Metrics       []ossieField        `yaml:"metrics,omitempty"`
}

type ossieDataset struct {
	Entry      ossieEntry   `yaml:",inline"`
	Source     string       `yaml:"source"`
	PrimaryKey []string     `yaml:"primary_key,omitempty"`
	Fields     []ossieField `yaml:"fields"`
}

// ossieField is also a metric, which has no dimension.
type ossieField struct {
	Entry      ossieEntry `yaml:",inline"`
	Expression struct {
		Dialects []ossieSQL `yaml:"dialects"`
	} `yaml:"expression"`
	Dimension *ossieDimension `yaml:"dimension,omitempty"`
}

type ossieSQL struct {
	Dialect    string `yaml:"dialect"`
	Expression string `yaml:"expression"`
}

type ossieDimension struct {
	IsTime bool `yaml:"is_time"`
}

type ossieRelationship struct {
	Name        string   `yaml:"name"`
	From        string   `yaml:"from"`
	To          string   `yaml:"to"`
	FromColumns []string `yaml:"from_columns"`
	ToColumns   []string `yaml:"to_columns"`
}

// Portable is a term whose SQL is standard.
type Portable struct {
	kg.Term
	// IsMetric is false for a value of each row of the term's Table.
	IsMetric bool
}

func newField(name, description string, synonyms []string, sql string) ossieField {
	field := ossieField{Entry: ossieEntry{name, description, aiContext{Synonyms: synonyms}}}
	field.Expression.Dialects = []ossieSQL{{ansiSQL, sql}}
	return field
}

// WriteOssie writes a graph and terms as a file of Apache Ossie 0.1.1. It also lists what the format has no place for.
func WriteOssie(g *kg.Graph, name string, terms []Portable) (text []byte, skipped []string, err error) {
	model := ossieModel{Entry: ossieEntry{Name: name, Context: aiContext{Instructions: g.Knowledge.Context}}}
	datasets := map[string]*ossieDataset{}
	for _, table := range g.Tables {
		datasets[table.Name] = newDataset(table)
		model.Datasets = append(model.Datasets, datasets[table.Name])
	}
	for _, r := range g.Relationships {
		if r.Cardinality == kg.ManyToMany {
			skipped = append(skipped, fmt.Sprintf("relationship %s: it is many-to-many", r))
			continue
		}
		name := identifier(strings.Join(slices.Concat([]string{r.Table}, r.Columns, []string{"to", r.RefTable}), "_"))
		model.Relationships = append(model.Relationships, ossieRelationship{name, r.Table, r.RefTable, r.Columns, r.RefColumns})
	}
	for _, term := range terms {
		if term.Origin == kg.Proposed {
			term.Meaning = strings.TrimSpace(term.Meaning + " Proposed by joinery, and not yet accepted.")
		}
		field := newField(identifier(term.Name), term.Meaning, term.Synonyms, term.SQL)
		if term.IsMetric {
			model.Metrics = append(model.Metrics, field)
		} else {
			field.Dimension = &ossieDimension{}
			datasets[term.Table].Fields = append(datasets[term.Table].Fields, field)
		}
	}
	if len(model.Datasets) == 0 {
		return nil, nil, errors.New("an Ossie model needs at least one table")
	}
	// Every text is quoted, so that no reader takes one for a number, a date or a truth value.
	quoted := yaml.CustomMarshaler(func(text string) ([]byte, error) { return []byte(strconv.Quote(text)), nil })
	text, err = yaml.MarshalWithOptions(ossieFile{ossieVersion, []ossieModel{model}}, yaml.IndentSequence(true), quoted)
	return text, append(skipped, withoutPlace(g)...), err
}

func identifier(name string) string { return strings.ReplaceAll(name, " ", "_") }

func newDataset(table *kg.Table) *ossieDataset {
	d := &ossieDataset{
		Entry:  ossieEntry{table.Name, saidOf(table.Meaning), aiContext{Synonyms: table.Synonyms}},
		Source: spellTable(table), PrimaryKey: table.PrimaryKey,
	}
	for _, column := range table.Columns {
		field := newField(column.Name, saidOf(column.Meaning), column.Synonyms, quoting.Ident(column.Name))
		if column.Role != kg.Measure && column.Kind.IsScalar() {
			field.Dimension = &ossieDimension{IsTime: column.Kind.IsTime()}
		}
		d.Fields = append(d.Fields, field)
	}
	return d
}

// saidOf leaves out a description that was made from the profile, which quotes the data and is soon out of date.
func saidOf(meaning kg.Meaning) string {
	if cmp.Or(meaning.DescribedBy, kg.Inferred) == kg.Inferred {
		return ""
	}
	return meaning.Credited()
}

func withoutPlace(g *kg.Graph) (skipped []string) {
	add := func(applies bool, subject string) {
		if applies {
			skipped = append(skipped, subject+": Ossie has no place for it")
		}
	}
	add(len(g.Knowledge.Verified) > 0, "the list of verified questions")
	add(len(g.Knowledge.Rejected) > 0, "the list of rejected relationships")
	add(g.Knowledge.Calendar != kg.Calendar{}, "the calendar")
	for _, table := range g.Tables {
		dates := slices.DeleteFunc(slices.Clone(table.Columns), func(column *kg.Column) bool { return !column.Kind.IsTime() })
		add(table.Date != "" && len(dates) > 1, fmt.Sprintf("that %s is dated by %s", table.Name, table.Date))
		add(len(table.Balances) > 0, fmt.Sprintf("that %s holds balances", table.Name))
		add(table.History != nil, fmt.Sprintf("that the rows of %s are versions", table.Name))
		for _, thing := range table.Things {
			add(true, fmt.Sprintf("that %s repeats %s", table.Name, thing.Name))
		}
	}
	return skipped
}
