package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"joinery/store"
)

const (
	maxConversationName  = 60
	maxConversationTurns = 500
)

// Conversation is a stored sequence of turns. It holds no rows.
type Conversation struct {
	Name    string    `json:"name"`
	Updated time.Time `json:"updated"`
	Turns   []Turn    `json:"turns"`
}

// Conversation reads a stored conversation. One that does not exist yet is empty.
func (e *Engine) Conversation(name string) (Conversation, error) {
	conversation := Conversation{Name: name, Turns: []Turn{}}
	if name == "" || len(name) > maxConversationName {
		return conversation, invalid("a conversation's name has 1 to %d bytes", maxConversationName)
	}
	return conversation, e.store.Read(store.Conversations, name, &conversation)
}

// Conversations lists the stored conversations, latest first.
func (e *Engine) Conversations() ([]Conversation, error) {
	conversations := []Conversation{}
	for _, name := range e.store.List(store.Conversations) {
		conversation, err := e.Conversation(name)
		if err != nil {
			return nil, err
		}
		conversations = append(conversations, conversation)
	}
	slices.SortFunc(conversations, func(a, b Conversation) int { return b.Updated.Compare(a.Updated) })
	return conversations, nil
}

// Continue asks a question with a stored conversation as its history, and adds the answer's turn to it.
func (e *Engine) Continue(ctx context.Context, name string, question Question) (*Answer, error) {
	// Bringing the graph up to date first removes the turns that know of a newly hidden column.
	_, err := e.Graph(ctx)
	var conversation Conversation
	if err == nil {
		conversation, err = e.Conversation(name)
	}
	if err != nil {
		answer := newAnswer(question)
		answer.Status, answer.Error = Failed, FailureOf(err)
		return answer, err
	}
	question.History = conversation.Turns
	answer, err := e.Ask(ctx, question)
	if answer.SQL == "" && answer.Status != Clarify || err != nil && answer.Error.Code != CodeSQL {
		return answer, err
	}
	// A question that got no SQL that runs is kept too, since "and in May?" may follow it.
	return answer, cmp.Or(err, e.AddTurn(ctx, name, answer.Turn))
}

// AddTurn appends a turn to a stored conversation.
func (e *Engine) AddTurn(ctx context.Context, name string, turn Turn) error {
	return e.rewriteConversation(ctx, name, func(turns []Turn) []Turn {
		return append(turns[max(0, len(turns)+1-maxConversationTurns):], turn)
	})
}

func (e *Engine) rewriteConversation(ctx context.Context, name string, change func([]Turn) []Turn) error {
	unlock, err := e.store.Lock(ctx, string(store.Conversations))
	if err != nil {
		return err
	}
	defer unlock()
	conversation, err := e.Conversation(name)
	if err != nil {
		return err
	}
	conversation.Turns, conversation.Updated = change(conversation.Turns), time.Now().UTC()
	return e.store.Write(store.Conversations, name, conversation)
}

// TurnFor makes a turn of SQL that a person wrote or corrected, so that follow-ups can refer to its rows.
func (e *Engine) TurnFor(ctx context.Context, question string, result *Result) (Turn, error) {
	v, err := e.acquire(ctx, nil)
	if err != nil {
		return Turn{}, err
	}
	defer v.release()
	return e.turn(ctx, v, question, *result), nil
}

func (e *Engine) turn(ctx context.Context, v *view, question string, result Result) Turn {
	turn := Turn{Question: question, SQL: result.SQL, Doubtful: InDoubt(result.Findings)}
	turn.Tables, turn.Focus = e.checker(v, nil).Focus(ctx, result.SQL, result.Rows)
	return turn
}
