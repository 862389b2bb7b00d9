package web

import (
	"context"

	"joinery/engine"
)

type askRequest struct {
	Question     string        `json:"question"`
	History      []engine.Turn `json:"history,omitempty" jsonschema:"the turn of each earlier answer in the conversation, oldest first"`
	Return       engine.Return `json:"return,omitempty" jsonschema:"auto (the default), rows, text or both"`
	Limit        int           `json:"limit,omitempty" jsonschema:"the most rows returned"`
	Investigate  bool          `json:"investigate,omitempty" jsonschema:"let the model explore with tools first"`
	Display      bool          `json:"display,omitempty" jsonschema:"also give the cells as people read them, and charts"`
	Conversation string        `json:"conversation,omitempty" jsonschema:"a stored conversation to continue or start, in place of history"`
	ID           string        `json:"id,omitempty" jsonschema:"the id that its card gets in that conversation; by default a new one"`
}

type askResponse struct {
	engine.Answer
	Display *display `json:"display,omitempty"`
	ID      string   `json:"id,omitempty" jsonschema:"the id of its card, if it is in a conversation"`
}

func (s *server) ask(ctx context.Context, request askRequest, progress engine.Progress) (*askResponse, error) {
	limit, err := s.rowLimit(request.Limit)
	if err != nil {
		return nil, err
	}
	question := engine.Question{
		Text: request.Question, History: request.History, Return: request.Return, Limit: limit,
		Investigate: request.Investigate, Progress: progress,
	}
	card := &engine.Card{}
	switch {
	case request.Conversation == "":
		card.Answer, err = s.engine.Ask(ctx, question)
	case len(request.History) > 0:
		return nil, fail(engine.CodeInvalid, "give history or conversation, not both")
	default:
		card, err = s.engine.AskCard(ctx, request.Conversation, request.ID, question)
	}
	answer := card.Answer
	isUnsaved := err != nil && answer.Error == nil
	if isUnsaved || err != nil && engine.FailureOf(err).Code == engine.CodeInvalid {
		return nil, err
	}
	response := &askResponse{Answer: *answer, ID: card.ID}
	if request.Display {
		response.Display = displayOfAnswer(answer)
	}
	return response, nil // every other outcome is a status of the answer
}

func (s *server) warm(ctx context.Context, _ none, _ engine.Progress) (*none, error) {
	if err := s.engine.Warm(ctx); err != nil {
		return nil, err
	}
	return &none{}, nil
}
