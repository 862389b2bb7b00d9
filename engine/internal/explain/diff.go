package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/engine/source/files"
	"joinery/kg"
)

// DiffRequest names two versions of the same rows.
type DiffRequest struct {
	Old   string   `json:"old" jsonschema:"a table, or one file of a stacked table"`
	New   string   `json:"new" jsonschema:"a table, or one file of a stacked table"`
	Key   []string `json:"key,omitempty" jsonschema:"the columns that identify a row; by default a key that was discovered"`
	Limit int      `json:"limit,omitempty" jsonschema:"the most differences listed; all are counted"`
}

// Difference is how two exports differ. Its rows list the differences, one for each added or removed row and each changed value.
type Difference struct {
	Tables []TableDifference `json:"tables"`
	// AddedTables and RemovedTables are in only one of two folders or databases.
	AddedTables   []string `json:"added_tables"`
	RemovedTables []string `json:"removed_tables"`
	// Metrics are worked out on both sides by one definition.
	Metrics []Effect `json:"metrics"`
	Summary
}

// Effect is a metric in the old rows and in the new. Its Query is for the new.
type Effect struct {
	Metric string `json:"metric"`
	Movement
}

// version is one side of a comparison: a table, or the rows of it that came from one file.
type version struct {
	view  *workspace.View
	table *kg.Table
	file  string
}

func (v version) name() string { return cmp.Or(v.file, v.table.Name) }

// Diff compares two tables of one view, or two files of a stacked table.
func Diff(ctx context.Context, v *workspace.View, request DiffRequest) (*Difference, error) {
	old, err := findVersion(v, request.Old)
	if err != nil {
		return nil, err
	}
	current, err := findVersion(v, request.New)
	if err != nil {
		return nil, err
	}
	return compare(ctx, [][2]version{{old, current}}, request, &Difference{})
}

func findVersion(v *workspace.View, name string) (version, error) {
	table, err := workspace.FindTable(v.Graph, name)
	if err == nil {
		return version{view: v, table: table}, nil
	}
	if table = v.Graph.Table(files.Stem(name)); table != nil && filepath.Base(name) == name {
		return version{view: v, table: table}, nil
	}
	for _, stack := range v.Graph.Tables {
		if file := files.FileNamed(stack, files.Stem(name)); file != "" && stack.Location.Root != "" {
			return version{v, stack, files.SourceFile(stack.Location, file)}, nil
		}
	}
	return version{}, err
}

// DiffViews compares two sets of sources. Their tables are paired by name, unless each has only one.
func DiffViews(ctx context.Context, old, current *workspace.View, request DiffRequest) (*Difference, error) {
	d := &Difference{}
	var pairs [][2]version
	onePair := len(old.Graph.Tables) == 1 && len(current.Graph.Tables) == 1
	for _, table := range current.Graph.Tables {
		earlier := old.Graph.Table(table.Name)
		if onePair {
			earlier = old.Graph.Tables[0]
		}
		if earlier == nil {
			d.AddedTables = append(d.AddedTables, table.Name)
		} else {
			pairs = append(pairs, [2]version{{view: old, table: earlier}, {view: current, table: table}})
		}
	}
	for _, table := range old.Graph.Tables {
		if !onePair && current.Graph.Table(table.Name) == nil {
			d.RemovedTables = append(d.RemovedTables, table.Name)
		}
	}
	switch {
	case len(pairs) == 0:
		return nil, failure.Invalid("%s and %s have no table in common: give one file of each", old.Sources()[0], current.Sources()[0])
	case len(pairs) > 1 && len(request.Key) > 0:
		return nil, failure.Invalid("a key is for one table, and there are %d to compare: choose one with --include", len(pairs))
	}
	for _, unread := range slices.Concat(old.Snapshot.Unreadable, current.Snapshot.Unreadable) {
		d.Findings = append(d.Findings, warning("missing_file", "%s was left out: %s", unread.Subject, unread.Message))
	}
	return compare(ctx, pairs, request, d)
}

func compare(ctx context.Context, pairs [][2]version, request DiffRequest, d *Difference) (*Difference, error) {
	d.Rows.Rows = [][]any{}
	for _, name := range []string{"table", "change", "key", "column", "old", "new"} {
		d.Columns = append(d.Columns, source.Column{Name: name, Type: "VARCHAR"})
	}
	list := func(row ...any) {
		if limit := cmp.Or(request.Limit, execute.DefaultLimit); limit < 0 || len(d.Rows.Rows) < limit {
			d.Rows.Rows = append(d.Rows.Rows, row)
		} else {
			d.Truncated = true
		}
	}
	for _, pair := range pairs {
		m, err := newMatcher(pair, request.Key, list)
		if err != nil {
			return nil, err
		}
		if err := m.match(ctx); err != nil {
			return nil, err
		}
		d.Tables, d.Findings = append(d.Tables, m.TableDifference), append(d.Findings, m.findings...)
	}
	err := d.addEffects(ctx, pairs)
	d.AddedTables, d.RemovedTables = workspace.OrEmpty(d.AddedTables), workspace.OrEmpty(d.RemovedTables)
	d.Metrics, d.Findings = workspace.OrEmpty(d.Metrics), workspace.OrEmpty(d.Findings)
	finding.Sort(d.Findings)
	d.Text = d.sentences()
	return d, err
}

