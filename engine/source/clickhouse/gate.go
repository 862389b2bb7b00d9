package clickhouse

import (
	"context"
	_ "embed"
	"errors"
	"regexp"
	"strings"
	"sync"

	"joinery/engine/source"
	"joinery/engine/source/server"
)

//go:embed functions.txt
var functionList string

var (
	// functions only compute from their arguments.
	functions = sync.OnceValue(func() server.Words { return server.NewWords(functionList) })
	// variants are the suffixes that make another function of a listed one, as sumIf of sum.
	variants = regexp.MustCompile(`(If|Array|Distinct|OrNull|OrZero|OrDefault|Merge|ForEach|UTF8|CaseInsensitive)+$`)
	// readingNodes are all that the syntax tree of a query may hold.
	readingNodes = server.NewWords(`SelectWithUnionQuery SelectIntersectExceptQuery SelectQuery
		ExpressionList Asterisk QualifiedAsterisk Identifier Literal Function
		TablesInSelectQuery TablesInSelectQueryElement TableExpression TableIdentifier TableJoin ArrayJoin Subquery WithElement OrderByElement
		WindowDefinition WindowListElement InterpolateElement Collation DataType TupleDataType EnumDataType NameTypePair
		ColumnsTransformerList ColumnsExceptTransformer ColumnsReplaceTransformer ColumnsReplaceTransformer::Replacement`)
	membership = server.NewWords("in notIn globalIn globalNotIn")
)

func allowed(name string) bool {
	return functions().Has(name) || functions().Has(variants.ReplaceAllString(name, ""))
}

// vet refuses SQL that someone else wrote unless all that it can do is read the confined tables.
func (r *reader) vet(ctx context.Context, statement *server.Statement, sql string) error {
	err := statement.VetCalls(allowed, func(name string) (bool, error) {
		rows, err := r.run(ctx, "SELECT 1 FROM system.functions WHERE lower(name) = lower("+source.BackslashQuote(name)+")")
		return err == nil && len(rows.Rows) > 0, err
	})
	if err != nil {
		return err
	}
	tree, err := r.run(ctx, "EXPLAIN AST "+sql)
	if _, mistake := errors.AsType[*source.QueryError](err); mistake {
		if _, err := r.run(ctx, "EXPLAIN AST SELECT 1"); errors.As(err, new(*source.QueryError)) {
			return source.Refuse("this ClickHouse is too old to show how it parses SQL, so the SQL cannot be vetted")
		}
	}
	if err != nil {
		return err
	}
	lines := make([]string, len(tree.Rows))
	for i, row := range tree.Rows {
		lines[i] = source.Text(row[0])
	}
	return vetTree(lines, statement.Mark)
}

// node is a line of the syntax tree, such as "Function in (children 1)".
type node struct {
	kind, name string
	children   int
}

// vetTree reads the server's syntax tree, in which each line is indented by its depth.
func vetTree(lines []string, mark string) error {
	path := []*node{{}, {}}
	for _, line := range lines {
		text := strings.TrimLeft(line, " ")
		depth, words := len(line)-len(text)+2, append(strings.Fields(text), "", "")
		n := &node{kind: words[0], name: words[1]}
		if depth > len(path) || !readingNodes.Has(n.kind) {
			found := strings.Replace(n.kind, "Set", "SETTINGS", 1)
			return source.Refuse("only plain queries are allowed, and the server finds %q in this one", found)
		}
		path = append(path[:depth], n)
		parent, grandparent := path[depth-1], path[depth-2]
		parent.children++
		// In x IN y, the name y may be a table's.
		afterIn := grandparent.kind == "Function" && membership.Has(grandparent.name) && parent.children > 1
		switch {
		case n.kind == "TableIdentifier" && !strings.Contains(text, mark), afterIn && n.kind == "Identifier":
			return server.ErrUnconfined
		case n.kind == "Function" && parent.kind == "TableExpression" && !syntax.TableFunctions.Has(n.name):
			return server.ErrUnconfined
		}
	}
	if len(lines) == 0 {
		return server.ErrUnconfined
	}
	return nil
}
