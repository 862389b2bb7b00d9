package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/sqlast"
	"joinery/kg"
	"joinery/kg/words"
)

// bareKeywords are parsed as columns, but are functions.
var bareKeywords = words.Set("current_date current_time current_timestamp localtime localtimestamp current_user rowid")

// Resolve works out what every name in a statement means. It never fails: what it cannot know stays unset.
func Resolve(statement *sqlast.Statement, g *kg.Graph) *Resolved {
	r := &Resolved{Statement: statement, graph: g, refs: map[*sqlast.Expr]*Ref{}, inner: map[*sqlast.Expr]*Scope{}}
	r.Root = r.scope(statement.Query, nil, nil)
	return r
}

func (r *Resolved) scope(q *sqlast.Query, parent *Scope, ctes []*cte) *Scope {
	s := &Scope{Query: q, Parent: parent}
	for _, definition := range q.CTEs {
		defined := &cte{CTE: definition}
		visible := ctes
		if r.graph.Table(definition.Name) == nil {
			visible = append(slices.Clip(ctes), defined) // it may be recursive
		}
		defined.scope = r.scope(definition.Query, parent, visible)
		ctes = append(slices.Clip(ctes), defined)
	}
	s.ctes = ctes
	for _, operand := range q.Operands {
		s.Operands = append(s.Operands, r.scope(operand, parent, ctes))
	}
	if len(s.Operands) > 0 {
		s.addOperandOutputs()
		s.Correlated = slices.ContainsFunc(s.Operands, func(operand *Scope) bool { return operand.Correlated })
		return s
	}
	r.addSources(s, q.From, nil)
	for _, conjunct := range q.Where.Conjuncts() {
		s.Conditions = append(s.Conditions, Condition{Expr: conjunct})
	}
	expressions, clauses := s.Expressions()
	for i, e := range expressions {
		r.resolveExpr(s, e, clauses[i], nil)
	}
	for _, condition := range s.Conditions {
		if !condition.Is("=", "is not distinct from") {
			continue
		}
		left, right := r.refs[condition.Args[0].Uncast()], r.refs[condition.Args[1].Uncast()]
		if left != nil && right != nil && left.Source != nil && right.Source != nil && left.Source != right.Source {
			s.Equalities = append(s.Equalities, Equality{left, right, condition.Expr})
		}
	}
	r.addOutputs(s)
	r.Scopes = append(r.Scopes, s)
	return s
}

func (r *Resolved) addSources(s *Scope, from, join *sqlast.From) {
	if from == nil {
		return
	}
	if from.Kind != sqlast.JoinFrom {
		s.Sources = append(s.Sources, r.source(s, from, join))
		return
	}
	first := len(s.Sources)
	r.addSources(s, from.Left, join)
	middle := len(s.Sources)
	r.addSources(s, from.Right, from)
	left, right := s.Sources[first:middle], s.Sources[middle:]
	if len(right) == 0 {
		return
	}
	for i, source := range s.Sources[first:] {
		outer := "LEFT"
		if i < len(left) {
			outer = "RIGHT"
		}
		source.Optional = source.Optional || from.JoinType == outer || from.JoinType == "FULL"
	}
	for _, conjunct := range from.On.Conjuncts() {
		s.Conditions = append(s.Conditions, Condition{conjunct, right[0]})
	}
	shared := from.Using
	if from.JoinForm == "NATURAL" {
		shared = right[0].ColumnNames()
	}
	for _, name := range shared {
		if a, b := firstWith(left, name), firstWith(right, name); a != nil && b != nil {
			s.Equalities = append(s.Equalities, Equality{Left: a.ref(name), Right: b.ref(name)})
		}
	}
}

func (r *Resolved) source(s *Scope, from, join *sqlast.From) *Source {
	source := &Source{From: from, Scope: s, Name: from.Alias, Join: join, open: true}
	renames := from.Columns
	switch from.Kind {
	case sqlast.SubqueryFrom:
		source.Inner = r.scope(from.Query, s, s.ctes)
		source.Name = cmp.Or(from.Alias, s.implicitName())
	case sqlast.TableFrom:
		source.Name = cmp.Or(from.Alias, from.Path[len(from.Path)-1])
		name := strings.Join(from.Path, ".")
		if defined := findCTE(s.ctes, name); defined != nil {
			if source.Inner = defined.scope; renames == nil {
				renames = defined.Columns
			}
			break
		}
		source.Table = cmp.Or(r.graph.Table(name), r.graph.Table(strings.TrimPrefix(strings.ToLower(name), "main.")))
		source.Missing, source.open = source.Table == nil, false
	}
	if source.Inner != nil {
		source.outputs, source.open = slices.Clone(source.Inner.outputs), source.Inner.open
	} else if source.Table != nil {
		for _, column := range source.Table.Columns {
			source.outputs = append(source.outputs, output{name: column.Name, table: source.Table, column: column})
		}
	}
	for i, name := range renames {
		if i == len(source.outputs) {
			source.outputs = append(source.outputs, output{})
		}
		source.outputs[i].name = name
	}
	return source
}

// implicitName is what DuckDB calls the scope's next subquery, if it has no alias.
func (s *Scope) implicitName() string {
	name := "unnamed_subquery"
	for number := 2; s.Source(name) != nil; number++ {
		name = fmt.Sprint("unnamed_subquery", number)
	}
	return name
}

