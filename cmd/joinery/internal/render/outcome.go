package render

import "joinery/engine"

// Outcome is the JSON of a query. SQL that failed keeps its findings, since they say how to mend it.
type Outcome struct {
	engine.Result
	Error *engine.Failure `json:"error,omitempty"`
}

// OutcomeOf joins a result and the error that came with it, if any.
func OutcomeOf(result *engine.Result, err error) *Outcome {
	outcome := &Outcome{Result: *result}
	if err != nil {
		outcome.Error = engine.FailureOf(err)
	}
	return outcome
}
