package engine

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

// Progress hears events, perhaps from several goroutines at once. It may be nil.
type Progress func(Event)

func (p Progress) send(event Event) {
	if p != nil {
		p(event)
	}
}

func (p Progress) say(stage Stage, message string) { p.send(Event{Stage: stage, Message: message}) }

func (p Progress) or(fallback Progress) Progress {
	if p == nil {
		return fallback
	}
	return p
}
