package ask

import (
	"errors"
	"fmt"
	"slices"

	"joinery/kg"
	"joinery/kg/words"
	"joinery/llm"
)

// usualMetrics are words that people expect to be defined.
var usualMetrics = words.Set("revenue sales turnover profit")

// withUndefinedMetric adds to the lack of a model that the question names a metric which nothing defines, if it does.
func withUndefinedMetric(err error, g *kg.Graph, question string) error {
	if !errors.Is(err, llm.ErrNoServer) && !errors.Is(err, llm.ErrNoModel) {
		return err
	}
	for _, word := range words.Split(words.Lower(question)) {
		if usualMetrics[word] && !isInAName(g, word) {
			return fmt.Errorf("nothing defines %q yet: add it in the page's Metrics view, or with `joinery learn metric`. "+
				"Until then this question needs a model: %w", word, err)
		}
	}
	return err
}

// isInAName reports whether a term, a table or a column has the word in one of its names.
func isInAName(g *kg.Graph, word string) bool {
	var names []string
	for _, term := range g.Terms {
		names = append(append(names, term.Name), term.Synonyms...)
	}
	for _, table := range g.Tables {
		names = append(append(names, table.Name), table.Synonyms...)
		for _, column := range table.Columns {
			names = append(append(names, column.Name), column.Synonyms...)
		}
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.ContainsFunc(words.OfName(name), func(part string) bool { return words.Singular(part) == words.Singular(word) })
	})
}
