package prompt

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"joinery/kg"
	"joinery/kg/words"
)

// filler is what stands for a placeholder in the question and in the SQL, and the hint that it gives.
type filler struct{ words, sql, name, value string }

func (b *Builder) fillers(s subject) map[string]filler {
	d, fillers := b.dialect, map[string]filler{}
	addTable := func(placeholder string, table *kg.Table) {
		fillers["{"+placeholder+"}"] = filler{words: table.Noun(), sql: d.Table(table), name: d.Table(table)}
		fillers["{"+placeholder+"}s"] = filler{words: words.Plural(table.Noun()), name: d.Table(table)}
	}
	addColumn := func(placeholder string, table *kg.Table, column *kg.Column, valuePlaceholder string) {
		if column == nil {
			return
		}
		name := b.qualified(table, column.Name)
		fillers["{"+placeholder+"}"] = filler{words: words.Phrase(column.Name), sql: d.Ident(column.Name), name: name}
		fillers["{"+placeholder+"}s"] = filler{words: words.Plural(words.Phrase(column.Name)), name: name}
		if value := plainValue(column); value != "" && valuePlaceholder != "" {
			fillers[valuePlaceholder] = filler{words: value, sql: d.Literal(value), value: name + " = " + d.Literal(value)}
		}
	}
	addTable("table", s.Table)
	addColumn("label", s.Table, s.label, "")
	addColumn("measure", s.Table, s.measure, "")
	addColumn("category", s.Table, s.category, "{value}")
	addColumn("date", s.Table, s.date, "")
	if s.measure != nil {
		low, _ := strconv.ParseFloat(s.measure.Min, 64)
		high, _ := strconv.ParseFloat(s.measure.Max, 64)
		if middle := math.Round((low + high) / 2); math.Abs(middle) < 1e12 {
			fillers["{number}"] = filler{words: fmt.Sprintf("%.0f", middle), sql: fmt.Sprintf("%.0f", middle)}
		}
	}
	if s.parent != nil {
		addTable("parent", s.parent.Table)
		addColumn("name", s.parent.Table, s.parent.label, "{named}")
		// The graph supplies ON: a small model gets it wrong, and any model is slow to write it.
		fillers["{join}"] = filler{sql: d.Table(s.Table) + " JOIN " + d.Table(s.parent.Table)}
		if reference := s.Column(s.over.Columns[0]); reference.Nulls == 0 && reference.Kind == s.parent.Column(s.over.RefColumns[0]).Kind {
			fillers["{reference}"], fillers["{key}"] = filler{sql: b.idents(s.over.Columns)}, filler{sql: b.idents(s.over.RefColumns)}
		}
	}
	for _, column := range s.Columns {
		if column.Kind.IsNumber() && words.IsQuantity(column.Name) {
			addColumn("quantity", s.Table, column, "")
		} else if column.Kind.IsNumber() && words.HasSuffix(words.Glued(column.Name), "price") {
			addColumn("price", s.Table, column, "")
		}
		if at := slices.IndexFunc(column.Fields, func(field kg.Field) bool { return field.Kind == kg.Text }); column.Kind == kg.List && at >= 0 {
			addColumn("list", s.Table, column, "")
			fillers["{field}"] = filler{words: words.Phrase(column.Fields[at].Name), sql: d.Ident(column.Fields[at].Name)}
			fillers["{unnested}"] = filler{sql: b.unnested(s.Table, column)}
			delete(fillers, "{figure}")
			fillers["{field}s"] = filler{words: words.Plural(words.Phrase(column.Fields[at].Name))}
			for _, field := range column.Fields {
				if _, chosen := fillers["{figure}"]; field.Kind.IsNumber() && !words.HasSuffix(words.Glued(field.Name), "id") && (!chosen || words.IsQuantity(field.Name)) {
					fillers["{figure}"] = filler{words: words.Phrase(field.Name), sql: d.Ident(field.Name)}
				}
			}
		}
	}
	return fillers
}
