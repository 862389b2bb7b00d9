package web

import (
	"context"
	"time"

	"joinery/engine"
)

// listedConversation leaves out the turns, which would make a long list heavy.
type listedConversation struct {
	Name      string    `json:"name"`
	Title     string    `json:"title"`
	Updated   time.Time `json:"updated"`
	CardCount int       `json:"card_count"`
}

type conversationsResponse struct {
	Conversations []listedConversation `json:"conversations" jsonschema:"latest first"`
}

func (s *server) conversations(ctx context.Context) (*conversationsResponse, error) {
	// Bringing the graph up to date removes the cards that know of a newly hidden column.
	if _, err := s.engine.Graph(ctx); err != nil {
		return nil, err
	}
	conversations, err := s.engine.Conversations()
	if err != nil {
		return nil, err
	}
	listed := make([]listedConversation, len(conversations))
	for i, c := range conversations {
		listed[i] = listedConversation{c.Name, c.Title, c.Updated, c.CardCount}
	}
	return &conversationsResponse{listed}, nil
}

type conversationRequest struct {
	Conversation string `json:"conversation"`
}

type cardsResponse struct {
	Cards []*engine.Card `json:"cards" jsonschema:"oldest first, without rows"`
}

func (s *server) cards(ctx context.Context, request conversationRequest, _ engine.Progress) (*cardsResponse, error) {
	cards, err := s.engine.Cards(ctx, request.Conversation)
	if err != nil {
		return nil, err
	}
	return &cardsResponse{cards}, nil
}

type cardRequest struct {
	engine.CardRequest
	Display bool `json:"display,omitempty" jsonschema:"also give the cells as people read them, and charts"`
}

type cardResponse struct {
	engine.Card
	Display *display `json:"display,omitempty"`
}

func (s *server) card(ctx context.Context, request cardRequest, _ engine.Progress) (_ *cardResponse, err error) {
	if request.Limit, err = s.rowLimit(request.Limit); err != nil {
		return nil, err
	}
	card, err := s.engine.RunCard(ctx, request.CardRequest)
	if card == nil || err != nil && card.Answer.Error == nil {
		return nil, err
	}
	response := &cardResponse{Card: *card}
	if request.Display {
		response.Display = displayOfAnswer(card.Answer)
	}
	return response, nil // a query that is at fault is a status of the answer
}

type discardRequest struct {
	conversationRequest
	ID *string `json:"id,omitempty" jsonschema:"one card to remove, in place of the whole conversation"`
}

func (s *server) discard(ctx context.Context, request discardRequest, _ engine.Progress) (_ *none, err error) {
	if request.ID == nil {
		err = s.engine.RemoveConversation(ctx, request.Conversation)
	} else {
		err = s.engine.RemoveCard(ctx, request.Conversation, *request.ID)
	}
	if err != nil {
		return nil, err
	}
	return &none{}, nil
}
