package duckdb

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/source"
	"joinery/kg"
)

// concealed is what is left of a table's columns once its hidden columns and fields are out.
type concealed struct {
	Columns []source.Column
	// Masks give the SQL for each column that is not read as it is stored.
	Masks  map[string]string
	Hidden []hiddenPath
}

// hiddenPath is a hidden column, or with a Field something hidden inside one.
type hiddenPath struct {
	Column, Field string
	Entries       []string
}

// concealer works out what hiding does to the rows of one FROM item.
type concealer struct {
	// db is asked for only if the names and types do not settle it.
	db     func() (session, error)
	from   string
	hiding source.Hiding
	// spellings gives the names that a column or field goes by: its own, and those that the file has for it.
	spellings func(name string) []string
	// least is how far masks reach in a column where the rows show no need of more.
	least reach
}

// probe asks whether one entry hides anything in the values of one column.
type probe struct {
	path      hiddenPath
	condition string
}

func (c concealer) conceal(ctx context.Context, columns []source.Column) (*concealed, error) {
	result := &concealed{Masks: map[string]string{}}
	var probes []probe
	for _, column := range columns {
		names := c.spellings(column.Name)
		if entries := c.hiding.Matching(names...); len(entries) > 0 {
			result.Hidden = append(result.Hidden, hiddenPath{Column: column.Name, Entries: entries})
			continue
		}
		certain, open := c.inspect(column)
		result.Hidden, probes = append(result.Hidden, certain...), append(probes, open...)
		result.Columns = append(result.Columns, column)
	}
	found, err := c.search(ctx, probes)
	if err != nil {
		return nil, err
	}
	result.Hidden = append(result.Hidden, found...)
	result.Columns = slices.DeleteFunc(result.Columns, func(column source.Column) bool {
		reach := c.least
		if slices.ContainsFunc(found, func(path hiddenPath) bool { return path.Column == column.Name }) {
			reach = everything
		}
		mask := c.mask(column, c.hiding.Within(c.spellings(column.Name)...), reach)
		if mask == "" {
			result.Hidden = append(result.Hidden, hiddenPath{Column: column.Name})
		} else if mask != source.DoubleQuote(column.Name) {
			result.Masks[column.Name] = mask
		}
		return mask == ""
	})
	return result, c.retype(ctx, result)
}

func (c concealer) mask(column source.Column, hiding source.Hiding, reach reach) string {
	return masker{c.spellings, reach}.mask(source.DoubleQuote(column.Name), parseType(column.Type), hiding)
}

// inspect gives the fields that a column's type shows to be hidden, and the questions that only its values can answer.
func (c concealer) inspect(column source.Column) (certain []hiddenPath, open []probe) {
	for _, rules := range c.hiding.Within(c.spellings(column.Name)...).ByEntry() {
		path := hiddenPath{Column: column.Name, Field: rules[0].Key(), Entries: []string{rules[0].Entry}}
		shallow, deep := c.mask(column, rules, structsOnly), c.mask(column, rules, everything)
		if shallow != source.DoubleQuote(column.Name) {
			certain = append(certain, path)
		}
		if deep == shallow {
			continue
		}
		if column.Type != "VARCHAR" {
			shallow, deep = "to_json("+shallow+")::VARCHAR", "to_json("+deep+")::VARCHAR"
		}
		open = append(open, probe{path, fmt.Sprintf("bool_or((%s) IS DISTINCT FROM (%s))", shallow, deep)})
	}
	return certain, open
}

// search answers all the probes in one pass over the rows.
func (c concealer) search(ctx context.Context, probes []probe) (found []hiddenPath, err error) {
	if len(probes) == 0 {
		return nil, nil
	}
	db, err := c.db()
	if err != nil {
		return nil, err
	}
	conditions := make([]string, len(probes))
	for i, p := range probes {
		conditions[i] = p.condition
	}
	answers, err := allRows(ctx, db, "SELECT "+strings.Join(conditions, ", ")+" FROM "+c.from)
	if err != nil {
		return nil, err
	}
	for i, p := range probes {
		if answers[0][i] == true {
			found = append(found, p.path)
		}
	}
	return found, nil
}

// retype gives the columns the types that they have once masked.
func (c concealer) retype(ctx context.Context, result *concealed) error {
	if len(result.Masks) == 0 {
		return nil
	}
	db, err := c.db()
	if err != nil {
		return err
	}
	result.Columns, err = describe(ctx, db, maskedRows(c.from, columnNames(result.Columns), result.Masks))
	return err
}

// maskedRows is a subquery of the named columns, each by way of its mask if it has one.
func maskedRows(from string, names []string, masks map[string]string) string {
	selected := make([]string, len(names))
	for i, name := range names {
		selected[i] = cmp.Or(masks[name], source.DoubleQuote(name)) + " AS " + source.DoubleQuote(name)
	}
	// A table whose columns are all hidden is still imported, so that it is not read again.
	return fmt.Sprintf("(SELECT %s FROM %s)", cmp.Or(strings.Join(selected, ", "), "true"), from)
}

func columnNames(columns []source.Column) []string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.Name
	}
	return names
}

func ownName(name string) []string { return []string{name} }

var numberedName = regexp.MustCompile(`^(.+)_\d+$`)

// parquetSpellings tells a name that DuckDB numbered, because the file repeats it, from one that the file has.
// If the files cannot say, the name is taken for a repeat, which errs on the side of hiding.
func parquetSpellings(ctx context.Context, db func() (session, error), location kg.Location) func(string) []string {
	var written map[string]bool
	return func(name string) []string {
		numbered := numberedName.FindStringSubmatch(name)
		if numbered == nil {
			return ownName(name)
		}
		if written == nil {
			written = parquetNames(ctx, db, location.Files)
		}
		if written[name] {
			return ownName(name)
		}
		return []string{name, numbered[1]}
	}
}

func parquetNames(ctx context.Context, db func() (session, error), paths []string) map[string]bool {
	names := map[string]bool{}
	if instance, err := db(); err == nil {
		rows, _ := allRows(ctx, instance, "SELECT DISTINCT name FROM parquet_schema("+literalList(literalGlobs(paths...))+")")
		for _, row := range rows {
			names[source.Text(row[0])] = true
		}
	}
	return names
}