// addEffects works out each metric that reads a compared table. A definition is carried to the other side by renaming the table.
func (d *Difference) addEffects(ctx context.Context, pairs [][2]version) error {
	old, current := pairs[0][0], pairs[0][1]
	terms := current.view.Graph.Terms
	if old.view == current.view {
		terms = renamed(terms, old.table, current.table)
	}
	sides := [2][]kg.Term{renamed(terms, current.table, old.table), terms}
	isCompared := func(table *kg.Table) bool {
		return slices.ContainsFunc(pairs, func(pair [2]version) bool { return pair[0].table == table || pair[1].table == table })
	}
	seen := map[string]bool{}
	for _, term := range terms[:min(len(terms), maxMetrics)] {
		var figures [2]any
		var compiled *short.Result
		for side, v := range pairs[0] {
			compiled = v.compile(ctx, sides[side], term)
			if compiled == nil || !slices.ContainsFunc(compiled.Tables, isCompared) {
				continue
			}
			rows, err := v.view.Run(ctx, source.Request{SQL: compiled.SQL})
			if err != nil && !errors.As(err, new(*source.QueryError)) {
				return err
			}
			if err == nil {
				figures[side] = rows.Rows[0][0]
			}
		}
		if isRepeat := seen[term.Table+term.SQL]; compiled != nil && figures[1] != nil && !isRepeat {
			d.Metrics = append(d.Metrics, Effect{term.Name, newMovement(exact(figures[0]), exact(figures[1]), compiled.Query)})
		}
		seen[term.Table+term.SQL] = true
	}
	return ctx.Err()
}

// compile gives a metric over the version's rows, by some definitions. It is nil for any other term, or one that does not fit.
func (v version) compile(ctx context.Context, terms []kg.Term, term kg.Term) *short.Result {
	compiler := execute.Compiler(v.view)
	compiler.Graph = new(*compiler.Graph)
	compiler.Graph.Terms = terms
	q := &short.Query{Select: []short.Item{{Expression: termName(term)}}}
	if v.file != "" {
		q.Where = []string{short.Name(v.table.Name, files.FileColumn) + " = " + source.SingleQuote(v.file)}
	}
	compiled, _ := compiler.Compile(ctx, q.String())
	if compiled == nil || len(compiled.Columns) != 1 || compiled.Columns[0].Kind != short.Metric {
		return nil
	}
	return compiled
}

// renamed gives terms about one table as terms about another.
func renamed(terms []kg.Term, from, to *kg.Table) []kg.Term {
	terms = slices.Clone(terms)
	for i, term := range terms {
		var edits []sqlast.Edit
		tokens := sqlast.Tokenize(term.SQL)
		for j, token := range tokens {
			isTable := j+1 < len(tokens) && tokens[j+1].Is(".") || j > 1 && tokens[j-2].Is("count") && from.Column(from.Name) == nil
			if isTable && token.Is(from.Name, source.DoubleQuote(from.Name)) {
				edits = append(edits, sqlast.Edit{Span: token.Span, Text: short.Name(to.Name)})
			}
		}
		if terms[i].SQL = sqlast.Apply(term.SQL, edits...); strings.EqualFold(term.Table, from.Name) {
			terms[i].Table = to.Name
		}
	}
	return terms
}

func (d *Difference) sentences() string {
	var lines []string
	listing := func(title string, names []string) {
		if len(names) > 0 {
			lines = append(lines, title+strings.Join(names, ", ")+".")
		}
	}
	for _, t := range d.Tables {
		title, by := t.New, "as whole rows"
		if t.Old != t.New {
			title = t.Old + " to " + t.New
		}
		if len(t.Key) > 0 {
			by = "by " + strings.Join(t.Key, " and ")
		}
		lines = append(lines, fmt.Sprintf("%s, %s: %s added, %s removed, %s changed and %s the same.",
			title, by, counted(t.Added, "row"), number(float64(t.Removed)), number(float64(t.Changed)), number(float64(t.Same))))
		listing("- Added columns: ", t.AddedColumns)
		listing("- Removed columns: ", t.RemovedColumns)
		for _, column := range t.Columns {
			lines = append(lines, "- "+column.sentence())
		}
	}
	listing("Added tables: ", d.AddedTables)
	listing("Removed tables: ", d.RemovedTables)
	for _, effect := range d.Metrics {
		lines = append(lines, capital(effect.Metric)+" "+(&subject{Anatomy: &short.Anatomy{}}).moved(effect.Movement)+".")
	}
	return strings.Join(lines, "\n")
}
