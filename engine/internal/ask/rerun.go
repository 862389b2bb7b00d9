package ask

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"joinery/engine/internal/execute"
	"joinery/engine/internal/explain"
	"joinery/engine/internal/failure"
	"joinery/engine/internal/finding"
	"joinery/engine/internal/sqlast"
	"joinery/engine/internal/workspace"
	"joinery/llm"
)

// CardRequest runs a card of a stored conversation, with no model.
type CardRequest struct {
	Conversation string `json:"conversation"`
	ID           string `json:"id,omitempty" jsonschema:"the card to run again or change; one that is missing or new adds a card"`
	SQL          string `json:"sql,omitempty" jsonschema:"a short query or SQL for the card; by default the one that it has"`
	// Why and Title are only for a new card.
	Why    *explain.WhyRequest `json:"why,omitempty" jsonschema:"a change for a new card to explain, in place of sql"`
	Title  string              `json:"title,omitempty" jsonschema:"the heading of a new card"`
	Limit  int                 `json:"limit,omitempty" jsonschema:"the most rows returned"`
	Repair bool                `json:"repair,omitempty" jsonschema:"first mend what the graph can mend"`
}

// RunCard adds a card for a query or a change to explain, changes a card's query, or gives a card the figures of today's data.
// What it adds or changes is saved before it returns. If the query is at fault, the card comes with the error.
func (asker Asker) RunCard(ctx context.Context, request CardRequest) (*Card, error) {
	sqlast.Warm()
	request.SQL = strings.TrimSpace(request.SQL)
	stored, err := asker.Workspace.Cards(ctx, request.Conversation)
	if err != nil {
		return nil, err
	}
	at := workspace.CardIndex(stored, request.ID)
	if at < 0 {
		return asker.addCard(ctx, request)
	}
	r, err := recordOf(stored[at])
	if err != nil {
		return nil, err
	}
	if request.SQL != "" {
		return asker.editCard(ctx, r, request)
	}
	if !r.hasFigures() {
		return r.card(r.Given), nil
	}
	if r.turn == nil && r.Edit == nil && r.Given.Error != nil {
		return asker.finishCard(ctx, r, request)
	}
	answer, err := asker.rerun(ctx, r, request.Limit)
	return r.card(answer), err
}

func (asker Asker) addCard(ctx context.Context, request CardRequest) (*Card, error) {
	switch {
	case request.SQL == "" && request.Why == nil && request.ID != "":
		return nil, workspace.NoSuchCard(request.Conversation, request.ID)
	case (request.SQL == "") == (request.Why == nil):
		return nil, failure.Invalid("a new card has either sql or why")
	}
	r := &record{id: cmp.Or(request.ID, workspace.NewCardID()), Question: request.Title, Own: request.Why == nil, Why: request.Why}
	if r.Why != nil {
		r.Question = cmp.Or(r.Question, whyTitle(*r.Why))
	}
	r.Given = failed(Question{Text: r.Question}, errUnfinished)
	r.Given.SQL = request.SQL
	if err := checkCardID(r.id); err != nil {
		return nil, err
	}
	if err := r.save(context.WithoutCancel(ctx), request.Conversation, asker.Workspace.AddCard); err != nil {
		return nil, err
	}
	return asker.finishCard(ctx, r, request)
}

func whyTitle(why explain.WhyRequest) string {
	title := "Why did " + why.Metric + " change"
	for _, part := range [][2]string{{" in ", why.Period}, {" versus ", why.Versus}, {" where ", why.Where}} {
		if part[1] != "" {
			title += part[0] + part[1]
		}
	}
	return title + "?"
}

