package sqlast

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

func (s *Statement) query(n node) *Query {
	q := &Query{
		Select: s.exprs(n["select_list"]), From: s.from(n.child("from_table")), Where: s.expr(n.child("where_clause")),
		GroupBy: s.exprs(n["group_expressions"]), GroupAll: n.text("aggregate_handling") == "FORCE_AGGREGATES",
		Having: s.expr(n.child("having")), Qualify: s.expr(n.child("qualify")),
		Subtotals:    len(elements[[]any](n["group_sets"])) > 1,
		SetOperation: n.text("setop_type"), KeepsRepeats: n.flag("setop_all") || n.flag("union_all"),
	}
	for _, cte := range n.child("cte_map").list("map") {
		body := s.query(cte.child("value").child("query_node"))
		name, columns := cte.text("key"), cte.child("value").texts("aliases")
		q.CTEs = append(q.CTEs, CTE{Name: name, Columns: columns, Query: body, Span: s.definition(name, body)})
	}
	operands := n.list("children")
	if n.text("type") == "RECURSIVE_CTE_NODE" {
		q.SetOperation, operands = "UNION", []node{n.child("left"), n.child("right")}
	}
	for _, operand := range operands {
		q.Operands = append(q.Operands, s.query(operand))
	}
	for _, modifier := range n.list("modifiers") {
		q.Distinct = q.Distinct || modifier.text("type") == "DISTINCT_MODIFIER"
		q.DistinctOn = q.DistinctOn || modifier["distinct_on_targets"] != nil
		for _, order := range modifier.list("orders") {
			q.OrderBy = append(q.OrderBy, Order{s.expr(order.child("expression")), order.text("type") == "DESCENDING"})
		}
		q.Limit, q.Offset = cmp.Or(s.expr(modifier.child("limit")), q.Limit), cmp.Or(s.expr(modifier.child("offset")), q.Offset)
	}
	s.placeClauses(q)
	return q
}

func (s *Statement) from(n node) *From {
	if n == nil || n.text("type") == "EMPTY" {
		return nil
	}
	f := &From{Span: s.span(n), Alias: n.text("alias"), Columns: n.texts("column_name_alias")}
	switch n.text("type") {
	case "BASE_TABLE":
		f.Kind, f.Path = TableFrom, n.child("qualified_name").texts("path")
		if first := TokenAt(s.Tokens, f.Span.Start); !f.Span.Empty() && first+2*len(f.Path)-2 < len(s.Tokens) {
			f.Span.End = s.Tokens[first+2*len(f.Path)-2].End
		}
	case "SUBQUERY":
		f.Kind, f.Query = SubqueryFrom, s.query(n.child("subquery").child("node"))
	case "TABLE_FUNCTION":
		f.Kind, f.Call = FunctionFrom, s.expr(n.child("function"))
	case "PIVOT":
		f.Kind, f.Query, f.Span = SubqueryFrom, s.pivot(n), Span{}
	case "JOIN":
		f.Kind, f.Left, f.Right = JoinFrom, s.from(n.child("left")), s.from(n.child("right"))
		f.JoinType, f.JoinForm, f.Comma = n.text("join_type"), n.text("ref_type"), n.flag("is_implicit")
		f.On, f.Using = s.expr(n.child("condition")), n.texts("using_columns")
	}
	return f
}

func (s *Statement) pivot(n node) *Query {
	q := &Query{From: s.from(n.child("source")), Select: s.exprs(n["aggregates"]), Unpivot: n["unpivot_names"] != nil}
	q.Pivot, q.GroupAll = !q.Unpivot, n["groups"] == nil
	for _, pivot := range n.list("pivots") {
		q.GroupBy = append(q.GroupBy, s.exprs(pivot["pivot_expressions"])...)
	}
	for _, name := range n.texts("groups") {
		q.GroupBy = append(q.GroupBy, &Expr{Kind: ColumnExpr, Path: []string{name}})
	}
	return q
}

func (s *Statement) star(e *Expr, n node) {
	e.Kind, e.Name, e.Dynamic, e.Renames = StarExpr, n.text("relation_name"), n.flag("columns"), map[string]string{}
	for _, name := range n.texts("exclude_list") {
		e.Renames[strings.ToLower(name)] = ""
	}
	for _, excluded := range n.list("qualified_exclude_list") {
		e.Renames[strings.ToLower(excluded.text("column"))] = ""
	}
	for _, rename := range n.list("rename_list") {
		e.Renames[strings.ToLower(rename.child("key").text("column"))] = rename.text("value")
	}
	for _, replacement := range n.list("replace_list") {
		value := s.expr(replacement.child("value"))
		value.Alias = replacement.text("key")
		e.Args = append(e.Args, value)
	}
}

