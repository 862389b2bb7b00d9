// Package progress tells a listener how long work is going.
package progress

// Stage is a kind of work.
type Stage string

// The stages. A Notice is not work but news, which should stay in sight.
const (
	Discovering Stage = "discovering"
	Describing  Stage = "describing"
	Linking     Stage = "linking"
	Writing     Stage = "writing"
	Checking    Stage = "checking"
	Running     Stage = "running"
	Wording     Stage = "wording"
	Notice      Stage = "notice"
)

// Event is a step of long work. Total is 0 where the steps cannot be counted.
type Event struct {
	Stage   Stage  `json:"stage"`
	Message string `json:"message"`
	Done    int    `json:"done,omitempty"`
	Total   int    `json:"total,omitempty"`
}

// Listener hears events, perhaps from several goroutines at once. It may be nil.
type Listener func(Event)

// Send passes an event on, if anyone listens.
func (l Listener) Send(event Event) {
	if l != nil {
		l(event)
	}
}

// Say sends a step that cannot be counted.
func (l Listener) Say(stage Stage, message string) { l.Send(Event{Stage: stage, Message: message}) }

// Or is the fallback if nobody listens.
func (l Listener) Or(fallback Listener) Listener {
	if l == nil {
		return fallback
	}
	return l
}
