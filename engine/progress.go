package engine

import "joinery/engine/internal/progress"

type (
	// Stage is a kind of work.
	Stage = progress.Stage
	// Event is a step of long work. Total is 0 where the steps cannot be counted.
	Event = progress.Event
	// Progress hears events, perhaps from several goroutines at once. It may be nil.
	Progress = progress.Listener
)

// The stages. A Notice is not work but news, which should stay in sight.
const (
	Discovering = progress.Discovering
	Describing  = progress.Describing
	Linking     = progress.Linking
	Writing     = progress.Writing
	Checking    = progress.Checking
	Running     = progress.Running
	Wording     = progress.Wording
	Notice      = progress.Notice
)
