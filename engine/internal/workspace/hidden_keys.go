package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
)

// keyedType matches the types of a server whose values have keys of their own, also inside an array or a struct.
var keyedType = regexp.MustCompile(`(?i)\b(jsonb?|hstore|map|variant|object|dynamic)\b`)

// catalog lists the source's tables, less all that a selection hides.
func (w *Workspace) catalog(ctx context.Context, s *setup, request source.CatalogRequest) (*source.Catalog, error) {
	catalog, err := s.source.Catalog(ctx, request)
	if err != nil || w.server == nil || len(request.Selection.Hidden) == 0 {
		return catalog, err
	}
	search := keySearch{s.source.Open(catalog.Tables), s.source.Dialect(), w.options}
	defer func() { _ = search.reader.Close() }()
	hiding := source.NewHiding(request.Selection.Hidden...)
	for _, table := range catalog.Tables {
		for _, column := range slices.Clone(table.Columns) {
			entries, err := search.entriesFor(ctx, table, column, hiding.Within(table.Name).Within(column.Name))
			if err != nil {
				return nil, err
			}
			if len(entries) > 0 {
				catalog.HideHolder(table, column.Name, entries...)
			}
		}
	}
	catalog.Tables = slices.DeleteFunc(catalog.Tables, func(table *kg.Table) bool { return len(table.Columns) == 0 })
	return catalog, nil
}

// keySearch looks for hidden keys in a server's JSON and maps. Nothing can be installed there to take one out, so its whole column goes.
type keySearch struct {
	reader  source.Reader
	dialect *source.Dialect
	options Options
}

// entriesFor gives the entries that name a key of this very column, and those for any column whose key its values have.
func (k keySearch) entriesFor(ctx context.Context, table *kg.Table, column *kg.Column, hiding source.Hiding) (entries []string, err error) {
	for _, rules := range hiding.ByEntry() {
		isKeyed := keyedType.MatchString(column.Type) || hasKeyedField(column.Fields)
		hides := (isKeyed || column.Kind == kg.Text) && !slices.ContainsFunc(rules, isForAnyDepth)
		if isKeyed && !hides {
			if hides, err = k.mayHaveKey(ctx, table, column, rules[0].Key()); err != nil {
				return nil, err
			}
		}
		if hides {
			entries = append(entries, rules[0].Entry)
		}
	}
	return entries, nil
}

func isForAnyDepth(rule source.HiddenRule) bool { return strings.HasPrefix(rule.Glob, "*") }

func hasKeyedField(fields []kg.Field) bool {
	return slices.ContainsFunc(fields, func(field kg.Field) bool { return keyedType.MatchString(field.Type) || hasKeyedField(field.Fields) })
}

// notLiteral is what a LIKE pattern cannot be trusted to match: a glob's wildcards, and text that the server may escape or fold otherwise.
var notLiteral = regexp.MustCompile(`\[[^]]*\]|[^a-z0-9_ -]+`)

// mayHaveKey searches a column's text for a key as JSON, ClickHouse and Spark spell one. If the search fails, the key may be there.
func (k keySearch) mayHaveKey(ctx context.Context, table *kg.Table, column *kg.Column, glob string) (bool, error) {
	d, key := k.dialect, notLiteral.ReplaceAllString(glob, "%")
	var conditions []string
	for _, spelling := range []string{`%"` + key + `"%`, `%"` + key + `_"%`, "%'" + key + "'%", "%{" + key + " ->%", "% " + key + " ->%"} {
		conditions = append(conditions, "lower("+fmt.Sprintf(d.AsText, "t."+d.Quote(column.Name))+") LIKE "+d.Literal(spelling))
	}
	sql := fmt.Sprintf("SELECT 1 FROM %s AS t WHERE %s LIMIT 1", d.Table(table), strings.Join(conditions, " OR "))
	timed, stop := context.WithTimeout(ctx, k.options.Timeout)
	defer stop()
	rows, err := k.reader.Query(timed, source.Request{SQL: sql, OwnTables: []*kg.Table{table}})
	if ctx.Err() != nil || errors.Is(err, source.ErrUnavailable) && !errors.Is(err, source.ErrExhausted) && timed.Err() == nil {
		return false, cmp.Or(context.Cause(ctx), err)
	}
	return err != nil || len(rows.Rows) > 0, nil
}
