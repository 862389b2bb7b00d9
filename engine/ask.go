package engine

import (
	"context"
	"time"

	"joinery/engine/internal/prompt"
)

// Ask answers a question. If the status is Failed, the answer comes with the error.
func (e *Engine) Ask(ctx context.Context, question Question) (*Answer, error) {
	started := time.Now()
	answer := &Answer{Result: newResult(""), Understood: []string{}, Options: []string{}, Steps: []Step{}}
	err := e.ask(ctx, question, answer)
	if err != nil {
		answer.Status, answer.Error = Failed, FailureOf(err)
	}
	answer.Turn, answer.Usage.Seconds = Turn{Question: question.Text, SQL: answer.SQL}, time.Since(started).Seconds()
	return answer, err
}

func (e *Engine) ask(ctx context.Context, question Question, answer *Answer) error {
	progress := question.Progress.or(e.options.Progress)
	v, err := e.acquire(ctx, progress)
	if err != nil {
		return err
	}
	defer v.release()
	progress.say(Linking, "Finding the tables and values")
	linked, err := v.link(question.Text)
	if err != nil {
		return err
	}
	progress.say(Writing, "Writing SQL")
	reply, err := e.model.Chat(ctx, v.prompts().Build(prompt.Input{Question: linked}).Request())
	if err != nil {
		return err
	}
	answer.Usage.Add(reply)
	answer.Steps = append(answer.Steps, Step{Kind: "draft", SQL: prompt.ReadSQL(reply.Text)})
	progress.say(Running, "Checking and running it")
	answer.Result, err = e.execute(ctx, v, e.checker(v, linked), QueryRequest{SQL: prompt.ReadSQL(reply.Text), Limit: question.Limit, Repair: true})
	if answer.Status = Answered; InDoubt(answer.Findings) {
		answer.Status = Doubtful
	}
	return err
}