// finishCard gives a person's own card its first result.
func (asker Asker) finishCard(ctx context.Context, r *record, request CardRequest) (*Card, error) {
	var answer *Answer
	var err error
	if r.Why != nil {
		answer, err = asker.explainCard(ctx, r, request.Limit)
	} else {
		answer, err = asker.runQuery(ctx, r.Question, execute.Request{SQL: r.Given.AsWritten(), Limit: request.Limit, Repair: request.Repair})
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil && r.Given.Error.Code != errUnfinished.Code { // it fails as it did before, so there is nothing new to save
		return r.card(answer), err
	}
	r.keepGiven(answer)
	return r.card(answer), cmp.Or(r.save(ctx, request.Conversation, asker.Workspace.ReplaceCard), err)
}

// editCard runs a query in a card's place. It is not held against the question, since the person chose to depart from that.
func (asker Asker) editCard(ctx context.Context, r *record, request CardRequest) (*Card, error) {
	var answer *Answer
	var err error
	isFirstQuery := request.SQL == strings.TrimSpace(r.Given.AsWritten()) && r.Given.Error == nil
	if !isFirstQuery || request.Repair {
		answer, err = asker.runQuery(ctx, "", execute.Request{SQL: request.SQL, Limit: request.Limit, Repair: request.Repair})
		// Only a change to the SQL is an edit: not new spacing, nor a repair that found nothing to do.
		isFirstQuery = err == nil && r.Given.Error == nil && sqlast.OneLine(answer.SQL) == sqlast.OneLine(r.Given.SQL)
	}
	if isFirstQuery {
		r.Edit, r.turn = nil, &r.Given.Turn
		answer, err = asker.rerun(ctx, r, request.Limit)
	} else {
		if answer.Query == "" && r.Question != "" {
			answer.Turn.Question = r.Given.Turn.Question // SQL has no reading to describe it by
		}
		r.recallDoubts(answer)
		r.keepEdit(answer)
	}
	if ctx.Err() != nil { // a run that was stopped leaves the card as it was
		return nil, context.Cause(ctx)
	}
	return r.card(answer), cmp.Or(r.save(ctx, request.Conversation, asker.Workspace.ReplaceCard), err)
}

// recallDoubts tells of an edited answer what its question or model left in doubt, which the edit may or may not have settled.
func (r *record) recallDoubts(edited *Answer) {
	for _, doubt := range r.Doubts {
		if doubt.Severity != finding.Note && r.Given.Error == nil {
			edited.note("before_edit", "Before the query was changed: "+doubt.Message)
		}
	}
}

func (answer *Answer) note(code, message string) {
	answer.Findings = append(answer.Findings, finding.Finding{Code: code, Severity: finding.Note, Message: message})
}

// runQuery answers with a person's own query. Its turn is described by the title, or else by the query.
func (asker Asker) runQuery(ctx context.Context, title string, request execute.Request) (*Answer, error) {
	answer := newAnswer(Question{Text: title})
	answer.SQL = request.SQL
	v, err := asker.Workspace.Acquire(ctx, nil)
	if err == nil {
		defer v.Release()
		answer.Result, _, err = execute.Run(ctx, v, execute.Reviewer(v, nil), request)
	}
	if err != nil {
		answer.Status, answer.Error = Failed, failure.Of(err)
		return answer, err
	}
	answer.Turn = TurnFor(ctx, v, cmp.Or(title, describe(ctx, answer.Result)), answer.Result)
	answer.judge()
	return answer, nil
}

// describe says in few words what a query gives. Only a short query can tell.
func describe(ctx context.Context, result execute.Result) string {
	if result.Compiled == nil {
		return "Run my own query"
	}
	if controls := result.Compiled.Controls(ctx); controls != nil {
		return cmp.Or(controls.Title, result.Reading)
	}
	return result.Reading
}

// judge sets the status of an answer that has rows.
func (answer *Answer) judge() {
	finding.Sort(answer.Findings)
	answer.Status, answer.Turn.Doubtful = Answered, finding.InDoubt(answer.Findings)
	if answer.Turn.Doubtful {
		answer.Status = Doubtful
	}
}

func (asker Asker) explainCard(ctx context.Context, r *record, limit int) (*Answer, error) {
	reply, err := asker.Workspace.With(ctx, func(v *workspace.View) (*explain.Reply, error) { return explain.ReplyWhy(ctx, v, *r.Why) })
	if err != nil {
		return failed(Question{Text: r.Question}, err), err
	}
	answer, err := asker.runQuery(ctx, r.Question, execute.Request{SQL: reply.Query, Limit: limit})
	if err == nil {
		answer.Text, answer.Why, answer.Findings = reply.Text, reply.Why, reply.Findings
		answer.judge()
	}
	return answer, err
}

// noModel stands in for the model while a card is run again, which must be quick and must not change its meaning.
func noModel(context.Context, llm.Request) (llm.Reply, error) {
	return llm.Reply{}, &failure.Failure{Code: "outdated", Message: "What this question names has changed since. Ask it again."}
}

// rerun gives a card's answer from the data as it is now.
func (asker Asker) rerun(ctx context.Context, r *record, limit int) (*Answer, error) {
	switch {
	case r.Edit != nil:
		answer, err := asker.runQuery(ctx, r.Edit.Turn.Question, r.Edit.again(limit))
		answer.Repairs = r.Edit.Repairs
		r.recallDoubts(answer)
		return answer, err
	case r.Why != nil:
		return asker.explainCard(ctx, r, limit)
	case r.Computed:
		return Asker{asker.Workspace, llm.Func(noModel)}.Ask(ctx, Question{Text: r.Question, Return: ReturnRows, Limit: limit})
	}
	fresh, err := asker.runQuery(ctx, "", r.Given.again(limit))
	return r.renew(fresh), err
}

// again is the request that repeats an answer's query. A short query may not show how the SQL made from it was mended.
func (answer *Answer) again(limit int) execute.Request {
	return execute.Request{SQL: answer.AsWritten(), Limit: limit, Repair: answer.Query != "" && len(answer.Repairs) > 0}
}

// renew gives the first answer a fresh result, and keeps what was said of it that still holds.
func (r *record) renew(fresh *Answer) *Answer {
	answer := *r.Given
	answer.Result, answer.Status, answer.Error, answer.Text = fresh.Result, fresh.Status, fresh.Error, ""
	if answer.Repairs = r.Given.Repairs; fresh.Error != nil {
		return &answer
	}
	// The same finding can be graver beside a question, as that of an empty result is.
	for _, earlier := range r.Given.Findings {
		if at := slices.IndexFunc(answer.Findings, func(f finding.Finding) bool { return f.Message == earlier.Message }); at >= 0 {
			answer.Findings[at].Severity = earlier.Severity
		} else if slices.Contains(r.Doubts, earlier) {
			answer.Findings = append(answer.Findings, earlier)
		}
	}
	if answer.SQL != r.Given.SQL && r.Given.Query != "" {
		answer.note("meaning_changed", "The SQL is not the same as at first, since a metric, a relationship or the date has changed.")
	}
	if r.Worded.matches(answer.Rows) {
		answer.Text = r.Given.Text
	} else if r.Given.Text != "" {
		answer.note("rows_changed", "The rows have changed since this was answered, so the words about them are left out.")
	}
	answer.judge()
	return &answer
}
