package workspace

import (
	"context"
	"slices"
	"time"

	"joinery/engine/internal/failure"
	"joinery/kg/link"
	"joinery/store"
)

const (
	maxConversationName  = 60
	maxConversationTurns = 500
)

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

// Conversation is a stored sequence of turns. It holds no rows.
type Conversation struct {
	Name    string    `json:"name"`
	Updated time.Time `json:"updated"`
	Turns   []Turn    `json:"turns"`
}

// Conversation reads a stored conversation. One that does not exist yet is empty.
func (w *Workspace) Conversation(name string) (Conversation, error) {
	conversation := Conversation{Name: name, Turns: []Turn{}}
	if name == "" || len(name) > maxConversationName {
		return conversation, failure.Invalid("a conversation's name has 1 to %d bytes", maxConversationName)
	}
	return conversation, w.store.Read(store.Conversations, name, &conversation)
}

// Conversations lists the stored conversations, latest first.
func (w *Workspace) Conversations() ([]Conversation, error) {
	conversations := []Conversation{}
	for _, name := range w.store.List(store.Conversations) {
		conversation, err := w.Conversation(name)
		if err != nil {
			return nil, err
		}
		conversations = append(conversations, conversation)
	}
	slices.SortFunc(conversations, func(a, b Conversation) int { return b.Updated.Compare(a.Updated) })
	return conversations, nil
}

// AddTurn appends a turn to a stored conversation.
func (w *Workspace) AddTurn(ctx context.Context, name string, turn Turn) error {
	return w.rewriteConversation(ctx, name, func(turns []Turn) []Turn {
		return append(turns[max(0, len(turns)+1-maxConversationTurns):], turn)
	})
}

func (w *Workspace) rewriteConversation(ctx context.Context, name string, change func([]Turn) []Turn) error {
	unlock, err := w.store.Lock(ctx, string(store.Conversations))
	if err != nil {
		return err
	}
	defer unlock()
	conversation, err := w.Conversation(name)
	if err != nil {
		return err
	}
	conversation.Turns, conversation.Updated = change(conversation.Turns), time.Now().UTC()
	return w.store.Write(store.Conversations, name, conversation)
}
