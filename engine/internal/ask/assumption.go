package ask

import (
	"fmt"
	"slices"
	"strings"

	"joinery/engine/internal/finding"
	"joinery/engine/internal/short"
	"joinery/kg/link"
	"joinery/kg/words"
)

// stateAssumption says what the model took a business word to mean that nothing defines, such as "churned" in "churned customers".
func (a *asking) stateAssumption(q *link.Question, answer *attempt) {
	word := a.view.Linker().Undefined(q)
	query, err := short.Parse(answer.Query)
	if word == "" || answer.err != nil || err != nil {
		return
	}
	// What the question's own values, numbers and periods explain is no assumption.
	assumed := slices.DeleteFunc(slices.Concat(query.Where, query.Having), func(predicate string) bool {
		hasValue := slices.ContainsFunc(q.Values, func(m link.Mention) bool { return strings.Contains(predicate, m.Values[0].Value) })
		numbers := link.Numbers(predicate)
		return hasValue || len(numbers) > 0 && !slices.ContainsFunc(numbers, func(number float64) bool { return !q.HasNumber(number) })
	})
	message := fmt.Sprintf("Nothing defines %q, and the query takes no account of it.", word)
	if len(assumed) > 0 {
		a.answer.Assumed = &Choice{Word: words.Lower(word), SQL: strings.Join(assumed, " AND ")}
		message = fmt.Sprintf("Nothing defines %q. It was taken to mean %s. To keep that: joinery learn term %q %q",
			word, a.answer.Assumed.SQL, a.answer.Assumed.Word, a.answer.Assumed.SQL)
	}
	answer.Findings = append(answer.Findings, finding.Finding{Code: "assumed", Severity: finding.Warning, Message: message})
}
