package spark

import (
	"context"
	_ "embed"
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
	// readingNodes are all that a plan may hold outside the confined tables. None of them reads data.
	readingNodes = server.NewWords(`Project Filter Aggregate Join LateralJoin Sort GlobalLimit LocalLimit Offset
		Distinct Deduplicate Union Intersect Except
		Window Expand Generate Sample SubqueryAlias WithCTE CTERelationDef CTERelationRef UnionLoop UnionLoopRef
		OneRowRelation LocalRelation Range ResolvedInlineTable`)
	planLine = regexp.MustCompile(`^([ :+-]*)(\S*) ?(.*)`)
)

// vet refuses SQL that someone else wrote unless all that it can do is read the confined tables.
func (r *reader) vet(ctx context.Context, statement *server.Statement) error {
	if r.failed != nil {
		return r.classify(ctx, r.failed)
	}
	err := statement.VetCalls(functions().Has, func(name string) (bool, error) {
		rows, err := r.run(ctx, "SHOW ALL FUNCTIONS LIKE "+source.BackslashQuote(regexp.QuoteMeta(name)))
		return len(rows.Rows) > 0 || strings.EqualFold(name, "identifier"), err
	})
	if err != nil {
		return err
	}
	// A line break in a string would pass for a line of the plan.
	sql := strings.NewReplacer("\n", " ", `\\`, `\\`, `\n`, " ").Replace(statement.Subquery(source.Request{}))
	plans, err := r.client.Explain(ctx, sql)
	if err != nil {
		return r.classify(ctx, err)
	}
	return vetPlan(plans, statement.Mark)
}

// vetPlan reads the analysed plan, where each line is a node, indented by its depth.
// What lies under the mark is a confined table, and may be a view of anything.
func vetPlan(plans, mark string) error {
	_, analysed, _ := strings.Cut(plans, "\n== Analyzed Logical Plan ==\n")
	lines := strings.Split(strings.TrimSpace(analysed[:max(0, strings.LastIndex(analysed, "\n== Optimized Logical Plan =="))]), "\n")
	if len(lines) < 2 {
		return server.ErrUnconfined
	}
	tableDepth := -1
	for _, line := range lines[1:] { // the first gives the result's types
		match := planLine.FindStringSubmatch(line)
		depth, node := len(match[1]), match[2]
		if tableDepth >= 0 && depth > tableDepth {
			continue
		}
		if tableDepth = -1; node == "SubqueryAlias" && match[3] == mark {
			tableDepth = depth
		} else if !readingNodes.Has(node) {
			return server.ErrUnconfined
		}
	}
	return nil
}