func findCTE(ctes []*cte, name string) *cte {
	for _, defined := range slices.Backward(ctes) {
		if strings.EqualFold(defined.Name, name) {
			return defined
		}
	}
	return nil
}

// Has reports whether the source is known to have a column.
func (s *Source) Has(name string) bool { return s.position(name) >= 0 }

func (s *Source) position(name string) int {
	return slices.IndexFunc(s.outputs, func(column output) bool { return strings.EqualFold(column.name, name) })
}

func (s *Source) ref(name string) *Ref {
	column := s.outputs[s.position(name)]
	return &Ref{Scope: s.Scope, Clause: sqlast.OnClause, Name: column.name, Source: s, Table: column.table, Column: column.column}
}

func firstWith(sources []*Source, name string) *Source {
	if at := slices.IndexFunc(sources, func(source *Source) bool { return source.Has(name) }); at >= 0 {
		return sources[at]
	}
	return nil
}

// resolveExpr resolves the columns within an expression. parameters are those of the lambdas around it.
func (r *Resolved) resolveExpr(s *Scope, e *sqlast.Expr, clause sqlast.Clause, parameters []string) {
	switch e.Kind {
	case sqlast.ColumnExpr:
		if name := strings.ToLower(e.Path[0]); !slices.Contains(parameters, name) && !bareKeywords[name] {
			r.refs[e] = r.resolveColumn(s, e, clause)
		}
	case sqlast.LambdaExpr:
		for parameter := range e.Args[0].All() {
			if parameter.Kind == sqlast.ColumnExpr {
				parameters = append(slices.Clip(parameters), strings.ToLower(parameter.Path[0]))
			}
		}
	case sqlast.SubqueryExpr:
		r.inner[e] = r.scope(e.Query, s, s.ctes)
	}
	for _, part := range slices.Concat(e.Args, e.Modifiers) {
		r.resolveExpr(s, part, clause, parameters)
	}
}

func (r *Resolved) resolveColumn(s *Scope, e *sqlast.Expr, clause sqlast.Clause) *Ref {
	ref := &Ref{Expr: e, Clause: clause, Scope: s, Name: e.Path[len(e.Path)-1], Unknown: true}
	if len(e.Path) > 1 {
		ref.Qualifier = e.Path[len(e.Path)-2]
	}
	s.Refs = append(s.Refs, ref)
	item := aliased(s, e, clause)
	if item != nil && clause == sqlast.OrderClause && slices.ContainsFunc(s.OrderBy, func(o sqlast.Order) bool { return o.Expr == e }) {
		ref.Item, ref.Unknown = item, false // only here does an alias win over a column
		return ref
	}
	for owner := s; owner != nil && ref.Unknown; owner = owner.Parent {
		settled := owner.bind(ref)
		if ref.Unknown && owner == s && item != nil {
			ref.Item, ref.Unknown = item, false
		}
		if ref.Source != nil && owner != s {
			owner.Refs = append(owner.Refs, ref)
			for between := s; between != owner; between = between.Parent {
				between.Correlated = true
			}
		}
		if settled {
			break
		}
	}
	return ref
}

// aliased is the select-list item, written before e or in an earlier clause, whose alias e names.
func aliased(s *Scope, e *sqlast.Expr, clause sqlast.Clause) *sqlast.Expr {
	for _, item := range s.Select {
		if clause == sqlast.SelectClause && item.Contains(func(inner *sqlast.Expr) bool { return inner == e }) {
			return nil
		}
		if len(e.Path) == 1 && strings.EqualFold(item.Alias, e.Path[0]) {
			return item
		}
	}
	return nil
}

// bind looks for a column among the scope's sources. It reports whether scopes further out need not be tried.
func (s *Scope) bind(ref *Ref) bool {
	path := ref.Expr.Path
	for skipped := 0; skipped < 2 && skipped+1 < len(path); skipped++ { // a schema may come first
		if source := s.Source(path[skipped]); source != nil && (source.Has(path[skipped+1]) || source.open) {
			ref.attach(source, path[skipped+1:])
			return true
		} else if source != nil && firstWith(s.Sources, path[0]) == nil {
			return true
		}
	}
	having := slices.DeleteFunc(slices.Clone(s.Sources), func(source *Source) bool { return !source.Has(path[0]) })
	merged := slices.ContainsFunc(s.Equalities, func(e Equality) bool { return e.Expr == nil && strings.EqualFold(e.Left.Name, path[0]) })
	switch {
	case len(having) > 0 && len(path) > 1 && isScalar(having[0], path[0]):
		return false // not a struct, so the first name was meant as a table
	case len(having) == 1 || merged && len(having) > 1:
		ref.attach(having[0], path)
	case len(having) > 1:
		ref.Rivals, ref.Unknown = having, false
	case slices.ContainsFunc(s.Sources, func(source *Source) bool { return source.open && len(path) == 1 }):
		ref.Unknown = false
	}
	return !ref.Unknown
}

func isScalar(source *Source, name string) bool {
	column := source.outputs[source.position(name)].column
	return column != nil && column.Kind.IsScalar()
}

func (r *Ref) attach(source *Source, path []string) {
	r.Source, r.Name, r.Unknown = source, path[0], false
	if at := source.position(path[0]); at >= 0 && len(path) == 1 {
		r.Name, r.Table, r.Column = source.outputs[at].name, source.outputs[at].table, source.outputs[at].column
	}
}
