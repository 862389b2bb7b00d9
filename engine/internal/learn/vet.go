package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/engine/source"
	"joinery/kg"
)

// vetting tests the metrics that a model suggests for a table.
type vetting struct {
	view  *workspace.View
	table *kg.Table
	// graph has every other term, and those kept so far.
	graph    *kg.Graph
	kept     []kg.Term
	rejected []kg.Note
}

// vet keeps the suggestions that pass. Earlier are those kept since the view was made.
func vet(ctx context.Context, v *workspace.View, table *kg.Table, suggested, earlier []kg.Term) (*vetting, error) {
	vetted := &vetting{view: v, table: table}
	written := map[string]kg.Written{}
	maps.Copy(written, v.Written)
	for _, term := range suggested {
		// What was written about this table before is being replaced.
		written[table.Name] = kg.Written{Inputs: table.DescriptionInputs(), Metrics: slices.Concat(earlier, vetted.kept)}
		vetted.graph = kg.New(v.Snapshot.Schema, written, v.Graph.Knowledge)
		if err := vetted.consider(ctx, term); err != nil {
			vetted.reject(term.Name, err)
		}
	}
	return vetted, context.Cause(ctx)
}

func (v *vetting) reject(name string, reason error) {
	v.rejected = append(v.rejected, kg.Note{Subject: name, Message: reason.Error()})
}

func (v *vetting) consider(ctx context.Context, term kg.Term) error {
	term.Table, term.Origin = v.table.Name, kg.Proposed
	known := v.graph.Term(term.Name)
	if term.SQL == "" {
		return v.addSynonyms(known, term.Synonyms)
	}
	t, err := compileTerm(ctx, v.view, v.graph, term)
	if err != nil {
		return err
	}
	if same := v.sameAs(ctx, t); same != nil {
		return v.addSynonyms(same, append([]string{term.Name}, term.Synonyms...))
	}
	if err := errors.Join(v.checkName(term.Name), v.checkShape(ctx, term, t)); err != nil {
		return err
	}
	if err := v.checkValue(ctx, t); err != nil {
		return err
	}
	term.Synonyms = v.freeNames(term.Synonyms, term)
	term.Evidence = []string{"written by a model", "runs on the data and gives a number"}
	v.kept = append(v.kept, term)
	return nil
}

func (v *vetting) addSynonyms(known *kg.Term, synonyms []string) error {
	if known == nil || known.Origin != kg.Proposed {
		return errors.New("it is not a new metric, and only a proposed one is given synonyms")
	}
	if free := v.freeNames(synonyms, *known); len(free) > 0 {
		v.kept = append(v.kept, kg.Term{Name: known.Name, Synonyms: free, Origin: kg.Proposed})
	}
	return nil
}

// freeNames keeps the names that are new to a term, and that mean nothing else.
func (v *vetting) freeNames(names []string, term kg.Term) (free []string) {
	for _, name := range names {
		if kg.SameTermName(name, term.Name) || v.graph.Term(name) != nil && v.graph.Term(name).Name == term.Name {
			continue
		}
		if err := v.checkName(name); err != nil {
			v.reject(name, err)
		} else {
			free = append(free, name)
		}
	}
	return free
}

var plainName = regexp.MustCompile(`^\pL[\pL\pN _]*$`)

func (v *vetting) checkName(name string) error {
	isRemoved := slices.ContainsFunc(v.graph.Knowledge.RemovedMetrics, func(removed string) bool { return kg.SameTermName(removed, name) })
	switch {
	case !plainName.MatchString(name):
		return errors.New("it is not a name of plain words")
	case isRemoved:
		return errors.New("a metric of that name was removed")
	case v.graph.Term(name) != nil:
		return fmt.Errorf("that name means the term %q", v.graph.Term(name).Name)
	}
	for _, table := range v.graph.Tables {
		isSame := func(other string) bool { return kg.SameTermName(other, name) }
		if isSame(table.Name) || slices.ContainsFunc(table.ColumnNames(), isSame) {
			return fmt.Errorf("that name means %s, or a column of it", table.Name)
		}
	}
	return nil
}

// sameAs finds the table's metric that has the same formula, however it is spelt.
func (v *vetting) sameAs(ctx context.Context, t trial) *kg.Term {
	for _, known := range v.graph.Terms {
		if known.Table != v.table.Name {
			continue
		}
		other, err := compileTerm(ctx, v.view, v.graph, known)
		if err == nil && other.formula() == t.formula() {
			return &known
		}
	}
	return nil
}

// formula is the compiled SQL less the name of its column.
func (t trial) formula() string {
	var formula strings.Builder
	tokens := sqlast.Tokenize(t.compiled.SQL)
	for i, token := range tokens {
		if isAlias := token.Is("as") || i > 0 && tokens[i-1].Is("as"); !isAlias || token.Depth > 0 {
			formula.WriteString(strings.ToLower(token.Text) + " ")
		}
	}
	return formula.String()
}

func (v *vetting) checkShape(ctx context.Context, term kg.Term, t trial) error {
	if t.Kind != short.Metric {
		return errors.New("it does not aggregate")
	}
	// What is written about a table is purged with that table's hidden columns, so it must quote no other's values.
	if slices.ContainsFunc(t.compiled.Tables, func(table *kg.Table) bool { return table.Name != v.table.Name }) {
		return errors.New("it reads another table")
	}
	statement, err := sqlast.Parse(ctx, "SELECT "+term.SQL)
	if err != nil {
		return err
	}
	for e := range statement.Query.Select[0].All() {
		if e.Kind == sqlast.SubqueryExpr {
			return errors.New("it has a subquery")
		}
		if !e.Calls("sum", "avg", "median") || len(e.Args) == 0 {
			continue
		}
		if column := v.addedNonMeasure(e.Args[0]); column != nil {
			return fmt.Errorf("it adds up %s, which is not a measure", column.Name)
		}
	}
	return nil
}

// addedNonMeasure finds a key or a date whose own values, and not a condition on them, go into a sum.
func (v *vetting) addedNonMeasure(e *sqlast.Expr) *kg.Column {
	if e.Kind == sqlast.ColumnExpr {
		column := v.table.Column(e.Path[len(e.Path)-1])
		if column != nil && column.Kind.IsNumber() && (column.Role == kg.Identifier || column.Role == kg.Time) {
			return column
		}
	}
	if e.Kind == sqlast.CastExpr || e.Is("+", "-", "*", "/") {
		for _, arg := range e.Args {
			if column := v.addedNonMeasure(arg); column != nil {
				return column
			}
		}
	}
	return nil
}

func (v *vetting) checkValue(ctx context.Context, t trial) error {
	result, err := execute.Query(ctx, v.view, execute.Request{SQL: t.compiled.SQL, Limit: 1})
	if err != nil {
		return err
	}
	for _, f := range result.Findings {
		if f.Severity != finding.Note {
			return errors.New(f.Message)
		}
	}
	number, err := strconv.ParseFloat(source.Text(lastOfFirstRow(&result.Rows)), 64)
	if err != nil || number == 0 || math.IsNaN(number) || math.IsInf(number, 0) {
		return errors.New("it gives zero, or no number, on this data")
	}
	return nil
}
