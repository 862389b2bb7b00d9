package ask

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/short"
	"joinery/engine/internal/sqlast"
	"joinery/kg/link"
	"joinery/kg/words"
)

// This file completes a model's short query where its meaning is plain.

// loneTable matches a SELECT from one table with no alias.
var loneTable = regexp.MustCompile(`(?is)^(SELECT\s.*?)\sFROM\s+(\w+)(\s+(?:WHERE|GROUP|HAVING|QUALIFY|ORDER|LIMIT)\b.*)?$`)

// withoutFrom drops a FROM that was written out of habit: it has one table, and the query has a column of another.
// Joining that one as well could multiply a total, which a short query cannot.
func (a *asking) withoutFrom(ctx context.Context, written string) string {
	parts := loneTable.FindStringSubmatch(written)
	if parts == nil {
		return written
	}
	query, tokens := parts[1]+parts[3], sqlast.Tokenize(parts[1]+parts[3])
	namesOther := false
	for i, token := range tokens[:len(tokens)-1] {
		if i > 0 && token.Is("SELECT") {
			return written
		}
		namesOther = namesOther || tokens[i+1].Is(".") && !token.Is(parts[2]) && a.view.Graph.Table(token.Text) != nil
	}
	if !namesOther {
		return written
	}
	compiled, err := execute.Compiler(a.view).Compile(ctx, query)
	if err != nil || compiled == nil || !slices.Contains(compiled.Tables, a.view.Graph.Table(parts[2])) {
		return written
	}
	return query
}

// withRoute settles a name with several readings, if the question has chosen one, or names the table that just one goes through.
// Otherwise it gives the choices: the model knows no better than the graph which is meant.
func (a *asking) withRoute(ctx context.Context, q *link.Question, written string) (string, []Choice) {
	_, err := execute.Compiler(a.view).Compile(ctx, written)
	unclear, ok := errors.AsType[*short.Error](err)
	if !ok || slices.ContainsFunc(unclear.Choices, func(choice short.Choice) bool { return choice.Query == "" }) {
		return written, nil
	}
	var named []string
	for _, choice := range unclear.Choices {
		if strings.Contains(q.Text, usingPrefix+choice.Label+")") {
			return choice.Query, nil
		}
		if through, _, _ := strings.Cut(choice.Label, "."); q.Names(through) {
			named = append(named, choice.Query)
		}
	}
	if len(named) == 1 {
		return named[0], nil
	}
	return written, choicesOf(unclear)
}

func choicesOf(unclear *short.Error) (choices []Choice) {
	for _, choice := range unclear.Choices {
		_, word, _ := strings.CutLast("."+choice.Label, ".")
		choices = append(choices, Choice{Word: words.Phrase(word), SQL: choice.Label})
	}
	return choices
}