var operatorNames = map[string]string{
	"COMPARE_EQUAL": "=", "COMPARE_NOTEQUAL": "<>", "COMPARE_LESSTHAN": "<", "COMPARE_GREATERTHAN": ">",
	"COMPARE_LESSTHANOREQUALTO": "<=", "COMPARE_GREATERTHANOREQUALTO": ">=", "COMPARE_NOT_DISTINCT_FROM": "is not distinct from",
	"COMPARE_IN": "in", "COMPARE_NOT_IN": "not in", "COMPARE_BETWEEN": "between", "CONJUNCTION_AND": "and", "CONJUNCTION_OR": "or",
	"OPERATOR_NOT": "not", "OPERATOR_IS_NULL": "is null", "OPERATOR_IS_NOT_NULL": "is not null", "OPERATOR_COALESCE": "coalesce",
	"~~": "like", "!~~": "not like", "~~*": "ilike", "!~~*": "not ilike",
}

func (s *Statement) expr(n node) *Expr {
	if n == nil {
		return nil
	}
	e := &Expr{Span: s.span(n), Alias: n.text("alias"), Distinct: n.flag("distinct")}
	switch n.text("class") {
	case "COLUMN_REF":
		e.Kind, e.Path = ColumnExpr, n.texts("column_names")
	case "STAR":
		s.star(e, n)
	case "CONSTANT":
		e.Kind, e.Name = literalKind(n.child("literal").text("kind")), n.child("literal").text("text")
	case "FUNCTION", "WINDOW":
		s.call(e, n)
	case "COMPARISON", "CONJUNCTION", "OPERATOR", "BETWEEN":
		e.Kind, e.Name = OperatorExpr, cmp.Or(operatorNames[n.text("type")], strings.ToLower(n.text("type")))
		e.Args = s.exprs([]any{n["left"], n["right"], n["children"], n["input"], n["lower"], n["upper"]})
	case "CAST":
		e.Kind, e.Name, e.Args = CastExpr, strings.ToLower(n.child("type_expr").text("type_name")), s.exprs(n["child"])
	case "CASE":
		e.Kind, e.Args = CaseExpr, s.exprs([]any{n["case_checks"], n["else_expr"]})
	case "SUBQUERY":
		e.Kind, e.Name = SubqueryExpr, strings.ToLower(n.text("subquery_type"))
		e.Args, e.Query = s.exprs(n["child"]), s.query(n.child("subquery").child("node"))
	case "LAMBDA":
		e.Kind, e.Args = LambdaExpr, s.exprs([]any{n["lhs"], n["expr"]})
	default:
		e.Args = s.members(n)
	}
	// The parser gives some operators only their own place, without their operands'.
	for _, arg := range slices.Concat(e.Args, e.Modifiers) {
		e.Span = e.Span.union(arg.Span)
	}
	if e.Kind == OperatorExpr || e.Kind == CastExpr {
		e.Span = balance(s.Tokens, e.Span)
	}
	return e
}

func (s *Statement) call(e *Expr, n node) {
	e.Kind, e.Name = CallExpr, strings.ToLower(n.text("function_name"))
	e.Args = s.exprs([]any{n["arguments"], n["children"]})
	filters := s.exprs([]any{n["filter"], n["filter_expr"]})
	if len(filters) > 0 {
		e.Filter = filters[0]
	}
	e.Partition, e.Running = s.exprs(n["partitions"]), n["orders"] != nil
	e.Modifiers = slices.Concat(filters, s.exprs(n["order_bys"]), e.Partition, s.exprs(n["orders"]))
	if n.text("class") == "WINDOW" {
		e.Kind, e.Modifiers = WindowExpr, slices.DeleteFunc(e.Modifiers, func(m *Expr) bool { return !e.Span.Covers(m.Span) })
	} else if n.flag("is_operator") {
		e.Kind, e.Name = OperatorExpr, cmp.Or(operatorNames[e.Name], e.Name)
	}
}

func literalKind(kind string) ExprKind {
	switch kind {
	case "STRING":
		return StringExpr
	case "INTEGER", "NUMERIC":
		return NumberExpr
	}
	return ConstantExpr
}

// exprs converts the outermost expressions found anywhere in a part of the tree.
func (s *Statement) exprs(value any) []*Expr {
	var found []*Expr
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			found = append(found, s.exprs(item)...)
		}
	case map[string]any:
		if _, ok := value["class"]; ok {
			return []*Expr{s.expr(value)}
		}
		return s.members(value)
	}
	return found
}

// members converts the expressions among a node's fields, in the order of the text.
func (s *Statement) members(n node) []*Expr {
	var found []*Expr
	for _, key := range slices.Sorted(maps.Keys(n)) {
		found = append(found, s.exprs(n[key])...)
	}
	slices.SortStableFunc(found, func(a, b *Expr) int { return a.Span.Start - b.Span.Start })
	return found
}

func (s *Statement) span(n node) Span {
	start, _ := n["query_location"].(float64)
	length, _ := n["query_location_length"].(float64)
	if start+length > float64(len(s.SQL)) {
		return Span{}
	}
	return Span{int(start), int(start + length)}
}
