package engine

import (
	"context"

	"joinery/engine/internal/ask"
	"joinery/engine/internal/workspace"
)

type (
	// Conversation sums up a stored conversation.
	Conversation = workspace.Conversation
	// Card is one question or query of a stored conversation, and what came of it.
	Card = ask.Card
	// CardRequest runs a card of a stored conversation, with no model.
	CardRequest = ask.CardRequest
)

// Continue asks a question with a stored conversation as its history, and adds it there as a card, whatever comes of it.
func (e *Engine) Continue(ctx context.Context, name string, question Question) (*Answer, error) {
	card, err := e.AskCard(ctx, name, "", question)
	return card.Answer, err
}

// AskCard is Continue for a caller that needs the card. It always returns one, with the given ID or else a new one.
func (e *Engine) AskCard(ctx context.Context, name, id string, question Question) (*Card, error) {
	return e.asker().Continue(ctx, name, id, question)
}

// RunCard adds a card for a query or a change to explain, changes a card's query, or gives a card the figures of today's data.
// What it adds or changes is saved before it returns. If the query is at fault, the card comes with the error.
func (e *Engine) RunCard(ctx context.Context, request CardRequest) (*Card, error) {
	return e.asker().RunCard(ctx, request)
}

// Cards gives a conversation's cards as they were saved, without rows. RunCard gives one its figures.
func (e *Engine) Cards(ctx context.Context, name string) ([]*Card, error) {
	return e.asker().Cards(ctx, name)
}

// Reopen gives all of a conversation's cards, each with the figures of today's data. One whose query now fails has the status Failed.
func (e *Engine) Reopen(ctx context.Context, name string, limit int) ([]*Card, error) {
	cards, err := e.Cards(ctx, name)
	if err == nil && len(cards) == 0 {
		err = workspace.NoSuchConversation(name)
	}
	if err != nil {
		return nil, err
	}
	for i, card := range cards {
		if cards[i], err = e.RunCard(ctx, CardRequest{Conversation: name, ID: card.ID, Limit: limit}); cards[i] == nil {
			return nil, err
		}
	}
	return cards, ctx.Err()
}

// RemoveCard takes one card out of a conversation.
func (e *Engine) RemoveCard(ctx context.Context, name, id string) error {
	return e.workspace.RemoveCard(ctx, name, id)
}

// Conversation reads a stored conversation. One that does not exist yet is empty.
func (e *Engine) Conversation(name string) (Conversation, error) {
	return e.workspace.Conversation(name)
}

// Conversations lists the stored conversations, latest first.
func (e *Engine) Conversations() ([]Conversation, error) { return e.workspace.Conversations() }

// RemoveConversation deletes a stored conversation.
func (e *Engine) RemoveConversation(ctx context.Context, name string) error {
	return e.workspace.RemoveConversation(ctx, name)
}

// AddTurn appends a turn to a stored conversation.
func (e *Engine) AddTurn(ctx context.Context, name string, turn Turn) error {
	return e.workspace.AddTurn(ctx, name, turn)
}
