package workspace

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"joinery/engine/internal/failure"
	"joinery/kg/link"
	"joinery/store"
)

const maxConversationName = 60

// Turn is an earlier question of a conversation, with what a follow-up may refer to.
type Turn struct {
	// Question is its full wording: that of a follow-up comes after the question that it follows.
	Question string `json:"question"`
	SQL      string `json:"sql,omitempty"`
	// Query is the short query that SQL was made from, if any.
	Query  string   `json:"query,omitempty"`
	Tables []string `json:"tables,omitempty"`
	// FollowUp says that it builds on the turn before.
	FollowUp bool `json:"follow_up,omitempty"`
	// Doubtful says that the answer came with an error or warning.
	Doubtful bool `json:"doubtful,omitempty"`
	// Focus picks out the few things that a ranking left.
	Focus []link.Condition `json:"focus,omitempty"`
}

// Conversation sums up a stored conversation.
type Conversation struct {
	Name    string    `json:"name"`
	Updated time.Time `json:"updated"`
	// Title is that of its first card.
	Title     string `json:"title"`
	CardCount int    `json:"card_count"`
	// Turns are those of the cards that a follow-up can build on.
	Turns []Turn `json:"turns"`
}

// StoredCard is one question or query of a conversation. It holds no rows.
type StoredCard struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Turn  *Turn  `json:"turn,omitempty"`
	// Tables are those whose values it may quote, or nil if that could be any.
	Tables []string `json:"tables,omitempty"`
	// Content is what came of it, as the package ask writes it. A card that was added as a turn has none.
	Content json.RawMessage `json:"content,omitempty"`
}

type conversationFile struct {
	Name    string       `json:"name"`
	Updated time.Time    `json:"updated"`
	Cards   []StoredCard `json:"cards,omitempty"`
	// Turns are all that the first release stored.
	Turns []Turn `json:"turns,omitempty"`
}

// NewCardID is unlike that of any other card.
func NewCardID() string { return rand.Text() }

func cardOfTurn(id string, turn Turn) StoredCard {
	return StoredCard{ID: id, Title: turn.Question, Turn: &turn, Tables: turn.Tables}
}

// TurnsOf gives the history that some cards make.
func TurnsOf(cards []StoredCard) []Turn {
	turns := []Turn{}
	for _, card := range cards {
		if card.Turn != nil {
			turns = append(turns, *card.Turn)
		}
	}
	return turns
}

func (w *Workspace) readConversation(name string) (conversationFile, error) {
	file := conversationFile{Name: name}
	if name == "" || len(name) > maxConversationName {
		return file, failure.Invalid("a conversation's name has 1 to %d bytes", maxConversationName)
	}
	err := w.store.Read(store.Conversations, name, &file)
	for i, turn := range file.Turns {
		file.Cards = append(file.Cards, cardOfTurn(fmt.Sprint("turn-", i+1), turn))
	}
	file.Turns = nil
	return file, err
}

// Conversation reads a stored conversation. One that does not exist yet is empty.
func (w *Workspace) Conversation(name string) (Conversation, error) {
	file, err := w.readConversation(name)
	conversation := Conversation{Name: name, Updated: file.Updated, CardCount: len(file.Cards), Turns: TurnsOf(file.Cards)}
	if len(file.Cards) > 0 {
		conversation.Title = file.Cards[0].Title
	}
	return conversation, err
}

// Conversations lists the stored conversations, latest first.
func (w *Workspace) Conversations() ([]Conversation, error) {
	conversations := []Conversation{}
	for _, name := range w.store.List(store.Conversations) {
		conversation, err := w.Conversation(name)
		if err != nil {
			return nil, err
		}
		if conversation.CardCount > 0 {
			conversations = append(conversations, conversation)
		}
	}
	slices.SortFunc(conversations, func(a, b Conversation) int { return b.Updated.Compare(a.Updated) })
	return conversations, nil
}

// Cards reads a conversation's cards. It first brings the graph up to date, which removes those that know of a newly hidden column.
func (w *Workspace) Cards(ctx context.Context, name string) ([]StoredCard, error) {
	if _, err := w.Graph(ctx); err != nil {
		return nil, err
	}
	file, err := w.readConversation(name)
	return file.Cards, err
}

// AddTurn appends a turn to a stored conversation.
func (w *Workspace) AddTurn(ctx context.Context, name string, turn Turn) error {
	return w.AddCard(ctx, name, cardOfTurn(NewCardID(), turn))
}

// AddCard appends a card to a conversation, which it starts if need be.
func (w *Workspace) AddCard(ctx context.Context, name string, card StoredCard) error {
	return w.rewriteConversation(ctx, name, func(file *conversationFile) error {
		if CardIndex(file.Cards, card.ID) >= 0 {
			return failure.Invalid("the conversation %q already has a card %q", name, card.ID)
		}
		file.Cards, file.Updated = append(file.Cards, card), time.Now().UTC()
		return nil
	})
}

// ReplaceCard puts a card in the place of the one with its ID. One that was removed or purged meanwhile stays gone.
func (w *Workspace) ReplaceCard(ctx context.Context, name string, card StoredCard) error {
	return w.rewriteConversation(ctx, name, func(file *conversationFile) error {
		if at := CardIndex(file.Cards, card.ID); at >= 0 {
			file.Cards[at], file.Updated = card, time.Now().UTC()
		}
		return nil
	})
}

// RemoveCard takes one card out of a conversation.
func (w *Workspace) RemoveCard(ctx context.Context, name, id string) error {
	return w.rewriteConversation(ctx, name, func(file *conversationFile) error {
		at := CardIndex(file.Cards, id)
		if at < 0 {
			return NoSuchCard(name, id)
		}
		file.Cards = slices.Delete(file.Cards, at, at+1)
		return nil
	})
}

// RemoveConversation deletes a conversation, even one that is damaged.
func (w *Workspace) RemoveConversation(ctx context.Context, name string) error {
	unlock, err := w.store.Lock(ctx, string(store.Conversations))
	if err != nil {
		return err
	}
	defer unlock()
	if !slices.Contains(w.store.List(store.Conversations), name) {
		return NoSuchConversation(name)
	}
	return w.store.Delete(store.Conversations, name)
}

// CardIndex is the place of the card with an ID, or -1.
func CardIndex(cards []StoredCard, id string) int {
	return slices.IndexFunc(cards, func(card StoredCard) bool { return card.ID == id })
}

// NoSuchConversation is the error for a conversation that is not stored.
func NoSuchConversation(name string) error {
	return failure.Invalid("there is no conversation %q", name)
}

// NoSuchCard is the error for a card that a conversation does not have.
func NoSuchCard(name, id string) error {
	return failure.Invalid("the conversation %q has no card %q; it may have been removed", name, id)
}

// rewriteConversation changes the file as it is now, under a lock, so that no other process's card is lost. One left empty is deleted.
func (w *Workspace) rewriteConversation(ctx context.Context, name string, change func(*conversationFile) error) error {
	unlock, err := w.store.Lock(ctx, string(store.Conversations))
	if err != nil {
		return err
	}
	defer unlock()
	file, err := w.readConversation(name)
	if err != nil {
		return err
	}
	hadCards := len(file.Cards) > 0
	if err := change(&file); err != nil {
		return err
	}
	if len(file.Cards) > 0 {
		return w.store.Write(store.Conversations, name, file)
	}
	if hadCards {
		return w.store.Delete(store.Conversations, name)
	}
	return nil
}
