package ask

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/phrase"
	"joinery/engine/internal/review"
	"joinery/engine/internal/short"
	"joinery/kg/link"
)

// An option of a clarification is the question again, followed by this and the name that was chosen.
const usingPrefix = " (using "

// verified answers with SQL that a person has vouched for.
func (a *asking) verified(ctx context.Context, q *link.Question) (attempt, bool) {
	if a.question.Unverified {
		return attempt{}, false
	}
	served, ok := a.view.Linker().Serve(q, a.view.Today())
	if !ok {
		return attempt{}, false
	}
	ran := a.run(ctx, "verified", served.SQL)
	message := "This SQL was verified for this question, so no model was asked."
	if served.Adapted {
		message = fmt.Sprintf("This is the SQL that was verified for %q, with this question's periods and values.", served.Question)
	}
	ran.Findings = append(ran.Findings, finding.Finding{Code: "verified", Severity: finding.Note, Message: message})
	ran.periods = served.Periods
	return ran, true
}

// phrase answers a request whose every word has one meaning.
func (a *asking) phrase(ctx context.Context, q *link.Question) (attempt, bool) {
	text, chosen, isOption := strings.CutLast(strings.TrimSuffix(q.Text, ")"), usingPrefix)
	if isOption {
		q = a.view.Linker().Link(text, a.view.Today())
	}
	compiler := execute.Compiler(a.view)
	var last *short.Result
	if turn := a.lastTurn(); turn.Query != "" && !a.question.AppendHistory {
		last, _ = compiler.Compile(ctx, turn.Query) // one that no longer compiles is left to the model
	}
	query, followsOn := phrase.Reader{Graph: a.view.Graph}.Read(q, last)
	if query == nil {
		return attempt{}, false
	}
	written := query.String()
	_, err := compiler.Compile(ctx, written)
	if unclear, ok := errors.AsType[*short.Error](err); ok && unclear.Code == short.Ambiguous {
		asked := attempt{choices: choicesOf(unclear)}
		for _, choice := range unclear.Choices {
			if choice.Label == chosen && choice.Query != "" {
				written, err = choice.Query, nil
			}
		}
		if err != nil {
			return asked, !isOption && asked.choices != nil
		}
	}
	if err != nil {
		return attempt{}, false
	}
	ran := a.run(ctx, "phrase", written)
	ran.periods, ran.followsOn = q.Periods, followsOn
	return ran, !review.IsRejection(ran.err)
}
